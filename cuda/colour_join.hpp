#pragma once

// Fills the matrices of one colour on a GPU, in batches of tile cells whose states fit the buffers.

#include <stop_token>

#include "core/split/merged/step_plan.hpp"
#include "cuda/workspace.hpp"

namespace nqueens::cuda {

/// The number of times that a worker has repeated work after each kind of overflow.
struct RetryCounts {
  /// Batches of tile cells that were reduced because their states exceeded Limits::state_count.
  int smaller_batches = 0;
  /// Rows whose open squares were divided because even the smallest batch exceeded
  /// Limits::state_count.
  int divided_rows = 0;
  /// Steps that were bisected because their matrices exceeded Limits::matrix_word_count.
  int bisected_steps = 0;
  /// Steps that were repeated with 32-bit counters because a matrix entry overflowed.
  int widened_counters = 0;
};

/// Predicts how many tile cells fit the state buffers, from the previous batch's demand: the number
/// of states that its largest level requested.
class BatchSizer {
 public:
  /// Divides `cells` into the fewest equal batches that have at most `max_cell_count` cells and an
  /// expected demand of at most `capacity` states, and returns the first batch. The expected demand
  /// is proportional to `node_count`. The size of every batch but the last is a multiple of
  /// `max_cells_per_word`.
  [[nodiscard]] core::CellRange choose_batch(core::CellRange cells, int node_count,
                                             std::size_t capacity, int max_cell_count) const;

  /// Updates `states_per_cell_and_node_` from the `demand` of `batch`, and returns whether `demand`
  /// is at most `capacity`. If it is not, the next batch is at most half the size of `batch`.
  bool record_state_demand(core::CellRange batch, int node_count, Word64 demand,
                           std::size_t capacity);

 private:
  double states_per_cell_and_node_ = 0;
};

/// Fills the matrices of one colour. A worker reuses one instance for all steps, so that the batch
/// size predictions carry over.
class ColourJoin {
 public:
  ColourJoin(Workspace& workspace, RetryCounts& retries)
      : workspace_(workspace), retries_(retries) {}

  /// Adds the counts of `plan` to `matrices`, and their sum to `checksum`. Throws Stopped after a
  /// request on `stop`, and DeviceError if a single placement's states exceed the buffers.
  void fill_matrices(const core::merged::ColourPlan& plan, const Matrices& matrices,
                     CounterFormat format, Word64* checksum, const std::stop_token& stop);

 private:
  using RowGroup = core::merged::RowGroup;

  void join_cells(const RowGroup& group, core::CellRange cells);
  void join_divided_rows(const RowGroup& group, core::CellRange cells);
  /// list_placements() and count_batch() return false if the states exceed the buffers. Nothing has
  /// then been added to the matrices.
  bool list_placements(const RowGroup& group, core::CellRange cells);
  bool count_batch(const RowGroup& group, core::CellRange batch, int first_listed_cell);
  [[nodiscard]] core::CellRange choose_count_batch(const RowGroup& group,
                                                   core::CellRange cells) const;
  /// Returns the kernel arguments that extend `parents` to the lattice level `level`. `links` is
  /// the device address of `level.links`.
  [[nodiscard]] Extension make_extension(StateLevel parents, int cell_count,
                                         const core::merged::LatticeLevel& level,
                                         const core::merged::Link* links, Word64* demands) const;
  /// Waits for the enqueued kernels, and returns the maximum of the per-level counters at
  /// `demands`.
  Word64 fetch_max_state_demand(const Word64* demands);

  Workspace& workspace_;
  RetryCounts& retries_;
  BatchSizer placement_sizer_;
  BatchSizer prefix_sizer_;

  // The following fields are valid during the current call of fill_matrices().
  const core::merged::ColourPlan* plan_ = nullptr;
  std::stop_token stop_;
  CountArguments count_arguments_{};
  /// The device address of the links of each level of the prefix lattice.
  std::vector<const core::merged::Link*> prefix_links_;
  /// The lattice of the tile cells in `lattice_cells_`, cached across the RowGroups of one colour.
  std::vector<core::merged::LatticeLevel> tile_lattice_;
  core::CellRange lattice_cells_;
};

}  // namespace nqueens::cuda
