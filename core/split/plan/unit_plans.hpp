#pragma once

#include <vector>

#include "core/poll.hpp"
#include "core/split/plan/plan.hpp"
#include "core/split/units/units.hpp"

namespace nqueens::core {

/// Holds the plan for each unit of a count, and each unit's expected fraction of the total time.
class UnitPlans {
 public:
  UnitPlans(const Units& units, int tile_bits, const Poll& poll = ignore_poll);

  [[nodiscard]] const Plan& get_plan(const Unit& unit) const { return get_entry(unit).plan; }

  /// Returns the number of plan changes that invalidated the probes between the first unit of the
  /// group and `unit`. Units of one group with equal values can share their probes.
  [[nodiscard]] int get_probe_generation(const Unit& unit) const {
    return get_entry(unit).probe_generation;
  }

  /// Estimates the CPU cycles of the whole count from three units of each stratum, which is much
  /// faster than planning every unit.
  static double estimate_total_cycles(const Units& units);

  /// The cycle time of the Zen 3 to which `cycles_per_operation` was fitted.
  static constexpr double seconds_per_cycle = 0.42e-9;

  /// Returns the expected CPU time of the whole count.
  [[nodiscard]] double estimate_core_seconds() const { return total_cycles_ * seconds_per_cycle; }

  /// Returns the expected fraction of the total time that `unit` takes. The fractions sum to 1.
  [[nodiscard]] double get_work_fraction(const Unit& unit) const;

  /// Returns the index of a random unit, chosen with probability get_work_fraction().
  /// `even_rows_variate` and `odd_rows_variate` must be uniform random numbers in [0, 1).
  [[nodiscard]] std::uint64_t sample_unit(const Units& units, double even_rows_variate,
                                          double odd_rows_variate) const;

  /// Returns the average number of units that use the stored probes of one row set of `unit`.
  [[nodiscard]] double estimate_units_per_probe_list(const Unit& unit) const;

 private:
  struct Entry {
    Plan plan;
    int probe_generation = 0;
    /// The expected cycles per row set, averaged over joined and skipped row sets.
    double row_set_cost = 0;
  };

  static std::vector<Entry> plan_stratum(const Units::StratumUnits& units, int tile_bits,
                                         const Poll& poll);

  [[nodiscard]] const Entry& get_entry(const Unit& unit) const {
    return entries_[unit.stratum.k][unit.even_rows_cell];
  }

  /// Indexed by the stratum's k, then by the cell of the even rows.
  std::vector<std::vector<Entry>> entries_;
  /// The expected cycles of all units.
  double total_cycles_ = 0;
};

}  // namespace nqueens::core
