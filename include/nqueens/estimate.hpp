#pragma once

// Monte Carlo estimates for boards that are too large to count; see docs/estimates.md.

#include "nqueens/options.hpp"
#include "nqueens/problem.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

/// The largest Problem::n that estimate() accepts.
inline constexpr int max_estimate_n = 2048;

/// The sampling parameters of estimate(). Use designated initialisers: later releases may add
/// fields.
struct Estimation {
  /// The wall-clock sampling time, in seconds: above 0 and at most 10^9. The call returns slightly
  /// later, once the samples in progress are finished.
  double seconds = 5;
  /// The number of samples, which is rounded up slightly; or 0 (the default) to sample for
  /// `seconds`. If it is not 0, `seconds` is ignored, and the result depends on `seed` and the SIMD
  /// target but not on the thread count.
  std::uint64_t samples = 0;
  /// The seed of the random number generator.
  std::uint64_t seed = 0;
};

/// The result of estimate().
struct CountEstimate {
  /// The natural logarithm of an unbiased estimate of the count. Empty if no sample reached a
  /// solution, which does not prove that there is none.
  std::optional<double> ln_count{};
  /// The standard error of `ln_count`, which is also the relative standard error of the count.
  double ln_error = 0;
  /// False if `ln_count` is empty, or if a few samples carry nearly all the weight. The count is
  /// then likely to be larger than `ln_count` and `ln_error` indicate.
  bool is_error_reliable = false;
  /// The number of samples that were drawn.
  std::uint64_t samples = 0;
  /// The SIMD target that was used.
  Simd simd = Simd::automatic;
  /// The number of threads that were used.
  int threads = 0;
  /// The elapsed wall-clock time, in seconds.
  double seconds = 0;
};

/// Estimates the number of solutions of `problem` by sequential Monte Carlo. `problem` may set only
/// `n` (at most max_estimate_n), `queens`, `blocked` and `row_set`, and `options.engine` must be
/// Engine::automatic.
///
/// Throws as the functions of search.hpp do, and std::invalid_argument if `estimation.seconds` is
/// used and out of range. Takes about `estimation.seconds`, or time linear in `estimation.samples`.
[[nodiscard]] CountEstimate estimate(const Problem& problem, const Estimation& estimation = {},
                                     const Options& options = {});

/// Returns an English sentence with the value and standard error of `estimate`, worded so that it
/// cannot be mistaken for an exact count.
[[nodiscard]] std::string to_string(const CountEstimate& estimate);

}  // namespace nqueens
#pragma GCC visibility pop
