#include "core/split/plan/planner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace nqueens::core {
namespace {

constexpr double max_slice_placements = 12e6;
constexpr double listing_batch_placements = 0.5e6;
constexpr int max_slice_cells = 3500;
// Each slice lists the heavy probes and filters the light tiles again. Below this number of cells,
// that repeated work costs more than halving the bundle size does.
constexpr int narrow_slice_cells = 512;

// The matrices take two bytes per term for each row set of a heavy bundle, plus four for each row
// set of a light bundle. `max_bundle_bytes` limits their total size.
constexpr int max_heavy_bundle = 16;
constexpr int max_light_bundle = 8;
constexpr double max_bundle_bytes = 160e6;

// A walk needs TermStatistics::cut_count + 1 matrices. `max_walk_matrices` limits their number in
// one bundle.
constexpr int max_walk_matrices = 48;
constexpr double max_walk_bundle_bytes = 280e6;

// Probes are stored only up to this board size; on larger boards, listing them is cheap compared
// with joining them. `max_stored_probe_bytes` limits the probes of one colour for a group of row
// sets.
constexpr int max_probe_storing_n = 24;
constexpr double max_stored_probe_bytes = 60e6;
constexpr double bytes_per_probe = 8;
constexpr double cycles_per_stored_probe = 100;

// The target duration of a step, about ten seconds for an average bundle. Stopping a count discards
// the work of up to one step.
constexpr double target_step_cycles = 3e10;

int clamp_cell_count(double cell_count, int max_cell_count) {
  return static_cast<int>(std::clamp<double>(cell_count, 1, max_cell_count));
}

// Returns the number of tile cells that hold about `placement_count` placements, from 1 to
// `max_slice_cells`.
int compute_tile_cell_count(double placement_count, const CostModel& model) {
  return clamp_cell_count(placement_count / model.get_placements_per_tile_cell(), max_slice_cells);
}

}  // namespace

Planner::Planner(const Stratum& stratum, const TermStatistics& statistics, int tile_bits,
                 int row_set_count, ProbeUse probe_use)
    : stratum_(stratum),
      statistics_(statistics),
      tile_bits_(tile_bits),
      row_set_count_(row_set_count),
      probe_use_(probe_use),
      light_model_(stratum, stratum.light, statistics, tile_bits, row_set_count),
      heavy_model_(stratum, stratum.heavy, statistics, tile_bits, row_set_count) {}

bool Planner::should_store_probes(Colour colour) const {
  return probe_use_ == ProbeUse::shared && !stratum_.has_walks &&
         stratum_.n <= max_probe_storing_n &&
         get_cost_model(colour).get_axis_probe_count() * bytes_per_probe * row_set_count_ <
             max_stored_probe_bytes;
}

double Planner::estimate_storing_cycles() const {
  double probe_count = 0;
  for (const Colour colour : {Colour::white, Colour::black})
    probe_count += should_store_probes(colour) ? get_cost_model(colour).get_axis_probe_count() : 0;
  return cycles_per_stored_probe * probe_count;
}

JoinPlan Planner::apply_sharing_policy(JoinPlan plan, Colour colour) const {
  // Walks get a lower limit: the shapes of one walk already share a pass over the filtered tiles,
  // and their matrices need the cache.
  const double max_cached_bytes = CostModel::cache_size_bytes / (stratum_.has_walks ? 8 : 1);
  plan.should_cache_tiles =
      plan.depth == 0 || get_cost_model(colour).estimate_tile_bytes(plan) < max_cached_bytes;
  plan.should_store_probes = should_store_probes(colour);
  int max_bundle_size = colour == stratum_.light ? max_light_bundle : max_heavy_bundle;
  if (stratum_.has_walks)
    max_bundle_size = std::max(1, max_walk_matrices / (statistics_.cut_count + 1));
  plan.bundle_size = plan.should_cache_tiles ? 1 : std::min(max_bundle_size, row_set_count_);
  return plan;
}

std::vector<JoinPlan> Planner::list_candidate_plans(Colour colour) const {
  std::vector<JoinPlan> base_plans{{JoinKind::counting}};
  if (colour == stratum_.heavy) base_plans = {{JoinKind::weighted}, {JoinKind::sparse}};
  const int queen_count = stratum_.get_queen_count(colour, odd);
  std::vector<JoinPlan> plans;
  for (JoinPlan candidate_plan : base_plans) {
    for (candidate_plan.depth = 0; candidate_plan.depth <= JoinPlan::max_depth;
         ++candidate_plan.depth) {
      for (candidate_plan.row_pair_count = 0;
           candidate_plan.depth + 2 * candidate_plan.row_pair_count <= queen_count;
           ++candidate_plan.row_pair_count) {
        const JoinPlan fitted_plan = candidate_plan.fit_to_queen_count(queen_count);
        if (fitted_plan.join_kind == candidate_plan.join_kind &&
            fitted_plan.depth == candidate_plan.depth &&
            fitted_plan.row_pair_count == candidate_plan.row_pair_count)
          plans.push_back(apply_sharing_policy(fitted_plan, colour));
      }
    }
  }
  return plans;
}

JoinPlan Planner::find_cheapest_join_plan(Colour colour, const Plan* excluded_plan) const {
  const int excluded_depth =
      excluded_plan == nullptr
          ? -1
          : (colour == stratum_.light ? excluded_plan->light : excluded_plan->heavy).depth;
  JoinPlan best_plan;
  double min_cycles = std::numeric_limits<double>::infinity();
  for (const JoinPlan& plan : list_candidate_plans(colour)) {
    const double cycles =
        get_cost_model(colour).estimate_cycles(plan) * (plan.depth == excluded_depth ? 1e6 : 1);
    if (cycles < min_cycles) {
      best_plan = plan;
      min_cycles = cycles;
    }
  }
  return best_plan;
}

// The joins process one pair of slices at a time, but the slice size depends on the joins' cost.
// So this plans for the whole axes first, and then again for the resulting slice size.
Plan Planner::find_best_plan(const Plan* excluded_plan) const {
  const Plan unsliced_plan = adapt_plan({find_cheapest_join_plan(stratum_.light, excluded_plan),
                                         find_cheapest_join_plan(stratum_.heavy, excluded_plan)});
  TermStatistics slice_statistics = statistics_;
  for (const Parity parity : {even, odd}) {
    slice_statistics.cell_counts[parity] /=
        CellRange{0, slice_statistics.cell_counts[parity]}.get_slice_count(
            unsliced_plan.slice_cells[parity]);
  }
  if (slice_statistics.cell_counts == statistics_.cell_counts) return unsliced_plan;
  const Planner slice_planner(stratum_, slice_statistics, tile_bits_, row_set_count_, probe_use_);
  return adapt_plan({slice_planner.find_cheapest_join_plan(stratum_.light, excluded_plan),
                     slice_planner.find_cheapest_join_plan(stratum_.heavy, excluded_plan)});
}

Plan Planner::adapt_plan(const Plan& base_plan) const {
  Plan plan{.light = apply_sharing_policy(base_plan.light, stratum_.light),
            .heavy = apply_sharing_policy(base_plan.heavy, stratum_.heavy),
            .listing_batch_cells = compute_tile_cell_count(listing_batch_placements, heavy_model_)};
  plan.cost = light_model_.estimate_cycles(plan.light) + heavy_model_.estimate_cycles(plan.heavy);
  plan.probe_bytes = bytes_per_probe *
                     ((plan.light.should_store_probes ? light_model_.get_axis_probe_count() : 0) +
                      (plan.heavy.should_store_probes ? heavy_model_.get_axis_probe_count() : 0));
  // A light bundle is a subrange of a heavy bundle.
  plan.heavy.bundle_size = std::max(plan.heavy.bundle_size, plan.light.bundle_size);

  // Each slice of the heavy probes filters the heavy tiles again, so the limit from
  // compute_terms_per_step() is met by slicing the axis of the heavy tiles instead.
  const Parity probe_parity = get_class_column_parity(stratum_.heavy, odd);
  plan.slice_cells[probe_parity] =
      std::min(compute_tile_cell_count(max_slice_placements, light_model_),
               statistics_.cell_counts[probe_parity]);
  const int max_tile_cells = compute_tile_cell_count(max_slice_placements, heavy_model_);
  const auto compute_tile_slice_cells = [&] {
    return clamp_cell_count(compute_terms_per_step(plan) / plan.slice_cells[probe_parity],
                            max_tile_cells);
  };
  if (compute_tile_slice_cells() < std::min({narrow_slice_cells, max_tile_cells,
                                             statistics_.cell_counts[flip_parity(probe_parity)]})) {
    plan.heavy.bundle_size = (plan.heavy.bundle_size + 1) / 2;
    plan.light.bundle_size = std::min(plan.light.bundle_size, plan.heavy.bundle_size);
  }
  plan.slice_cells[flip_parity(probe_parity)] = compute_tile_slice_cells();
  return plan;
}

double Planner::compute_terms_per_step(const Plan& plan) const {
  // Each matrix of a walk takes two bytes per term, and the data that the matrices share takes
  // another 14 bytes per term.
  const double max_terms_in_memory =
      stratum_.has_walks
          ? max_walk_bundle_bytes / (14 + 2 * plan.heavy.bundle_size * (statistics_.cut_count + 1))
          : max_bundle_bytes / (2 * plan.heavy.bundle_size + 4 * plan.light.bundle_size);
  return std::min(target_step_cycles / (plan.cost * plan.heavy.bundle_size) *
                      statistics_.cell_counts[even] * statistics_.cell_counts[odd],
                  max_terms_in_memory);
}

Plan choose_plan(const Terms& terms, int tile_bits, const Plan* excluded_plan) {
  const int row_set_count = std::max(1, static_cast<int>(terms.odd_rows.size()));
  return Planner(*terms.stratum, sample_statistics(terms), tile_bits, row_set_count, ProbeUse::once)
      .find_best_plan(excluded_plan);
}

// Backtracking fills the even columns first, so slicing the odd axis would not shorten its steps.
std::array<int, 2> choose_backtracking_slice_cells(const Stratum& stratum) {
  constexpr double slowdown = 35;
  const std::array cell_counts{stratum.axes[even].size(), stratum.axes[odd].size()};
  // Backtracking shares no work between the cuts of a walk, and a walk has four cuts on average.
  const double cost = slowdown * (stratum.has_walks ? 4 : 1) *
                      Planner(stratum, {cell_counts}, 256, 1).find_best_plan().cost;
  return {clamp_cell_count(cell_counts[even] * target_step_cycles / cost, cell_counts[even]),
          cell_counts[odd]};
}

}  // namespace nqueens::core
