// Expands the solutions of canonical terms into blocks of their images under the board symmetries.
#if defined(NQUEENS_LIST_IMAGES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_LIST_IMAGES_INL
#undef NQUEENS_LIST_IMAGES_INL
#else
#define NQUEENS_LIST_IMAGES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/board/symmetry.hpp"
#include "core/simd/bytes.hpp"
#include "core/split/list/matcher.hpp"
#include "core/split/list/reflections.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// Buffers solutions contiguously, with one buffer for each set of reflections. An image of a whole
/// buffer then takes one loop over its bytes, for any n.
class ImageWriter {
 public:
  /// A solution and its transpose, each as the columns of its even rows and of its odd rows.
  struct ParityRows {
    std::array<Bytes, 2> board;
    std::array<Bytes, 2> transposed;
  };

  ImageWriter(const Board& board, bool is_unique, BlockConsumer consume_block)
      : n_(board.get_board_size()),
        is_unique_(is_unique),
        consume_block_(std::move(consume_block)) {
    for (std::size_t offset = 0; !board.is_unconstrained() && offset < flush_threshold * n_;
         ++offset) {
      const Mask open_columns = board.get_open_columns(static_cast<int>(offset % n_));
      given_columns_.push_back(static_cast<std::uint8_t>(
          std::has_single_bit(open_columns) ? std::countr_zero(open_columns) : 0));
    }
  }

  /// Buffers `make_solution(index)` for each `index` below `count`, and flushes the buffer when
  /// full.
  template <class MakeSolution>
  HWY_INLINE void add_solutions(Reflections reflections, std::size_t count,
                                const MakeSolution& make_solution) {
    SolutionBuffer& buffer = buffers_[reflections];
    const std::size_t n = n_;
    for (std::size_t index = 0; index < count;) {
      std::size_t offset = buffer.size;
      for (const std::size_t end = std::min(count, index + flush_threshold - offset / n);
           index < end; ++index, offset += n) {
        const ParityRows rows = make_solution(index);
        store_rows(rows.board, &buffer.boards[offset]);
        store_rows(rows.transposed, &buffer.transposed[offset]);
      }
      buffer.size = offset;
      if (offset == flush_threshold * n) flush_buffer(reflections);
    }
  }

  void flush_buffers() {
    for (Reflections reflections = 0; reflections <= all_reflections; ++reflections)
      flush_buffer(reflections);
  }

 private:
  /// The number of solutions at which a buffer is flushed.
  static constexpr std::size_t flush_threshold = 256;
  static constexpr std::size_t capacity = flush_threshold * max_split_n;

  struct SolutionBuffer {
    alignas(64) std::array<std::uint8_t, capacity> boards;
    std::array<std::uint8_t, capacity> transposed;
    std::size_t size = 0;
  };

  static HWY_INLINE void store_rows(const std::array<Bytes, 2>& rows, std::uint8_t* destination) {
    store_bytes(interleave_lower_bytes(rows[even], rows[odd]), destination);
    store_bytes(interleave_upper_bytes(rows[even], rows[odd]), destination + sizeof(Bytes));
  }

  HWY_NOINLINE void flush_buffer(Reflections reflections) {
    SolutionBuffer& buffer = buffers_[reflections];
    is_unique_ ? write_fundamental_images(buffer, reflections) : write_images(buffer, reflections);
    buffer.size = 0;
    if (!given_columns_.empty())
      std::ranges::transform(block_, given_columns_, block_.begin(), std::bit_or());
    if (!block_.empty()) consume_block_(block_);
  }

  void write_images(const SolutionBuffer& buffer, Reflections reflections) {
    block_.resize(buffer.size << std::popcount(reflections));
    std::uint8_t* output = block_.data();
    for (Reflections symmetry = 0; symmetry <= all_reflections; ++symmetry) {
      if ((symmetry & ~reflections) != 0) continue;
      write_image(buffer, symmetry, output);
      output += buffer.size;
    }
  }

  // Returns whether write_image() reverses the buffer's bytes, and thus the order of its solutions.
  static bool is_order_reversed(Reflections symmetry) {
    return (symmetry & ((symmetry & transpose) != 0 ? reverse_columns : reverse_rows)) != 0;
  }

  // Writes the image under `symmetry` of every solution in `buffer`. The compiler vectorises the
  // loops. A byte x stays x or, if mirrored, becomes ~x + n = n - 1 - x.
  HWY_NOINLINE void write_image(const SolutionBuffer& buffer, Reflections symmetry,
                                std::uint8_t* HWY_RESTRICT destination) const {
    const bool is_transposed = (symmetry & transpose) != 0;
    const bool is_mirrored = (symmetry & (is_transposed ? reverse_rows : reverse_columns)) != 0;
    const std::uint8_t xor_mask = is_mirrored ? UINT8_MAX : 0;
    const auto addend = static_cast<std::uint8_t>(is_mirrored ? n_ : 0);
    const std::uint8_t* const source = (is_transposed ? buffer.transposed : buffer.boards).data();
    const std::size_t size = buffer.size;
    if (is_order_reversed(symmetry)) {
      for (std::size_t offset = 0; offset < size; ++offset) {
        destination[offset] =
            static_cast<std::uint8_t>((source[size - 1 - offset] ^ xor_mask) + addend);
      }
    } else {
      for (std::size_t offset = 0; offset < size; ++offset) {
        destination[offset] = static_cast<std::uint8_t>((source[offset] ^ xor_mask) + addend);
      }
    }
  }

  // Writes only the images that are the lexicographically least of their solution's eight. The
  // first seven rows nearly always decide that; a tie falls back to is_fundamental().
  void write_fundamental_images(const SolutionBuffer& buffer, Reflections reflections) {
    const std::size_t n = n_;
    const std::size_t size = buffer.size;
    all_images_.resize(8 * size + max_split_n);
    for (Reflections symmetry = 0; symmetry <= all_reflections; ++symmetry) {
      write_image(buffer, symmetry, &all_images_[symmetry * size]);
    }
    const std::uint8_t* const images = all_images_.data();
    const auto prefix_shift = static_cast<int>(64 - 8 * std::min<std::size_t>(n, 7));

    block_.resize(size + max_split_n);
    std::size_t output_size = 0;
    for (std::size_t offset = 0; offset < size; offset += n) {
      const auto get_image = [=](std::uint64_t symmetry) {
        const bool is_reversed = is_order_reversed(static_cast<Reflections>(symmetry));
        return images + symmetry * size + (is_reversed ? size - n - offset : offset);
      };
      // A key has an image's first rows in its high bits and `symmetry` in its low three. The two
      // minima break ties in opposite ways, so they select the same image only if there is no tie.
      std::uint64_t min_key = UINT64_MAX;
      std::uint64_t min_flipped_key = UINT64_MAX;
#pragma GCC unroll 8
      for (std::uint64_t symmetry = 0; symmetry <= all_reflections; ++symmetry) {
        const std::uint64_t rows =
            load_uint64<std::endian::big>(get_image(symmetry)) >> prefix_shift << 3;
        min_key = std::min(min_key, rows | symmetry);
        min_flipped_key = std::min(min_flipped_key, rows | (symmetry ^ all_reflections));
      }
      if ((min_key ^ min_flipped_key) == all_reflections) {
        std::memcpy(&block_[output_size], get_image(min_key & all_reflections), max_split_n);
        output_size += (min_key & all_reflections & ~reflections) == 0 ? n : 0;
        continue;
      }
      for (Reflections symmetry = 0; symmetry <= all_reflections; ++symmetry) {
        if ((symmetry & ~reflections) != 0 || !is_fundamental({get_image(symmetry), n})) continue;
        std::memcpy(&block_[output_size], get_image(symmetry), n);
        output_size += n;
      }
    }
    block_.resize(output_size);
  }

  std::size_t n_;
  bool is_unique_;
  BlockConsumer consume_block_;
  std::array<SolutionBuffer, all_reflections + 1> buffers_;
  /// The columns of the given queens, which no half contains, repeated for a whole block. Empty on
  /// a board without constraints.
  std::vector<std::uint8_t> given_columns_;
  std::vector<std::uint8_t> all_images_;
  std::vector<std::uint8_t> block_;
};

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
