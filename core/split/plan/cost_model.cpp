// The size estimates treat the positions of the queens as independent.

#include "core/split/plan/cost_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace nqueens::core {
namespace {

// Returns the fraction of a working set of `bytes` bytes that misses a cache of a few megabytes.
double estimate_cache_miss_fraction(double bytes) { return bytes / (bytes + 4e6); }

double compute_binomial_as_double(int count, int subset_size) {
  double coefficient = 1;
  for (int index = 0; index < subset_size; ++index) coefficient *= (count - index) / (index + 1.0);
  return coefficient;
}

// Returns the expected number of non-attacking placements of `queen_count` queens in `column_count`
// columns, if a fraction `density` of the squares is open. Two queens in a class that is `width`
// squares wide share a diagonal with a probability of about 1.5 / `width`.
double estimate_class_placements(int queen_count, int column_count, double width, double density) {
  const double pair_safe_probability = std::max(0.3, 1 - 1.5 / width);
  double placement_count = 1;
  double safe_probability = 1;
  for (int index = 0; index < queen_count; ++index, safe_probability *= pair_safe_probability) {
    placement_count *= (column_count - index) * density * safe_probability;
  }
  return placement_count;
}

// Returns the fraction of the placements of `queen_count` queens that share no diagonal with
// `blocker_count` other queens.
double estimate_survival_fraction(int queen_count, int blocker_count, double width) {
  const double attack_probability = 0.69 / width;
  double survival_fraction = 1;
  for (int index = 0; index < blocker_count; ++index) {
    const double miss_probability = std::max(
        0.2, 1 - attack_probability * queen_count / std::max(0.1, 1 - attack_probability * index));
    survival_fraction *= miss_probability * miss_probability;
  }
  return survival_fraction;
}

}  // namespace

CostModel::CostModel(const Stratum& stratum, Colour colour, const TermStatistics& statistics,
                     int tile_bits, int row_set_count)
    : tile_bits_(tile_bits),
      row_set_count_(row_set_count),
      probe_queens_(stratum.get_queen_count(colour, odd)) {
  const int tile_queens = stratum.get_queen_count(colour, even);
  const Parity tile_parity = get_class_column_parity(colour, even);
  const Parity probe_parity = get_class_column_parity(colour, odd);
  const double half_board_size = std::max(1.0, stratum.n / 2.0);
  // Queens far from the centre attack each other as rarely as queens on a wider board.
  const double width = half_board_size * (colour == stratum.heavy ? statistics.spread : 1);
  const double density = stratum.board.density;
  const int free_columns = stratum.board.columns[probe_parity].count_free_lines();
  placements_per_probe_cell_ =
      estimate_class_placements(probe_queens_, probe_queens_, width, density);

  probe_columns_ = get_line_count(stratum.n, probe_parity);
  term_count_ = 1.0 * statistics.cell_counts[even] * statistics.cell_counts[odd];
  tile_cell_count_ =
      statistics.cell_counts[tile_parity] * std::sqrt(statistics.moment_pass_fraction);
  probe_cell_count_ =
      statistics.cell_counts[probe_parity] * std::sqrt(statistics.moment_pass_fraction);
  if (stratum.has_walks) {
    // `colour_probability` is the probability that a line has this colour. See ColumnShapes for the
    // cells.
    const double colour_probability = tile_queens / half_board_size;
    const double odd_rows_passed = statistics.cut_count / 2.0;
    tile_list_count_ = colour == Colour::white ? 1 : odd_rows_passed;
    joins_per_list_ = 1 + colour_probability * odd_rows_passed / tile_list_count_;
    tile_cell_count_ *= (1 + colour_probability) / 2;
    tested_fraction_ = 2 * colour_probability / (1 + colour_probability);
  }
  placements_per_tile_cell_ = estimate_class_placements(tile_queens, tile_queens, width, density);
  probe_count_ = probe_cell_count_ * placements_per_probe_cell_;
  axis_probe_count_ = stratum.axes[probe_parity].size() * placements_per_probe_cell_;
  // If the heavy queens are far from the centre, the light queens are close together.
  const double light_width = half_board_size * std::clamp(1.97 - statistics.spread, 0.7, 1.0);
  const double compatible_fraction = estimate_survival_fraction(
      tile_queens, probe_queens_, colour == stratum.heavy ? width : light_width);
  hit_count_ = tested_fraction_ * probe_count_ * tile_cell_count_ * placements_per_tile_cell_ *
               compatible_fraction;

  const int probe_rows = stratum.board.rows[odd].count_free_lines();
  // The filter rows are adjacent, so their queens attack each other as on a narrower board.
  const double filter_width = 0.82 * half_board_size;
  double cell_count = probe_cell_count_;
  for (int depth = 0; depth <= std::min(probe_queens_, JoinPlan::max_depth); ++depth) {
    // Each filter queen removes nearly the same fraction of the placements: the first queens are
    // more central, but the last ones have fewer free squares.
    const double exponent = std::pow(1.0 * depth / std::max(1, probe_queens_), 1.12);
    depth_estimates_[depth] = {
        .survival_fraction = std::pow(compatible_fraction, exponent),
        .prefix_count = estimate_class_placements(depth, free_columns, filter_width, density),
        .cell_count = cell_count,
        .free_square_count =
            estimate_class_placements(depth + 1, free_columns, half_board_size, 1) /
            estimate_class_placements(depth, free_columns, half_board_size, 1),
        .filter_change_fraction =
            compute_binomial_as_double(probe_rows - probe_queens_ + depth, depth) /
            compute_binomial_as_double(probe_rows, probe_queens_)};
    cell_count *= (probe_queens_ - depth) / std::max(1.0, 1.0 * free_columns - depth);
  }
}

double CostModel::estimate_tile_bytes(const JoinPlan& plan) const {
  return tile_list_count_ * depth_estimates_[plan.depth].prefix_count *
         estimate_tiles_per_prefix(plan) * tile_bits_ * 8;
}

OperationCounts CostModel::estimate_operation_counts(const JoinPlan& plan) const {
  OperationCounts work{};
  work[operation::term] = plan.join_kind == JoinKind::counting ? term_count_ : 0;
  add_table_work(plan, work);
  add_pair_work(plan, work);
  add_listing_work(plan, work);
  add_tile_building_work(plan, work);
  for (double& count : work) count *= tile_list_count_ * joins_per_list_;
  return work;
}

double CostModel::estimate_cycles(const JoinPlan& plan) const {
  return std::inner_product(cycles_per_operation.begin(), cycles_per_operation.end(),
                            estimate_operation_counts(plan).begin(), 0.0);
}

double CostModel::estimate_filtered_placements(int depth) const {
  return tile_cell_count_ * placements_per_tile_cell_ * depth_estimates_[depth].survival_fraction;
}

double CostModel::estimate_tiles_per_prefix(const JoinPlan& plan) const {
  double bits = estimate_filtered_placements(plan.depth);
  // A dense join pads each cell to whole bytes, and 128 bits hold at most eight cells.
  if (plan.join_kind != JoinKind::sparse)
    bits = std::max(bits + 3.5 * tile_cell_count_, 16 * tile_cell_count_);
  return bits / tile_bits_ + 0.5;
}

void CostModel::add_table_work(const JoinPlan& plan, OperationCounts& work) const {
  const DepthEstimate& depth_estimate = depth_estimates_[plan.depth];
  work[operation::prefix] = depth_estimate.prefix_count;
  work[operation::tile] = depth_estimate.prefix_count * estimate_tiles_per_prefix(plan);
  work[operation::single_entry] =
      work[operation::tile] * (probe_queens_ - plan.depth) * probe_columns_;
  work[operation::pair_entry] = work[operation::tile] * plan.row_pair_count *
                                depth_estimate.free_square_count *
                                (depth_estimate.free_square_count + 1);
  if (plan.should_cache_tiles)
    work[operation::uncached_tile_bit] = work[operation::tile] * tile_bits_ *
                                         estimate_cache_miss_fraction(estimate_tile_bytes(plan));
}

void CostModel::add_pair_work(const JoinPlan& plan, OperationCounts& work) const {
  const DepthEstimate& depth_estimate = depth_estimates_[plan.depth];
  const double test_count = tested_fraction_ * probe_count_ * estimate_tiles_per_prefix(plan);
  work[operation::lookup] = test_count * plan.get_lookup_count(probe_queens_);
  if (plan.join_kind == JoinKind::sparse) {
    work[operation::sparse_probe] = test_count;
    work[operation::probe_with_hits] = -std::expm1(-hit_count_ / test_count) * test_count;
    work[operation::hit] = hit_count_;
    work[operation::uncached_hit] =
        hit_count_ *
        estimate_cache_miss_fraction(2 * term_count_ * plan.bundle_size * joins_per_list_);
    return;
  }
  work[operation::dense_probe] = test_count;
  const double cell_visit_count =
      tested_fraction_ * depth_estimate.cell_count * work[operation::tile];
  const double run_count =
      std::max(-std::expm1(-test_count / cell_visit_count) * cell_visit_count, test_count / 31);
  const bool is_heavy = plan.join_kind == JoinKind::weighted;
  work[is_heavy ? operation::weighted_run : operation::counted_run] = run_count;
  work[is_heavy ? operation::uncached_weighted_run : operation::uncached_counted_run] =
      run_count * estimate_cache_miss_fraction((is_heavy ? 2 : 4) * term_count_ * plan.bundle_size *
                                               joins_per_list_);
}

void CostModel::add_listing_work(const JoinPlan& plan, OperationCounts& work) const {
  work[operation::listed_placement] =
      estimate_filtered_placements(0) / (row_set_count_ * joins_per_list_);
  if (plan.should_store_probes) return;
  if (plan.has_suffix_index(probe_queens_)) {
    work[operation::indexed_word] =
        depth_estimates_[plan.depth].prefix_count * depth_estimates_[plan.depth].cell_count;
    work[operation::indexed_probe] = probe_count_;
  } else {
    work[operation::listed_placement] += probe_count_;
  }
}

void CostModel::add_tile_building_work(const JoinPlan& plan, OperationCounts& work) const {
  const double filter_change_fraction = depth_estimates_[plan.depth].filter_change_fraction;
  const double build_count =
      (filter_change_fraction + (1 - filter_change_fraction) /
                                    (plan.should_cache_tiles ? row_set_count_ : plan.bundle_size)) /
      joins_per_list_;
  work[plan.join_kind == JoinKind::sparse ? operation::sparse_bit : operation::dense_bit] =
      build_count * work[operation::tile] * tile_bits_;
  // The portable target, whose tiles have 32 bits, filters one placement at a time.
  const double filter_cost_factor = tile_bits_ == 32 ? 3 : 1;
  for (int depth = 1; depth <= plan.depth; ++depth)
    work[operation::filtered_placement] += filter_cost_factor * build_count *
                                           depth_estimates_[depth].prefix_count *
                                           estimate_filtered_placements(depth - 1);
}

}  // namespace nqueens::core
