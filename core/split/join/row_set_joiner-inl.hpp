// Sums terms in strata without walks: lists the tiles and probes, and passes them to RowSetJoin.
#if defined(NQUEENS_JOIN_ROW_SET_JOINER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_ROW_SET_JOINER_INL
#undef NQUEENS_JOIN_ROW_SET_JOINER_INL
#else
#define NQUEENS_JOIN_ROW_SET_JOINER_INL
#endif

#include <algorithm>
#include <utility>

#include "core/split/join/joiner.hpp"
#include "core/split/join/row_set-inl.hpp"
#include "core/split/plan/bundles.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

class RowSetJoiner {
 public:
  /// Implements Joiner::sum_terms() for a stratum without walks.
  void sum_terms(const Terms& terms, const Plan& plan, const ProbeStore& store,
                 const std::stop_token& stop, const OnStep& on_step) {
    std::vector<Block> blocks;
    for (const CellRange even_cells :
         divide_into_slices(terms.cells[even], plan.slice_cells[even])) {
      for (const CellRange odd_cells :
           divide_into_slices(terms.cells[odd], plan.slice_cells[odd])) {
        blocks.push_back({terms, plan, store, stop, {even_cells, odd_cells}});
      }
    }
    if (store && !blocks.empty()) prefill_store(blocks.front());

    loaded_block_ = nullptr;
    row_sets_.resize(plan.heavy.bundle_size);
    for (const Bundle bundle : make_bundles(terms, plan.heavy)) {
      Uint128 sum = 0;
      for (const Block& block : blocks) sum += sum_bundle(block, bundle);
      if (stop.stop_requested()) return;
      on_step(sum, static_cast<int>(bundle.size()));
    }
  }

 private:
  // A Terms object, restricted to one slice of each axis.
  struct Block {
    const Terms& terms;
    const Plan& plan;
    const ProbeStore& store;
    const std::stop_token& stop;
    std::array<CellRange, 2> cells;

    [[nodiscard]] const Stratum& get_stratum() const { return *terms.stratum; }

    [[nodiscard]] const JoinPlan& get_join_plan(Colour colour) const {
      return colour == get_stratum().heavy ? plan.heavy : plan.light;
    }

    // Returns whether the probes of `colour` come from the store. Stored probes number their cells
    // from the start of the axis, so they are usable only for a slice that begins at cell 0.
    [[nodiscard]] bool uses_stored_probes(Colour colour) const {
      return store && get_join_plan(colour).should_store_probes &&
             cells[get_class_column_parity(colour, odd)].begin == 0;
    }

    [[nodiscard]] int get_required_moment(LineSet odd_rows) const {
      return get_stratum().get_required_moment(terms.even_rows, odd_rows);
    }

    // Returns whether the moments of any pair of the block's cells sum to at least `moment`.
    [[nodiscard]] bool can_reach_moment(int moment) const {
      return get_slice(even).moments.back() + get_slice(odd).moments.back() >= moment;
    }

    [[nodiscard]] AxisSlice get_slice(Parity parity) const {
      const CellRange range = cells[parity];
      return {std::span(get_stratum().axes[parity].moments).subspan(range.begin, range.size()),
              std::span(terms.factors[parity]).subspan(range.begin, range.size())};
    }
  };

  // Builds the stored probe lists that no other thread is building. Threads start a group at the
  // same time, so without this pass they would all wait while one thread builds each list.
  void prefill_store(const Block& block) {
    for (const Terms::OddRows& odd_rows : block.terms.odd_rows) {
      if (!block.can_reach_moment(block.get_required_moment(odd_rows.rows))) continue;
      for (const Colour colour : {Colour::white, Colour::black}) {
        if (block.uses_stored_probes(colour))
          get_stored_probes(block, colour, odd_rows.rows, BusyPolicy::skip);
      }
    }
  }

  Uint128 sum_bundle(const Block& block, Bundle bundle) {
    const Stratum& stratum = block.get_stratum();
    std::size_t row_set_count = 0;
    for (const Terms::OddRows& row_set_entry : bundle) {
      const LineSet odd_rows = row_set_entry.rows;
      const int required_moment = block.get_required_moment(odd_rows);
      if (!block.can_reach_moment(required_moment) || block.stop.stop_requested() ||
          !has_tiles(block))
        continue;
      RowSetJoin::RowSet& row_set = row_sets_[row_set_count++];
      row_set.required_moment = required_moment;
      row_set.weight = row_set_entry.weight;
      configure_probe_source(block, stratum.heavy, odd_rows, row_set.heavy.probe_source);
      configure_probe_source(block, stratum.light, odd_rows, row_set.light.probe_source);
    }
    if (row_set_count == 0) return 0;
    return row_set_join_.sum_bundle(std::span(row_sets_).first(row_set_count),
                                    block.plan.digit_bits, block.stop);
  }

  // Returns whether both colours have tile placements in `block`. Lists the placements first,
  // unless `row_set_join_` already holds them.
  bool has_tiles(const Block& block) {
    const Stratum& stratum = block.get_stratum();
    if (std::exchange(loaded_block_, &block) != &block) {
      list_tiles(block, stratum.heavy, row_set_join_.heavy_tiles);
      list_tiles(block, stratum.light, row_set_join_.light_tiles);
      for (SharedListingState& listing_state : listing_states_) listing_state.numbering.reset();
      row_set_join_.set_matrix_axes(block.get_slice(get_class_column_parity(stratum.heavy, odd)),
                                    block.get_slice(get_class_column_parity(stratum.heavy, even)));
    }
    return !row_set_join_.heavy_tiles.empty() && !row_set_join_.light_tiles.empty();
  }

  void list_tiles(const Block& block, Colour colour, FilteredTiles& tiles) {
    const CellRange cells = block.cells[get_class_column_parity(colour, even)];
    tiles.reset_placements(block.get_stratum().n, block.get_join_plan(colour));
    for (const CellRange batch : divide_into_slices(cells, block.plan.listing_batch_cells)) {
      const SquareClass squares(block.get_stratum(), colour, even, block.terms.even_rows, batch);
      tiles.get_placements().append_placements(lister_.list_placements(squares, block.stop),
                                               batch.begin - cells.begin);
    }
  }

  void configure_probe_source(const Block& block, Colour colour, LineSet odd_rows,
                              ProbeSource& source) {
    if (block.uses_stored_probes(colour)) {
      return source.set_stored_probes(get_stored_probes(block, colour, odd_rows, BusyPolicy::wait));
    }
    const Parity parity = get_class_column_parity(colour, odd);
    SquareClass squares(block.get_stratum(), colour, odd, odd_rows, block.cells[parity]);
    const std::span<const int> moments = block.get_slice(parity).moments;
    const int min_cell_moment =
        block.get_required_moment(odd_rows) - block.get_slice(flip_parity(parity)).moments.back();
    squares.first_requested_cell =
        std::ranges::lower_bound(moments, min_cell_moment) - moments.begin();
    source.configure_on_demand_listing(squares, block.get_join_plan(colour),
                                       listing_states_[static_cast<int>(colour)]);
  }

  SharedProbes get_stored_probes(const Block& block, Colour colour, LineSet odd_rows,
                                 BusyPolicy busy_policy) {
    return block.store(colour, odd_rows, busy_policy, [&] {
      const CellRange cells{0,
                            block.get_stratum().axes[get_class_column_parity(colour, odd)].size()};
      const SquareClass squares(block.get_stratum(), colour, odd, odd_rows, cells);
      auto probes = std::make_shared<Probes>(squares, block.get_join_plan(colour), vector_words);
      probes->assign_placements(lister_.list_placements(squares, block.stop));
      if (block.stop.stop_requested()) throw Stopped();  // A partial list must not be stored.
      return probes;
    });
  }

  RowSetJoin row_set_join_;
  std::vector<RowSetJoin::RowSet> row_sets_;
  PlacementLister lister_;
  /// The state for listing probes on demand, indexed by `Colour`.
  std::array<SharedListingState, 2> listing_states_;
  /// The block whose tiles `row_set_join_` currently holds, or null.
  const Block* loaded_block_ = nullptr;
};

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
