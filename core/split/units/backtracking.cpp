// The colour split as ColorSplit and pnqueens publish it: count one colour's placements for each
// set of columns, then look up that count for each placement of the other colour.

#include <algorithm>
#include <cstdlib>

#include "core/split/units/walks.hpp"

namespace nqueens::core {
namespace {

// Enumerates the placements of one colour's queens. The rows that use even columns come first, so
// that a set of even columns can be rejected before the remaining rows are searched.
class ColourSearch {
 public:
  ColourSearch(const Stratum& stratum, std::array<LineSet, 2> white_rows, Colour colour,
               const std::stop_token& stop)
      : stop_(stop) {
    const int n = stratum.n;
    for (const Parity columns : {even, odd}) {
      const Parity parity = colour == Colour::white ? columns : flip_parity(columns);
      for (const int row : stratum.list_rows(colour, parity, white_rows[parity])) {
        rows_[columns].push_back({(row + columns) / 2, (n - 1 - row + columns) / 2,
                                  stratum.board.get_open_columns(row, columns)});
      }
      all_columns_[columns] = stratum.board.columns[columns].mask;
      white_xor_masks_[columns] = colour == Colour::white ? 0 : all_columns_[columns];
    }
  }

  // Calls `should_complete` with the even white columns of each partial placement. If it returns
  // true, calls `on_placement` with the odd white columns of each completion.
  template <class Predicate, class OnPlacement>
  void enumerate_placements(const Predicate& should_complete,
                            const OnPlacement& on_placement) const {
    const auto on_odd_rows_filled = [&](LineSet columns, std::uint64_t, std::uint64_t) {
      on_placement(columns ^ white_xor_masks_[odd]);
    };
    const auto on_even_rows_filled = [&](LineSet columns, std::uint64_t rising,
                                         std::uint64_t falling) {
      if (!stop_.stop_requested() && should_complete(columns ^ white_xor_masks_[even])) {
        fill_rows(odd, rising, falling, on_odd_rows_filled);
      }
    };
    fill_rows(even, 0, 0, on_even_rows_filled);
  }

 private:
  struct Row {
    int rising_shift;
    int falling_shift;
    LineSet open_columns;
  };

  // Calls `callback(used_columns, rising, falling)` for each placement in the rows of
  // `rows_[columns]`. `rising` and `falling` are the masks of the occupied diagonals.
  template <class Callback>
  void fill_rows(Parity columns, std::uint64_t rising, std::uint64_t falling,
                 const Callback& callback) const {
    const std::vector<Row>& rows = rows_[columns];
    if (rows.empty()) return callback(0, rising, falling);
    fill_row_range(rows.data(), &rows.back(), all_columns_[columns], all_columns_[columns], rising,
                   falling, callback);
  }

  template <class Callback>
  void fill_row_range(const Row* row, const Row* last_row, LineSet all_columns,
                      LineSet unused_columns, std::uint64_t rising, std::uint64_t falling,
                      const Callback& callback) const {
    auto free_columns =
        static_cast<LineSet>(unused_columns & row->open_columns & ~(rising >> row->rising_shift) &
                             ~(falling >> row->falling_shift));
    if (last_row - row >= 8 && stop_.stop_requested()) return;
    for (; free_columns != 0; free_columns &= free_columns - 1) {
      const LineSet queen = free_columns & -free_columns;
      const std::uint64_t next_rising = rising | std::uint64_t{queen} << row->rising_shift;
      const std::uint64_t next_falling = falling | std::uint64_t{queen} << row->falling_shift;
      if (row == last_row) {
        callback(all_columns ^ unused_columns ^ queen, next_rising, next_falling);
      } else {
        fill_row_range(row + 1, last_row, all_columns, unused_columns ^ queen, next_rising,
                       next_falling, callback);
      }
    }
  }

  const std::stop_token& stop_;
  // `rows_`, `all_columns_` and `white_xor_masks_` are indexed by column parity. XOR with
  // `white_xor_masks_` converts this colour's columns to the white columns.
  std::array<std::vector<Row>, 2> rows_;
  std::array<LineSet, 2> all_columns_{};
  std::array<LineSet, 2> white_xor_masks_{};
};

// Returns a table from each set of columns to its cell, relative to `terms.cells[parity].begin`.
// Sets outside that range map to a sentinel cell, whose index is the size of the range.
std::vector<int> make_cell_table(const Terms& terms, Parity parity) {
  const CellRange range = terms.cells[parity];
  std::vector<int> cells(get_all_lines(terms.stratum->n, parity) + 1, range.size());
  for (int cell = range.begin; cell < range.end; ++cell) {
    cells[terms.stratum->axes[parity].sets[cell]] = cell - range.begin;
  }
  return cells;
}

Uint128 sum_row_set(const Terms& terms, std::array<LineSet, 2> white_rows,
                    const std::array<std::vector<int>, 2>& cell_tables,
                    const std::stop_token& stop) {
  const int even_cell_count = terms.cells[even].size();
  const int odd_cell_count = terms.cells[odd].size();
  // The number of heavy placements, by even cell and odd cell. A matrix row is allocated on its
  // first placement. Counters increase by 1 at a time, so they cannot overflow 64 bits.
  std::vector<std::vector<std::uint64_t>> placement_counts(even_cell_count + 1);
  std::vector<std::uint64_t>* row = nullptr;
  const auto select_row = [&](LineSet columns) {
    row = &placement_counts[cell_tables[even][columns]];
  };

  bool has_placements = false;
  ColourSearch(*terms.stratum, white_rows, terms.stratum->heavy, stop)
      .enumerate_placements(
          [&](LineSet columns) { return select_row(columns), row != &placement_counts.back(); },
          [&](LineSet columns) {
            if (row->empty()) row->resize(odd_cell_count + 1);
            ++(*row)[cell_tables[odd][columns]];
            has_placements = true;
          });
  if (!has_placements) return 0;

  for (int y1 = 0; y1 < even_cell_count; ++y1) {
    if (placement_counts[y1].empty()) continue;
    placement_counts[y1].back() = 0;
    for (int y2 = 0; y2 < odd_cell_count; ++y2) {
      placement_counts[y1][y2] *= std::min(terms.factors[even][terms.cells[even].begin + y1],
                                           terms.factors[odd][terms.cells[odd].begin + y2]);
    }
  }

  Uint128 sum = 0;
  ColourSearch(*terms.stratum, white_rows, terms.stratum->light, stop)
      .enumerate_placements([&](LineSet columns) { return select_row(columns), !row->empty(); },
                            [&](LineSet columns) { sum += (*row)[cell_tables[odd][columns]]; });
  return sum;
}

}  // namespace

void sum_terms_with_backtracking(const Terms& terms, const std::stop_token& stop,
                                 const OnStep& on_step) {
  const std::array cell_tables{make_cell_table(terms, even), make_cell_table(terms, odd)};
  for (const auto [odd_rows, weight, first_cut, last_cut] : terms.odd_rows) {
    const RowRing ring{terms.stratum->n, {terms.even_rows, odd_rows}};
    Uint128 sum = 0;
    for (int cut = first_cut; cut <= last_cut; ++cut)
      sum += sum_row_set(terms, ring.get_row_set(cut), cell_tables, stop) * weight;
    if (stop.stop_requested()) return;
    on_step(sum, 1);
  }
}

}  // namespace nqueens::core
