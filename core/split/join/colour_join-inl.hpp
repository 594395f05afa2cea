// One colour's join: tests the probes of a prefix against the tiles filtered by that prefix.
#if defined(NQUEENS_JOIN_COLOUR_JOIN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_COLOUR_JOIN_INL
#undef NQUEENS_JOIN_COLOUR_JOIN_INL
#else
#define NQUEENS_JOIN_COLOUR_JOIN_INL
#endif

#include <stop_token>
#include <vector>

#include "core/split/join/dense-inl.hpp"
#include "core/split/join/filtered_tiles-inl.hpp"
#include "core/split/join/matrix-inl.hpp"
#include "core/split/join/probe_source-inl.hpp"
#include "core/split/join/sparse-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// One colour's probes for a row set, and the range of probe cells to join with each tile cell.
struct JoinInput {
  ProbeSource probe_source;
  /// The number of probe cells, which is also the exclusive end of each tile cell's probe cell
  /// range.
  int probe_cell_count = 0;
  /// Indexed by tile cell: the first probe cell to join with it. The values are non-increasing.
  std::vector<int> first_probe_cells;
  /// The index of the first tile cell whose range of probe cells is non-empty.
  int first_tile_cell = 0;

  [[nodiscard]] bool has_same_filter_rows(const JoinInput& other) const {
    return probe_source.get_probes().filter_rows == other.probe_source.get_probes().filter_rows;
  }
};

/// Runs the dense or sparse join for one prefix at a time, and owns the look-up table.
class ColourJoin {
 public:
  using TileRange = FilteredTiles::TileRange;

  /// Adds the light colour's pair counts for the tiles of `tile_range` to `matrix`.
  HWY_NOINLINE void count_light_pairs(const FilteredTiles& tiles, const TileRange& tile_range,
                                      JoinInput& input, PairCounts& matrix,
                                      const std::stop_token& stop) {
    join_tile_groups(tiles, tile_range, input, stop,
                     [&]<std::size_t Width>(int lookup_count, const TileGroup<Width>& group,
                                            const RunFinder& finder) {
                       count_group_pairs<Width>(lookup_count, finder, [&](RunCounts<Width>& runs) {
                         for (std::size_t tile = 0; tile < Width; ++tile)
                           add_counts_to_matrix(group[tile],
                                                std::span(runs.counts[tile]).first(runs.size),
                                                runs.cells.data(), matrix);
                       });
                     });
  }

  /// Returns the sum of the weights in `digits` over the heavy colour's pairs for `tile_range`.
  HWY_NOINLINE Uint128 sum_heavy_weights(const FilteredTiles& tiles, const TileRange& tile_range,
                                         JoinInput& input, const WeightDigits& digits,
                                         const std::stop_token& stop) {
    if (digits.nonzero_digits.empty()) return 0;
    Uint128 total = 0;
    join_tile_groups(
        tiles, tile_range, input, stop,
        [&]<std::size_t Width>(int lookup_count, const TileGroup<Width>& group,
                               const RunFinder& finder) {
          if (tiles.get_plan().join_kind == JoinKind::sparse) {
            dispatch_constant<JoinPlan::max_lookups>(lookup_count, [&](auto lookup_constant) {
              total += sparse_join_.sum_weights<lookup_constant>(table_, group, finder,
                                                                 digits.nonzero_digits);
            });
            return;
          }
          if constexpr (Width == 2) {
            // Only the common case, two tiles and one digit, has a specialised kernel,
            // `sum_weights()`, which applies the weights while counting.
            if (!digits.has_multiple_digits(group.front(), group.back())) {
              const WeightDigit& digit = digits.nonzero_digits[0];
              return dispatch_constant<JoinPlan::max_dense_lookups>(
                  lookup_count, [&](auto lookup_constant) {
                    total += sum_weights<lookup_constant>(table_, group, finder, digit.weights)
                             << digit.shift;
                  });
            }
          }
          count_group_pairs<Width>(lookup_count, finder, [&](const RunCounts<Width>& runs) {
            for (const auto& [weights, shift] : digits.nonzero_digits)
              total += Uint128{sum_weighted_counts(group, runs, weights)} << shift;
          });
        });
    return total;
  }

 private:
  template <std::size_t Width>
  void count_group_pairs(int lookup_count, const RunFinder& finder,
                         const BatchCallback<Width>& callback) {
    dispatch_constant<JoinPlan::max_dense_lookups>(lookup_count, [&](auto lookup_constant) {
      count_pairs<lookup_constant, Width>(table_, finder, callback);
    });
  }

  // Fills `table_` and calls `join_group(lookup_count, group, finder)` for each tile group of
  // `tile_range` that has runs in its range of probe cells.
  template <class JoinGroup>
  void join_tile_groups(const FilteredTiles& tiles, const TileRange& tile_range, JoinInput& input,
                        const std::stop_token& stop, const JoinGroup& join_group) {
    const auto get_first_probe_cell = [&](const Tile& tile) {
      return input.first_probe_cells[tile.last_cell];
    };
    if (get_first_probe_cell(tiles[tile_range.end - 1]) == input.probe_cell_count) return;
    const Probes& probes = input.probe_source.get_probes();
    RunFinder finder(input.probe_source.get_prefix_probes(tile_range.prefix, stop),
                     input.probe_cell_count);
    tiles.for_each_group(tile_range, stop, [&](const auto& group) {
      if (!finder.select_runs(get_first_probe_cell(group.back()))) return;
      table_.fill_entries(group, probes.table_layout, tile_range.occupied);
      join_group(probes.lookup_count, group, finder);
    });
  }

  LookupTable table_;
  SparseJoin sparse_join_;
};

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
