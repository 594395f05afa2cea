#pragma once

// Operations across the 32 lanes of a warp. Every lane must call them together. No kernel has a
// barrier across warps, which keeps the emulation in tests/cuda/emulation small.

#include <cuda_runtime.h>

#include "cuda/kernel_arguments.hpp"

#ifdef __CUDACC__
#define NQUEENS_UNROLL _Pragma("unroll")
#define NQUEENS_NO_UNROLL _Pragma("unroll 1")
#else
#define NQUEENS_UNROLL
#define NQUEENS_NO_UNROLL
#endif

namespace nqueens::cuda {

inline constexpr int warps_per_block = 4;
inline constexpr int threads_per_block = warps_per_block * warp_size;
inline constexpr std::uint32_t all_lanes = ~0U;

__device__ __forceinline__ int get_lane_id() { return static_cast<int>(threadIdx.x % warp_size); }

/// Returns the index of this warp in its block. The shuffle proves to the compiler that the result
/// is warp-uniform, so it keeps derived values in uniform registers and omits divergence checks.
__device__ __forceinline__ int get_block_warp_index() {
  return static_cast<int>(__shfl_sync(all_lanes, threadIdx.x / warp_size, 0));
}

/// Returns the index of this warp along the grid's x axis.
__device__ __forceinline__ int get_grid_warp_index() {
  return static_cast<int>(blockIdx.x) * warps_per_block + get_block_warp_index();
}

/// Returns the number of bits of `votes` that belong to lower lanes.
__device__ __forceinline__ int count_lower_votes(std::uint32_t votes) {
  return __popc(votes & ((1U << get_lane_id()) - 1));
}

/// Returns `bits` rotated left by `shift` modulo 32.
__device__ __forceinline__ std::uint32_t rotate_bits_left(std::uint32_t bits, std::uint32_t shift) {
  return __funnelshift_l(bits, bits, shift);
}

/// Divides numbers below 2^20 by a divisor from 1 to 2^10, with one multiplication each.
class SmallDivisor {
 public:
  __device__ __forceinline__ explicit SmallDivisor(std::uint32_t divisor)
      : reciprocal_((1U << 31) / divisor + 1) {}

  [[nodiscard]] __device__ __forceinline__ std::uint32_t compute_quotient(
      std::uint32_t number) const {
    return __umulhi(2 * number, reciprocal_);
  }

 private:
  std::uint32_t reciprocal_;
};

/// Returns the sum of `value` over the warp, to every lane.
__device__ __forceinline__ Word64 compute_warp_sum(Word64 value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2)
    value += __shfl_xor_sync(all_lanes, value, distance);
  return value;
}

/// Transposes the 32 by 32 bit matrix that has a row in each lane. Each of five rounds swaps the
/// off-diagonal quarters of all blocks of one size.
__device__ __forceinline__ std::uint32_t transpose_bits(std::uint32_t row) {
  const int lane = get_lane_id();
  // The rounds for lane distances 16 and 8 move whole bytes, so each needs only one __byte_perm().
  row = __byte_perm(row, __shfl_xor_sync(all_lanes, row, 16), (lane & 16) != 0 ? 0x3276 : 0x5410);
  row = __byte_perm(row, __shfl_xor_sync(all_lanes, row, 8), (lane & 8) != 0 ? 0x3715 : 0x6240);
  NQUEENS_UNROLL
  for (int distance = 4; distance > 0; distance /= 2) {
    const bool is_upper = (lane & distance) != 0;
    const std::uint32_t low_halves = all_lanes / ((1U << distance) + 1);
    const std::uint32_t retained_mask = is_upper ? ~low_halves : low_halves;
    const std::uint32_t incoming = rotate_bits_left(__shfl_xor_sync(all_lanes, row, distance),
                                                    is_upper ? warp_size - distance : distance);
    row = (row & retained_mask) | (incoming & ~retained_mask);
  }
  return row;
}

}  // namespace nqueens::cuda
