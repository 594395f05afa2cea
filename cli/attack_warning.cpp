#include "cli/attack_warning.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <format>
#include <optional>
#include <unordered_map>
#include <utility>

#include "cli/exit.hpp"

namespace nqueens::cli {
namespace {

constexpr std::size_t direction_count = 4;

// Returns the indices of the row, the column and the two diagonals through `square`.
std::array<int, direction_count> get_line_indices(Square square) {
  return {square.row, square.column, square.row + square.column, square.row - square.column};
}

// Compares squares in row-major order.
bool is_earlier_square(Square left, Square right) {
  return std::pair(left.row, left.column) < std::pair(right.row, right.column);
}

struct AttackingPair {
  Square attacker;
  Square attacked;
};

std::optional<AttackingPair> find_first_attack(std::span<const Square> queens) {
  // For each direction, maps a line index to the earliest queen on that line.
  std::array<std::unordered_map<int, Square>, direction_count> earliest_queens;
  for (auto& line_map : earliest_queens) line_map.reserve(queens.size());
  for (const Square queen : queens) {
    const auto line_indices = get_line_indices(queen);
    for (std::size_t direction = 0; direction < direction_count; ++direction) {
      Square& earliest_queen =
          earliest_queens[direction].try_emplace(line_indices[direction], queen).first->second;
      earliest_queen = std::min(earliest_queen, queen, is_earlier_square);
    }
  }
  std::optional<AttackingPair> first_attack;
  for (const Square queen : queens) {
    if (first_attack && !is_earlier_square(queen, first_attack->attacked)) continue;
    const auto line_indices = get_line_indices(queen);
    Square attacker = queen;
    for (std::size_t direction = 0; direction < direction_count; ++direction)
      attacker = std::min(attacker, earliest_queens[direction].at(line_indices[direction]),
                          is_earlier_square);
    if (attacker != queen) first_attack = AttackingPair{attacker, queen};
  }
  return first_attack;
}

}  // namespace

void warn_if_queens_attack(std::span<const Square> queens) {
  const std::optional<AttackingPair> attack = find_first_attack(queens);
  if (!attack) return;
  const auto [attacker, attacked] = *attack;
  print_diagnostic(std::format("the given queens at {},{} and {},{} attack each other",
                               attacker.row + 1, attacker.column + 1, attacked.row + 1,
                               attacked.column + 1));
}

}  // namespace nqueens::cli
