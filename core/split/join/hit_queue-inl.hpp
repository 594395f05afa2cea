// Converts the sparse join's result bit vectors into hits: individual non-attacking pairs.
#if defined(NQUEENS_JOIN_HIT_QUEUE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_HIT_QUEUE_INL
#undef NQUEENS_JOIN_HIT_QUEUE_INL
#else
#define NQUEENS_JOIN_HIT_QUEUE_INL
#endif

#include <array>
#include <bit>

#include "core/split/join/hits.hpp"
#include "core/split/join/table-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// The look-up results of a batch of probes: one bit vector for each probe and tile.
struct HitBatch {
  static constexpr std::size_t size = 64;
  static constexpr std::uint32_t all_words_mask = (1U << vector_words) - 1;

  std::array<StoredBits, size> hits{};
  /// For each vector of `hits`: a mask with a bit for each word that is zero.
  std::array<std::uint32_t, size> zero_word_masks{};
};

/// A queue of the nonzero result words for one tile group. Words are buffered so that their hits
/// can be extracted in batches, by SIMD code that does not branch on individual words.
class HitQueue {
 public:
  /// An upper bound on Hits::count in one callback.
  static constexpr std::size_t max_hits = 512 + (HitBatch::size + 1) * vector_words;

  /// Enqueues the nonzero words of each vector of `batch` whose bit is set in `vector_mask`.
  /// `cells` has the cell of each probe of the batch.
  template <std::size_t Width>
  NQUEENS_JOIN_STEP void enqueue_words(const HitBatch& batch, std::uint64_t vector_mask,
                                       const std::uint16_t* cells) {
    const WordTag tag;
    std::size_t queue_size = size_;
    for (; vector_mask != 0; vector_mask &= vector_mask - 1) {
      const std::size_t vector_index = hwy::Num0BitsBelowLS1Bit_Nonzero64(vector_mask);
      const Compressor<std::uint32_t> compressor(batch.zero_word_masks[vector_index] ^
                                                 HitBatch::all_words_mask);
      const std::uint32_t origin = encode_origin(cells[vector_index / Width], vector_index % Width);
      const Bits hits = load_bits(batch.hits[vector_index]);
      compressor.store_selected_lanes(hits, &words_[queue_size]);
      hn::StoreU(hn::Or(compressor.get_lane_indices(), hn::Set(tag, origin)), tag,
                 &origins_[queue_size]);
      queue_size += compressor.get_selected_count();
    }
    size_ = queue_size;
  }

#if NQUEENS_PORTABLE
  /// Looks up `probes` in `table`, and enqueues the nonzero results. A vector is one word on this
  /// target, so the results need no HitBatch.
  template <int Lookups, std::size_t Width>
  NQUEENS_JOIN_STEP void enqueue_probe_hits(const std::uint32_t* table, RunRange probes) {
    std::size_t queue_size = size_;
    for (std::size_t probe = 0; probe < probes.count; ++probe) {
      const GroupBits<Width> hits = unpack_bits<Width>(
          look_up_probe<Lookups, Width>(table, probes.offsets + probe * Lookups));
      for (std::size_t tile = 0; tile < Width; ++tile) {
        words_[queue_size] = hn::GetLane(hits[tile]);
        origins_[queue_size] = encode_origin(probes.cells[probe], tile);
        queue_size += hn::GetLane(hits[tile]) != 0 ? 1 : 0;
      }
    }
    size_ = queue_size;
  }
#endif

  /// Calls `callback(Hits)` with extracted hits until the queue has capacity for another batch.
  /// `stride` is the multiplier of the probe cells in Hits::row_offsets.
  template <class Callback>
  HWY_INLINE void flush_hits_to_threshold(std::uint32_t stride, const Callback& callback) {
    while (size_ >= flush_threshold) callback(extract_lowest_hits(stride));
  }

  /// Calls `callback(Hits)` like flush_hits_to_threshold(), but until the queue is empty.
  template <class Callback>
  HWY_INLINE void flush_all_hits(std::uint32_t stride, const Callback& callback) {
    while (size_ >= min_simd_words) callback(extract_lowest_hits(stride));
    if (size_ > 0) callback(extract_all_hits(stride));
  }

 private:
  static constexpr std::size_t flush_threshold = 256;
  /// The minimum queue size for `extract_lowest_hits()`; `extract_all_hits()` is faster below it.
  static constexpr std::size_t min_simd_words = 16;
  static constexpr int placement_index_bits = 16;

  static_assert(max_hits >= 32 * min_simd_words);

  // Returns the element of `origins_` for word 0 of the result of a probe and a tile.
  static HWY_INLINE std::uint32_t encode_origin(std::uint32_t probe_cell, std::size_t tile) {
    return probe_cell << placement_index_bits | static_cast<std::uint32_t>(tile * tile_bits);
  }

  // Extracts every hit with scalar code, and empties the queue.
  HWY_INLINE Hits extract_all_hits(std::uint32_t stride) {
    std::size_t count = 0;
    for (std::size_t index = 0; index < size_; ++index) {
      const std::uint32_t origin = origins_[index];
      std::uint32_t word = words_[index];
      do {
        row_offsets_[count] = (origin >> placement_index_bits) * stride;
        placement_indices_[count++] = (origin & UINT16_MAX) + std::countr_zero(word) * vector_words;
        word &= word - 1;
      } while (word != 0);
    }
    size_ = 0;
    return {row_offsets_.data(), placement_indices_.data(), count};
  }

  // Extracts the lowest set bit of every word. Words with further set bits stay in the queue.
  HWY_NOINLINE Hits extract_lowest_hits(std::uint32_t row_stride) {
    const WordTag tag;
    const std::size_t count = size_;
    const Bits stride = hn::Set(tag, row_stride);
    hn::StoreU(hn::Zero(tag), tag, &words_[count]);
    std::size_t remaining_count = 0;
    for (std::size_t offset = 0; offset < count; offset += vector_words) {
      const Bits words = hn::LoadU(tag, &words_[offset]);
      const Bits origins = hn::LoadU(tag, &origins_[offset]);
      const Bits remaining_bits = hn::And(words, hn::Sub(words, hn::Set(tag, 1)));
      const Bits bit_offsets = hn::ShiftLeft<std::countr_zero(unsigned{vector_words})>(
          get_bit_index(tag, hn::Xor(words, remaining_bits)));
      hn::StoreU(hn::Add(hn::And(origins, hn::Set(tag, UINT16_MAX)), bit_offsets), tag,
                 &placement_indices_[offset]);
      hn::StoreU(hn::Mul(hn::ShiftRight<placement_index_bits>(origins), stride), tag,
                 &row_offsets_[offset]);
      const Compressor<std::uint32_t> compressor(hn::Ne(remaining_bits, hn::Zero(tag)));
      compressor.store_selected_lanes(remaining_bits, &words_[remaining_count]);
      compressor.store_selected_lanes(origins, &origins_[remaining_count]);
      remaining_count += compressor.get_selected_count();
    }
    size_ = remaining_count;
    return {row_offsets_.data(), placement_indices_.data(), count};
  }

  using Buffer = std::array<std::uint32_t, max_hits>;

  std::size_t size_ = 0;
  Buffer words_{};
  /// For each word: its probe's cell in the upper 16 bits, and the Tile::cells index of its bit 0
  /// in the lower 16 bits. The second tile's indices follow those of the first tile.
  Buffer origins_{};
  /// The arrays to which the most recently returned `Hits` points.
  Buffer placement_indices_{};
  Buffer row_offsets_{};
};

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
