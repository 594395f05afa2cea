#pragma once

// The representation of a constrained board whose size may exceed `max_n`.

#include <cstdint>
#include <vector>

#include "core/board/subgrid.hpp"
#include "core/poll.hpp"
#include "nqueens/solutions.hpp"

namespace nqueens::core {

/// The number of rows or columns that an O(n) loop processes between two calls of its `Poll`
/// callback.
inline constexpr int lines_per_poll = 1 << 20;

/// Returns the intersection of `line`, a row if `axis` is 0 and a column if it is 1, with the
/// perpendicular line `crossing`.
constexpr Square make_square(int axis, int line, int crossing) {
  return axis == 0 ? Square{line, crossing} : Square{crossing, line};
}

/// A bitset of the diagonals that contain a queen.
class OccupiedDiagonals {
 public:
  explicit OccupiedDiagonals(int n) : offset_(3 * n), words_(n / 16 + 1) {}

  /// Returns whether `square` is on an occupied diagonal.
  [[nodiscard]] bool is_attacked(Square square) const {
    return ((get_bits_from(square.row + square.column) |
             get_bits_from(offset_ + square.row - square.column)) &
            1) != 0;
  }

  /// Adds a queen at `square`, whose diagonals must be unoccupied, or removes the queen there.
  void toggle_queen(Square square) {
    for (const unsigned line : {square.row + square.column, offset_ + square.row - square.column}) {
      words_[line / 64] ^= Mask{1} << line % 64;
    }
  }

 private:
  [[nodiscard]] Mask get_bits_from(unsigned line) const { return words_[line / 64] >> line % 64; }

  int offset_;
  std::vector<Mask> words_;
};

/// The free lines and open squares of a board of any size. Memory use is linear in n and in the
/// number of constraints.
class LargeBoard {
 public:
  /// Throws std::invalid_argument if a square of `problem` is outside the board.
  explicit LargeBoard(const Problem& problem, const Poll& poll = ignore_poll);

  [[nodiscard]] int get_board_size() const { return n_; }

  /// Returns the rows and columns without a given queen. Neither list is ever empty: if all queens
  /// are given, they hold the lines of the last row's queen, and if the constraints are
  /// contradictory, the lines of one blocked square.
  [[nodiscard]] const RowsAndColumns& get_free_lines() const { return free_lines_; }
  [[nodiscard]] int get_free_row_count() const { return static_cast<int>(free_lines_[0].size()); }

  [[nodiscard]] const OccupiedDiagonals& get_given_diagonals() const { return diagonals_; }

  /// Returns whether `square` is neither blocked nor on a diagonal in `occupied`. `square` must be
  /// in a free row and a free column.
  [[nodiscard]] bool is_open(Square square, const OccupiedDiagonals& occupied) const {
    return !occupied.is_attacked(square) && (blocked_columns_.empty() || !is_blocked(square));
  }

  /// Returns the open squares of the subgrid of the free lines. Requires `get_free_row_count() <=
  /// max_n`.
  [[nodiscard]] Board make_subgrid_board() const;

  /// Returns the column of each row's queen, combining the given queens with a queen at
  /// (`lines[0][i]`, `lines[1][i]`) for each i. `lines[0]` holds the free rows in any order.
  [[nodiscard]] std::vector<int> make_solution(const RowsAndColumns& lines,
                                               const Poll& poll = ignore_poll) const;

  /// Returns the column of each row's queen, combining the given queens with `subgrid_solution`, a
  /// solution of `make_subgrid_board()`.
  [[nodiscard]] std::vector<int> make_solution(Solution subgrid_solution) const;

 private:
  void block_squares(const std::vector<Square>& squares);
  [[nodiscard]] bool is_blocked(Square square) const;
  /// Places the given `queens`. Returns false if two attack each other or one is on a blocked
  /// square.
  bool place_queens(const std::vector<Square>& queens, const Poll& poll);

  int n_;
  /// The column of each row's given queen, or -1 for a free row.
  std::vector<int> given_columns_;
  OccupiedDiagonals diagonals_;
  RowsAndColumns free_lines_;
  /// The columns of the blocked squares, sorted by row and then by column. Those of row r are at
  /// the indices [`row_starts_[r]`, `row_starts_[r + 1]`).
  std::vector<int> blocked_columns_;
  std::vector<std::size_t> row_starts_;
};

}  // namespace nqueens::core
