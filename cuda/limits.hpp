#pragma once

// The sizes of a GPU's buffers. Results do not depend on these sizes, so tests reduce them to force
// each kind of overflow.

#include <cstddef>

namespace nqueens::cuda {

struct Limits {
  /// The number of host threads that submit work to one GPU. Each has its own stream and buffers.
  int worker_count = 1;
  /// The capacity for the matrices of one step, in 64-bit words. Must be below 2^32.
  std::size_t matrix_word_count = 0;
  /// The capacity of each of the three level buffers. `state_count` and `list_count` must be below
  /// 2^31.
  std::size_t state_count = 0;
  std::size_t list_count = 0;
  /// The capacity of the buffer for the tables of a StepPlan, in bytes.
  std::size_t table_bytes = 0;
  /// The width of a matrix entry, at most 16. A step in which an entry overflows is repeated with
  /// 32 bits.
  int counter_bits = 16;

  [[nodiscard]] std::size_t count_bytes_per_worker() const;
};

/// The minimum free device memory that suffices for every board size.
inline constexpr std::size_t min_free_bytes = std::size_t{512} << 20;

/// Returns limits for a board of size `n` whose buffers use at most 7/8 of `free_bytes`, which must
/// be at least `min_free_bytes`. The buffer sizes also have an upper bound that grows with `n`.
Limits choose_limits(int n, std::size_t free_bytes, int multiprocessor_count);

}  // namespace nqueens::cuda
