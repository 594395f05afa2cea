#pragma once

// Variants of the functions in nqueens/search.hpp that take an already validated request.

#include "api/request.hpp"
#include "parallel/list/listings.hpp"
#include "parallel/runtime/machine.hpp"

namespace nqueens::api {

/// Passes the solutions to `consume`, one batch at a time, and returns their number. `encode` may
/// be empty; otherwise it must overwrite its output string. If core::is_unfiltered() holds for the
/// problem, at most `max_visited` of the Problem::skip solutions are enumerated; the others are
/// skipped by counting.
std::uint64_t list_solutions(CheckedRequest request, const Encoder& encode,
                             const parallel::BatchConsumer& consume,
                             std::uint64_t max_visited = 1 << 16);

/// Like list_solutions(), but supports any board size and passes one solution at a time.
std::uint64_t list_solution_columns(CheckedRequest request,
                                    const std::function<bool(std::span<const int>)>& consume);

/// Returns the length of the list by enumerating it. For a shard this can differ from count(),
/// which partitions the solutions differently.
inline Count count_solutions_by_listing(const CheckedRequest& request) {
  return list_solutions(request, {}, [](const auto&... /*batch*/) { return true; });
}

/// Passes the sampled solutions to `consume` in batches. Returns whether the problem has a
/// solution.
bool sample_solutions(const CheckedRequest& request, const Sampling& sampling,
                      const std::function<void(const Solutions&)>& consume);

FindReport find_solution(const CheckedRequest& request);

/// Returns the request's SIMD target, with Simd::automatic resolved for this CPU.
inline Simd resolve_simd_target(const CheckedRequest& request) {
  return request.options.simd == Simd::automatic ? simd_targets()[0] : request.options.simd;
}

/// Returns the maximum size in bytes of a result that is held in memory. If the result `is_small`,
/// so that it fits in any process, the system calls that find the available memory are skipped.
inline std::uint64_t get_result_memory_limit(const Options& options, bool is_small = false) {
  if (options.memory_limit != 0) return options.memory_limit;
  return is_small ? no_limit : parallel::get_available_memory() / 2;
}

}  // namespace nqueens::api
