#pragma once

// Defines `find_verdict()`, which selects the accepted value of a unit whose records have different
// values. docs/long-counts.md specifies the voting rule.

#include <optional>
#include <span>

#include "nqueens/count.hpp"

namespace nqueens::core {

/// An input of `find_verdict()`: the `value` that journal run `run` computed for a unit, either in
/// the count or, if `is_audit`, in an audit.
struct Vote {
  Count value;
  std::uint32_t run;
  /// The index of the run's label. Runs with the same label are assumed to be on one machine.
  std::uint32_t machine;
  bool is_audit;
  /// Whether this vote can help `value` to overturn another value. The vote always counts when
  /// `find_verdict()` tests whether another value overturns `value`.
  bool can_confirm = true;
};

/// Returns the value that overturns every other value of `votes`, if there is one.
std::optional<Count> find_verdict(std::span<const Vote> votes);

}  // namespace nqueens::core
