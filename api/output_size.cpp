#include "api/output_size.hpp"

#include <cmath>

#include "core/board/constraints.hpp"
#include "core/dfs/tree_size.hpp"
#include "core/format_text.hpp"
#include "nqueens/estimate.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens::api {
namespace {

// Returns the encoded size in bytes of one solution, which is the same for all permutations. The
// size of a two-solution list minus that of a one-solution list excludes the header.
double measure_solution_bytes(int n, const Listing& listing) {
  const auto measure_list_bytes = [&](int solution_count) {
    std::vector<int> columns(static_cast<std::size_t>(n) * solution_count);
    for (std::size_t index = 0; index < columns.size(); ++index)
      columns[index] = static_cast<int>(index % n);
    std::size_t size = 0;
    write_solutions(Boards(n, std::span<const int>(columns)), {listing.format, listing.zero_based},
                    [&](std::string_view bytes) { size += bytes.size(); });
    return static_cast<double>(size);
  };
  return measure_list_bytes(2) - measure_list_bytes(1);
}

// Returns a lower bound on the number of solutions, 8 standard errors below a Monte Carlo estimate
// of its logarithm, or 0 if there is no reliable estimate.
double estimate_min_solution_count(const CheckedRequest& request) {
  constexpr double standard_error_count = 8;
  parallel::Job job(request.options);
  const CountEstimate result =
      estimate(core::make_problem(request.board), {.samples = 1 << 17}, job.make_stage_options());
  if (!result.ln_count || !result.is_error_reliable) return 0;
  return std::exp(*result.ln_count - standard_error_count * result.ln_error);
}

}  // namespace

void check_output_size(int n, double solution_count, const Listing& listing) {
  if (listing.max_bytes == no_limit || listing.format == Format::svg) return;
  const double size = solution_count * measure_solution_bytes(n, listing);
  if (size <= static_cast<double>(listing.max_bytes)) return;
  throw std::length_error(format_text(
      "the output needs at least {:.3g} GB, but the available space (max_bytes) is {:.3g} GB",
      size / 1e9, static_cast<double>(listing.max_bytes) / 1e9));
}

void check_list_size(const CheckedRequest& request, const Listing& listing) {
  const Problem& problem = request.problem;
  if (listing.max_bytes == no_limit || problem.shard || problem.symmetry || request.large_board)
    return;
  const auto compute_listed_count = [&](double total) {
    return std::min(total / (problem.unique ? 8 : 1) - problem.skip.to_double(),
                    static_cast<double>(problem.limit));
  };
  // estimate_min_solution_count() takes a few milliseconds, so skip it if even ten times the
  // estimated number of solutions would fit in `listing.max_bytes`.
  const double max_solution_bytes = 32.0 * problem.n * problem.n;
  if (compute_listed_count(10 * core::estimate_board_solutions(request.board)) *
          max_solution_bytes <
      static_cast<double>(listing.max_bytes))
    return;
  check_output_size(problem.n, compute_listed_count(estimate_min_solution_count(request)), listing);
}

}  // namespace nqueens::api
