#pragma once

// The arguments of the kernels. The host compiler and nvcc both include this header, and may use
// different standard libraries, so it has only plain structs. All pointers are device addresses.

#include <cstddef>
#include <cstdint>

#include "core/split/join/shape_index.hpp"
#include "core/split/merged/records.hpp"

namespace nqueens::cuda {

/// The operand type of CUDA's 64-bit atomicAdd().
using Word64 = unsigned long long;

inline constexpr int warp_size = 32;

/// A partial placement, as bit masks of its occupied diagonals. Diagonal d is bit d modulo 32.
struct alignas(8) State {
  std::uint32_t rising;
  std::uint32_t falling;
};

/// A list of states, as a range of indices into StateLevel::states.
struct alignas(8) StateList {
  std::uint32_t begin;
  std::uint32_t size;
};

/// The lists of all states that have the same number of filled rows.
struct StateLevel {
  State* states;
  /// Indexed by [node][cell][column set].
  StateList* lists;
  int set_count;
};

/// The kernel inputs for extending the states of `parents` by one row.
struct Extension {
  StateLevel parents;
  int cell_count;
  /// The links of the output lattice level: `links_per_set` for each of its `set_count` column
  /// sets.
  const core::merged::Link* links;
  int links_per_set;
  int set_count;
  /// `demands[0]` is the number of states that the parent level requested. If that number exceeds
  /// `state_capacity`, the parent level is incomplete and the kernel does no work.
  Word64* demands;
  Word64 state_capacity;
};

/// The arguments of extend_states, which writes the extended states to `output`. It adds the number
/// of states that it requests to `extension.demands[1]`, which must start at 0.
struct ExtendArguments {
  Extension extension;
  const core::merged::Node* nodes;
  int node_count;
  StateLevel output;
};

/// The packing of the counts of consecutive tile cells into a Word64. Each 32-bit half of the word
/// holds one or two counters.
struct CounterFormat {
  /// The base-2 logarithm of the number of cells per word: 1 or 2.
  int cell_bits;
  /// The width of a counter: at most 16 with four cells per word, and at most 32 with two.
  int counter_bits;

  [[nodiscard]] constexpr int get_cells_per_word() const { return 1 << cell_bits; }

  /// Returns the counter of `cell` in `word`. Even cells are in the low 32 bits, and odd cells in
  /// the high 32 bits.
  [[nodiscard]] constexpr std::uint32_t extract_count(Word64 word, int cell) const {
    const int shift = cell % 2 * 32 + cell / 2 * counter_bits;
    return static_cast<std::uint32_t>(word >> shift) & ~0U >> (32 - counter_bits);
  }
};

inline constexpr int max_cells_per_word = 4;

/// The matrices of one colour, indexed by [matrix][word of tile cells][probe cell].
struct Matrices {
  Word64* words;
  /// All matrices together have fewer than 2^32 words.
  std::uint32_t words_per_matrix;
  int probe_cell_count;
};

/// The number of counters over which the checksum is spread, to avoid contention.
inline constexpr int checksum_size = 16 * warp_size;

/// The arguments of count_suffixes, which generates the last prefix level without storing it, and
/// adds the suffix counts to `matrices` and their sum to `checksum`.
struct CountArguments {
  Extension extension;
  const core::merged::Bundle* bundles;
  int bundle_count;
  const core::merged::Member* members;
  const core::merged::Prefix* prefixes;
  const core::merged::Item* items;
  int max_item_count;
  int free_column_count;
  int local_column_count;
  /// `first_probe_cells` and `matrices` start at the first cell of `extension`, which is the first
  /// cell of a word. `first_probe_cells` has the minimum of MatrixCells::first_probe_cells for each
  /// word.
  const int* first_probe_cells;
  Matrices matrices;
  CounterFormat format;
  Word64* checksum;
};

/// The arguments of subtract_counters, which subtracts every counter in `words` from `checksum`. A
/// carry out of a counter reduces the sum of the counters, so `checksum` sums to 0 if and only if
/// no counter has overflowed.
struct ChecksumArguments {
  const Word64* words;
  std::size_t word_count;
  CounterFormat format;
  Word64* checksum;
};

/// The number of elements of MultiplyArguments::limbs, which represent the sum of `limbs[i] << 32 *
/// i`.
inline constexpr int limb_count = 4;

/// The arguments of multiply_matrices, which adds the sum that core::merged::StepPlan defines to
/// `limbs`.
struct MultiplyArguments {
  Matrices white;
  Matrices black;
  core::ShapeIndex white_shapes;
  core::ShapeIndex black_shapes;
  CounterFormat format;
  const std::uint8_t* even_factors;
  const std::uint8_t* odd_factors;
  int even_cell_count;
  int odd_cell_count;
  const core::merged::Product* products;
  const int* walk_boundaries;
  int walk_count;
  Word64* limbs;
};

}  // namespace nqueens::cuda
