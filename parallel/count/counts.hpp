#pragma once

// The counts that do not use units. Every request or problem must already be validated.

#include "core/dfs/orbits.hpp"
#include "core/request.hpp"
#include "core/uint128.hpp"
#include "nqueens/estimate.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens::parallel {

struct CountResult {
  core::Uint128 total = 0;
  /// The SIMD target that ran, as the kernel reports it; empty for scalar code.
  std::optional<Simd> simd{};
  /// The number of queens placed, if the engine counts them.
  std::optional<std::uint64_t> node_count{};
  /// Whether the batch search exceeded its time budget, so that fail-first search counted the
  /// remaining tasks.
  bool has_fail_first_fallback = false;
  /// The GPUs that did the work in place of the CPU, if any, and their busy time.
  std::vector<Gpu> gpus{};
  double gpu_seconds = 0;
};

/// Returns `limit` minus `solution_count`, clamped to 0. Returns `no_limit` unchanged.
inline std::uint64_t get_remaining_limit(std::uint64_t limit, core::Uint128 solution_count) {
  if (limit == no_limit) return limit;
  return solution_count < limit ? limit - static_cast<std::uint64_t>(solution_count) : 0;
}

/// Counts all solutions with the batch kernel. Without constraints it visits one solution of each
/// symmetry class. It starts no more tasks once the total has reached `limit`.
CountResult count_solutions_by_batch_search(const core::CheckedRequest& request,
                                            std::uint64_t limit, Job& job);

/// Counts with a scalar engine, which visits every solution and does not use symmetry. It starts no
/// more tasks once the total has reached `limit`. The node count equals that of one sequential
/// search that ends at `limit`.
CountResult count_solutions_by_scalar_search(const core::CheckedRequest& request,
                                             std::uint64_t limit, Job& job);

/// Counts the solutions of `board` that are invariant under `symmetry`. `work_fraction` is the
/// fraction of the job's progress that this search represents.
core::Uint128 count_symmetric_solutions(core::Board board, Symmetry symmetry, double work_fraction,
                                        Job& job);

/// For each square, in row-major order, the number of solutions with a queen on that square. One
/// extra element at the end holds the total number of solutions.
using SquareCounts = std::vector<core::Uint128>;
SquareCounts count_squares_by_joins(const core::CheckedRequest& request);
SquareCounts count_squares_by_enumeration(const core::CheckedRequest& request);

/// Returns the approximate single-core time of one sample of estimate_count() at board size `n`.
inline double estimate_seconds_per_sample(int n) { return n * (60 + n / 24.0) / 1e9; }

/// Estimates the solution count of `problem` as the mean estimate of independent Monte Carlo
/// populations (core::Population), and derives the standard error from their variance.
CountEstimate estimate_count(const Problem& problem, const Estimation& estimation, Job& job);

}  // namespace nqueens::parallel
