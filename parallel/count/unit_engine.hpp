#pragma once

// The interface between the code that schedules, records and audits units, and the code that
// evaluates them.

#include <memory>
#include <optional>
#include <span>

#include "core/poll.hpp"
#include "core/split/units/units.hpp"
#include "parallel/count/processors.hpp"
#include "parallel/count/unit_queue.hpp"

namespace nqueens::parallel {

/// Evaluates the units of one count, and predicts their cost.
class UnitEngine {
 public:
  UnitEngine(core::Units all_units, std::optional<Simd> target);
  virtual ~UnitEngine() = default;

  /// Returns the expected fraction of the full count's time that `unit` takes.
  [[nodiscard]] virtual double get_work_fraction(std::uint64_t unit) const = 0;

  /// Returns the expected CPU time of the work that a GPU could do instead: that of the full count,
  /// or 0 if GPUs cannot evaluate these units.
  [[nodiscard]] virtual double estimate_offloadable_seconds() const = 0;

  /// Evaluates the units of `queue` on `processors`. The job's progress reaches 100% when the
  /// get_work_fraction() values of the evaluated units add up to `total_work_fraction`.
  virtual void evaluate_units(const UnitQueue& queue, std::span<const Processor> processors,
                              double total_work_fraction, Job& job) = 0;

  /// The SIMD target that runs, as the kernel reports it; empty for backtracking.
  const std::optional<Simd> simd;
  const core::Units units;
  /// Set by an audit, so that each unit is joined with a different plan from that of a count.
  bool uses_alternative_plans = false;
};

/// Returns the engine for the scheme of `units`. It backtracks if `target` is empty.
std::unique_ptr<UnitEngine> make_unit_engine(core::Units units, std::optional<Simd> target,
                                             const core::Poll& poll = core::ignore_poll);

/// Returns the SIMD target that runs if `target` is requested.
std::optional<Simd> resolve_join_target(std::optional<Simd> target);

}  // namespace nqueens::parallel
