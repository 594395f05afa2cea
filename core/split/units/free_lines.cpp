#include "core/split/units/free_lines.hpp"

namespace nqueens::core {

FreeBoard::FreeBoard(const Board& board)
    : n(board.get_board_size()), is_unconstrained(board.is_unconstrained()) {
  for (const Parity parity : {even, odd})
    rows[parity].mask = columns[parity].mask = get_all_lines(n, parity);
  int open_square_count = 0;
  for (int row = 0; row < n; ++row) {
    const bool is_given = !is_unconstrained && std::has_single_bit(board.get_open_columns(row));
    for (Mask remaining_columns = board.get_open_columns(row); remaining_columns != 0;
         remaining_columns &= remaining_columns - 1) {
      const int column = std::countr_zero(remaining_columns);
      const LineSet row_line = 1U << row / 2;
      const LineSet column_line = 1U << column / 2;
      if (is_given) {
        rows[row % 2].mask ^= row_line;
        columns[column % 2].mask ^= column_line;
        continue;
      }
      rows[row % 2].mask_by_colour[(row + column) % 2] |= row_line;
      columns[column % 2].mask_by_colour[(row + column) % 2] |= column_line;
      open_squares[row][column % 2] |= column_line;
      ++open_square_count;
    }
  }
  const int free_row_count = rows[even].count_free_lines() + rows[odd].count_free_lines();
  if (open_square_count > 0) density = 1.0 * open_square_count / (free_row_count * free_row_count);
}

}  // namespace nqueens::core
