// Defines `RowSetJoin`, which joins a row set's light colour and then uses the resulting pair
// counts as the weights of the heavy colour's join.
#if defined(NQUEENS_JOIN_ROW_SET_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_ROW_SET_INL
#undef NQUEENS_JOIN_ROW_SET_INL
#else
#define NQUEENS_JOIN_ROW_SET_INL
#endif

#include <algorithm>
#include <climits>
#include <span>
#include <stop_token>
#include <vector>

#include "core/split/join/colour_join-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// The moments and symmetry factors of the cells in a slice of one axis, indexed from 0.
struct AxisSlice {
  std::span<const int> moments;
  std::span<const std::uint8_t> factors;

  [[nodiscard]] int size() const { return static_cast<int>(moments.size()); }
};

/// Joins the row sets of a bundle: first the light colour, then the heavy colour. Row sets with the
/// same filter rows share a pass over the filtered tiles.
class RowSetJoin {
 public:
  struct RowSet {
    JoinInput light;
    JoinInput heavy;
    WeightDigits digits;
    int required_moment = 0;
    int weight = 0;
  };

  FilteredTiles light_tiles;
  FilteredTiles heavy_tiles;

  /// Sets the axes of the weight matrix. `rows` has the cells of the heavy probes and the light
  /// tiles; `columns` has the cells of the heavy tiles and the light probes.
  void set_matrix_axes(AxisSlice rows, AxisSlice columns) {
    rows_ = rows;
    columns_ = columns;
    initialized_matrix_count_ = 0;
  }

  /// Returns the sum of weight * factor * light pairs * heavy pairs over all terms of `bundle`. The
  /// heavy probes of all its row sets must have the same filter rows.
  Uint128 sum_bundle(std::span<RowSet> bundle, int digit_bits, const std::stop_token& stop) {
    for (RowSet& row_set : bundle) {
      apply_moment_bound(row_set.light, rows_, columns_, row_set.required_moment);
      apply_moment_bound(row_set.heavy, columns_, rows_, row_set.required_moment);
    }
    for (std::span<RowSet> remaining = bundle; !remaining.empty();) {
      const std::size_t max_size =
          std::min<std::size_t>(light_tiles.get_plan().bundle_size, remaining.size());
      std::size_t size = 1;
      while (size < max_size && remaining[size].light.has_same_filter_rows(remaining[0].light))
        ++size;
      count_light_pairs(remaining.first(size), digit_bits, stop);
      remaining = remaining.subspan(size);
    }
    Uint128 total = 0;
    const auto join_row_sets = [&](const TileRange& tile_range) {
      for (RowSet& row_set : bundle)
        total += colour_join_.sum_heavy_weights(heavy_tiles, tile_range, row_set.heavy,
                                                row_set.digits, stop) *
                 row_set.weight;
    };
    heavy_tiles.for_each_prefix(bundle[0].heavy.probe_source.get_probes(),
                                find_first_tile_cell(bundle, &RowSet::heavy), stop, join_row_sets);
    return total;
  }

 private:
  using TileRange = FilteredTiles::TileRange;

  // Sets in `input`, for each cell of `tile_slice`, the range of cells of `probe_slice` that pass
  // the moment bound `required_moment`.
  static void apply_moment_bound(JoinInput& input, AxisSlice tile_slice, AxisSlice probe_slice,
                                 int required_moment) {
    input.first_probe_cells.resize(tile_slice.size());
    input.first_tile_cell = 0;
    input.probe_cell_count = probe_slice.size();
    int first_probe_cell = probe_slice.size();
    for (int cell = 0; cell < tile_slice.size(); ++cell) {
      while (first_probe_cell > 0 &&
             tile_slice.moments[cell] + probe_slice.moments[first_probe_cell - 1] >=
                 required_moment)
        --first_probe_cell;
      input.first_probe_cells[cell] = first_probe_cell;
      if (first_probe_cell == probe_slice.size()) input.first_tile_cell = cell + 1;
    }
  }

  static int find_first_tile_cell(std::span<const RowSet> bundle, JoinInput RowSet::* input) {
    int first_cell = INT_MAX;
    for (const RowSet& row_set : bundle)
      first_cell = std::min(first_cell, (row_set.*input).first_tile_cell);
    return first_cell;
  }

  // Computes `digits` for each row set of `bundle`. Their light probes must share the filter rows.
  void count_light_pairs(std::span<RowSet> bundle, int digit_bits, const std::stop_token& stop) {
    matrices_.resize(std::max(matrices_.size(), bundle.size()));
    for (; initialized_matrix_count_ < bundle.size(); ++initialized_matrix_count_)
      matrices_[initialized_matrix_count_].reset_counts(columns_.factors, rows_.factors);
    const auto join_row_sets = [&](const TileRange& tile_range) {
      for (std::size_t index = 0; index < bundle.size(); ++index)
        colour_join_.count_light_pairs(light_tiles, tile_range, bundle[index].light,
                                       matrices_[index].get_counts(), stop);
    };
    light_tiles.for_each_prefix(bundle[0].light.probe_source.get_probes(),
                                find_first_tile_cell(bundle, &RowSet::light), stop, join_row_sets);
    for (std::size_t index = 0; index < bundle.size(); ++index)
      matrices_[index].convert_to_weights(bundle[index].digits, digit_bits);
  }

  AxisSlice rows_;
  AxisSlice columns_;
  /// The number of leading elements of `matrices_` that are sized for the current slices and zero.
  std::size_t initialized_matrix_count_ = 0;
  std::vector<CountMatrix> matrices_;
  ColourJoin colour_join_;
};

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
