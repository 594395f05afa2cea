#pragma once

// Counts the solutions that are invariant under a half turn, by the colour split on all threads.

#include <vector>

#include "core/half_turn/counter.hpp"
#include "parallel/count/unit_engine.hpp"

namespace nqueens::parallel {

/// The engine for core::UnitScheme::half_turn. Its units are short, so they have no checkpoints.
class HalfTurnCount final : public UnitEngine {
 public:
  HalfTurnCount(core::Units all_units, std::optional<Simd> target,
                const core::Poll& poll = core::ignore_poll);

  [[nodiscard]] double get_work_fraction(std::uint64_t unit) const override;
  [[nodiscard]] double estimate_offloadable_seconds() const override { return 0; }
  void evaluate_units(const UnitQueue& queue, std::span<const Processor> processors,
                      double total_work_fraction, Job& job) override;

  /// Returns the unit at which the sum of get_work_fraction() passes `fraction`, from 0 to 1.
  [[nodiscard]] std::uint64_t find_unit_at_fraction(double fraction) const;

  /// Returns a counter for one thread.
  [[nodiscard]] std::unique_ptr<core::half_turn::Counter> make_counter() const;

 private:
  /// By unit, followed by the total: the load of all earlier units.
  std::vector<std::uint64_t> load_sums_{0};
};

/// Returns the number of solutions of the empty board of size `n` that are invariant under a half
/// turn, by the fastest method. `work_fraction` is the fraction of the job's progress that this
/// count represents.
core::Uint128 count_half_turn_solutions(int n, double work_fraction, Job& job);

}  // namespace nqueens::parallel
