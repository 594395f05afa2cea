// Filters a list of placements by each prefix of the probes, and builds tiles from the result.
#if defined(NQUEENS_JOIN_FILTERED_TILES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_FILTERED_TILES_INL
#undef NQUEENS_JOIN_FILTERED_TILES_INL
#else
#define NQUEENS_JOIN_FILTERED_TILES_INL
#endif

#include <array>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/split/join/probes.hpp"
#include "core/split/join/tiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// One colour's placements in the even rows, and the tiles of those compatible with each prefix.
class FilteredTiles {
 public:
  /// The index range of the tiles for one prefix, ordered by increasing cell.
  struct TileRange {
    Prefix prefix;
    OccupiedLines occupied;
    std::size_t begin;
    std::size_t end;
  };

  void reset_placements(int n, const JoinPlan& plan) {
    n_ = n;
    plan_ = plan;
    placements_by_depth_[0].size = 0;
    cached_filter_rows_.reset();
  }

  /// Returns the unfiltered placements, which the caller fills after reset_placements().
  [[nodiscard]] PlacementColumns& get_placements() { return placements_by_depth_[0]; }

  [[nodiscard]] bool empty() const { return placements_by_depth_[0].size == 0; }
  [[nodiscard]] const JoinPlan& get_plan() const { return plan_; }
  [[nodiscard]] Tile operator[](std::size_t index) const { return tiles_[index]; }

  /// Calls `join_group(group)` for the tiles of `tile_range` in pairs, after a single tile if the
  /// count is odd.
  template <class JoinGroup>
  void for_each_group(const TileRange& tile_range, const std::stop_token& stop,
                      const JoinGroup& join_group) const {
    std::size_t tile = tile_range.begin;
    if ((tile_range.end - tile) % 2 == 1) join_group(std::array{tiles_[tile++]});
    for (; tile < tile_range.end && !stop.stop_requested(); tile += 2) {
      join_group(std::array{tiles_[tile], tiles_[tile + 1]});
    }
  }

  /// Calls `join_range(tile_range)` for each prefix of `probes` that is compatible with at least
  /// one placement. The tiles may omit cells below `first_cell`.
  template <class JoinRange>
  void for_each_prefix(const Probes& probes, int first_cell, const std::stop_token& stop,
                       const JoinRange& join_range) {
    if (!plan_.should_cache_tiles) {
      first_cell_ = first_cell;
      return enumerate_prefixes(probes, {}, stop, [&](const PrefixState& state) {
        tiles_.reset_tiles(n_, plan_.join_kind);
        join_range(add_tiles(state));
      });
    }
    if (cached_filter_rows_ != probes.filter_rows) {
      cached_filter_rows_ = probes.filter_rows;
      first_cell_ = 0;
      tiles_.reset_tiles(n_, plan_.join_kind);
      tile_ranges_.clear();
      enumerate_prefixes(probes, {}, stop, [&](const PrefixState& state) {
        tile_ranges_.push_back(add_tiles(state));
      });
    }
    for (const TileRange& tile_range : tile_ranges_) join_range(tile_range);
  }

 private:
  struct PrefixState {
    Prefix prefix;
    OccupiedLines occupied;
  };

  TileRange add_tiles(const PrefixState& state) {
    const std::size_t begin = tiles_.size();
    tiles_.append_placements(placements_by_depth_[state.prefix.row_count]);
    return {state.prefix, state.occupied, begin, tiles_.size()};
  }

  // Extends `state` depth-first by a queen in each remaining filter row, filtering
  // `placements_by_depth_` at each depth. Calls `on_prefix` for each complete prefix for which
  // placements remain.
  template <class OnPrefix>
  void enumerate_prefixes(const Probes& probes, PrefixState state, const std::stop_token& stop,
                          const OnPrefix& on_prefix) {
    const std::size_t depth = state.prefix.row_count;
    if (placements_by_depth_[depth].size == 0 || stop.stop_requested()) return;
    if (depth == probes.filter_rows.size()) return on_prefix(state);

    const std::size_t skip_count =
        depth == 0 ? placements_by_depth_[0].find_cell_begin(first_cell_) : 0;
    const Diagonals row_diagonals =
        get_first_diagonals(n_, probes.filter_rows[depth], probes.axis_parity);
    const auto [columns, rising, falling] = state.occupied;
    for (LineSet free_squares =
             probes.filter_squares[depth] & ~state.occupied.get_attacked_squares(row_diagonals);
         free_squares != 0; free_squares &= free_squares - 1) {
      const int column = std::countr_zero(free_squares);
      const DiagonalSet queen{std::rotl(1U, row_diagonals.rising + column),
                              std::rotl(1U, row_diagonals.falling + column)};
      filter_placements(placements_by_depth_[depth], skip_count, queen,
                        placements_by_depth_[depth + 1]);
      enumerate_prefixes(probes,
                         {state.prefix.append_queen(column),
                          {columns | 1U << column, rising | queen.rising, falling | queen.falling}},
                         stop, on_prefix);
    }
  }

  int n_ = 0;
  JoinPlan plan_;
  /// Element d holds the placements that are compatible with the first d filter queens.
  std::array<PlacementColumns, JoinPlan::max_depth + 1> placements_by_depth_;
  int first_cell_ = 0;
  Tiles tiles_;
  /// The filter rows for which `tile_ranges_` and `tiles_` were built, if
  /// `plan_.should_cache_tiles`.
  std::optional<std::vector<int>> cached_filter_rows_;
  std::vector<TileRange> tile_ranges_;
};

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
