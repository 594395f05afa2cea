#pragma once

// Enumerates halves by the joins. A half is a solution's queens of one colour, and the solutions of
// a term are all pairs of one of its heavy halves and one of its light halves. Lists, heat maps and
// samples each consume the halves with their own HalfSink.

#include <memory>
#include <stop_token>

#include "core/split/join/hits.hpp"
#include "core/split/list/class_list.hpp"
#include "core/split/list/list_tasks.hpp"
#include "core/split/list/reflections.hpp"
#include "nqueens/options.hpp"

namespace nqueens::core {

/// The indices of a half's two placements within their chunks of a `ClassList`, encoded as
/// probe index * `half_stride` + tile placement index.
using Half = std::uint32_t;
inline constexpr Half half_stride = 1 << 16;

/// The two chunks of placements that one join of a colour combines.
struct JoinedChunks {
  ClassList::Chunk tiled;
  ClassList::Chunk probed;
};

/// A batch of halves from one join.
struct Halves {
  Hits hits;
  /// Maps each of `hits.placement_indices` to the index of the tiled placement.
  const std::uint16_t* tile_cells;
  JoinedChunks chunks;

  /// Calls `callback(index, half, term)` for each half. `index` is its position in this batch, and
  /// `term` the index of its term in the matrix.
  template <class Callback>
  [[gnu::always_inline]] void for_each_half(const Callback& callback) const {
    const Halves halves = *this;  // The stores of `callback` cannot alias a local copy.
#pragma GCC unroll 4
    for (std::size_t index = 0; index < halves.hits.count; ++index) {
      const std::uint32_t tiled = halves.tile_cells[halves.hits.placement_indices[index]];
      const std::uint32_t row = halves.hits.row_offsets[index];
      callback(index, row | tiled,
               std::size_t{halves.chunks.tiled.offsets[tiled]} +
                   halves.chunks.probed.offsets[row / half_stride]);
    }
  }
};

/// A row set of a task. `even_rows` and `odd_rows` are cells of `Stratum::row_axes`.
struct ListedRowSet {
  const ListTask* task = nullptr;
  int even_rows = 0;
  int odd_rows = 0;
  Reflections allowed_by_rows = 0;
};

/// A consumer of halves. Placement lists are joined in chunks of at most ListTask::chunk_size
/// elements. For each pair of heavy chunks, the finder calls begin_heavy_join(), add_heavy_halves()
/// for each batch, and should_join_light_colour(). If should_join_light_colour() returns true,
/// add_light_halves() and end_light_join() follow for each pair of light chunks, and then
/// end_heavy_join().
class HalfSink {
 public:
  virtual ~HalfSink() = default;

  /// Returns whether the `HalfFinder` should join the given row set. The default accepts all row
  /// sets.
  virtual bool should_join_row_set(const ListedRowSet& /*row_set*/) { return true; }

  /// Sets the matrix of terms for the next row sets. It is row-major, with a row for each canonical
  /// cell of the task's even columns and a column for each cell of its odd columns. `reflections`
  /// has, for each term, the reflections that the term's columns allow.
  virtual void set_term_reflections(const std::vector<Reflections>& reflections) = 0;

  /// open_list() is called after a list is filled, and close_list() before it is discarded.
  virtual void open_list(ClassList& /*list*/) {}
  virtual void close_list(ClassList& /*list*/) {}

  virtual void begin_heavy_join(const ListedRowSet& row_set, JoinedChunks heavy) = 0;
  virtual void add_heavy_halves(const Halves& halves) = 0;
  virtual bool should_join_light_colour() = 0;
  virtual void add_light_halves(const Halves& halves) = 0;
  virtual void end_light_join(JoinedChunks /*light*/) {}
  virtual void end_heavy_join() {}
  virtual void end_row_set(const ListedRowSet& /*row_set*/) {}

  /// Called by `HalfFinder::finish_tasks()` after the last task, so that the sink can flush
  /// buffered output.
  virtual void finish_tasks() {}
};

/// Finds the halves of tasks by the sparse join. It owns its buffers, so each thread needs its own.
class HalfFinder {
 public:
  virtual ~HalfFinder() = default;

  /// Passes the halves of `task` to the sink. After a stop request it returns early, and the sink's
  /// results are incomplete and must be discarded.
  virtual void run_task(const ListTask& task) = 0;
  /// Closes the remaining lists and finishes the sink.
  virtual void finish_tasks() = 0;
};

/// Returns a finder for the row sets of `shard`; `sink` must outlive it. Throws
/// std::invalid_argument if this CPU does not support `simd`.
std::unique_ptr<HalfFinder> make_half_finder(Simd simd, Shard shard, const std::stop_token& stop,
                                             HalfSink& sink);

}  // namespace nqueens::core
