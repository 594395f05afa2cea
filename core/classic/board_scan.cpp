// Backtracking with a boolean matrix of the queens. A square is tested by scanning its column and
// its two diagonals upwards: O(n) per test.

#include <array>

#include "core/classic/scalar_search.hpp"

namespace nqueens::core {
namespace {

struct BoardScan {
  const Board& board;
  const Visitor& visit;
  const std::stop_token& stop;
  int n = board.get_board_size();
  std::array<std::array<bool, max_n>, max_n> has_queen{};
  std::uint64_t node_count = 0;

  [[nodiscard]] bool has_queen_on_ray(int row, int column, int column_step) const {
    for (; row >= 0 && column >= 0 && column < n; --row, column += column_step) {
      if (has_queen[row][column]) return true;
    }
    return false;
  }

  [[nodiscard]] bool is_square_unattacked(int row, int column) const {
    return !has_queen_on_ray(row, column, 0) && !has_queen_on_ray(row, column, -1) &&
           !has_queen_on_ray(row, column, 1);
  }

  void report_solution() const {
    std::array<std::uint8_t, max_n> solution{};
    for (int row = 0; row < n; ++row) {
      while (!has_queen[row][solution[row]]) ++solution[row];
    }
    visit(Solution(solution).first(n));
  }

  void fill_row(int row) {
    if (row == n) return report_solution();
    for (int column = 0; column < n; ++column) {
      if (!board.is_open(row, column) || !is_square_unattacked(row, column)) continue;
      has_queen[row][column] = true;
      ++node_count;
      fill_row(row + 1);
      has_queen[row][column] = false;
      if (stop.stop_requested()) return;
    }
  }
};

}  // namespace

NodeCount search_board_scan(const Board& board, const Visitor& visit, const std::stop_token& stop) {
  BoardScan search{board, visit, stop};
  search.fill_row(0);
  return search.node_count;
}

}  // namespace nqueens::core
