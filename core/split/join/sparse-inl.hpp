// The sparse join, which extracts each compatible pair individually. If few pairs are compatible,
// this is faster than the dense join's counting by cell.
#if defined(NQUEENS_JOIN_SPARSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_SPARSE_INL
#undef NQUEENS_JOIN_SPARSE_INL
#else
#define NQUEENS_JOIN_SPARSE_INL
#endif

#include <algorithm>

#include "core/split/join/hit_queue-inl.hpp"
#include "core/uint128.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// Locates hits in three stages: nonzero vectors, nonzero words, set bits. All vectors are stored
/// before the nonzero ones are selected, because on some CPUs a store whose address depends on a
/// long computation stalls every later load.
class SparseJoin {
 public:
  /// Calls `callback(Hits)` in batches with all non-attacking pairs of the tiles in `table` and the
  /// probes of `finder`. `stride` is the multiplier of the probe cells in Hits::row_offsets.
  template <int Lookups, std::size_t Width, class Callback>
  HWY_INLINE void find_hits(const LookupTable& table, const RunFinder& finder, std::uint32_t stride,
                            const Callback& callback) {
    const RunRange probes = finder.get_runs(0);
    for (std::size_t offset = 0; offset < probes.count; offset += HitBatch::size / Width) {
      const std::size_t count = std::min(HitBatch::size / Width, probes.count - offset);
      enqueue_batch<Lookups, Width>(
          table.get_words(), {probes.cells + offset, probes.offsets + offset * Lookups, count});
      queue_.flush_hits_to_threshold(stride, callback);
    }
    queue_.flush_all_hits(stride, callback);
  }

  /// Returns the sum of the weights in `digits` over the pairs that find_hits() reports.
  template <int Lookups, std::size_t Width>
  HWY_NOINLINE Uint128 sum_weights(const LookupTable& table, const TileGroup<Width>& tiles,
                                   const RunFinder& finder, std::span<const WeightDigit> digits) {
    Uint128 total = 0;
    find_hits<Lookups, Width>(
        table, finder, static_cast<std::uint32_t>(digits[0].weights.stride), [&](Hits hits) {
          for (const auto& [weights, shift] : digits)
            total += Uint128{sum_hit_weights(hits, tiles[0].cells, weights.values)} << shift;
        });
    return total;
  }

 private:
  static HWY_INLINE std::uint64_t sum_hit_weights(Hits hits, const std::uint16_t* tile_cells,
                                                  const std::int16_t* weights) {
    std::uint64_t sum = 0;
    for (std::size_t index = 0; index < hits.count; ++index) {
      const std::int16_t* const weight =
          weights + hits.row_offsets[index] + tile_cells[hits.placement_indices[index]];
      __builtin_prefetch(weight + Weights::read_padding);
      sum += *weight;
    }
    return sum;
  }

  // Looks up `probes`, which must fit in a HitBatch, and enqueues the nonzero result words.
  template <int Lookups, std::size_t Width>
  HWY_INLINE void enqueue_batch(const std::uint32_t* table, RunRange probes) {
#if NQUEENS_PORTABLE
    queue_.enqueue_probe_hits<Lookups, Width>(table, probes);
#else
    queue_.enqueue_words<Width>(
        batch_, look_up_batch<Lookups, Width>(table, probes.offsets, probes.count), probes.cells);
#endif
  }

  // Looks up `probe_count` probes into `batch_`. Returns a mask with a bit for each nonzero vector.
  template <int Lookups, std::size_t Width>
  HWY_INLINE std::uint64_t look_up_batch(const std::uint32_t* table, const std::uint16_t* offsets,
                                         std::size_t probe_count) {
    const WordTag tag;
    const std::size_t count = probe_count * Width;
    for (std::size_t offset = 0; offset < count; offset += Width, offsets += Lookups) {
      const GroupBits<Width> hits =
          unpack_bits<Width>(look_up_probe<Lookups, Width>(table, offsets));
      for (std::size_t tile = 0; tile < Width; ++tile) {
        store_bits(hits[tile], batch_.hits[offset + tile]);
        batch_.zero_word_masks[offset + tile] =
            get_mask_bits(tag, hn::Eq(hits[tile], hn::Zero(tag)));
      }
    }
    std::uint64_t empty_mask = 0;
    for (std::size_t offset = 0; offset < count; offset += vector_words) {
      const auto is_empty = hn::Eq(hn::LoadU(tag, &batch_.zero_word_masks[offset]),
                                   hn::Set(tag, HitBatch::all_words_mask));
      empty_mask |= std::uint64_t{get_mask_bits(tag, is_empty)} << offset;
    }
    return ~empty_mask & UINT64_MAX >> (HitBatch::size - count) % 64;
  }

  HitBatch batch_;
  HitQueue queue_;
};

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
