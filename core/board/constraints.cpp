#include "core/board/constraints.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include "core/invalid_argument.hpp"

namespace nqueens::core {

// Without constraint propagation, backtracking from row 0 would detect a row with no open square
// only on reaching that row, which can take years.
Board place_forced_queens(Board board) {
  Mask placed_rows = 0;
  for (int row = 0; row < board.get_board_size(); ++row) {
    if (board.get_open_columns(row) == 0) return Board::make_closed_board(board.get_board_size());
    if ((placed_rows & make_bit(row)) != 0 || !std::has_single_bit(board.get_open_columns(row)))
      continue;
    board.place_queen(row, std::countr_zero(board.get_open_columns(row)));
    placed_rows |= make_bit(row);
    row = -1;
  }
  return board;
}

void block_row_set(Problem& problem) {
  const std::optional<Mask> rows = std::exchange(problem.row_set, {});
  for (int row = 0; rows && row < problem.n; ++row) {
    for (int column = (row + ((*rows & make_bit(row)) != 0 ? 1 : 0)) % 2; column < problem.n;
         column += 2)
      problem.blocked.push_back({row, column});
  }
}

int count_free_rows(const Board& board) {
  int row_count = 0;
  for (int row = 0; row < board.get_board_size(); ++row) {
    const Mask open_columns = board.get_open_columns(row);
    row_count += (open_columns & (open_columns - 1)) != 0 ? 1 : 0;
  }
  return row_count;
}

void check_squares(const Problem& problem) {
  for (const auto* squares : {&problem.blocked, &problem.queens}) {
    for (const auto [row, column] : *squares) {
      if (std::min(row, column) >= 0 && std::max(row, column) < problem.n) continue;
      throw_invalid_argument(
          "row {}, column {} is outside the board, whose indices are from 0 to {}", row, column,
          problem.n - 1);
    }
  }
}

Board make_board(const Problem& problem) {
  Board board(problem.n);
  check_squares(problem);
  for (const Square square : problem.blocked)
    board.close_squares(square.row, make_bit(square.column));
  for (const Square square : problem.queens) board.place_queen(square.row, square.column);
  return place_forced_queens(board);
}

Problem make_problem(const Board& board) {
  Problem problem{.n = board.get_board_size()};
  if (board.is_unconstrained()) return problem;
  Board unattacked(board.get_board_size());
  for (int row = 0; row < board.get_board_size(); ++row) {
    if (!std::has_single_bit(board.get_open_columns(row))) continue;
    problem.queens.push_back({row, std::countr_zero(board.get_open_columns(row))});
    unattacked.place_queen(row, problem.queens.back().column);
  }
  for (int row = 0; row < board.get_board_size(); ++row) {
    for (Mask blocked_columns = unattacked.get_open_columns(row) & ~board.get_open_columns(row);
         blocked_columns != 0; blocked_columns &= blocked_columns - 1) {
      problem.blocked.push_back({row, std::countr_zero(blocked_columns)});
    }
  }
  return problem;
}

}  // namespace nqueens::core
