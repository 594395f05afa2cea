// Locates the K-th solution row by row: the solution counts of the squares of a row determine which
// square's subtree contains it.

#include "core/dfs/kth_solution.hpp"

#include <bit>

#include "core/board/constraints.hpp"
#include "core/dfs/tree_size.hpp"
#include "core/uint128.hpp"

namespace nqueens::core {
namespace {

struct PrefixSeeker {
  /// The original problem, plus a given queen for each element of `prefix`.
  Problem problem;
  const CountFunctions& count_functions;
  Uint128 skip_count;
  std::uint64_t max_skip_count;
  SolutionPrefix prefix{};

  // Subtracts the solution counts of the subtrees of `problem` from `skip_count`. Returns true once
  // `skip_count` is at most `max_skip_count`, with `prefix` as the prefix to start from, or false
  // if every solution was skipped. `square_counts` has the solution counts of the next row's
  // squares, or is empty if they are unknown.
  bool seek_prefix(const std::vector<Count>& square_counts = {}) {
    if (skip_count <= max_skip_count) return true;
    const int row = static_cast<int>(prefix.size());
    for (Mask open_columns = make_board(problem).get_open_columns(row); open_columns != 0;
         open_columns &= open_columns - 1) {
      const int column = std::countr_zero(open_columns);
      problem.queens.push_back({row, column});
      prefix.push_back(column);
      if (seek_in_branch(square_counts.empty() ? std::nullopt
                                               : std::optional(square_counts[column])))
        return true;
      problem.queens.pop_back();
      prefix.pop_back();
    }
    return false;
  }

  bool seek_in_branch(std::optional<Count> precomputed_count) {
    // Descend without counting if the branch's estimated solution count exceeds `skip_count` by the
    // factor `min_descent_ratio`: counting the branch would be wasteful and may be infeasible.
    constexpr double min_descent_ratio = 4;
    if (skip_count <= max_skip_count) return true;
    if (!precomputed_count && sample_fail_first_tree(make_board(problem)).solution_count >
                                  min_descent_ratio * static_cast<double>(skip_count)) {
      return seek_prefix();
    }
    const Uint128 solution_count = convert_to_uint128(
        precomputed_count ? *precomputed_count : count_functions.count_solutions(problem));
    if (solution_count > skip_count) return seek_prefix();
    skip_count -= solution_count;
    return false;
  }
};

}  // namespace

void skip_solutions_by_counting(CheckedRequest& request, const CountFunctions& count_functions,
                                std::uint64_t max_skip_count) {
  Problem& problem = request.problem;
  PrefixSeeker seeker{{.n = problem.n, .queens = problem.queens, .blocked = problem.blocked},
                      count_functions,
                      convert_to_uint128(problem.skip),
                      max_skip_count};
  if (seeker.skip_count <= max_skip_count) return;
  // Because of symmetry, the heat map of an empty board costs less than counting a quarter of the
  // squares of one row separately.
  std::vector<Count> square_counts;
  if (request.board.is_unconstrained() &&
      problem.skip.to_double() > sample_fail_first_tree(request.board).solution_count / 4)
    square_counts = count_functions.count_solutions_by_square(seeker.problem);
  request.start_prefix = seeker.seek_prefix(square_counts) ? seeker.prefix : SolutionPrefix();
  problem.skip = convert_to_count(seeker.skip_count);
  // An empty `start_prefix` means that `seek_prefix()` skipped every solution.
  if (request.start_prefix.empty()) problem.limit = 0;
}

}  // namespace nqueens::core
