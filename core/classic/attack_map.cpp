// Backtracking with a map of the attacked squares. Placing a queen marks the map in eight
// directions, and removing it restores a saved copy: O(1) per square test, but O(n^2) per move.

#include <array>
#include <utility>
#include <vector>

#include "core/classic/scalar_search.hpp"

namespace nqueens::core {
namespace {

constexpr std::array<std::pair<int, int>, 8> directions{
    {{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}};

struct AttackMap {
  using Map = std::vector<char>;

  const Board& board;
  const Visitor& visit;
  const std::stop_token& stop;
  int n = board.get_board_size();
  Map attacked = Map(static_cast<std::size_t>(n) * n);
  std::vector<Map> snapshots = std::vector<Map>(n);
  std::array<std::uint8_t, max_n> solution{};
  std::uint64_t node_count = 0;

  void mark_attacks(int queen_row, int queen_column) {
    for (const auto& [row_step, column_step] : directions) {
      int row = queen_row;
      int column = queen_column;
      while (row >= 0 && row < n && column >= 0 && column < n) {
        attacked[row * n + column] = 1;
        row += row_step;
        column += column_step;
      }
    }
  }

  void fill_row(int row) {
    if (row == n) return visit(Solution(solution).first(n));
    for (int column = 0; column < n; ++column) {
      if (attacked[row * n + column] != 0 || !board.is_open(row, column)) continue;
      solution[row] = static_cast<std::uint8_t>(column);
      snapshots[row] = attacked;
      mark_attacks(row, column);
      ++node_count;
      fill_row(row + 1);
      attacked = snapshots[row];
      if (stop.stop_requested()) return;
    }
  }
};

}  // namespace

NodeCount search_attack_map(const Board& board, const Visitor& visit, const std::stop_token& stop) {
  AttackMap search{board, visit, stop};
  search.fill_row(0);
  return search.node_count;
}

}  // namespace nqueens::core
