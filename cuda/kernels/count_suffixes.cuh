#pragma once

// The kernel that dominates a count's run time. It generates the last prefix level, transposes its
// states into a bit vector for each square of the suffix rows, and counts the suffixes by ANDing
// those bit vectors.

#include "cuda/kernels/count_items.cuh"
#include "cuda/kernels/extend_states.cuh"
#include "cuda/kernels/square_transposer.cuh"

namespace nqueens::cuda {

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array has no device functions.

/// Limits count_suffixes to 64 registers a thread, so that 32 warps share a multiprocessor.
inline constexpr int min_blocks_per_multiprocessor = 8;

/// The shared memory of one warp.
struct WarpBuffers {
  static constexpr std::uint32_t queue_size = 128;
  static constexpr int vector_word_count = 1152;

  /// A ring buffer of the states that are not yet transposed. It holds at most 31 states from
  /// earlier iterations of ListExtender::extend_list(), plus 64 from the current iteration.
  State queue[queue_size];
  /// Indexed by [slot][local column][word]. A bit is set if its state does not attack that square.
  std::uint32_t vectors[vector_word_count];
};

/// Returns the number of `items` whose probe cell is at least `first_probe_cell`.
__device__ __forceinline__ int count_needed_items(const core::merged::Item* items, int item_count,
                                                  int first_probe_cell) {
  if (first_probe_cell == 0) return item_count;
  int needed_count = 0;
  for (int first = 0; first < item_count && needed_count == first; first += warp_size) {
    const int index = first + get_lane_id();
    needed_count += __popc(__ballot_sync(
        all_lanes, index < item_count && items[index].get_probe_cell() >= first_probe_cell));
  }
  return needed_count;
}

/// Implements CountArguments. The grid has one warp for each prefix (x), word of tile cells (y) and
/// bundle (z).
__global__ void __launch_bounds__(threads_per_block, min_blocks_per_multiprocessor)
    count_suffixes(const __grid_constant__ CountArguments arguments) {
  __shared__ WarpBuffers block_buffers[warps_per_block];
  WarpBuffers& buffers = block_buffers[get_block_warp_index()];
  const Extension& extension = arguments.extension;
  const int set = get_grid_warp_index();
  if (set >= extension.set_count || extension.demands[0] > extension.state_capacity) return;

  const int first_cell = static_cast<int>(blockIdx.y) << arguments.format.cell_bits;
  const int cell_count =
      min(arguments.format.get_cells_per_word(), extension.cell_count - first_cell);
  const core::merged::Prefix prefix = arguments.prefixes[set];
  const core::merged::Item* const items = arguments.items + set * arguments.max_item_count;
  const int item_count =
      count_needed_items(items, prefix.item_count, arguments.first_probe_cells[blockIdx.y]);
  if (item_count == 0) return;

  const core::merged::Bundle& bundle = arguments.bundles[blockIdx.z];
  const ListExtender extender(extension, bundle.node, set);
  const SquareTransposer transposer(arguments, bundle, prefix.free_columns);
  const ItemRange range(arguments, bundle, items, item_count,
                        WarpBuffers::vector_word_count / transposer.get_square_count());
  Word64* const matrix_row =
      arguments.matrices.words + std::size_t{blockIdx.y} * arguments.matrices.probe_cell_count;

  WordEnds word_ends;
  Word64 total = 0;
  const auto flush_vectors = [&] {
    __syncwarp();
    total += count_item_suffixes(arguments, range, buffers.vectors, word_ends, matrix_row);
    __syncwarp();
    word_ends = {};
  };
  for (int cell = 0; cell < cell_count; ++cell) {
    std::uint32_t transposed_count = 0;
    // Transposes queued states, 32 at a time, while `size - transposed_count` is at least
    // `min_count`.
    const auto drain_queue = [&](std::uint32_t size, std::uint32_t min_count) {
      for (; transposed_count + min_count <= size; transposed_count += warp_size) {
        if (word_ends.count_words() == range.stride) flush_vectors();
        const std::uint32_t index = transposed_count + get_lane_id();
        __syncwarp();
        const State state = buffers.queue[index % WarpBuffers::queue_size];
        __syncwarp();
        transposer.write_words(index < size, state, buffers.vectors + word_ends.count_words(),
                               range.stride);
        word_ends.add_word(cell);
      }
    };
    const auto enqueue_state = [&](std::uint32_t index, State state) {
      buffers.queue[index % WarpBuffers::queue_size] = state;
    };
    constexpr std::uint32_t min_word_states = warp_size;
    const std::uint32_t size = extender.extend_list(
        first_cell + cell, enqueue_state,
        [&](std::uint32_t list_size) { drain_queue(list_size, min_word_states); });
    drain_queue(size, 1);
  }
  if (word_ends.count_words() > 0) flush_vectors();
  if (total != 0)
    atomicAdd(arguments.checksum + (set * warp_size + get_lane_id()) % checksum_size, total);
}

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace nqueens::cuda
