#pragma once

// The innermost loop of the merged join. It counts the placements of three queens on three rows and
// three columns, for 32 states at a time.

#include "cuda/kernels/instructions.cuh"
#include "cuda/kernels/warp.cuh"

namespace nqueens::cuda {

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array has no device functions.

/// The (Item, Member) pairs that one warp counts: each Item of its prefix with each Member of its
/// bundle.
struct ItemRange {
  /// compute_square_offsets() computes offsets as dot products of bytes, so the stride in bytes
  /// must be below 256.
  static constexpr int max_stride = 63;

  __device__ __forceinline__ ItemRange(const CountArguments& arguments,
                                       const core::merged::Bundle& bundle,
                                       const core::merged::Item* first_item, int count,
                                       int max_words_per_square)
      : items(first_item),
        members(arguments.members + bundle.first_member),
        item_count(count),
        size(count * bundle.member_count),
        stride((min(max_words_per_square, max_stride) - 1) | 1) {}

  const core::merged::Item* items;
  const core::merged::Member* members;
  std::uint32_t item_count;
  std::uint32_t size;
  /// The number of words in each square's bit vector. `stride` is odd, to avoid bank conflicts.
  int stride;
};

/// The end index of each tile cell's words in the bit vectors. All states in one word belong to the
/// same cell.
class WordEnds {
 public:
  [[nodiscard]] __device__ __forceinline__ int get_end_word_index(int cell) const {
    return static_cast<int>(ends_ >> 8 * cell & 0xFF);
  }
  [[nodiscard]] __device__ __forceinline__ int count_words() const {
    return get_end_word_index(max_cells_per_word - 1);
  }

  /// Appends a word to `cell`. No later cell may have words yet.
  __device__ __forceinline__ void add_word(int cell) { ends_ += 0x01010101U << 8 * cell; }

 private:
  std::uint32_t ends_ = 0;
};

/// The byte offsets of the bit vectors of an item's squares, by row and column.
struct SquareOffsets {
  std::uint32_t offsets[core::merged::suffix_size][core::merged::suffix_size];
};

/// Returns the offsets of the 3 by 3 squares of `item` in the rows of `member`. Two suffix queens
/// attack each other if their column distance equals their row distance. Both permutations with
/// such a pair put the third row's queen in the third column, and no other permutation does. That
/// square therefore gets the offset of the null column, whose bit vector is 0, and
/// count_suffix_permutations() needs no mask.
__device__ __forceinline__ SquareOffsets compute_square_offsets(const core::merged::Member& member,
                                                                core::merged::Item item,
                                                                int stride) {
  constexpr std::uint32_t top_byte = 0xFF000000;
  const auto stride_bytes = static_cast<std::uint32_t>(stride * sizeof(std::uint32_t));
  SquareOffsets squares;
  NQUEENS_UNROLL
  for (int row = 0; row < core::merged::suffix_size; ++row) {
    // In bytes 0 to 2 of `differences`, the top bit is set if the column distance differs from the
    // row distance. Byte 3 is the index of the slot's first square.
    const std::uint32_t differences = ((item.distances & ~top_byte) ^ member.rows[row]) + 0x7F7F7F;
    const std::uint32_t indices = (item.columns | top_byte) & spread_top_bits(differences);
    NQUEENS_UNROLL
    for (int column = 0; column < core::merged::suffix_size; ++column) {
      squares.offsets[row][column] =
          __dp4a(indices, stride_bytes << 24 | stride_bytes << 8 * column, 0U);
    }
  }
  return squares;
}

/// Returns the number of non-attacking pairs of a state in `words` and a permutation of the three
/// columns of `squares`.
__device__ __forceinline__ std::uint32_t count_suffix_permutations(const std::uint32_t* words,
                                                                   const SquareOffsets& squares) {
  const auto load_word = [&](int row, int column) {
    return *reinterpret_cast<const std::uint32_t*>(reinterpret_cast<const char*>(words) +
                                                   squares.offsets[row][column]);
  };
  const auto get_compatible_states = [&](int first, int second, int third) {
    return load_word(0, first) & load_word(1, second) & load_word(2, third);
  };
  // Full adders reduce six words to three, because a population count has a quarter of the
  // throughput of a logical operation.
  const BitSums left = add_bits(get_compatible_states(0, 1, 2), get_compatible_states(1, 2, 0),
                                get_compatible_states(2, 0, 1));
  const BitSums right = add_bits(get_compatible_states(0, 2, 1), get_compatible_states(1, 0, 2),
                                 get_compatible_states(2, 1, 0));
  const BitSums twos = add_bits(left.carry, right.carry, left.sum & right.sum);
  return __popc(left.sum ^ right.sum) + 2 * __popc(twos.sum) + 4 * __popc(twos.carry);
}

/// Counts the suffixes of each (Item, Member) pair in `range`, one pair per lane at a time, and
/// adds the counts of all cells to the pair's entry of `matrix_row` with one atomicAdd(). Returns
/// the sum of this lane's counts.
__device__ __forceinline__ std::uint32_t count_item_suffixes(const CountArguments& arguments,
                                                             const ItemRange& range,
                                                             const std::uint32_t* vectors,
                                                             WordEnds word_ends,
                                                             Word64* matrix_row) {
  const SmallDivisor item_count(range.item_count);
  const std::uint32_t upper_counter = 1U << arguments.format.counter_bits % 32;
  std::uint32_t total = 0;
  NQUEENS_NO_UNROLL
  for (std::uint32_t first = 0; first < range.size; first += warp_size) {
    // Lanes beyond `range.size` repeat the last index, so that control flow is uniform in the warp.
    const std::uint32_t index = min(first + get_lane_id(), range.size - 1);
    const std::uint32_t member_index = item_count.compute_quotient(index);
    const auto member = load_vector(range.members + member_index);
    const auto item = load_vector(range.items + (index - member_index * range.item_count));
    const SquareOffsets squares = compute_square_offsets(member, item, range.stride);

    std::uint32_t counts[max_cells_per_word] = {};
    int word = 0;
    NQUEENS_UNROLL
    for (int cell = 0; cell < max_cells_per_word; ++cell) {
      NQUEENS_NO_UNROLL
      for (; word < word_ends.get_end_word_index(cell); ++word)
        counts[cell] += count_suffix_permutations(vectors + word, squares);
    }
    const std::uint32_t sum = counts[0] + counts[1] + counts[2] + counts[3];
    if (sum == 0 || first + get_lane_id() != index) continue;
    total += sum;
    atomicAdd(
        matrix_row + (member.matrix * arguments.matrices.words_per_matrix + item.get_probe_cell()),
        Word64{counts[1] + counts[3] * upper_counter} << 32 |
            (counts[0] + counts[2] * upper_counter));
  }
  return total;
}

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace nqueens::cuda
