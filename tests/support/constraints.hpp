#pragma once

#include <algorithm>
#include <random>

#include "tests/support/helpers.hpp"

namespace nqueens::test {

inline Problem make_random_problem(std::mt19937& rng, int n, int queen_count, int blocked_percent) {
  Problem problem{.n = n};
  for (int index = 0; index < queen_count; ++index) {
    problem.queens.push_back({static_cast<int>(rng() % n), static_cast<int>(rng() % n)});
  }
  for (int square = 0; square < n * n; ++square) {
    if (static_cast<int>(rng() % 100) < blocked_percent) {
      problem.blocked.push_back({square / n, square % n});
    }
  }
  return problem;
}

/// Returns a random problem in which only one solution's squares, and about `extra_open_count`
/// other squares per row, are open.
inline Problem make_planted_problem(std::mt19937& rng, int n, int extra_open_count) {
  Problem problem = make_random_problem(rng, n, 0, 100 - 100 * extra_open_count / n);
  const std::vector<int> planted_solution = find(n).value();
  std::erase_if(problem.blocked,
                [&](Square square) { return planted_solution[square.row] == square.column; });
  return problem;
}

/// Returns whether `columns` solves `problem`, by testing every pair of queens and every
/// constraint.
template <class Range>
bool is_valid_solution(const Problem& problem, const Range& columns) {
  const int n = problem.n;
  if (std::ssize(columns) != n) return false;
  for (int row = 0; row < n; ++row) {
    if (columns[row] >= n || int{columns[row]} < 0) return false;
    for (int earlier_row = 0; earlier_row < row; ++earlier_row) {
      const int column_distance = std::abs(columns[row] - columns[earlier_row]);
      if (column_distance == 0 || column_distance == row - earlier_row) return false;
    }
  }
  const auto has_queen = [&](Square square) { return columns[square.row] == square.column; };
  return std::all_of(problem.queens.begin(), problem.queens.end(), has_queen) &&
         std::none_of(problem.blocked.begin(), problem.blocked.end(), has_queen);
}

}  // namespace nqueens::test
