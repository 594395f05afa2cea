#pragma once

// Checks whether the queens of a given board attack each other.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "nqueens/problem.hpp"
#include "nqueens/solutions.hpp"

namespace nqueens::core {

/// The maximum board size for `is_small_solution()`. For n <= `max_small_n`, the 2n - 1 diagonals
/// of one direction fit in one `Mask`.
inline constexpr int max_small_n = 32;

/// Returns whether `columns` is a solution. Requires at most `max_small_n` elements, each less than
/// 128.
bool is_small_solution(Solution columns);

/// Finds attacking queens on a board of any size in linear time. Reuses its scratch buffer across
/// calls.
class AttackFinder {
 public:
  /// Returns {attacker, queen}, where `queen` is the first element of `queens` that an earlier one
  /// attacks, or an empty vector if there is no attack. All `queens` must be on the board.
  std::vector<Square> find_attack(int n, std::span<const Square> queens);

 private:
  /// A bitset of the occupied rows, columns and diagonals.
  std::vector<std::uint64_t> occupied_lines_;
};

/// Returns the smallest line index in [0, `n`) that `get_line` yields for no element of `items`, or
/// `n` if every line is used.
template <class Items, class GetLine = std::identity>
int find_first_unused_line(int n, const Items& items, GetLine get_line = {}) {
  std::vector<bool> is_used(n);
  for (const auto& item : items) is_used[std::invoke(get_line, item)] = true;
  return static_cast<int>(std::ranges::find(is_used, false) - is_used.begin());
}

}  // namespace nqueens::core
