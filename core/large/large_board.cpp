#include "core/large/large_board.hpp"

#include <algorithm>
#include <numeric>

#include "core/board/constraints.hpp"

namespace nqueens::core {

LargeBoard::LargeBoard(const Problem& problem, const Poll& poll)
    : n_(problem.n), given_columns_(n_, -1), diagonals_(n_) {
  check_squares(problem);
  block_squares(problem.blocked);
  if (!place_queens(problem.queens, poll)) {
    free_lines_ = {{{0}, {0}}};
    block_squares({{0, 0}});
  } else if (get_free_row_count() == 0) {
    free_lines_ = {{{n_ - 1}, {given_columns_.back()}}};
    diagonals_.toggle_queen({n_ - 1, given_columns_.back()});
  }
}

void LargeBoard::block_squares(const std::vector<Square>& squares) {
  if (squares.empty()) return;
  row_starts_.assign(n_ + 1, 0);
  for (const Square square : squares) ++row_starts_[square.row];
  std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
  blocked_columns_.resize(squares.size());
  for (const Square square : squares) blocked_columns_[--row_starts_[square.row]] = square.column;
  int* const columns = blocked_columns_.data();
  for (int row = 0; row < n_; ++row)
    std::sort(columns + row_starts_[row], columns + row_starts_[row + 1]);
}

bool LargeBoard::is_blocked(Square square) const {
  const int* const columns = blocked_columns_.data();
  return std::binary_search(columns + row_starts_[square.row],
                            columns + row_starts_[square.row + 1], square.column);
}

bool LargeBoard::place_queens(const std::vector<Square>& queens, const Poll& poll) {
  std::vector<bool> is_column_occupied(n_);
  int free_row_count = n_;
  for (const Square queen : queens) {
    int& given_column = given_columns_[queen.row];
    if (given_column == queen.column) continue;
    if (given_column >= 0 || is_column_occupied[queen.column] || !is_open(queen, diagonals_))
      return false;
    given_column = queen.column;
    is_column_occupied[queen.column] = true;
    diagonals_.toggle_queen(queen);
    --free_row_count;
  }
  for (std::vector<int>& lines : free_lines_) lines.reserve(free_row_count);
  for (int line = 0; line < n_; ++line) {
    if (line % lines_per_poll == 0) poll();
    if (given_columns_[line] < 0) free_lines_[0].push_back(line);
    if (!is_column_occupied[line]) free_lines_[1].push_back(line);
  }
  return true;
}

Board LargeBoard::make_subgrid_board() const {
  Board board(get_free_row_count());
  for (int row = 0; row < get_free_row_count(); ++row) {
    for (int column = 0; column < get_free_row_count(); ++column) {
      if (!is_open({free_lines_[0][row], free_lines_[1][column]}, diagonals_))
        board.close_squares(row, make_bit(column));
    }
  }
  return board;
}

std::vector<int> LargeBoard::make_solution(const RowsAndColumns& lines, const Poll& poll) const {
  std::vector<int> columns = given_columns_;
  for (int index = 0; index < get_free_row_count(); ++index) {
    if (index % lines_per_poll == 0) poll();
    columns[lines[0][index]] = lines[1][index];
  }
  return columns;
}

std::vector<int> LargeBoard::make_solution(Solution subgrid_solution) const {
  RowsAndColumns lines{free_lines_[0], {}};
  for (const std::uint8_t column : subgrid_solution) lines[1].push_back(free_lines_[1][column]);
  return make_solution(lines);
}

}  // namespace nqueens::core
