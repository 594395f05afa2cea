#pragma once

// A closed-form solution for a board without constraints.

#include <optional>
#include <vector>

namespace nqueens::core {

/// Returns the columns of one solution, computed without a search. Returns nullopt for `n` = 2 and
/// 3, which have no solution.
std::optional<std::vector<int>> construct_solution(int n);

}  // namespace nqueens::core
