#include "core/board/board.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/invalid_argument.hpp"

namespace nqueens::core {

int validate_board_size(int n, int max_size, std::string_view condition) {
  if (n < 1 || n > max_size)
    throw_invalid_argument("n must be from 1 to {}{}, not {}", max_size, condition, n);
  return n;
}

Board::Board(int n) : n_(validate_board_size(n)) {
  std::fill_n(open_columns_.begin(), n, make_low_mask(n));
}

void Board::place_queen(int row, int column) {
  const Mask queen = make_bit(column);
  for (int other_row = 0; other_row < n_; ++other_row) {
    const int distance = std::abs(other_row - row);
    close_squares(other_row,
                  distance == 0 ? ~queen : queen | queen << distance | queen >> distance);
  }
}

}  // namespace nqueens::core
