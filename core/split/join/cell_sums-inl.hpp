// Accumulates the light colour's per-lane counts from the dense join into a matrix of cell pairs.
#if defined(NQUEENS_JOIN_CELL_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_CELL_SUMS_INL
#undef NQUEENS_JOIN_CELL_SUMS_INL
#else
#define NQUEENS_JOIN_CELL_SUMS_INL
#endif

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "core/split/join/byte_counts-inl.hpp"
#include "core/split/join/table-inl.hpp"
#include "core/split/join/windows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// The light colour's pair counts, with a row for each probe cell and a column for each tile cell.
/// Entries have 15 bits, because most counts are small and the join is limited by memory access.
struct PairCounts {
  static constexpr int entry_bits = 15;

  void reset_counts(std::size_t row_count, std::size_t row_length) {
    stride = row_length;
    values.assign(row_count * stride + window_cells, 0);
    carries.clear();
  }

  /// Adds `increment`, which must be below 2^15, to `values[entry]` and records any overflow.
  void add_count(std::size_t entry, std::uint32_t increment) {
    increment += values[entry];
    if (increment >> entry_bits != 0) carries.push_back(static_cast<std::uint32_t>(entry));
    values[entry] = static_cast<std::uint16_t>(increment & ((1U << entry_bits) - 1));
  }

  std::vector<std::uint16_t> values;
  std::size_t stride = 0;
  /// The indices of entries that overflowed. Each occurrence adds 2^15 to the entry's count.
  std::vector<std::uint32_t> carries;
};

static_assert(window_lanes * 8 * run_lengths.back() < 1 << PairCounts::entry_bits,
              "a run's count must be below 2^entry_bits, so that an entry carries at most once");

/// The prefetch distance in entries: the next tiles update later columns of the same rows.
inline constexpr int count_prefetch_distance = std::max(32, tile_lanes);

#if NQUEENS_PORTABLE

/// Adds `counts` to `matrix`. `counts[i]` holds the per-lane pair counts of `tile` with a run whose
/// cell is `probe_cells[i]`.
HWY_NOINLINE inline void add_counts_to_matrix(const Tile& tile, std::span<StoredBits> counts,
                                              const std::uint32_t* probe_cells,
                                              PairCounts& matrix) {
  std::array<std::size_t, tile_lanes> columns{};
  for (int lane = 0; lane < tile_lanes; ++lane) columns[lane] = tile.cells[get_lane_index(lane)];
  std::uint16_t* const values = matrix.values.data();
  const std::size_t stride = matrix.stride;
  for (std::size_t run = 0; run < counts.size(); ++run) {
    std::uint16_t* const row = values + probe_cells[run] * stride;
    __builtin_prefetch(row + columns[0] + count_prefetch_distance, 1);
    const std::uint32_t lane_counts = counts[run].words[0];
    std::uint32_t combined_bits = 0;
    for (int lane = 0; lane < tile_lanes; ++lane) {
      row[columns[lane]] += static_cast<std::uint8_t>(lane_counts >> lane * 8);
      combined_bits |= row[columns[lane]];
    }
    if (HWY_LIKELY(combined_bits >> PairCounts::entry_bits == 0)) continue;
    for (const std::size_t column : columns) matrix.add_count(row - values + column, 0);
  }
}

#else

/// Converts `counts` in place from 8 bits per lane to 16 bits per cell of each window. It samples
/// the prefix sums over lane pairs at each cell's last lane, and subtracts adjacent samples:
///
///     lanes, in pairs                 a a | b c | c c
///     counts                          3 1 | 4 1 | 5 2
///     running sums                      4 |   9 |  16
///     where a, b and c end            4    9 - 1    16     (b ends on the first of its pair)
///     their differences               4      4       8
HWY_INLINE void sum_counts_by_cell(const Tile& tile, std::span<StoredBits> counts) {
  const TagU16 tag;
  // A cell without lanes gets the last lane of the previous cell, so that its sum is 0.
  const VecU16 last_lanes = compute_prefix_maxima(hn::LoadU(tag, tile.cells + tile_lanes));
  const VecU16 last_pairs = make_shuffle_control(hn::ShiftRight<1>(last_lanes));
  // If a cell ends on the first lane of a pair, the second lane's count must be subtracted.
  const VecU16 excess_mask = hn::Sub(hn::And(last_lanes, hn::Set(tag, 1)), hn::Set(tag, 1));

  for (StoredBits& run_counts : counts) {
    const VecU16 odd_lane_counts = hn::BitCast(tag, extract_odd_bytes(load_bits(run_counts)));
    const VecU16 sums = compute_prefix_sums(
        hn::Add(hn::BitCast(tag, extract_even_bytes(load_bits(run_counts))), odd_lane_counts));
    const VecU16 cell_end_sums =
        hn::Sub(shuffle_windows(sums, last_pairs),
                hn::And(shuffle_windows(odd_lane_counts, last_pairs), excess_mask));
    store_bits(hn::BitCast(WordTag(), hn::Sub(cell_end_sums, shift_elements_up<1>(cell_end_sums))),
               run_counts);
  }
}

/// Moves the overflow bits of the `window_cells` entries from index `first` to `matrix.carries`.
HWY_NOINLINE inline void record_carries(PairCounts& matrix, std::size_t first) {
  for (std::size_t entry = first; entry < first + window_cells; ++entry) matrix.add_count(entry, 0);
}

/// Adds `counts` to `matrix`, and overwrites `counts`. `counts[i]` holds the per-lane pair counts
/// of `tile` with a run whose cell is `probe_cells[i]`. The outer loop is over windows: they
/// overlap in `matrix`, so adding a whole run at once would stall each load on the preceding store.
HWY_NOINLINE inline void add_counts_to_matrix(const Tile& tile, std::span<StoredBits> counts,
                                              const std::uint32_t* probe_cells,
                                              PairCounts& matrix) {
  sum_counts_by_cell(tile, counts);
  const hn::FixedTag<std::uint16_t, window_cells> tag;
  const std::size_t stride = matrix.stride;
  for (int window = 0; window < tile_lanes / window_lanes; ++window) {
    std::uint16_t* const columns =
        matrix.values.data() + tile.cells[get_lane_index(window * window_lanes)];
#pragma GCC unroll 2
    for (std::size_t run = 0; run < counts.size(); ++run) {
      const auto* const increments =
          reinterpret_cast<const std::uint16_t*>(&counts[run]) + window * window_cells;
      std::uint16_t* const row = columns + probe_cells[run] * stride;
      if (window == 0) __builtin_prefetch(row + count_prefetch_distance, 1);
      const auto sums = hn::Add(hn::LoadU(tag, row), hn::Load(tag, increments));
      hn::StoreU(sums, tag, row);
      const hn::RebindToSigned<decltype(tag)> signed_tag;
      if (HWY_UNLIKELY(!hn::AllFalse(signed_tag,
                                     hn::Lt(hn::BitCast(signed_tag, sums), hn::Zero(signed_tag)))))
        record_carries(matrix, row - matrix.values.data());
    }
  }
}

#endif

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
