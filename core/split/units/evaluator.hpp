#pragma once

// The interface between the code that schedules a count and the methods that sum its terms: the
// joins, backtracking and the merged join on a GPU.

#include <array>
#include <cstdint>
#include <stop_token>

#include "core/split/units/terms.hpp"

namespace nqueens::core {

/// Sums terms for one worker thread. Every implementation gives the same sums.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  /// Prepares the next calls of sum_terms(), which receive parts of `terms`. `task` is the caller's
  /// index of `terms`, such as a unit number. Returns, by parity, the preferred maximum number of
  /// cells in a slice.
  virtual std::array<int, 2> plan_terms(const Terms& terms, std::uint64_t task) = 0;

  /// Passes the sum of `terms` to `on_step`, a few row sets at a time. The slices in `terms.cells`
  /// may have any size, because they may come from another evaluator's checkpoint. Returns early or
  /// throws Stopped after a request on `stop`.
  virtual void sum_terms(const Terms& terms, const std::stop_token& stop,
                         const OnStep& on_step) = 0;

  /// Returns a clock, in microseconds, that advances by the processor time which this evaluator
  /// uses: the calling thread's CPU time, or this evaluator's fraction of a GPU's busy time.
  [[nodiscard]] virtual std::uint64_t read_clock() = 0;
};

}  // namespace nqueens::core
