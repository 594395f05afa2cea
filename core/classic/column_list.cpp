// Backtracking that stores only the queen's column for each row. A square is tested against every
// earlier queen: O(n) per test.

#include <array>
#include <cstdlib>

#include "core/classic/scalar_search.hpp"

namespace nqueens::core {
namespace {

struct ColumnList {
  const Board& board;
  const Visitor& visit;
  const std::stop_token& stop;
  int n = board.get_board_size();
  std::array<std::uint8_t, max_n> columns{};
  std::uint64_t node_count = 0;

  [[nodiscard]] bool is_square_unattacked(int row, int column) const {
    for (int earlier_row = 0; earlier_row < row; ++earlier_row) {
      const int column_distance = std::abs(column - columns[earlier_row]);
      if (column_distance == 0 || column_distance == row - earlier_row) return false;
    }
    return true;
  }

  void fill_row(int row) {
    if (row == n) return visit(Solution(columns).first(n));
    for (int column = 0; column < n; ++column) {
      if (!board.is_open(row, column) || !is_square_unattacked(row, column)) continue;
      columns[row] = static_cast<std::uint8_t>(column);
      ++node_count;
      fill_row(row + 1);
      if (stop.stop_requested()) return;
    }
  }
};

}  // namespace

NodeCount search_column_list(const Board& board, const Visitor& visit,
                             const std::stop_token& stop) {
  ColumnList search{board, visit, stop};
  search.fill_row(0);
  return search.node_count;
}

}  // namespace nqueens::core
