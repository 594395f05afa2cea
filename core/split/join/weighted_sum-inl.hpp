// Multiplies the heavy colour's per-lane counts from the dense join by their weights, and sums.
#if defined(NQUEENS_JOIN_WEIGHTED_SUM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_WEIGHTED_SUM_INL
#undef NQUEENS_JOIN_WEIGHTED_SUM_INL
#else
#define NQUEENS_JOIN_WEIGHTED_SUM_INL
#endif

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <utility>

#include "core/split/join/byte_counts-inl.hpp"
#include "core/split/join/table-inl.hpp"
#include "core/split/join/windows-inl.hpp"
#include "core/uint128.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// Returns the number of runs that can be accumulated without overflowing a signed 32-bit lane.
/// Each run adds four products of an 8-bit count and a weight of at most `max_weight`.
inline std::size_t compute_run_capacity(int max_weight) {
  return INT32_MAX / (4 * UINT8_MAX * max_weight);
}

/// Prefetches the weights of a later run into the L1 cache, and those of the next tiles into the L2
/// cache. Each tile reads later columns of the same rows as the previous tile, and the rows do not
/// all fit in L1. `last_weight` points to the last weight that the current tiles use in row 0.
/// `row_offset` and `later_row_offset` are the row offsets of the current and the later run.
template <std::size_t Width>
HWY_INLINE void prefetch_weights(const std::int16_t* last_weight, std::size_t row_offset,
                                 std::size_t later_row_offset) {
  constexpr int weights_per_cache_line = 32;
  constexpr int max_cells = Width * tile_lanes / 2;
  for (int cell = 0; cell < max_cells; cell += weights_per_cache_line) {
    __builtin_prefetch(last_weight + later_row_offset - cell);
    __builtin_prefetch(last_weight + row_offset + weights_per_cache_line + cell, 0, 2);
  }
}

/// Accumulates, for one tile, each lane's count times the weight of its tile cell and probe cell.
class WeightedSum {
 public:
  // User-provided, because an implicit constructor would not be compiled for this SIMD target.
  HWY_INLINE WeightedSum() {}  // NOLINT(modernize-use-equals-default)

  NQUEENS_JOIN_STEP void bind_tile_weights(const Tile& tile, const Weights& weights) {
#if NQUEENS_PORTABLE
    for (int lane = 0; lane < tile_lanes; ++lane) {
      columns_[lane] = weights.values + tile.cells[get_lane_index(lane)];
    }
#else
    for (int window = 0; window < window_count; ++window) {
      windows_[window] = reinterpret_cast<const std::uint16_t*>(weights.values) +
                         tile.cells[get_lane_index(window * window_lanes)];
    }
    const VecU16 even_cells = hn::LoadU(TagU16(), tile.cells);
    const VecU16 odd_cells = hn::LoadU(TagU16(), tile.cells + get_lane_index(1));
    const VecU16 first_cells =
        shuffle_windows(even_cells, make_shuffle_control(hn::Zero(TagU16())));
    even_shuffle_ = make_shuffle_control(hn::Sub(even_cells, first_cells));
    odd_shuffle_ = make_shuffle_control(hn::Sub(odd_cells, first_cells));
    sum_ = secondary_sum_ = hn::Zero(SumTag());
#endif
  }

  /// Adds the per-lane `counts` of one run. `row_offset` is the offset of the run's row of weights.
  NQUEENS_JOIN_STEP void add_run(std::size_t row_offset, Bits counts) {
#if NQUEENS_PORTABLE
    StoredBits bytes;
    store_bits(counts, bytes);
    for (int lane = 0; lane < tile_lanes; ++lane) {
      sum_ +=
          std::uint64_t{bytes.words[lane / 4] >> lane % 4 * 8 & 0xFF} * columns_[lane][row_offset];
    }
#else
    const VecU16 windows = load_windows(windows_.data(), row_offset);
    add_products(extract_even_bytes(counts), shuffle_windows(windows, even_shuffle_));
    add_products(extract_odd_bytes(counts), shuffle_windows(windows, odd_shuffle_));
#endif
  }

  /// Returns the accumulated sum and resets it to zero.
  NQUEENS_JOIN_STEP std::uint64_t extract_sum() {
#if NQUEENS_PORTABLE
    return std::exchange(sum_, 0);
#else
    StoredBits lanes;
    store_bits(hn::BitCast(WordTag(), hn::Add(sum_, secondary_sum_)), lanes);
    sum_ = secondary_sum_ = hn::Zero(SumTag());
    return std::accumulate(lanes.words.begin(), lanes.words.end(), std::uint64_t{0});
#endif
  }

 private:
#if NQUEENS_PORTABLE
  std::array<const std::int16_t*, tile_lanes> columns_{};
  std::uint64_t sum_ = 0;
#else
  using SumTag = hn::RebindToSigned<WordTag>;
  static constexpr int window_count = tile_lanes / window_lanes;

  HWY_INLINE void add_products(Bits counts, VecU16 weights) {
    const hn::RebindToSigned<TagU16> tag;
    sum_ = hn::ReorderWidenMulAccumulate(SumTag(), hn::BitCast(tag, counts),
                                         hn::BitCast(tag, weights), sum_, secondary_sum_);
  }

  VecU16 even_shuffle_;
  VecU16 odd_shuffle_;
  hn::Vec<SumTag> sum_;
  hn::Vec<SumTag> secondary_sum_;
  std::array<const std::uint16_t*, window_count> windows_{};
#endif
};

/// Returns the sum of the counts in `runs`, each multiplied by its entry of `weights`.
template <std::size_t Width>
HWY_NOINLINE std::uint64_t sum_weighted_counts(const TileGroup<Width>& tiles,
                                               const RunCounts<Width>& runs,
                                               const Weights& weights) {
  static_assert(RunCounts<Width>::max_runs * 4 * UINT8_MAX * INT16_MAX <= INT32_MAX,
                "four products for each of max_runs runs must fit in a signed 32-bit lane");
  std::array<WeightedSum, Width> sums{};
  for (std::size_t tile = 0; tile < Width; ++tile)
    sums[tile].bind_tile_weights(tiles[tile], weights);
  const std::int16_t* const last_weights = weights.values + tiles.back().last_cell;
  for (std::size_t run = 0, stride = weights.stride; run < runs.size; ++run) {
    const std::size_t row_offset = runs.cells[run] * stride;
    const std::size_t later_run = std::min(run + ProbeList::cell_lookahead, runs.size - 1);
    prefetch_weights<Width>(last_weights, row_offset, runs.cells[later_run] * stride);
    for (std::size_t tile = 0; tile < Width; ++tile)
      sums[tile].add_run(row_offset, load_bits(runs.counts[tile][run]));
  }
  std::uint64_t total = 0;
  for (WeightedSum& sum : sums) total += sum.extract_sum();
  return total;
}

/// A sink for count_pairs_into_sink() that accumulates the heavy colour's weighted counts.
template <std::size_t Width>
class WeightedSumSink {
 public:
  static constexpr std::size_t width = Width;

  NQUEENS_JOIN_STEP WeightedSumSink(const TileGroup<Width>& tiles, const Weights& weights)
      : last_weights_(weights.values + tiles.back().last_cell),
        stride_(weights.stride),
        max_weight_(weights.upper_bound) {
    for (std::size_t tile = 0; tile < Width; ++tile)
      sums_[tile].bind_tile_weights(tiles[tile], weights);
  }

  [[nodiscard]] std::size_t get_run_capacity() const { return compute_run_capacity(max_weight_); }

  NQUEENS_JOIN_STEP void add_run(const std::uint16_t* cell, const GroupBits<Width>& counts) {
    const std::size_t row_offset = *cell * stride_;
    prefetch_weights<Width>(last_weights_, row_offset, cell[ProbeList::cell_lookahead] * stride_);
    for (std::size_t tile = 0; tile < Width; ++tile) sums_[tile].add_run(row_offset, counts[tile]);
  }

  NQUEENS_JOIN_STEP void flush_counts() {
    for (WeightedSum& sum : sums_) total_ += sum.extract_sum();
  }

  [[nodiscard]] Uint128 get_total() const { return total_; }

 private:
  std::array<WeightedSum, Width> sums_{};
  const std::int16_t* last_weights_;
  std::size_t stride_;
  int max_weight_;
  Uint128 total_ = 0;
};

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
