#include "core/split/join/suffixes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace nqueens::core {
namespace {

constexpr int max_suffix_queens = JoinPlan::max_indexed_queens;

// A permutation: for each suffix row, the index of its column within a word's column set.
using ColumnPermutation = std::array<int, max_suffix_queens>;

std::vector<ColumnPermutation> list_column_permutations(std::size_t queen_count) {
  ColumnPermutation permutation{};
  std::ranges::iota(permutation, 0);
  std::vector<ColumnPermutation> permutations;
  do {
    permutations.push_back(permutation);
  } while (std::next_permutation(
      permutation.begin(),
      permutation.begin() + std::min<std::size_t>(queen_count, max_suffix_queens)));
  return permutations;
}

std::array<int, max_suffix_queens> list_suffix_columns(LineSet set) {
  std::array<int, max_suffix_queens> column_indices{};
  for (int index = 0; index < max_suffix_queens && set != 0; ++index, set &= set - 1)
    column_indices[index] = std::countr_zero(set);
  return column_indices;
}

}  // namespace

SuffixNumbering::SuffixNumbering(const SquareClass& squares, const Probes& probes)
    : column_count(get_line_count(squares.n, squares.axis_parity)) {
  LineSet used_columns = 0;
  for (const LineSet set : squares.cells) used_columns |= set;
  const std::size_t queen_count = probes.table_layout.rows.size();
  std::vector<std::pair<int, LineSet>> keyed_sets;
  for (const LineSet set :
       list_sets_of_size(squares.n, squares.axis_parity, static_cast<int>(queen_count))) {
    int key = 0;
    for (LineSet remaining_columns = set; remaining_columns != 0;
         remaining_columns &= remaining_columns - 1)
      key += squares.column_keys[std::countr_zero(remaining_columns)];
    if ((set & ~used_columns) == 0) keyed_sets.emplace_back(key, set);
  }
  std::ranges::sort(keyed_sets);

  offsets.resize(keyed_sets.size() * suffixes_per_word * probes.lookup_count + offsets_per_copy,
                 TableLayout::zero_entry);
  constexpr std::size_t max_vector_words = 16;
  stride = (keyed_sets.size() / max_vector_words + 1) * max_vector_words;
  square_bitsets.resize(queen_count * (column_count + 1) * stride);
  const std::vector<ColumnPermutation> permutations = list_column_permutations(queen_count);
  std::vector<Placement> suffixes(permutations.size());
  for (const auto& [key, set] : keyed_sets) {
    const std::array column_indices = list_suffix_columns(set);
    for (std::size_t index = 0; index < permutations.size(); ++index) {
      suffixes[index].columns = 0;
      for (std::size_t row = 0; row < queen_count; ++row) {
        const std::uint64_t column = column_indices[permutations[index][row]];
        suffixes[index].columns |= column << 4 * (probes.filter_rows.size() + row);
        square_bitsets[(row * (column_count + 1) + column) * stride + column_masks.size()] |=
            1U << index;
      }
    }
    probes.write_offsets(suffixes,
                         &offsets[column_masks.size() * suffixes_per_word * probes.lookup_count]);
    column_masks.push_back(static_cast<std::uint16_t>(set));
  }
  index_words_by_prefix(squares, static_cast<int>(probes.filter_rows.size()), used_columns);
}

void SuffixNumbering::index_words_by_prefix(const SquareClass& squares, int depth,
                                            LineSet used_columns) {
  constexpr std::uint16_t no_cell = UINT16_MAX;
  std::vector<std::uint16_t> cell_by_mask(std::size_t{1} << column_count, no_cell);
  for (std::size_t cell = 0; cell < squares.cells.size(); ++cell)
    cell_by_mask[squares.cells[cell]] = static_cast<std::uint16_t>(cell);
  std::uint32_t count = 0;
  for (const LineSet prefix : list_sets_of_size(squares.n, squares.axis_parity, depth)) {
    if ((prefix & ~used_columns) != 0) continue;
    prefix_offsets.resize(prefix + 1, count);
    completing_words.resize(count + column_masks.size());
    for (std::size_t word = 0; word < column_masks.size(); ++word) {
      // If the prefix and the word share a column, their union is too small to be a cell.
      const std::uint16_t cell = cell_by_mask[prefix | column_masks[word]];
      completing_words[count] = {static_cast<std::uint16_t>(word), cell};
      count += cell != no_cell ? 1 : 0;
    }
    prefix_offsets.push_back(count);
  }
  prefix_offsets.resize(cell_by_mask.size() + 1, count);
}

}  // namespace nqueens::core
