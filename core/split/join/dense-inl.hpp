// The dense join, which counts compatible pairs without data-dependent branches. It is used when a
// large fraction of the pairs is compatible.
#if defined(NQUEENS_JOIN_DENSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_DENSE_INL
#undef NQUEENS_JOIN_DENSE_INL
#else
#define NQUEENS_JOIN_DENSE_INL
#endif

#include <algorithm>
#include <functional>
#include <span>

#include "core/split/join/table-inl.hpp"
#include "core/split/join/weighted_sum-inl.hpp"
#include "core/uint128.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// Carry-save adder: adds `a` and `b` to `sum` in each bit position, and returns the carry bits.
template <class Vector>
HWY_INLINE Vector add_carry_save(Vector& sum, Vector a, Vector b) {
#if NQUEENS_AVX512
  const Vector carries{_mm512_ternarylogic_epi32(sum.raw, a.raw, b.raw, 0xE8)};
  sum = hn::Xor3(sum, a, b);
#else
  const Vector difference = hn::Xor(a, b);
  const Vector carries = hn::OrAnd(hn::And(a, b), difference, sum);
  sum = hn::Xor(sum, difference);
#endif
  return carries;
}

template <class Vector, std::size_t Size>
NQUEENS_JOIN_STEP std::array<Vector, Size> add_carry_save(std::array<Vector, Size>& sum,
                                                          std::array<Vector, Size> a,
                                                          std::array<Vector, Size> b) {
  for (std::size_t part = 0; part < Size; ++part)
    a[part] = add_carry_save(sum[part], a[part], b[part]);
  return a;
}

template <int Factor, class Vector, std::size_t Size>
NQUEENS_JOIN_STEP void add_bit_counts(std::array<Vector, Size>& counts,
                                      const std::array<Vector, Size>& bits) {
  for (std::size_t part = 0; part < Size; ++part)
    counts[part] = hn::Add(counts[part], count_bits_per_byte<Factor>(bits[part]));
}

/// Returns, for each byte lane of the tiles, the number of pairs with a run of `Head + 4 *
/// quad_count` probes. Advances `offsets` past the run.
template <int Lookups, int Head, std::size_t Width>
NQUEENS_JOIN_STEP GroupBits<Width> count_run_pairs(const std::uint32_t* table,
                                                   const std::uint16_t*& offsets, int quad_count) {
  PackedBits<Width> zero{};
  zero.fill(hn::Zero(hn::DFromV<typename PackedBits<Width>::value_type>()));
#if NQUEENS_COUNTS_BYTES
  PackedBits<Width> counts = zero;
  for (int probe = 0; probe < Head; ++probe, offsets += Lookups)
    add_bit_counts<1>(counts, look_up_probe<Lookups, Width>(table, offsets));
  for (int quad = 0; quad < quad_count; ++quad) {
    for (int probe = 0; probe < 4; ++probe, offsets += Lookups)
      add_bit_counts<1>(counts, look_up_probe<Lookups, Width>(table, offsets));
  }
#else
  PackedBits<Width> ones = look_up_probe<Lookups, Width>(table, offsets);
  PackedBits<Width> twos = zero;
  if constexpr (Head > 1) {
    twos = add_carry_save(
        ones, look_up_probe<Lookups, Width>(table, offsets + Lookups),
        Head == 3 ? look_up_probe<Lookups, Width>(table, offsets + 2 * Lookups) : zero);
  }
  offsets += Head * Lookups;

  PackedBits<Width> counts = zero;
  for (int quad = 0; quad < quad_count; ++quad, offsets += 4 * Lookups) {
    const auto first_carries =
        add_carry_save(ones, look_up_probe<Lookups, Width>(table, offsets),
                       look_up_probe<Lookups, Width>(table, offsets + Lookups));
    const auto second_carries =
        add_carry_save(ones, look_up_probe<Lookups, Width>(table, offsets + 2 * Lookups),
                       look_up_probe<Lookups, Width>(table, offsets + 3 * Lookups));
    add_bit_counts<4>(counts, add_carry_save(twos, first_carries, second_carries));
  }
  if (Head > 1 || quad_count > 0) add_bit_counts<2>(counts, twos);
  add_bit_counts<1>(counts, ones);
#endif
  return unpack_bits<Width>(counts);
}

template <int Lookups, int Head, class Sink>
NQUEENS_JOIN_STEP void count_run_range_pairs(const std::uint32_t* table, RunRange runs,
                                             int quad_count, Sink& sink) {
  for (std::size_t run = 0; run < runs.count; ++run) {
    sink.add_run(runs.cells + run,
                 count_run_pairs<Lookups, Head, Sink::width>(table, runs.offsets, quad_count));
  }
}

/// Passes the counts of `runs` to `sink`. Each run has `length` probes, a value in `run_lengths`.
template <int Lookups, class Sink>
HWY_INLINE void count_bucket_pairs(const std::uint32_t* table, const RunRange& runs, int length,
                                   Sink& sink) {
  switch (length) {
    case 1: return count_run_range_pairs<Lookups, 1>(table, runs, 0, sink);
    case 2: return count_run_range_pairs<Lookups, 2>(table, runs, 0, sink);
    case 3: return count_run_range_pairs<Lookups, 3>(table, runs, 0, sink);
    case 5: return count_run_range_pairs<Lookups, 1>(table, runs, 1, sink);
    default: return count_run_range_pairs<Lookups, 3>(table, runs, length / 4, sink);
  }
}

/// Calls `sink.add_run()` with the cell and the counts of each run of `finder`. Calls
/// `sink.flush_counts()` after every `sink.get_run_capacity()` runs and at the end.
template <int Lookups, class Sink>
HWY_INLINE void count_pairs_into_sink(Sink& sink, const LookupTable& table,
                                      const RunFinder& finder) {
  const std::size_t capacity = sink.get_run_capacity();
  std::size_t remaining_capacity = capacity;
  for (std::size_t index = 0; index < finder.get_buckets().size(); ++index) {
    const int length = finder.get_buckets()[index].run_length;
    for (RunRange remaining_runs = finder.get_runs(index); remaining_runs.count > 0;) {
      const std::size_t count = std::min(remaining_runs.count, remaining_capacity);
      count_bucket_pairs<Lookups>(
          table.get_words(), {remaining_runs.cells, remaining_runs.offsets, count}, length, sink);
      remaining_runs = {remaining_runs.cells + count,
                        remaining_runs.offsets + count * length * Lookups,
                        remaining_runs.count - count};
      remaining_capacity -= count;
      if (remaining_capacity > 0) continue;
      sink.flush_counts();
      remaining_capacity = capacity;
    }
  }
  sink.flush_counts();
}

template <std::size_t Width>
using BatchCallback = std::function<void(RunCounts<Width>& batch)>;

/// A sink for count_pairs_into_sink() that collects the counts in `batch` and passes each batch to
/// `callback`.
template <std::size_t Width>
struct BatchSink {
  static constexpr std::size_t width = Width;

  const BatchCallback<Width>& callback;
  RunCounts<Width>& batch;
  std::size_t run_count = 0;

  [[nodiscard]] static std::size_t get_run_capacity() { return RunCounts<Width>::max_runs; }

  NQUEENS_JOIN_STEP void add_run(const std::uint16_t* cell, const GroupBits<Width>& counts) {
    for (std::size_t tile = 0; tile < Width; ++tile)
      store_bits(counts[tile], batch.counts[tile][run_count]);
    batch.cells[run_count++] = *cell;
  }

  NQUEENS_JOIN_STEP void flush_counts() {
    batch.size = std::exchange(run_count, 0);
    callback(batch);
  }
};

/// Counts the pairs of the tiles in `table` and the runs of `finder`, and calls `callback` per
/// batch.
template <int Lookups, std::size_t Width>
HWY_NOINLINE void count_pairs(const LookupTable& table, const RunFinder& finder,
                              const BatchCallback<Width>& callback) {
  RunCounts<Width> batch;
  BatchSink<Width> sink{callback, batch};
  count_pairs_into_sink<Lookups>(sink, table, finder);
}

/// Returns the sum of `weights` over all pairs of `tiles` and the runs of `finder`. `table` must
/// have been filled from `tiles`.
template <int Lookups, std::size_t Width>
HWY_NOINLINE Uint128 sum_weights(const LookupTable& table, const TileGroup<Width>& tiles,
                                 const RunFinder& finder, const Weights& weights) {
  WeightedSumSink<Width> sink(tiles, weights);
  count_pairs_into_sink<Lookups>(sink, table, finder);
  return sink.get_total();
}

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
