#pragma once

// Converts a list of states to a bit vector for each square of a bundle's suffix rows.

#include "cuda/kernels/warp.cuh"

namespace nqueens::cuda {

/// Transposes 32 states at a time into one word of each square's bit vector. A square's index is
/// `slot * local_column_count + local_column`. In pass p, lane l writes square 32p + l.
class SquareTransposer {
 public:
  __device__ __forceinline__ SquareTransposer(const CountArguments& arguments,
                                              const core::merged::Bundle& bundle,
                                              std::uint64_t free_columns)
      : square_count_(bundle.slot_count * arguments.local_column_count),
        has_padding_(arguments.local_column_count > arguments.free_column_count + 1) {
    const SmallDivisor local_column_count(arguments.local_column_count);
    NQUEENS_UNROLL
    for (int pass = 0; pass < pass_count; ++pass) {
      if (pass * warp_size >= square_count_) break;
      const int square = min(pass * warp_size + get_lane_id(), square_count_ - 1);
      const auto slot = static_cast<int>(local_column_count.compute_quotient(square));
      // `free_index` is -1 for the null column, whose squares are never open.
      const int free_index = square - slot * arguments.local_column_count - 1;
      const core::merged::Row row = bundle.slots[slot];
      const bool is_padding = free_index >= arguments.free_column_count;
      const auto column =
          static_cast<std::uint32_t>(is_padding ? free_index - arguments.free_column_count
                                                : free_columns >> (4 * free_index & 63) & 15);
      const bool is_open = free_index >= 0 && is_padding == (row.queen_count == 0) &&
                           (row.open_columns >> column & 1) != 0;
      rising_diagonals_ |= ((row.rising + column) | (is_open ? open_flag : 0)) << 8 * pass;
      falling_diagonals_ |= ((row.falling + column) | (is_open && is_padding ? open_flag : 0))
                            << 8 * pass;
    }
  }

  [[nodiscard]] __device__ __forceinline__ int get_square_count() const { return square_count_; }

  /// Writes `words[square * stride]` for each square. Bit l is set if `has_state` is true in lane l
  /// and that lane's `state` does not attack the square.
  __device__ __forceinline__ void write_words(bool has_state, State state, std::uint32_t* words,
                                              int stride) const {
    // After the transposition, lane d holds a bit mask of the states that do not occupy diagonal d.
    const std::uint32_t rising = transpose_bits(has_state ? ~state.rising : 0);
    const std::uint32_t falling = transpose_bits(~state.falling);
    NQUEENS_UNROLL
    for (int pass = 0; pass < pass_count; ++pass) {
      if (pass * warp_size >= square_count_) break;
      // __shfl_sync() reduces its source lane modulo 32, so the higher bits need no mask.
      const std::uint32_t word = __shfl_sync(all_lanes, rising, rising_diagonals_ >> 8 * pass) &
                                 __shfl_sync(all_lanes, falling, falling_diagonals_ >> 8 * pass);
      const int square = pass * warp_size + get_lane_id();
      if (square < square_count_)
        words[square * stride] = has_open_flag(rising_diagonals_, pass) ? word : 0;
    }
    if (!has_padding_) return;
    const std::uint32_t all_states = __ballot_sync(all_lanes, has_state);
    NQUEENS_NO_UNROLL
    for (int square = get_lane_id(); square < square_count_; square += warp_size) {
      if (has_open_flag(falling_diagonals_, square / warp_size))
        words[square * stride] = all_states;
    }
  }

 private:
  static constexpr int pass_count = core::merged::max_square_count / warp_size;
  static constexpr std::uint32_t open_flag = 0x80;

  __device__ __forceinline__ static bool has_open_flag(std::uint32_t bytes, int pass) {
    return (bytes & open_flag << 8 * pass) != 0;
  }

  int square_count_;
  bool has_padding_;
  /// Byte p of `rising_diagonals_` and of `falling_diagonals_` holds the index of the rising and
  /// the falling diagonal through this lane's square in pass p. The byte's top bit is set in
  /// `rising_diagonals_` if the square is open, and in `falling_diagonals_` if the square is open
  /// and in a padding row.
  std::uint32_t rising_diagonals_ = 0;
  std::uint32_t falling_diagonals_ = 0;
};

}  // namespace nqueens::cuda
