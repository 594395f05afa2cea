#pragma once

// The kernel that extends a level of states by one row. It generates the placements of the tile
// rows, and then every prefix level except the last.

#include "cuda/kernels/warp.cuh"

namespace nqueens::cuda {

/// Builds the state lists of one column set. Each lane of a warp has its own instance, and lane i
/// holds link i of the column set.
class ListExtender {
 public:
  __device__ __forceinline__ ListExtender(const Extension& extension,
                                          const core::merged::Node& node, int set)
      : extension_(extension) {
    if (get_lane_id() >= extension.links_per_set) return;
    const core::merged::Link link = extension.links[set * extension.links_per_set + get_lane_id()];
    const core::merged::Row row = node.row;
    if ((row.open_columns >> link.column & 1) == 0) return;
    queen_ = {rotate_bits_left(row.queen_count, row.rising + link.column),
              rotate_bits_left(row.queen_count, row.falling + link.column)};
    first_list_ = node.parent * extension.cell_count * extension.parents.set_count + link.parent;
  }

  /// Returns the parent list of this lane's link for `cell`. The list is empty if the lane has no
  /// link, or the link's square is closed.
  [[nodiscard]] __device__ __forceinline__ StateList load_parent_list(int cell) const {
    if (first_list_ < 0) return {0, 0};
    return extension_.parents.lists[first_list_ + cell * extension_.parents.set_count];
  }

  /// Builds the state list of `cell` and returns its size. For each state, one lane calls
  /// `store(index, state)`, with consecutive indices from 0. After each iteration, which tests at
  /// most 64 parent states, all lanes call `on_progress` with the current size.
  [[nodiscard]] __device__ __forceinline__ std::uint32_t extend_list(
      int cell, const auto& store, const auto& on_progress) const {
    const StateList lane_parent_list = load_parent_list(cell);
    std::uint32_t size = 0;
    for (std::uint32_t links = __ballot_sync(all_lanes, lane_parent_list.size > 0); links != 0;
         links &= links - 1) {
      const int link = __ffs(links) - 1;
      const State queen{__shfl_sync(all_lanes, queen_.rising, link),
                        __shfl_sync(all_lanes, queen_.falling, link)};
      const auto append_state_if_legal = [&](bool is_present, State parent) {
        const bool is_legal =
            is_present && ((parent.rising & queen.rising) | (parent.falling & queen.falling)) == 0;
        const std::uint32_t votes = __ballot_sync(all_lanes, is_legal);
        if (is_legal) {
          store(size + count_lower_votes(votes),
                State{parent.rising | queen.rising, parent.falling | queen.falling});
        }
        size += __popc(votes);
      };
      std::uint32_t index = __shfl_sync(all_lanes, lane_parent_list.begin, link);
      const std::uint32_t end =
          __shfl_sync(all_lanes, lane_parent_list.begin + lane_parent_list.size, link);
      // Two loads are in flight at once, because their latency dominates this loop.
      for (; index < end; index += 2 * warp_size) {
        const std::uint32_t lane_state_index = index + get_lane_id();
        const State* const parents = extension_.parents.states + lane_state_index;
        const bool has_first = lane_state_index < end;
        const bool has_second = lane_state_index + warp_size < end;
        const State first = has_first ? parents[0] : State{};
        const State second = has_second ? parents[warp_size] : State{};
        append_state_if_legal(has_first, first);
        if (index + warp_size < end) append_state_if_legal(has_second, second);
        on_progress(size);
      }
    }
    return size;
  }

 private:
  const Extension& extension_;
  State queen_{};
  /// The index of this lane's parent list for cell 0, or -1 if the lane has no link to an open
  /// square.
  int first_list_ = -1;
};

/// The number of cells whose lists one warp builds, which limits contention between allocations.
inline constexpr int cells_per_extending_warp = 8;

/// Implements ExtendArguments. The grid has one warp for each column set (x), range of
/// `cells_per_extending_warp` cells (y) and node (z). A warp allocates the total size of its parent
/// lists, an upper bound on its output, so that no counting pass is needed.
__global__ void __launch_bounds__(threads_per_block)
    extend_states(const __grid_constant__ ExtendArguments arguments) {
  const Extension& extension = arguments.extension;
  const int set = get_grid_warp_index();
  if (set >= extension.set_count) return;
  if (const Word64 demand = extension.demands[0]; demand > extension.state_capacity) {
    if (get_lane_id() == 0) atomicMax(extension.demands + 1, demand);
    return;
  }
  const auto node = static_cast<int>(blockIdx.z);
  const int first_cell = static_cast<int>(blockIdx.y) * cells_per_extending_warp;
  const int end_cell = min(first_cell + cells_per_extending_warp, extension.cell_count);
  const ListExtender extender(extension, arguments.nodes[node], set);

  Word64 parent_count = 0;
  for (int cell = first_cell; cell < end_cell; ++cell)
    parent_count += extender.load_parent_list(cell).size;
  parent_count = compute_warp_sum(parent_count);
  Word64 allocation = 0;
  if (get_lane_id() == 0 && parent_count > 0)
    allocation = atomicAdd(extension.demands + 1, parent_count);
  allocation = __shfl_sync(all_lanes, allocation, 0);
  if (allocation + parent_count > extension.state_capacity) return;

  const StateLevel& output = arguments.output;
  auto begin = static_cast<std::uint32_t>(allocation);
  for (int cell = first_cell; cell < end_cell; ++cell) {
    const std::uint32_t size = extender.extend_list(
        cell, [&](std::uint32_t index, State state) { output.states[begin + index] = state; },
        [](std::uint32_t /*size*/) {});
    if (get_lane_id() == 0)
      output.lists[(node * extension.cell_count + cell) * output.set_count + set] = {begin, size};
    begin += size;
  }
}

}  // namespace nqueens::cuda
