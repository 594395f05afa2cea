#pragma once

#include <array>

#include "core/split/plan/cycles.hpp"
#include "core/split/plan/plan.hpp"
#include "core/split/plan/statistics.hpp"

namespace nqueens::core {

/// The expected number of operations of each kind in a join, indexed by operation::Kind.
using OperationCounts = std::array<double, operation::kind_count>;

/// Estimates the sizes of one colour's placement lists, and from those sizes the CPU cycles that
/// the colour's join takes for one row set.
class CostModel {
 public:
  /// Retained tiles that exceed this total size are assumed to be read from main memory.
  static constexpr double cache_size_bytes = 16e6;

  /// `tile_bits` is the number of placements that a tile holds. `row_set_count` is the number of
  /// consecutive row sets that use the same placements in the even rows.
  CostModel(const Stratum& stratum, Colour colour, const TermStatistics& statistics, int tile_bits,
            int row_set_count);

  [[nodiscard]] double get_placements_per_tile_cell() const { return placements_per_tile_cell_; }
  [[nodiscard]] double get_placements_per_probe_cell() const { return placements_per_probe_cell_; }
  /// Returns the expected operation counts of `plan` for one row set.
  [[nodiscard]] OperationCounts estimate_operation_counts(const JoinPlan& plan) const;
  /// Returns the expected CPU cycles of `plan` for one row set.
  [[nodiscard]] double estimate_cycles(const JoinPlan& plan) const;
  /// Returns the expected total size of the filtered tiles of all prefixes.
  [[nodiscard]] double estimate_tile_bytes(const JoinPlan& plan) const;

  /// Returns the expected number of probes in all cells of the axis, which a stored list holds.
  [[nodiscard]] double get_axis_probe_count() const { return axis_probe_count_; }

 private:
  /// The estimates for one filter depth.
  struct DepthEstimate {
    /// The fraction of the tile placements that pass the filter of one prefix.
    double survival_fraction;
    /// The number of prefixes.
    double prefix_count;
    /// The number of probe cells that contain the columns of one prefix.
    double cell_count;
    /// The number of squares in a row that a prefix does not attack.
    double free_square_count;
    /// The fraction of row sets whose filter rows differ from those of the previous row set.
    double filter_change_fraction;
  };

  /// Returns the expected number of tile placements that pass a filter of `depth` queens.
  [[nodiscard]] double estimate_filtered_placements(int depth) const;
  [[nodiscard]] double estimate_tiles_per_prefix(const JoinPlan& plan) const;
  void add_table_work(const JoinPlan& plan, OperationCounts& work) const;
  void add_pair_work(const JoinPlan& plan, OperationCounts& work) const;
  void add_listing_work(const JoinPlan& plan, OperationCounts& work) const;
  void add_tile_building_work(const JoinPlan& plan, OperationCounts& work) const;

  int tile_bits_;
  int row_set_count_;
  /// The number of tile lists per row set, and of joins per list. Both are 1 except in walks.
  double tile_list_count_ = 1;
  double joins_per_list_ = 1;
  /// The fraction of the probes that are tested against a given tile.
  double tested_fraction_ = 1;
  int probe_queens_;
  int probe_columns_;
  double term_count_;
  double tile_cell_count_;
  double probe_cell_count_;
  double placements_per_tile_cell_;
  double placements_per_probe_cell_;
  double probe_count_;
  double axis_probe_count_;
  /// The expected number of non-attacking pairs of a probe and a tile placement in one join.
  double hit_count_;
  std::array<DepthEstimate, JoinPlan::max_depth + 1> depth_estimates_{};
};

}  // namespace nqueens::core
