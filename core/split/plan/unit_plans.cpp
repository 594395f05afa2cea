#include "core/split/plan/unit_plans.hpp"

#include <algorithm>

#include "core/split/plan/planner.hpp"
#include "core/split/units/walks.hpp"
#include "core/split/units/weights.hpp"

namespace nqueens::core {
namespace {

TermStatistics sample_unit_statistics(const Stratum& stratum, int cell) {
  const std::array cells{get_canonical_cells(stratum, cell, even),
                         get_canonical_cells(stratum, cell, odd)};
  return sample_statistics(
      stratum, stratum.row_axes[even].sets[cell],
      std::span(stratum.row_axes[odd].sets).first(get_canonical_odd_rows(stratum, cell).end),
      cells);
}

// Returns the estimated fraction of the canonical sets of odd rows that are joined. If few terms
// pass the moment bound, most row sets are skipped entirely.
double estimate_joined_fraction(const Stratum& stratum, int cell,
                                const TermStatistics& statistics) {
  return stratum.has_walks ? 1.0 / get_walk_symmetry_factor(stratum, stratum.axes[even].sets[cell])
                           : std::min(1.0, 8 * statistics.moment_pass_fraction);
}

}  // namespace

UnitPlans::UnitPlans(const Units& units, int tile_bits, const Poll& poll) {
  for (const Units::StratumUnits& stratum_units : units.get_strata()) {
    const Stratum& stratum = stratum_units.stratum;
    entries_.resize(std::max<std::size_t>(entries_.size(), stratum.k + 1));
    const std::vector<Entry>& entries = entries_[stratum.k] =
        plan_stratum(stratum_units, tile_bits, poll);
    for (const int cell : stratum_units.even_rows_cells)
      total_cycles_ += entries[cell].row_set_cost * get_canonical_odd_rows(stratum, cell).size();
  }
}

// Plans the units in execution order. A change of plan invalidates the stored probes, so the plan
// changes only if the next few units save more cycles than listing the probes again costs.
std::vector<UnitPlans::Entry> UnitPlans::plan_stratum(const Units::StratumUnits& units,
                                                      int tile_bits, const Poll& poll) {
  const Stratum& stratum = units.stratum;
  const int row_set_count = std::min(Units::get_group_size(stratum), stratum.row_axes[odd].size());
  const int median_work_cell = units.even_rows_cells[units.even_rows_cells.size() / 8];

  std::vector<Entry> entries(stratum.row_axes[even].size());
  Entry entry{
      Planner(stratum, sample_unit_statistics(stratum, median_work_cell), tile_bits, row_set_count)
          .find_best_plan()};
  auto remaining_unit_count = static_cast<double>(units.even_rows_cells.size());
  for (const int cell : units.even_rows_cells) {
    poll();
    const TermStatistics statistics = sample_unit_statistics(stratum, cell);
    const Planner planner(stratum, statistics, tile_bits, row_set_count);
    const double min_saving = planner.estimate_storing_cycles() / (1 + --remaining_unit_count / 8);
    entry.plan = planner.adapt_plan(entry.plan);
    if (entry.plan.cost > min_saving) {
      const Plan best_plan = planner.find_best_plan();
      if (entry.plan.cost - best_plan.cost > min_saving) {
        entry.plan = best_plan;
        ++entry.probe_generation;
      }
    }
    entry.row_set_cost = entry.plan.cost * estimate_joined_fraction(stratum, cell, statistics);
    entries[cell] = entry;
  }
  return entries;
}

double UnitPlans::estimate_total_cycles(const Units& units) {
  constexpr int typical_tile_bits = 256;
  constexpr double cycles_to_skip_row_set = 600;
  double cycles = 0;
  for (const Units::StratumUnits& stratum_units : units.get_strata()) {
    const Stratum& stratum = stratum_units.stratum;
    const auto units_per_group = static_cast<double>(stratum_units.even_rows_cells.size());
    cycles += cycles_to_skip_row_set * units_per_group * stratum.row_axes[odd].size();
    // The units with rows far from the centre are the most expensive, and often the only ones that
    // pass the moment bound. Each pair is a quantile of the units and the fraction it represents.
    for (const auto& [quantile, unit_fraction] :
         {std::pair{0.35, 0.7}, {0.82, 0.25}, {0.98, 0.05}}) {
      const int cell =
          stratum_units.even_rows_cells.rbegin()[static_cast<int>(quantile * units_per_group)];
      const TermStatistics statistics = sample_unit_statistics(stratum, cell);
      const int row_set_count = get_canonical_odd_rows(stratum, cell).size();
      const Planner planner(stratum, statistics, typical_tile_bits,
                            std::min(Units::get_group_size(stratum), row_set_count));
      cycles +=
          unit_fraction * row_set_count *
          (planner.estimate_storing_cycles() + planner.find_best_plan().cost * units_per_group) *
          estimate_joined_fraction(stratum, cell, statistics);
    }
  }
  return cycles;
}

double UnitPlans::get_work_fraction(const Unit& unit) const {
  const std::uint64_t row_set_count =
      count_canonical_row_sets(unit.stratum, unit.even_rows_cell, unit.odd_rows_cells);
  return get_entry(unit).row_set_cost * static_cast<double>(row_set_count) / total_cycles_;
}

std::uint64_t UnitPlans::sample_unit(const Units& units, double even_rows_variate,
                                     double odd_rows_variate) const {
  double remaining_cycles = even_rows_variate * total_cycles_;
  const Units::StratumUnits* selected_stratum = &units.get_strata().front();
  std::size_t selected_index = 0;
  for (const Units::StratumUnits& stratum_units : units.get_strata()) {
    for (std::size_t index = stratum_units.even_rows_cells.size();
         index-- > 0 && remaining_cycles >= 0;) {
      const int cell = stratum_units.even_rows_cells[index];
      const double cost = entries_[stratum_units.stratum.k][cell].row_set_cost *
                          get_canonical_odd_rows(stratum_units.stratum, cell).size();
      if (cost == 0) continue;
      remaining_cycles -= cost;
      selected_stratum = &stratum_units;
      selected_index = index;
    }
  }
  const auto odd_cell = static_cast<int>(
      odd_rows_variate * get_canonical_odd_rows(selected_stratum->stratum,
                                                selected_stratum->even_rows_cells[selected_index])
                             .size());
  const auto group = (std::ranges::find(selected_stratum->odd_rows_cells, odd_cell) -
                      selected_stratum->odd_rows_cells.begin()) /
                     Units::get_group_size(selected_stratum->stratum);
  return selected_stratum->first_unit + group * selected_stratum->even_rows_cells.size() +
         selected_index;
}

double UnitPlans::estimate_units_per_probe_list(const Unit& unit) const {
  const std::vector<Entry>& entries = entries_[unit.stratum.k];
  std::uint64_t use_count = 0;
  std::uint64_t max_row_set_count = 1;
  for (int cell = 0; cell < std::ssize(entries); ++cell) {
    if (entries[cell].probe_generation != get_probe_generation(unit) ||
        entries[cell].row_set_cost == 0)
      continue;
    const std::uint64_t kept_count =
        count_canonical_row_sets(unit.stratum, cell, unit.odd_rows_cells);
    use_count += kept_count;
    max_row_set_count = std::max(max_row_set_count, kept_count);
  }
  return std::max(1.0, static_cast<double>(use_count) / static_cast<double>(max_row_set_count));
}

}  // namespace nqueens::core
