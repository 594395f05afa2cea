#include "core/split/list/half_finder.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/simd/dispatch.hpp"
#include "core/split/plan/cost_model.hpp"
#include "core/split/units/weights.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/split/list/half_finder.cpp"
#include <hwy/foreach_target.h>

#include "core/split/join/filtered_tiles-inl.hpp"
#include "core/split/join/sparse-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {
namespace {

// The placements of one class. `list` is passed to the `HalfSink`, and the vector holds the same
// placements in chunks, each encoded as `FilteredTiles` or `Probes` for the join.
template <class Chunk>
struct JoinedClass {
  bool is_listed = false;
  ClassList list;
  std::vector<Chunk> chunks;
};

JoinPlan choose_sparse_join_plan(const ListTask& task, Colour colour) {
  // `Probes` has an index of all prefixes, which grows sixteenfold with each queen of the prefix.
  constexpr int max_prefix_depth = 3;
  const CostModel model(*task.stratum, colour,
                        {{task.columns[even].size(), task.columns[odd].size()}}, tile_bits,
                        static_cast<int>(task.odd_rows.size()));
  const int queen_count = task.stratum->get_queen_count(colour, odd);
  std::vector<JoinPlan> plans;
  for (int depth = 0; depth <= max_prefix_depth; ++depth) {
    for (int pairs = 0; 2 * pairs <= queen_count; ++pairs) {
      JoinPlan& plan = plans.emplace_back(
          JoinPlan{JoinKind::sparse, depth, pairs}.fit_to_queen_count(queen_count));
      plan.should_cache_tiles = model.estimate_tile_bytes(plan) < task.max_cached_tile_bytes;
    }
  }
  return std::ranges::min(plans, {},
                          [&](const JoinPlan& plan) { return model.estimate_cycles(plan); });
}

class HalfFinderOnTarget final : public HalfFinder {
 public:
  HalfFinderOnTarget(Shard shard, std::stop_token stop, HalfSink& sink)
      : shard_(shard), stop_(std::move(stop)), sink_(sink) {}

  void run_task(const ListTask& task) override {
    begin_task(task);
    for (even_rows_ = task.even_rows.end - 1; even_rows_ >= task.even_rows.begin; --even_rows_) {
      if (!is_canonical_even_rows(get_stratum(), even_rows_)) continue;
      for (const Parity parity : {even, odd}) {
        canonical_cells_[parity] = task.columns[parity];
        canonical_cells_[parity].end =
            std::min(canonical_cells_[parity].end,
                     get_canonical_cells(get_stratum(), even_rows_, parity).end);
        if (canonical_cells_[parity].size() <= 0) return;
      }
      list_row_sets();
    }
  }

  void finish_tasks() override {
    close_probes();
    sink_.finish_tasks();
  }

 private:
  struct ColourJoin {
    Colour colour = Colour::white;
    std::optional<JoinPlan> plan;
    JoinedClass<FilteredTiles> tiles;
    /// Element i holds the probes for `task_.odd_rows[i]`.
    std::vector<JoinedClass<Probes>> probes;
  };

  struct ChunkPair {
    ColourJoin& join;
    const JoinedClass<Probes>& probes;
    std::size_t tile_chunk_index;
    std::size_t probe_chunk_index;
    JoinedChunks placements;
  };

  [[nodiscard]] const Stratum& get_stratum() const { return *task_.stratum; }

  // Returns the distance between consecutive cells of the axis `columns` in the matrix of terms,
  // which has a row for each even cell.
  [[nodiscard]] int get_stride(Parity columns) const {
    return columns == even ? task_.columns[odd].size() : 1;
  }

  void begin_task(const ListTask& task) {
    const bool has_same_probes = task.odd_rows.data() == task_.odd_rows.data() &&
                                 task.columns[even].begin == task_.columns[even].begin &&
                                 task.columns[odd].begin == task_.columns[odd].begin;
    task_ = task;
    if (has_same_probes) return;
    close_probes();
    heavy_.colour = get_stratum().heavy;
    light_.colour = get_stratum().light;
    for (ColourJoin* join : {&heavy_, &light_}) {
      join->plan.reset();
      join->probes.assign(task.odd_rows.size(), {});
    }
  }

  void close_class(auto& joined_class) {
    if (std::exchange(joined_class.is_listed, false)) sink_.close_list(joined_class.list);
  }

  void close_probes() {
    for (ColourJoin* join : {&heavy_, &light_}) {
      for (JoinedClass<Probes>& probes : join->probes) close_class(probes);
    }
  }

  void list_row_sets() {
    const int end = get_canonical_odd_rows(get_stratum(), even_rows_).end;
    const int remainder = get_odd_rows_remainder(get_stratum(), even_rows_, shard_);
    if (remainder >= end) return;
    for (std::size_t index = 0; index < task_.odd_rows.size() && !stop_.stop_requested(); ++index) {
      const int odd_rows = task_.odd_rows[index];
      if (odd_rows < end && odd_rows % shard_.count == remainder) list_row_set(index);
    }
    close_class(heavy_.tiles);
    close_class(light_.tiles);
  }

  void list_row_set(std::size_t index) {
    const int odd_rows = task_.odd_rows[index];
    const ListedRowSet row_set{&task_, even_rows_, odd_rows,
                               get_row_reflections(get_stratum(), even_rows_, odd_rows)};
    if (!sink_.should_join_row_set(row_set)) return;
    const std::array<Axis, 2>& axes = get_stratum().axes;
    min_column_moment_ = get_stratum().get_required_moment(
        get_stratum().row_axes[even].sets[even_rows_], get_stratum().row_axes[odd].sets[odd_rows]);
    if (axes[even].moments[canonical_cells_[even].end - 1] +
            axes[odd].moments[canonical_cells_[odd].end - 1] <
        min_column_moment_)
      return;

    if (!heavy_.tiles.is_listed) set_term_reflections();
    for_each_chunk_pair(heavy_, index, [&](const ChunkPair& heavy) {
      sink_.begin_heavy_join(row_set, heavy.placements);
      find_halves(heavy);
      if (!sink_.should_join_light_colour()) return;
      for_each_chunk_pair(light_, index, [&](const ChunkPair& light) {
        find_halves(light);
        sink_.end_light_join(light.placements);
      });
      sink_.end_heavy_join();
    });
    sink_.end_row_set(row_set);
  }

  void set_term_reflections() {
    std::vector<Reflections> odd_cell_reflections;
    for (int cell = task_.columns[odd].begin; cell < task_.columns[odd].end; ++cell) {
      odd_cell_reflections.push_back(get_column_reflections(get_stratum(), even_rows_, odd, cell));
    }
    std::vector<Reflections> reflections(canonical_cells_[even].size() *
                                         odd_cell_reflections.size());
    auto output = reflections.begin();
    for (int cell = canonical_cells_[even].begin; cell < canonical_cells_[even].end; ++cell) {
      const Reflections even_reflections =
          get_column_reflections(get_stratum(), even_rows_, even, cell);
      for (const Reflections odd_reflections : odd_cell_reflections)
        *output++ = even_reflections & odd_reflections;
    }
    sink_.set_term_reflections(reflections);
  }

  // Calls `visit` for each pair of a chunk of tiles and a chunk of probes, for
  // `task_.odd_rows[index]`. `join.plan` and both classes' placements are computed on first use.
  template <class Visit>
  void for_each_chunk_pair(ColourJoin& join, std::size_t index, const Visit& visit) {
    if (!join.plan) join.plan = choose_sparse_join_plan(task_, join.colour);
    if (!std::exchange(join.tiles.is_listed, true)) list_tiles(join);
    JoinedClass<Probes>& probes = join.probes[index];
    if (!std::exchange(probes.is_listed, true)) list_probes(join, task_.odd_rows[index], probes);
    for (std::size_t tile_chunk_index = 0; tile_chunk_index < join.tiles.chunks.size();
         ++tile_chunk_index) {
      for (std::size_t probe_chunk_index = 0; probe_chunk_index < probes.chunks.size();
           ++probe_chunk_index) {
        visit(ChunkPair{join,
                        probes,
                        tile_chunk_index,
                        probe_chunk_index,
                        {join.tiles.list.get_chunk(tile_chunk_index * task_.chunk_size),
                         probes.list.get_chunk(probe_chunk_index * task_.chunk_size)}});
      }
    }
  }

  void list_tiles(ColourJoin& join) {
    const Parity columns = get_class_column_parity(join.colour, even);
    const SquareClass squares(get_stratum(), join.colour, even,
                              get_stratum().row_axes[even].sets[even_rows_],
                              canonical_cells_[columns]);
    const std::vector<Placement>& placements = placement_lister_.list_placements(squares, stop_);
    join.tiles.list.assign_placements(squares, placements, get_stride(columns));
    sink_.open_list(join.tiles.list);
    join.tiles.chunks.resize((placements.size() + task_.chunk_size - 1) / task_.chunk_size);
    for (std::size_t chunk_index = 0; chunk_index < join.tiles.chunks.size(); ++chunk_index) {
      join.tiles.chunks[chunk_index].reset_placements(get_stratum().n, *join.plan);
      join.tiles.chunks[chunk_index].get_placements().append_placements(
          make_indexed_chunk(placements, chunk_index * task_.chunk_size, task_.chunk_size), 0);
    }
  }

  void list_probes(const ColourJoin& join, int odd_rows, JoinedClass<Probes>& probes) {
    const Parity columns = get_class_column_parity(join.colour, odd);
    const SquareClass squares(get_stratum(), join.colour, odd,
                              get_stratum().row_axes[odd].sets[odd_rows], task_.columns[columns]);
    const std::vector<Placement>& placements = placement_lister_.list_placements(squares, stop_);
    probes.list.assign_placements(squares, placements, get_stride(columns));
    sink_.open_list(probes.list);
    for (std::size_t first = 0; first < placements.size(); first += task_.chunk_size) {
      probes.chunks.emplace_back(squares, *join.plan, vector_words)
          .assign_placements(make_indexed_chunk(placements, first, task_.chunk_size));
    }
  }

  // Returns the first canonical cell of the axis `parity` that satisfies the moment bound together
  // with `other_cell` of the other axis. Both cells are relative to the start of their
  // `canonical_cells_` range.
  [[nodiscard]] int find_first_cell_within_bound(Parity parity, int other_cell) const {
    const Parity other_parity = flip_parity(parity);
    const int required_moment =
        min_column_moment_ -
        get_stratum().axes[other_parity].moments[canonical_cells_[other_parity].begin + other_cell];
    const auto moments =
        std::span(get_stratum().axes[parity].moments)
            .subspan(canonical_cells_[parity].begin, canonical_cells_[parity].size());
    return static_cast<int>(std::ranges::lower_bound(moments, required_moment) - moments.begin());
  }

  void find_halves(const ChunkPair& pair) {
    FilteredTiles& tiles = pair.join.tiles.chunks[pair.tile_chunk_index];
    const Probes& probes = pair.probes.chunks[pair.probe_chunk_index];
    const Parity columns = get_class_column_parity(pair.join.colour, odd);
    const auto get_first_probe = [&](int cell) {
      return std::max(0, pair.probes.list.cell_starts[cell] -
                             static_cast<int>(pair.probe_chunk_index * task_.chunk_size));
    };

    tiles.for_each_prefix(probes, 0, stop_, [&](const FilteredTiles::TileRange& span) {
      RunFinder finder(probes.get_prefix_probes(span.prefix),
                       get_first_probe(canonical_cells_[columns].size()));
      tiles.for_each_group(span, stop_, [&]<std::size_t Width>(const TileGroup<Width>& group) {
        const int last_cell = pair.join.tiles.list.get_cell(
            pair.tile_chunk_index * task_.chunk_size + group.back().last_cell);
        if (!finder.select_runs(get_first_probe(find_first_cell_within_bound(columns, last_cell))))
          return;
        table_.fill_entries(group, probes.table_layout, span.occupied);
        dispatch_constant<JoinPlan::max_lookups>(probes.lookup_count, [&](auto lookups) {
          find_group_halves<lookups, Width>(finder, group[0].cells, pair);
        });
      });
    });
  }

  template <int Lookups, std::size_t Width>
  HWY_NOINLINE void find_group_halves(const RunFinder& finder, const std::uint16_t* tile_cells,
                                      const ChunkPair& pair) {
    sparse_join_.find_hits<Lookups, Width>(table_, finder, half_stride, [&](Hits hits) {
      const Halves halves{hits, tile_cells, pair.placements};
      &pair.join == &heavy_ ? sink_.add_heavy_halves(halves) : sink_.add_light_halves(halves);
    });
  }

  Shard shard_;
  std::stop_token stop_;
  HalfSink& sink_;
  PlacementLister placement_lister_;
  LookupTable table_;
  SparseJoin sparse_join_;

  ListTask task_;
  ColourJoin heavy_;
  ColourJoin light_;

  // The index in `Stratum::row_axes[even]` of the set of even white rows that is being listed.
  int even_rows_ = 0;
  // By parity: the subrange of `task_.columns` whose cells form canonical terms with `even_rows_`.
  std::array<CellRange, 2> canonical_cells_{};

  // The minimum moment of the heavy columns for the current row set.
  int min_column_moment_ = 0;
};

std::unique_ptr<HalfFinder> make_half_finder_on_target(Shard shard, const std::stop_token& stop,
                                                       HalfSink& sink) {
  return std::make_unique<HalfFinderOnTarget>(shard, stop, sink);
}

}  // namespace
}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core {

std::unique_ptr<HalfFinder> make_half_finder(Simd simd, Shard shard, const std::stop_token& stop,
                                             HalfSink& sink) {
  return NQUEENS_DISPATCH(make_half_finder_on_target, simd)(shard, stop, sink);
}

}  // namespace nqueens::core
#endif
