#include "core/split/merged/items.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace nqueens::core::merged {
namespace {

using Combination = std::array<int, suffix_size>;

// Returns all combinations of `size` integers below `count`. Each combination is in increasing
// order, and padded with zeros.
std::vector<Combination> list_combinations(int count, int size) {
  if (size == 0) return {Combination{}};
  std::vector<Combination> combinations;
  for (int last = size - 1; last < count; ++last) {
    for (Combination combination : list_combinations(last, size - 1)) {
      combination[size - 1] = last;
      combinations.push_back(combination);
    }
  }
  return combinations;
}

std::uint64_t pack_columns(LineSet columns) {
  std::uint64_t packed = 0;
  for (int shift = 0; columns != 0; columns &= columns - 1, shift += 4)
    packed |= static_cast<std::uint64_t>(std::countr_zero(columns)) << shift;
  return packed;
}

// `columns` and `local_columns` are increasing. The entries from `real_count` on are padding.
Item make_item(const Combination& columns, const Combination& local_columns, int real_count,
               std::uint32_t probe_cell) {
  const auto get_distance = [&](int left, int right) {
    return static_cast<std::uint32_t>(right < real_count ? columns[right] - columns[left] : 0);
  };
  return {local_columns[0] | local_columns[1] << 8 | local_columns[2] << 16 | probe_cell << 24,
          get_distance(1, 2) | get_distance(0, 2) << 8 | get_distance(0, 1) << 16 |
              probe_cell >> 8 << 24};
}

}  // namespace

ItemTable::ItemTable(std::span<const LineSet> probe_sets, int column_count) {
  const int queen_count = std::popcount(probe_sets.front());
  suffix_row_count = std::min(queen_count, suffix_size);
  free_column_count = column_count - (queen_count - suffix_row_count);
  max_item_count = static_cast<int>(list_combinations(free_column_count, suffix_row_count).size());

  const LineSet all_columns = (1U << column_count) - 1;
  const std::vector<Combination> choices = list_combinations(queen_count, suffix_row_count);
  constexpr std::uint16_t unseen = UINT16_MAX;
  std::vector<std::uint16_t> index_of_prefix(all_columns + 1, unseen);
  std::vector<LineSet> prefix_sets;
  Combination columns{};
  Combination local_columns{};
  for (int position = suffix_row_count; position < suffix_size; ++position)
    local_columns[position] = 1 + free_column_count + position - suffix_row_count;

  for (auto cell = static_cast<int>(probe_sets.size()) - 1; cell >= 0; --cell) {
    const std::uint64_t cell_columns = pack_columns(probe_sets[cell]);
    for (const Combination& choice : choices) {
      LineSet prefix_set = probe_sets[cell];
      for (int position = 0; position < suffix_row_count; ++position) {
        const int prefix_columns_before = choice[position] - position;
        columns[position] = static_cast<int>(cell_columns >> 4 * choice[position] & 15);
        local_columns[position] = 1 + columns[position] - prefix_columns_before;
        prefix_set ^= 1U << columns[position];
      }
      std::uint16_t& index = index_of_prefix[prefix_set];
      if (index == unseen) {
        index = static_cast<std::uint16_t>(prefixes.size());
        prefix_sets.push_back(prefix_set);
        prefixes.push_back({pack_columns(all_columns ^ prefix_set), 0});
        items.resize(items.size() + max_item_count);
      }
      items[index * max_item_count + prefixes[index].item_count++] =
          make_item(columns, local_columns, suffix_row_count, cell);
    }
  }
  prefix_lattice = build_lattice(prefix_sets);
}

}  // namespace nqueens::core::merged
