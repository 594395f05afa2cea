#pragma once

// The kernels that read the finished matrices: the overflow check, and the dot products.

#include "cuda/kernels/warp.cuh"

namespace nqueens::cuda {

__extension__ using Word128 = unsigned __int128;

inline constexpr int words_per_checksum_thread = 64;

/// Implements ChecksumArguments. Each thread sums the counters of `words_per_checksum_thread`
/// words.
__global__ void __launch_bounds__(threads_per_block)
    subtract_counters(const __grid_constant__ ChecksumArguments arguments) {
  constexpr std::size_t words_per_block = words_per_checksum_thread * threads_per_block;
  const std::size_t first = blockIdx.x * words_per_block + threadIdx.x;
  Word64 sum = 0;
  for (int step = 0; step < words_per_checksum_thread; ++step) {
    const std::size_t index = first + step * threads_per_block;
    const Word64 word = index < arguments.word_count ? arguments.words[index] : 0;
    for (int counter = 0; counter < arguments.format.get_cells_per_word(); ++counter)
      sum += arguments.format.extract_count(word, counter);
  }
  if (sum != 0) atomicAdd(arguments.checksum + first % checksum_size, -sum);
}

/// Reads the entry of one term from any of a colour's matrices.
class EntryReader {
 public:
  __device__ __forceinline__ EntryReader(const Matrices& matrices, core::EntryCells cells,
                                         CounterFormat format)
      : word_(matrices.words +
              static_cast<std::size_t>(cells.tile_cell >> format.cell_bits) *
                  matrices.probe_cell_count +
              cells.probe_cell),
        words_per_matrix_(matrices.words_per_matrix),
        counter_(cells.tile_cell & (format.get_cells_per_word() - 1)),
        format_(format) {}

  /// Returns the entry in `matrix`. Consecutive cuts of a walk share a matrix, so the last result
  /// is cached in `count_`.
  __device__ __forceinline__ std::uint32_t read_count(int matrix) {
    if (matrix != matrix_)
      count_ = format_.extract_count(word_[matrix * words_per_matrix_], counter_);
    matrix_ = matrix;
    return count_;
  }

 private:
  const Word64* word_;
  std::uint32_t words_per_matrix_;
  int counter_;
  CounterFormat format_;
  int matrix_ = -1;
  std::uint32_t count_ = 0;
};

/// A warp processes 4 even cells by 8 odd cells per iteration, so that it reads complete memory
/// sectors from the matrices of both colours.
inline constexpr int even_cells_per_warp = 4;
inline constexpr int odd_cells_per_iteration = warp_size / even_cells_per_warp;
inline constexpr int odd_cells_per_warp = 32 * odd_cells_per_iteration;

/// Implements MultiplyArguments. The grid has one warp for each range of `even_cells_per_warp` even
/// cells (x), range of `odd_cells_per_warp` odd cells (y) and walk (z).
__global__ void __launch_bounds__(threads_per_block)
    multiply_matrices(const __grid_constant__ MultiplyArguments arguments) {
  const int even_cell =
      get_grid_warp_index() * even_cells_per_warp + get_lane_id() / odd_cells_per_iteration;
  const int first_odd_cell = static_cast<int>(blockIdx.y) * odd_cells_per_warp;
  const int end_odd_cell = even_cell < arguments.even_cell_count
                               ? min(first_odd_cell + odd_cells_per_warp, arguments.odd_cell_count)
                               : 0;
  const int first_product = arguments.walk_boundaries[blockIdx.z];
  const int end_product = arguments.walk_boundaries[blockIdx.z + 1];

  Word128 sum = 0;
  for (int odd_cell = first_odd_cell + get_lane_id() % odd_cells_per_iteration;
       odd_cell < end_odd_cell; odd_cell += odd_cells_per_iteration) {
    EntryReader white(arguments.white, arguments.white_shapes.find_entry(even_cell, odd_cell),
                      arguments.format);
    EntryReader black(arguments.black, arguments.black_shapes.find_entry(odd_cell, even_cell),
                      arguments.format);
    const int factor = min(arguments.even_factors[even_cell], arguments.odd_factors[odd_cell]);
    for (int index = first_product; index < end_product; ++index) {
      const core::merged::Product product = arguments.products[index];
      const Word64 solution_count =
          Word64{white.read_count(product.white_matrix)} * black.read_count(product.black_matrix);
      sum += Word128{solution_count} * (product.weight * factor);
    }
  }
  // A grid has fewer than 2^32 threads, so a sum of their 32-bit limbs cannot overflow.
  for (int limb = 0; __ballot_sync(all_lanes, sum != 0) != 0; ++limb, sum >>= 32) {
    const Word64 limb_sum = compute_warp_sum(static_cast<std::uint32_t>(sum));
    if (get_lane_id() == 0) atomicAdd(arguments.limbs + limb, limb_sum);
  }
}

}  // namespace nqueens::cuda
