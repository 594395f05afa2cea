#pragma once

// The two evaluators that sum terms on a CPU thread: the joins and backtracking.

#include <functional>
#include <memory>

#include "core/split/join/joiner.hpp"
#include "core/split/units/evaluator.hpp"

namespace nqueens::parallel {

/// The plan and the probe store with which the joins sum a set of terms.
struct JoinSetup {
  core::Plan plan;
  /// Empty unless the probes are shared with other units.
  core::ProbeStore probes{};
};

/// Returns the JoinSetup for the arguments of Evaluator::plan_terms().
using JoinPlanner = std::function<JoinSetup(const core::Terms& terms, std::uint64_t task)>;

/// Returns an evaluator that runs the joins on `simd`. Throws std::invalid_argument if this CPU
/// does not support that SIMD target.
std::unique_ptr<core::Evaluator> make_join_evaluator(Simd simd, JoinPlanner planner);

/// Returns an evaluator that backtracks. Each slice adds a small overhead, so the evaluator
/// requests more than one slice per axis only if `has_checkpoints` is true.
std::unique_ptr<core::Evaluator> make_backtracking_evaluator(bool has_checkpoints);

}  // namespace nqueens::parallel
