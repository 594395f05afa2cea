#pragma once

// The rows, columns and squares of a board that remain after its given queens are placed.

#include <array>

#include "core/board/board.hpp"
#include "core/split/units/lines.hpp"

namespace nqueens::core {

enum class Colour { white, black };

/// The rows, or the columns, of one parity that still need a queen.
struct FreeLines {
  LineSet mask = 0;
  /// By colour: the lines of `mask` that have an open square of that colour.
  std::array<LineSet, 2> mask_by_colour{};

  [[nodiscard]] int count_free_lines() const { return std::popcount(mask); }

  /// Returns the lines of `colour`, if `white_lines` is the set of white lines.
  [[nodiscard]] LineSet get_lines(Colour colour, LineSet white_lines) const {
    return colour == Colour::white ? white_lines : white_lines ^ mask;
  }

  /// Returns whether `white_lines` is feasible as the set of white lines: every free line must have
  /// an open square of the colour that it is assigned.
  [[nodiscard]] bool is_feasible(LineSet white_lines) const {
    return (white_lines & ~mask_by_colour[0]) == 0 &&
           ((white_lines ^ mask) & ~mask_by_colour[1]) == 0;
  }
};

/// The input of the colour split: a board without the rows and columns of its given queens.
struct FreeBoard {
  /// Requires that the forced queens of `board` are placed; see place_forced_queens().
  explicit FreeBoard(const Board& board);

  /// Returns the columns of `parity` in which `row` has an open square.
  [[nodiscard]] LineSet get_open_columns(int row, Parity parity) const {
    return open_squares[row][parity];
  }

  int n;
  /// Whether the board has no constraints.
  bool is_unconstrained;
  /// The free rows and the free columns, by parity.
  std::array<FreeLines, 2> rows{};
  std::array<FreeLines, 2> columns{};
  /// `open_squares[row][parity]` is the set of columns of `parity` that are open in `row`.
  std::array<std::array<LineSet, 2>, max_split_n> open_squares{};
  /// The fraction of the squares in free rows and free columns that are open.
  double density = 1;
};

}  // namespace nqueens::core
