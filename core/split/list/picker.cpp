#include "core/split/list/picker.hpp"

#include <algorithm>
#include <bit>

#include "core/format_text.hpp"

namespace nqueens::core {
namespace {

// Finds the half of one colour with a given index in a term, by backtracking, and writes the
// columns of its queens to `columns`.
class HalfSearch {
 public:
  HalfSearch(const ListedRowSet& row_set, std::array<int, 2> cells, Colour colour,
             std::uint8_t* columns)
      : n_(row_set.task->stratum->n), columns_(columns) {
    const Stratum& stratum = *row_set.task->stratum;
    for (const Parity parity : {even, odd}) {
      const Parity column_axis = get_class_column_parity(colour, parity);
      const LineSet term_columns = stratum.board.columns[column_axis].get_lines(
          colour, stratum.axes[column_axis].sets[cells[column_axis]]);
      const LineSet white_rows =
          stratum.row_axes[parity].sets[parity == even ? row_set.even_rows : row_set.odd_rows];
      for (const int row : stratum.list_rows(colour, parity, white_rows)) {
        Row& new_row = rows_.emplace_back(Row{row, 0});
        for (LineSet open_lines = term_columns & stratum.board.get_open_columns(row, column_axis);
             open_lines != 0; open_lines &= open_lines - 1) {
          new_row.open_columns |= make_bit(2 * std::countr_zero(open_lines) + column_axis);
        }
      }
    }
  }

  void write_half(std::uint64_t half_index) {
    skip_count_ = half_index;
    if (!place_queens(0, 0, 0, 0)) {
      throw Mismatch(
          format_text("MISMATCH: a term has fewer half solutions than the joins counted: half "
                      "index {} is out of range",
                      half_index));
    }
  }

 private:
  struct Row {
    int index;
    Mask open_columns;
  };

  bool place_queens(std::size_t index, Mask occupied_columns, Mask rising, Mask falling) {
    if (index == rows_.size()) return skip_count_-- == 0;
    const int row = rows_[index].index;
    const int reversed_row = n_ - 1 - row;
    for (Mask free_columns = rows_[index].open_columns &
                             ~(occupied_columns | rising >> row | falling >> reversed_row);
         free_columns != 0; free_columns &= free_columns - 1) {
      const Mask queen = free_columns & -free_columns;
      columns_[row] = static_cast<std::uint8_t>(std::countr_zero(queen));
      if (place_queens(index + 1, occupied_columns | queen, rising | queen << row,
                       falling | queen << reversed_row))
        return true;
    }
    return false;
  }

  int n_;
  std::uint8_t* columns_;
  std::vector<Row> rows_;
  std::uint64_t skip_count_ = 0;
};

// Applies a subset of the reflections in `reflection_set` to `columns`: bit i of `image` selects
// the i-th.
void apply_reflections(std::span<std::uint8_t> columns, Reflections reflection_set,
                       unsigned image) {
  const auto is_selected = [&](Reflections reflection) {
    return (reflection_set & reflection) != 0 && std::exchange(image, image / 2) % 2 == 1;
  };
  if (is_selected(reverse_columns)) {
    for (std::uint8_t& column : columns)
      column = static_cast<std::uint8_t>(columns.size() - 1 - column);
  }
  if (is_selected(reverse_rows)) std::ranges::reverse(columns);
  if (is_selected(transpose)) {
    const std::vector original_columns(columns.begin(), columns.end());
    for (std::size_t row = 0; row < columns.size(); ++row)
      columns[original_columns[row]] = static_cast<std::uint8_t>(row);
  }
}

}  // namespace

std::vector<std::array<CellRange, 2>> Picker::make_slice_pairs(const Stratum& stratum) {
  // The maximum number of cells per slice, indexed by `max_queen_count` - 5. These limits keep a
  // slice to the order of 10^4 placements.
  constexpr std::array max_cells_by_queens{256, 128, 32, 4, 1};
  int max_queen_count = 0;
  for (const Parity parity : {even, odd}) {
    max_queen_count = std::max({max_queen_count, stratum.get_queen_count(Colour::white, parity),
                                stratum.get_queen_count(Colour::black, parity)});
  }
  const int max_cells =
      max_cells_by_queens[std::clamp<int>(max_queen_count - 5, 0, max_cells_by_queens.size() - 1)];
  std::vector<std::array<CellRange, 2>> pairs;
  for (const CellRange even_cells : divide_into_slices({0, stratum.axes[even].size()}, max_cells)) {
    for (const CellRange odd_cells : divide_into_slices({0, stratum.axes[odd].size()}, max_cells))
      pairs.push_back({even_cells, odd_cells});
  }
  return pairs;
}

Uint128 Picker::unregister_row_set(int even_rows, int odd_rows) {
  return row_set_states_.extract({even_rows, odd_rows}).mapped().solution_count;
}

void Picker::set_term_reflections(const std::vector<Reflections>& reflections) {
  reflections_ = reflections;
  heavy_counts_.assign(reflections.size(), 0);
  light_counts_.assign(reflections.size(), 0);
}

void Picker::add_heavy_halves(const Halves& halves) {
  has_heavy_halves_ = true;
  halves.for_each_half([counts = heavy_counts_.data()](std::size_t /*index*/, Half /*half*/,
                                                       std::size_t term) { ++counts[term]; });
}

void Picker::add_light_halves(const Halves& halves) {
  halves.for_each_half([counts = light_counts_.data()](std::size_t /*index*/, Half /*half*/,
                                                       std::size_t term) { ++counts[term]; });
}

void Picker::end_row_set(const ListedRowSet& row_set) {
  has_light_halves_ = false;
  if (!std::exchange(has_heavy_halves_, false)) return;
  const Stratum& stratum = *row_set.task->stratum;
  const std::array<CellRange, 2>& columns = row_set.task->columns;
  std::array<unsigned, all_reflections + 1> image_counts{};
  for (unsigned reflection_set = 0; reflection_set < image_counts.size(); ++reflection_set)
    image_counts[reflection_set] = 1U << std::popcount(reflection_set & row_set.allowed_by_rows);

  RowSetState& state = row_set_states_.at({row_set.even_rows, row_set.odd_rows});
  Uint128 solution_count = state.solution_count;
  for (int term = 0; term < std::ssize(reflections_); ++term) {
    const std::uint64_t heavy_count = std::exchange(heavy_counts_[term], 0);
    const std::uint64_t light_count = std::exchange(light_counts_[term], 0);
    const unsigned image_count = image_counts[reflections_[term]];
    const Uint128 end = solution_count + Uint128{heavy_count} * (light_count * image_count);
    for (; !state.requests.empty() && state.requests.front().index < end;
         state.requests = state.requests.subspan(1)) {
      const auto [solution_index, solution] = state.requests.front();
      const std::array cells{columns[even].begin + term / columns[odd].size(),
                             columns[odd].begin + term % columns[odd].size()};
      const Uint128 pair_index = (solution_index - solution_count) / image_count;
      HalfSearch(row_set, cells, stratum.heavy, solution)
          .write_half(static_cast<std::uint64_t>(pair_index % heavy_count));
      HalfSearch(row_set, cells, stratum.light, solution)
          .write_half(static_cast<std::uint64_t>(pair_index / heavy_count));
      apply_reflections({solution, static_cast<std::size_t>(stratum.n)},
                        reflections_[term] & row_set.allowed_by_rows,
                        static_cast<unsigned>((solution_index - solution_count) % image_count));
    }
    solution_count = end;
  }
  state.solution_count = solution_count;
}

}  // namespace nqueens::core
