// Scalar bitmask backtracking: the reference for the search that the batch kernel vectorises.

#include <bit>
#include <vector>

#include "core/classic/scalar_search.hpp"

namespace nqueens::core {
namespace {

struct BitmaskSearch {
  const Board& board;
  const Visitor& visit;
  const std::stop_token& stop;
  std::vector<std::uint8_t> solution = std::vector<std::uint8_t>(board.get_board_size());

  // Calls `visit` for each way to fill the rows from `row` on. `columns`, `rightward` and
  // `leftward` are the squares of `row` that earlier queens attack vertically and along the two
  // diagonals.
  void fill_row(int row, Mask columns, Mask rightward, Mask leftward) {
    if (row == board.get_board_size()) return visit(solution);
    Mask free_columns = board.get_open_columns(row) & ~(columns | rightward | leftward);
    for (; free_columns != 0 && !stop.stop_requested(); free_columns &= free_columns - 1) {
      const Mask queen = free_columns & -free_columns;
      solution[row] = static_cast<std::uint8_t>(std::countr_zero(queen));
      fill_row(row + 1, columns | queen, (rightward | queen) << 1, (leftward | queen) >> 1);
    }
  }
};

}  // namespace

NodeCount search_bitmasks(const Board& board, const Visitor& visit, const std::stop_token& stop) {
  BitmaskSearch{board, visit, stop}.fill_row(0, 0, 0, 0);
  return std::nullopt;  // Counting nodes would slow this baseline down.
}

}  // namespace nqueens::core
