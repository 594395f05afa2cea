#pragma once

// Counts by the colour split. With a SIMD target the CPU threads use the joins, and without one
// they use plain backtracking. GPUs use the merged join.

#include "core/split/plan/unit_plans.hpp"
#include "parallel/count/counts.hpp"
#include "parallel/count/probe_cache.hpp"
#include "parallel/count/unit_engine.hpp"

namespace nqueens::parallel {

/// The solution count of one row set, which `unit` and `odd_rows_cell` identify.
struct RowSetCount {
  std::uint64_t unit;
  int odd_rows_cell;
  /// Includes the symmetric images of the row set's solutions.
  core::Uint128 solution_count;
};

/// The units of a board's count, with the plans and probes that the evaluating threads share.
class SplitCount final : public UnitEngine {
 public:
  SplitCount(core::Units all_units, std::optional<Simd> target,
             const core::Poll& poll = core::ignore_poll);

  /// Returns the plan for `terms`, the terms of `unit`. A unit that shares its probes with other
  /// units uses their common plan; any other unit gets a plan chosen for its own rows.
  [[nodiscard]] core::Plan get_plan(std::uint64_t unit, const core::Terms& terms) const;

  /// Returns the expected bytes of the probes of `unit`'s group, or 0 if threads do not share them.
  [[nodiscard]] double get_shared_probe_bytes(std::uint64_t unit) const;

  [[nodiscard]] double get_work_fraction(std::uint64_t unit) const override {
    return plans.get_work_fraction(units[unit]);
  }
  [[nodiscard]] double estimate_offloadable_seconds() const override {
    return plans.estimate_core_seconds();
  }
  void evaluate_units(const UnitQueue& queue, std::span<const Processor> processors,
                      double total_work_fraction, Job& job) override;

  /// Returns the count of every row set that has solutions, in unit order. Requires a SIMD target.
  std::vector<RowSetCount> count_row_sets(Job& job);

  const int tile_width;
  const core::UnitPlans plans;

 private:
  [[nodiscard]] core::ProbeStore get_shared_probes(std::uint64_t unit);

  ProbeCache probe_cache_;
};

/// Counts the solutions whose queens on white squares occupy exactly the rows of
/// `request.problem.row_set`.
CountResult count_row_set(const core::CheckedRequest& request, Job& job);

}  // namespace nqueens::parallel
