#pragma once

// Chooses the join parameters and slice sizes that minimise the cost model's estimate.

#include <vector>

#include "core/split/plan/cost_model.hpp"
#include "core/split/units/terms.hpp"

namespace nqueens::core {

/// Whether other units use the same probes, in which case storing the probes can save time.
enum class ProbeUse { once, shared };

/// Makes plans for the row sets of a stratum that a TermStatistics describes.
class Planner {
 public:
  /// `tile_bits` and `row_set_count` are as in CostModel. `stratum` must outlive the planner.
  Planner(const Stratum& stratum, const TermStatistics& statistics, int tile_bits,
          int row_set_count, ProbeUse probe_use = ProbeUse::shared);

  /// Returns the plan with the lowest expected cost. If `excluded_plan` is not null, each colour
  /// gets a different filter depth than in `excluded_plan` wherever another depth is valid.
  [[nodiscard]] Plan find_best_plan(const Plan* excluded_plan = nullptr) const;

  /// Returns a plan with the same `join_kind`, `depth` and `row_pair_count` as `base_plan`, and
  /// therefore the same probes. The other fields are recomputed for this planner's row sets.
  [[nodiscard]] Plan adapt_plan(const Plan& base_plan) const;

  /// Returns the candidate plans for `colour` that find_best_plan() compares.
  [[nodiscard]] std::vector<JoinPlan> list_candidate_plans(Colour colour) const;

  [[nodiscard]] const CostModel& get_cost_model(Colour colour) const {
    return colour == stratum_.light ? light_model_ : heavy_model_;
  }

  /// Returns the expected CPU cycles to list the stored probes of one row set.
  [[nodiscard]] double estimate_storing_cycles() const;

 private:
  [[nodiscard]] bool should_store_probes(Colour colour) const;
  /// Returns `plan` with `should_cache_tiles`, `should_store_probes` and `bundle_size` set. Tiles
  /// and probes are retained if they are small; row sets are bundled if the tiles are not retained.
  [[nodiscard]] JoinPlan apply_sharing_policy(JoinPlan plan, Colour colour) const;
  [[nodiscard]] JoinPlan find_cheapest_join_plan(Colour colour, const Plan* excluded_plan) const;
  /// Returns the number of terms per row set for which a step stays within `target_step_cycles`
  /// and `max_bundle_bytes` (`max_walk_bundle_bytes` for walks).
  [[nodiscard]] double compute_terms_per_step(const Plan& plan) const;

  const Stratum& stratum_;
  TermStatistics statistics_;
  int tile_bits_;
  int row_set_count_;
  ProbeUse probe_use_;
  CostModel light_model_;
  CostModel heavy_model_;
};

/// Returns the plan for `terms` when they share no probes with other units. Wherever possible, its
/// filter depths differ from those of `excluded_plan`, so that its tiles, tables and probes differ
/// too.
Plan choose_plan(const Terms& terms, int tile_bits, const Plan* excluded_plan = nullptr);

/// Returns the slice sizes, indexed by parity, for which a backtracking step takes about as long as
/// a step of the joins.
std::array<int, 2> choose_backtracking_slice_cells(const Stratum& stratum);

}  // namespace nqueens::core
