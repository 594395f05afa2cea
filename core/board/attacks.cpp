#include "core/board/attacks.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "core/board/board.hpp"

namespace nqueens::core {

// The diagonal masks move by one bit per row, as in the bitmask search, but are rotated instead of
// shifted. In `max_small_n` rows, no bit that wraps around reaches a valid column.
bool is_small_solution(Solution columns) {
  static constexpr auto column_masks = [] {
    std::array<Mask, 128> masks{};
    for (int column = 0; column < max_small_n; ++column) masks[column] = make_bit(column);
    return masks;
  }();
  Mask occupied_columns = 0;
  Mask rightward = 0;
  Mask leftward = 0;
  Mask attacked = 0;
#pragma GCC unroll 4
  for (const std::uint8_t column : columns) {
    const Mask queen = column_masks[column];
    attacked |= queen & (rightward | leftward);
    occupied_columns |= queen;
    rightward = std::rotl(rightward | queen, 1);
    leftward = std::rotr(leftward | queen, 1);
  }
  return attacked == 0 && occupied_columns == make_low_mask(static_cast<int>(columns.size()));
}

std::vector<Square> AttackFinder::find_attack(int n, std::span<const Square> queens) {
  occupied_lines_.assign(6 * n / 64 + 1, 0);
  const auto test_and_set_line = [this](unsigned line) {
    std::uint64_t& word = occupied_lines_[line / 64];
    const std::uint64_t previous_bit = word & make_bit(static_cast<int>(line % 64));
    word |= make_bit(static_cast<int>(line % 64));
    return previous_bit;
  };
  for (const Square queen : queens) {
    const auto [row, column] = queen;
    if ((test_and_set_line(row) | test_and_set_line(n + column) |
         test_and_set_line(2 * n + row + column) | test_and_set_line(5 * n + row - column)) == 0) {
      continue;
    }
    const auto is_attacker = [queen](Square other) {
      const int row_distance = std::abs(queen.row - other.row);
      const int column_distance = std::abs(queen.column - other.column);
      return row_distance == 0 || column_distance == 0 || row_distance == column_distance;
    };
    return {*std::ranges::find_if(queens, is_attacker), queen};
  }
  return {};
}

}  // namespace nqueens::core
