#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>

#include "core/estimate/proposal_distribution.hpp"
#include "nqueens/options.hpp"

namespace nqueens::core {

/// A sequential Monte Carlo estimator of the solution count. Weighted random partial boards are
/// extended together, row by row. After each stage they are resampled, so that copies of boards
/// with high weights replace boards with low weights. Each thread needs its own instance.
class Population {
 public:
  virtual ~Population() = default;

  /// Returns the SIMD target that this implementation was compiled for.
  [[nodiscard]] virtual Simd get_simd_target() const = 0;

  /// Returns the natural logarithm of an unbiased estimate of the solution count (minus infinity
  /// for 0), using a population of size `board_count`. The result is invalid after a stop request.
  [[nodiscard]] virtual double estimate_ln_count(int board_count, std::uint64_t seed,
                                                 const std::stop_token& stop) = 0;
};

/// Creates a population that samples by `proposal`, which must outlive it. Throws
/// std::invalid_argument if the CPU does not support `simd`.
std::unique_ptr<Population> make_population(const ProposalDistribution& proposal, Simd simd);

}  // namespace nqueens::core
