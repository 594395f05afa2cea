// The joins of walks: each shape of a colour is joined once, for all the cuts that share it.
#if defined(NQUEENS_JOIN_WALK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_WALK_INL
#undef NQUEENS_JOIN_WALK_INL
#else
#define NQUEENS_JOIN_WALK_INL
#endif

#include <climits>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "core/split/join/colour_join-inl.hpp"
#include "core/split/join/shape_weights-inl.hpp"
#include "core/split/plan/bundles.hpp"
#include "core/split/units/walks.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// Sums the walks of one set of even rows, on one slice of each axis.
class WalkJoin {
 public:
  WalkJoin(const Terms& terms, std::array<CellRange, 2> cells, const Plan& plan,
           const std::stop_token& stop)
      : n_(terms.stratum->n),
        even_rows_(terms.even_rows),
        weight_bits_(plan.digit_bits + 2),
        stop_(stop),
        terms_(terms, cells),
        light_{terms.stratum->light, plan.light, terms_.light},
        heavy_{terms.stratum->heavy, plan.heavy, terms_.heavy} {
    const int last_cut = 2 * std::countr_zero(even_rows_);
    for (ColourState* state : {&light_, &heavy_}) {
      // White's even rows are the same at every cut, so white needs one `TileList`. Black's even
      // rows change at every second cut, so black needs one `TileList` per two cuts.
      const int list_count =
          state->colour == Colour::white ? 1 : count_walk_cuts(n_, even_rows_) / 2;
      for (int list_index = list_count - 1; list_index >= 0; --list_index)
        list_tiles(*state, last_cut - 2 * list_index, plan.listing_batch_cells);
    }
  }

  /// Returns the weighted sum over all cuts of `walks`. It is invalid after a stop request.
  Uint128 sum_bundle(Bundle walks) {
    light_.shapes.clear();
    heavy_.shapes.clear();
    for (const Terms::OddRows& walk : walks) append_shapes(walk);

    matrices_.resize(std::max(matrices_.size(), light_.shapes.size()));
    for (const Shape& shape : light_.shapes)
      matrices_[shape.index].reset_counts(terms_.light.probe_cells.size(), terms_.light.stride);
    join_shapes(light_, [&](const FilteredTiles& tiles, const TileRange& tile_range,
                            const Shape& shape, JoinInput& input) {
      colour_join_.count_light_pairs(tiles, tile_range, input, matrices_[shape.index], stop_);
    });

    digits_.resize(std::max(digits_.size(), heavy_.shapes.size()));
    for (const Shape& shape : heavy_.shapes) {
      if (stop_.stop_requested()) return 0;
      weights_.compute_weights(
          terms_, std::span(matrices_).subspan(shape.first_light_shape, shape.cut_count),
          weight_bits_, digits_[shape.index]);
    }
    Uint128 total = 0;
    join_shapes(heavy_, [&](const FilteredTiles& tiles, const TileRange& tile_range,
                            const Shape& shape, JoinInput& input) {
      total +=
          colour_join_.sum_heavy_weights(tiles, tile_range, input, digits_[shape.index], stop_) *
          shape.walk.weight;
    });
    return total;
  }

 private:
  using TileRange = FilteredTiles::TileRange;

  /// The tiles for the cuts after the previous list's `origin`, up to and including this `origin`.
  /// Joins with these tiles number all rows relative to `origin`.
  struct TileList {
    int origin;
    FilteredTiles tiles{};
  };

  /// A shape of one colour's rows, identified by `walk` and the first `cut` that produces it.
  struct Shape {
    Terms::OddRows walk;
    int cut;
    /// The index in ColourState::shapes.
    std::size_t index;
    /// For a heavy shape: its cuts pair it with `cut_count` consecutive light shapes from
    /// `first_light_shape`.
    std::size_t first_light_shape = 0;
    std::size_t cut_count = 0;
  };

  /// One colour's join plan, column shapes, tile lists and row shapes.
  struct ColourState {
    Colour colour;
    const JoinPlan& plan;
    const ColumnShapes& columns;
    /// Ordered by increasing `origin`.
    std::vector<TileList> tile_lists{};
    std::vector<Shape> shapes{};
    SharedListingState listing_state{};
  };

  // Returns the rows of `colour` and `parity` at `cut`, relative to `origin`. They are ordered by
  // distance from the centre of cut 0 for every cut, so that a walk's shapes share filter rows.
  [[nodiscard]] std::vector<int> get_rows(Colour colour, Parity parity, LineSet odd_rows, int cut,
                                          int origin) const {
    const RowRing ring{n_, {even_rows_, odd_rows}};
    std::vector<int> rows;
    for (int row = cut + ((cut + parity) & 1); row < cut + n_; row += 2) {
      if (ring.get_colour(row) == colour) rows.push_back(row);
    }
    rows = sort_lines_by_centre_distance(n_, std::move(rows));
    for (int& row : rows) row -= origin;
    return rows;
  }

  void list_tiles(ColourState& state, int origin, int listing_batch_cells) {
    const std::span<const LineSet> shapes = state.columns.tile_shapes;
    PlacementColumns unshifted;
    PlacementLister lister;
    for (const CellRange batch :
         divide_into_slices({0, static_cast<int>(shapes.size())}, listing_batch_cells)) {
      const SquareClass squares(n_, even, get_rows(state.colour, even, 0, origin, origin),
                                shapes.subspan(batch.begin, batch.size()));
      unshifted.append_placements(lister.list_placements(squares, stop_), batch.begin);
    }
    FilteredTiles& tiles = state.tile_lists.emplace_back(TileList{origin}).tiles;
    tiles.reset_placements(n_, state.plan);
    tiles.get_placements().assign_shifted_placements(unshifted, state.columns.tile_cells);
  }

  // Appends the shapes of `walk` to both colours. Moving the cut past a row starts a new shape of
  // that row's colour.
  void append_shapes(const Terms::OddRows& walk) {
    const RowRing ring{n_, {even_rows_, walk.rows}};
    for (int cut = walk.first_cut; cut <= walk.last_cut; ++cut) {
      for (ColourState* state : {&light_, &heavy_}) {
        if (cut == walk.first_cut || ring.get_colour(cut - 1) == state->colour)
          state->shapes.push_back({walk, cut, state->shapes.size(), light_.shapes.size() - 1});
      }
      ++heavy_.shapes.back().cut_count;
    }
  }

  // Calls `join_range(tiles, tile_range, shape, input)` for each shape of `state` and each of its
  // prefixes.
  template <class JoinRange>
  void join_shapes(ColourState& state, const JoinRange& join_range) {
    int previous_origin = INT_MIN;
    for (TileList& tile_list : state.tile_lists) {
      std::vector<const Shape*> shapes;
      for (const Shape& shape : state.shapes) {
        if (shape.cut > previous_origin && shape.cut <= tile_list.origin) shapes.push_back(&shape);
      }
      previous_origin = tile_list.origin;
      configure_probe_sources(state, shapes, tile_list.origin);
      // Consecutive shapes with the same filter rows share a pass over the filtered tiles.
      for (std::size_t begin = 0, end = 0; begin < shapes.size(); begin = end) {
        while (end < shapes.size() && inputs_[end].has_same_filter_rows(inputs_[begin])) ++end;
        tile_list.tiles.for_each_prefix(
            inputs_[begin].probe_source.get_probes(), 0, stop_, [&](const TileRange& tile_range) {
              for (std::size_t index = begin; index < end; ++index)
                join_range(tile_list.tiles, tile_range, *shapes[index], inputs_[index]);
            });
      }
    }
  }

  void configure_probe_sources(ColourState& state, std::span<const Shape* const> shapes,
                               int origin) {
    inputs_.resize(std::max(inputs_.size(), shapes.size()));
    for (std::size_t index = 0; index < shapes.size(); ++index) {
      const Shape& shape = *shapes[index];
      JoinInput& input = inputs_[index];
      input.probe_source.configure_on_demand_listing(
          {n_, odd, get_rows(state.colour, odd, shape.walk.rows, shape.cut, origin),
           state.columns.probe_cells},
          state.plan, state.listing_state);
      input.probe_cell_count = static_cast<int>(state.columns.probe_cells.size());
      input.first_probe_cells = state.columns.first_probe_cells;
    }
  }

  int n_;
  LineSet even_rows_;
  /// The width of a weight digit: `Plan::digit_bits` + 2. The two extra bits are available because
  /// `ShapeWeights` applies the symmetry factor before it splits the weights into digits.
  int weight_bits_;
  const std::stop_token& stop_;
  const ShapeTerms terms_;
  ColourState light_;
  ColourState heavy_;

  /// `matrices_` is indexed by light shape, and `digits_` by heavy shape.
  std::vector<PairCounts> matrices_;
  std::vector<WeightDigits> digits_;
  std::vector<JoinInput> inputs_;
  ShapeWeights weights_;
  ColourJoin colour_join_;
};

// Splits the cells of `terms` into blocks of one slice per axis. A slice of complete families can
// exceed `plan.slice_cells` by one family, which is tolerated. A larger slice, as from a checkpoint
// that was written with another plan, is split.
inline std::vector<std::array<CellRange, 2>> make_walk_blocks(const Terms& terms,
                                                              const Plan& plan) {
  std::array<int, 2> slice_counts{};
  for (const Parity parity : {even, odd}) {
    const CellRange reduced_range{0,
                                  std::max(1, terms.cells[parity].size() - 2 * terms.stratum->n)};
    slice_counts[parity] = terms.cells[parity].size() > 0
                               ? reduced_range.get_slice_count(plan.slice_cells[parity])
                               : 0;
  }
  std::vector<std::array<CellRange, 2>> blocks;
  for (int index = 0; index < slice_counts[even] * slice_counts[odd]; ++index) {
    const std::array cells{terms.get_slice(even, index / slice_counts[odd], slice_counts[even]),
                           terms.get_slice(odd, index % slice_counts[odd], slice_counts[odd])};
    if (cells[even].size() > 0 && cells[odd].size() > 0) blocks.push_back(cells);
  }
  return blocks;
}

/// Implements Joiner::sum_terms() for a stratum with walks.
inline void sum_walks(const Terms& terms, const Plan& plan, const std::stop_token& stop,
                      const OnStep& on_step) {
  const std::vector<std::array<CellRange, 2>> blocks = make_walk_blocks(terms, plan);
  std::unique_ptr<WalkJoin> walk_join;
  for (const Bundle bundle : make_bundles(terms, plan.heavy)) {
    Uint128 sum = 0;
    for (const std::array<CellRange, 2>& cells : blocks) {
      if (!walk_join) walk_join = std::make_unique<WalkJoin>(terms, cells, plan, stop);
      sum += walk_join->sum_bundle(bundle);
      if (blocks.size() > 1) walk_join.reset();
    }
    if (stop.stop_requested()) return;
    on_step(sum, static_cast<int>(bundle.size()));
  }
}

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
