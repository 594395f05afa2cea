#pragma once

// Enumerates the non-attacking placements in one class of squares.

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include "core/split/units/stratum.hpp"

namespace nqueens::core {

/// The squares of one colour in some rows of one parity, and the column sets to list placements in.
struct SquareClass {
  /// `white_rows` is the set of white rows of `row_parity`, even if `colour` is black. `range`
  /// selects cells of the column axis.
  SquareClass(const Stratum& stratum, Colour colour, Parity row_parity, LineSet white_rows,
              CellRange range);

  /// Makes a class with every square open, on a board of size `board_size`. Rows and columns both
  /// have `parity`, and `row_numbers` may lie up to half a board beyond the edge. In `column_sets`,
  /// the sets that contain the first column must come last.
  SquareClass(int board_size, Parity parity, std::vector<int> row_numbers,
              std::span<const LineSet> column_sets);

  int n;
  Parity axis_parity;
  /// A sort key for each column. `cells` is ordered by increasing sum of its columns' keys.
  std::array<int, max_split_n / 2> column_keys{};
  /// The row numbers on the board, ordered by increasing distance from the centre.
  std::vector<int> rows;
  /// The open squares of each element of `rows`.
  std::vector<LineSet> open_squares;
  /// This colour's column set for each cell. All data derived from the class uses the indices of
  /// this vector as cell numbers.
  std::vector<LineSet> cells;
  /// No placements are listed for cells below this index.
  std::size_t first_requested_cell = 0;
};

/// The column set of `cell`, shifted right on the board by `shift` columns of its parity.
struct ShiftedCell {
  int cell;
  int shift;
};

/// A queen in each row of a class, no two attacking.
struct Placement {
  /// The column index of each row's queen in four bits, with the first row in the lowest bits.
  std::uint64_t columns;
  /// The masks of the occupied diagonals.
  std::uint32_t rising;
  std::uint32_t falling;
  std::uint32_t cell;

  [[nodiscard]] int get_column(int row_index) const {
    return static_cast<int>(columns >> 4 * row_index & 15);
  }
};

/// Queens in the first rows of a class, no two attacking.
struct Prefix {
  /// The column index of each row's queen in four bits, with the first row in the highest used
  /// bits. Joins visit prefixes in increasing order of this value.
  std::uint32_t columns = 0;
  int row_count = 0;

  /// Returns this prefix extended by a queen in `column` of the next row.
  [[nodiscard]] Prefix append_queen(int column) const {
    return {columns << 4 | column, row_count + 1};
  }
  [[nodiscard]] unsigned get_column(int row) const {
    return columns >> 4 * (row_count - 1 - row) & 15;
  }
};

/// The columns and diagonals occupied by some queens of one class. Diagonal indices are modulo 32,
/// to support rows beyond the edge; no two diagonals that a shape can reach are 32 or more apart.
struct OccupiedLines {
  LineSet columns = 0;
  std::uint32_t rising = 0;
  std::uint32_t falling = 0;

  /// Returns the attacked squares of the row whose first square has the diagonals `row_diagonals`.
  [[nodiscard]] LineSet get_attacked_squares(Diagonals row_diagonals) const {
    return columns | std::rotr(rising, row_diagonals.rising) |
           std::rotr(falling, row_diagonals.falling);
  }
};

/// Enumerates placements. It reuses its buffers, so each thread needs its own instance.
class PlacementLister {
 public:
  /// Returns all placements of `squares`, ordered by increasing cell and valid until the next call.
  /// After a request on `stop`, the list may be incomplete.
  const std::vector<Placement>& list_placements(const SquareClass& squares,
                                                const std::stop_token& stop);

  /// Enumerate the placements one prefix at a time: select_class() stores `squares`, and
  /// list_placements() then returns the placements of `squares` that start with `prefix`. The
  /// queens of `prefix` must be on open squares.
  void select_class(const SquareClass& squares);
  const std::vector<Placement>& list_placements(Prefix prefix, const std::stop_token& stop);

 private:
  /// The number of partial placements that are extended together.
  static constexpr std::size_t batch_size = 128;
  static constexpr std::size_t max_children = batch_size * 16;

  void index_cells(const SquareClass& squares);
  const std::vector<Placement>& sort_placements_by_cell();
  void sort_placements_by_digit(int low_bit, int high_bit);
  void extend_placements(std::size_t row, std::span<const Placement> partial_placements);
  std::size_t place_queens_in_row(std::size_t row, std::span<const Placement> parents,
                                  Placement* children) const;

  std::vector<Diagonals> row_diagonals_;
  std::vector<LineSet> open_squares_;
  std::size_t cell_count_ = 0;
  const std::stop_token* stop_ = nullptr;
  /// Indexed by column mask: the columns that can be added so that the mask remains a subset of a
  /// requested cell.
  std::vector<std::uint16_t> extensions_;
  /// The cell index of each requested column mask.
  std::vector<std::uint16_t> cell_by_mask_;
  /// A buffer of partial placements for each row.
  std::vector<std::vector<Placement>> row_buffers_;
  std::vector<Placement> placements_;
  std::vector<std::uint32_t> digit_offsets_;
  std::vector<Placement> sorted_placements_;
};

}  // namespace nqueens::core
