#pragma once

// Skips a prefix of an ordered listing by counting its solutions instead of enumerating them.

#include <functional>

#include "core/request.hpp"

namespace nqueens::core {

/// The counting functions that `skip_solutions_by_counting()` calls.
struct CountFunctions {
  std::function<Count(const Problem&)> count_solutions;
  /// Returns, for each square of an empty board in row-major order, the number of solutions with a
  /// queen on that square.
  std::function<std::vector<Count>(const Problem&)> count_solutions_by_square;
};

/// Advances `request.start_prefix` and reduces `request.problem.skip` to at most `max_skip_count`,
/// by counting the skipped solutions. If they include every solution, sets `request.problem.limit`
/// to 0 instead. The problem must satisfy `is_unfiltered()`.
void skip_solutions_by_counting(CheckedRequest& request, const CountFunctions& count_functions,
                                std::uint64_t max_skip_count);

}  // namespace nqueens::core
