// Backtracking with an occupancy flag for each of the n columns, 2n - 1 rising diagonals and 2n - 1
// falling diagonals: O(1) per square test.

#include <array>

#include "core/classic/scalar_search.hpp"

namespace nqueens::core {
namespace {

struct LineFlags {
  const Board& board;
  const Visitor& visit;
  const std::stop_token& stop;
  int n = board.get_board_size();
  std::array<bool, max_n> is_column_occupied{};
  std::array<bool, 2 * max_n - 1> is_rising_occupied{};
  std::array<bool, 2 * max_n - 1> is_falling_occupied{};
  std::array<std::uint8_t, max_n> solution{};
  std::uint64_t node_count = 0;

  void fill_row(int row) {
    if (row == n) return visit(Solution(solution).first(n));
    for (int column = 0; column < n; ++column) {
      bool& column_flag = is_column_occupied[column];
      bool& rising_flag = is_rising_occupied[row + column];
      bool& falling_flag = is_falling_occupied[row - column + n - 1];
      if (column_flag || rising_flag || falling_flag || !board.is_open(row, column)) continue;
      solution[row] = static_cast<std::uint8_t>(column);
      column_flag = rising_flag = falling_flag = true;
      ++node_count;
      fill_row(row + 1);
      column_flag = rising_flag = falling_flag = false;
      if (stop.stop_requested()) return;
    }
  }
};

}  // namespace

NodeCount search_line_flags(const Board& board, const Visitor& visit, const std::stop_token& stop) {
  LineFlags search{board, visit, stop};
  search.fill_row(0);
  return search.node_count;
}

}  // namespace nqueens::core
