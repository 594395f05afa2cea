#include "core/split/units/stratum.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace nqueens::core {
namespace {

constexpr int unreachable_moment = 1 << 24;

// Returns a lower bound on the moment of the rows and columns of `queen_count` queens of `colour`.
// With offsets from the centre, (r + c)^2 + (r - c)^2 = 2 r^2 + 2 c^2. The queens are on distinct
// diagonals, so the bound is half the moment of the most central diagonals with an open square.
int compute_min_moment(const FreeBoard& board, Colour colour, int queen_count) {
  const int n = board.n;
  std::array<Mask, 2> open_diagonals{};
  for (int row = 0; row < n; ++row) {
    const Parity parity = get_class_column_parity(colour, static_cast<Parity>(row % 2));
    for (LineSet open_columns = board.get_open_columns(row, parity); open_columns != 0;
         open_columns &= open_columns - 1) {
      const int column = 2 * std::countr_zero(open_columns) + parity;
      open_diagonals[0] |= make_bit(row + column);
      open_diagonals[1] |= make_bit(column - row + n - 1);
    }
  }
  int sum = 0;
  for (Mask diagonals : open_diagonals) {
    std::vector<int> squared_offsets;
    for (; diagonals != 0; diagonals &= diagonals - 1) {
      const int offset = 2 * (std::countr_zero(diagonals) - (n - 1));
      squared_offsets.push_back(offset * offset);
    }
    if (std::ssize(squared_offsets) < queen_count) return unreachable_moment;
    std::ranges::sort(squared_offsets);
    for (int index = 0; index < queen_count; ++index) sum += squared_offsets[index];
  }
  return sum / 2;
}

}  // namespace

std::vector<CellRange> divide_into_slices(CellRange range, int max_cells) {
  const int count = range.get_slice_count(max_cells);
  std::vector<CellRange> slices;
  slices.reserve(count);
  for (int index = 0; index < count; ++index) slices.push_back(range.get_slice(index, count));
  return slices;
}

Stratum::Stratum(const FreeBoard& free_board, int white_in_odd_rows, Symmetry symmetry)
    : board(free_board),
      n(board.n),
      k(white_in_odd_rows),
      heavy(get_queen_count(Colour::white, even) + k >=
                    get_queen_count(Colour::black, even) + get_queen_count(Colour::black, odd) +
                        (symmetry == Symmetry::used_with_shifts ? 1 : 0)
                ? Colour::white
                : Colour::black),
      light(heavy == Colour::white ? Colour::black : Colour::white),
      is_balanced(board.is_unconstrained && 4 * k == n),
      has_walks(symmetry == Symmetry::used_with_shifts),
      axes{make_axis(board.columns, even, symmetry), make_axis(board.columns, odd, symmetry)},
      row_axes(board.is_unconstrained ? axes
                                      : std::array{make_axis(board.rows, even, symmetry),
                                                   make_axis(board.rows, odd, symmetry)}) {
  if (!uses_moments()) return;
  min_moment =
      compute_min_moment(board, heavy, get_queen_count(heavy, even) + get_queen_count(heavy, odd));
}

int Stratum::get_queen_count(Colour colour, Parity row_parity) const {
  if (row_parity == odd)
    return colour == Colour::white ? k : board.rows[odd].count_free_lines() - k;
  const int black_count = board.columns[odd].count_free_lines() - k;
  return colour == Colour::black ? black_count : board.rows[even].count_free_lines() - black_count;
}

bool Stratum::has_terms() const {
  return std::ranges::none_of(
      std::array{&axes, &row_axes}, [](const std::array<Axis, 2>* axis_pair) {
        return (*axis_pair)[even].sets.empty() || (*axis_pair)[odd].sets.empty();
      });
}

int Stratum::get_required_moment(LineSet even_rows, LineSet odd_rows) const {
  return min_moment - compute_heavy_moment(board.rows, even, even_rows) -
         compute_heavy_moment(board.rows, odd, odd_rows);
}

int Stratum::compute_heavy_moment(const std::array<FreeLines, 2>& lines, Parity parity,
                                  LineSet white_lines) const {
  return uses_moments() ? compute_moment(n, parity, lines[parity].get_lines(heavy, white_lines))
                        : 0;
}

Axis Stratum::make_axis(const std::array<FreeLines, 2>& lines, Parity parity,
                        Symmetry symmetry) const {
  if (has_walks) return make_bracelet_axis();
  // On an even board a half turn swaps the parities, so the odd axis has the reflections of the
  // even axis's sets.
  const bool is_rotated = board.is_unconstrained && n % 2 == 0 && parity == odd;
  const Parity base_parity = is_rotated ? even : parity;
  const bool should_drop_mirrors =
      board.is_unconstrained && symmetry == Symmetry::used && n % 2 == 1 && parity == even;

  std::vector<std::pair<int, LineSet>> keyed_sets;
  for (const LineSet set :
       list_sets_of_size(n, base_parity, get_queen_count(Colour::white, base_parity))) {
    if (!lines[base_parity].is_feasible(set) ||
        (should_drop_mirrors && set > reverse_lines(n, even, set)))
      continue;
    const auto pair_key = static_cast<int>(std::min(set, set ^ get_all_lines(n, base_parity)));
    keyed_sets.emplace_back(is_balanced ? pair_key : compute_heavy_moment(lines, base_parity, set),
                            set);
  }
  std::ranges::sort(keyed_sets);

  Axis axis;
  for (const auto& [key, set] : keyed_sets) {
    const int first_cell = is_balanced ? axis.size() / 2 * 2 : axis.size();
    axis.families.push_back({first_cell, first_cell + (is_balanced ? 2 : 1)});
    axis.sets.push_back(is_rotated ? reverse_lines(n, even, set) : set);
    axis.moments.push_back(is_balanced ? 0 : key);
  }
  return axis;
}

// A term whose row sets and column sets have the same last family is summed both directly and
// transposed. The last families have the most terms, so `families` is sorted by decreasing size to
// limit that overhead.
Axis Stratum::make_bracelet_axis() const {
  std::map<LineSet, std::vector<LineSet>> families_by_key;
  for (const LineSet set : list_sets_of_size(n, even, k)) {
    const LineSet complement = is_balanced ? set ^ get_all_lines(n, even) : set;
    families_by_key[std::min(get_bracelet(n, set), get_bracelet(n, complement))].push_back(set);
  }
  std::vector<std::vector<LineSet>> families;
  families.reserve(families_by_key.size());
  for (auto& [key, family] : families_by_key) families.push_back(std::move(family));
  std::ranges::stable_sort(families, std::greater(), &std::vector<LineSet>::size);

  Axis axis;
  for (const std::vector<LineSet>& family : families) {
    const int first_cell = axis.size();
    axis.sets.append_range(family);
    axis.families.resize(axis.size(), {first_cell, axis.size()});
  }
  axis.moments.resize(axis.size());
  return axis;
}

}  // namespace nqueens::core
