// Lists the probes of a prefix from bit sets of suffixes instead of by search. See suffixes.hpp.
#if defined(NQUEENS_JOIN_SUFFIX_INDEX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_SUFFIX_INDEX_INL
#undef NQUEENS_JOIN_SUFFIX_INDEX_INL
#else
#define NQUEENS_JOIN_SUFFIX_INDEX_INL
#endif

#include <array>
#include <cstring>
#include <span>
#include <vector>

#include "core/split/join/suffixes.hpp"
#include "core/split/join/table-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// The suffixes in one word that are compatible with a prefix. They form one run.
struct SuffixRun {
  std::uint32_t bits;
  std::uint16_t word;
  std::uint16_t cell;
};

/// The suffixes of one row set, as a bit set for each square of the filter rows. The AND of the bit
/// sets of a prefix's squares is the set of suffixes that complete the prefix.
class SuffixIndex {
 public:
  /// Builds the index for `squares` with `depth` filter rows. It keeps a pointer to `numbering`.
  HWY_NOINLINE void build_suffix_index(const SquareClass& squares, std::size_t depth,
                                       const SuffixNumbering& numbering) {
    numbering_ = &numbering;
    first_requested_cell_ = static_cast<std::uint32_t>(squares.first_requested_cell);
    const std::span suffix_rows = std::span(squares.rows).subspan(depth);
    compatible_bitsets_.resize((depth * numbering.column_count + 1) * numbering.stride);
    std::uint32_t* const valid_suffixes =
        &compatible_bitsets_[depth * numbering.column_count * numbering.stride];
    find_valid_suffixes(suffix_rows, std::span(squares.open_squares).subspan(depth),
                        valid_suffixes);
    for (std::size_t row = 0; row < depth; ++row) {
      for (LineSet remaining_squares = squares.open_squares[row]; remaining_squares != 0;
           remaining_squares &= remaining_squares - 1) {
        const int column = std::countr_zero(remaining_squares);
        const AttackedBitsets attacked =
            get_attacked_bitsets(squares.rows[row], column, suffix_rows, 0);
        std::uint32_t* const words = get_compatible_bitset(row, column);
        for (std::size_t offset = 0; offset < numbering.stride; offset += vector_words)
          hn::StoreU(hn::AndNot(load_union(attacked, offset),
                                hn::LoadU(WordTag(), valid_suffixes + offset)),
                     WordTag(), words + offset);
      }
    }
  }

  /// Returns the runs that complete `prefix`, ordered by the keys of their cells and stored in the
  /// buffer `run_buffer`. No branch depends on an individual word.
  HWY_NOINLINE std::span<const SuffixRun> find_runs(Prefix prefix,
                                                    std::vector<SuffixRun>& run_buffer) {
    std::array<const std::uint32_t*, JoinPlan::max_depth> row_bitsets{};
    LineSet prefix_columns = 0;
    for (int row = 0; row < prefix.row_count; ++row) {
      row_bitsets[row] = get_compatible_bitset(row, prefix.get_column(row));
      prefix_columns |= 1U << prefix.get_column(row);
    }
    const std::span<const WordInCell> words = numbering_->get_completing_words(prefix_columns);
    SuffixRun* const runs = ensure_capacity(run_buffer, words.size());
    std::size_t count = 0;
    dispatch_constant<JoinPlan::max_depth>(
        prefix.row_count, [&, first_cell = first_requested_cell_](auto depth) {
          for (const auto [word, cell] : words) {
            std::uint32_t bits = cell >= first_cell ? UINT32_MAX : 0;
            for (int row = 0; row < depth; ++row) bits &= row_bitsets[row][word];
            runs[count] = {bits, word, cell};
            count += bits != 0 ? 1 : 0;
          }
        });
    return {runs, count};
  }

 private:
  /// The bit sets of the three squares that a queen attacks in each suffix row.
  using AttackedBitsets = std::array<const std::uint32_t*, 3 * JoinPlan::max_indexed_queens>;

  // Returns the bit set of the suffixes that are compatible with a queen in filter row `row`.
  std::uint32_t* get_compatible_bitset(std::size_t row, std::size_t column) {
    return &compatible_bitsets_[(row * numbering_->column_count + column) * numbering_->stride];
  }

  // Returns the bit sets of the squares that a queen at (`row`, `column`) attacks in `suffix_rows`
  // from index `first_queen` on. Unused elements point to the empty set.
  [[nodiscard]] AttackedBitsets get_attacked_bitsets(int row, int column,
                                                     std::span<const int> suffix_rows,
                                                     std::size_t first_queen) const {
    AttackedBitsets squares{};
    squares.fill(numbering_->get_square_bitset(0, -1));
    for (std::size_t queen = first_queen; queen < suffix_rows.size(); ++queen) {
      const int distance = (suffix_rows[queen] - row) / 2;
      for (int direction = 0; direction < 3; ++direction)
        squares[3 * queen + direction] =
            numbering_->get_square_bitset(queen, column + (direction - 1) * distance);
    }
    return squares;
  }

  static HWY_INLINE Bits load_union(const AttackedBitsets& squares, std::size_t offset) {
    Bits union_bits = hn::Zero(WordTag());
    for (const std::uint32_t* const words : squares)
      union_bits = hn::Or(union_bits, hn::LoadU(WordTag(), words + offset));
    return union_bits;
  }

  // Writes to `valid_suffixes` the set of suffixes whose queens are in `open_squares` and
  // do not attack each other.
  void find_valid_suffixes(std::span<const int> rows, std::span<const LineSet> open_squares,
                           std::uint32_t* valid_suffixes) {
    const WordTag tag;
    const std::size_t stride = numbering_->stride;
    std::fill_n(valid_suffixes, stride, 0);
    for (std::size_t queen = 0; queen < rows.size(); ++queen) {
      for (int column = 0; column < static_cast<int>(numbering_->column_count); ++column) {
        const bool is_open = (open_squares[queen] >> column & 1) != 0;
        // For `queen` 0, `square_bitset` is added to `valid_suffixes`. For any other last queen, an
        // open square can be skipped, because there is no later queen to attack.
        if (is_open && queen > 0 && queen + 1 == rows.size()) continue;
        const std::uint32_t* const square_bitset = numbering_->get_square_bitset(queen, column);
        AttackedBitsets attacked = get_attacked_bitsets(rows[queen], column, rows, queen + 1);
        if (!is_open)
          attacked[0] = square_bitset;  // Removes every suffix that uses the blocked square.
        for (std::size_t offset = 0; offset < stride; offset += vector_words) {
          const Bits square_suffixes = hn::LoadU(tag, square_bitset + offset);
          Bits remaining_suffixes = hn::LoadU(tag, valid_suffixes + offset);
          if (queen == 0) remaining_suffixes = hn::Or(remaining_suffixes, square_suffixes);
          hn::StoreU(hn::AndNot(hn::And(square_suffixes, load_union(attacked, offset)),
                                remaining_suffixes),
                     tag, valid_suffixes + offset);
        }
      }
    }
  }

  const SuffixNumbering* numbering_ = nullptr;
  std::uint32_t first_requested_cell_ = 0;
  /// For each square of the filter rows: the bit set of the compatible suffixes. The result of
  /// find_valid_suffixes() follows them.
  std::vector<std::uint32_t> compatible_bitsets_;
};

/// Converts the runs of a prefix to a ProbeList. All row sets share one instance, so that its
/// buffers stay in the cache.
class SuffixProbes {
 public:
  /// The output buffer that callers pass to SuffixIndex::find_runs().
  std::vector<SuffixRun> run_buffer;

  /// Returns the probes of `runs`, valid until the next call.
  ProbeList make_probe_list(std::span<const SuffixRun> runs, const SuffixNumbering& numbering,
                            const Probes& probes) {
    buckets_.clear();
    const std::size_t count = probes.join_kind == JoinKind::sparse
                                  ? select_single_probes(runs)
                                  : select_runs_by_length(runs, numbering);
    write_offsets(count, numbering, probes.lookup_count);
    return {buckets_, probes.lookup_count, cells_.data(), offsets_.data()};
  }

 private:
  static constexpr std::size_t max_run_size = 32;
  /// An upper bound on the number of dummy probes that pad a run.
  static constexpr std::size_t max_padding = 8;

  // select_single_probes() and select_runs_by_length() write suffix indices to `suffix_indices_`,
  // fill `cells_` and `buckets_`, and return the number of indices.

  // For the sparse join: makes each probe a run of length 1. Writes four suffixes at a time even if
  // fewer remain, so that most runs need only one iteration.
  HWY_NOINLINE std::size_t select_single_probes(std::span<const SuffixRun> runs) {
    constexpr int bits_per_iteration = 4;
    std::uint32_t* const suffix_indices =
        ensure_capacity(suffix_indices_, max_run_size * runs.size());
    std::uint16_t* const cells = ensure_capacity(cells_, max_run_size * runs.size());
    std::size_t count = 0;
    for (auto [bits, word, cell] : runs) {
      const std::size_t end = count + hwy::PopCount(bits);
      do {
        for (int index = 0; index < bits_per_iteration; ++index, bits &= bits - 1)
          suffix_indices[count + index] =
              word * std::uint32_t{SuffixNumbering::suffixes_per_word} + std::countr_zero(bits);
        const std::uint64_t broadcast_cell = cell * 0x0001'0001'0001'0001U;
        std::memcpy(cells + count, &broadcast_cell, sizeof broadcast_cell);
        count += bits_per_iteration;
      } while (count < end);
      count = end;
    }
    if (count > 0) buckets_.push_back({1, 0, static_cast<std::uint32_t>(count), 0});
    return count;
  }

  // For the dense join: groups the runs into buckets by padded length.
  HWY_NOINLINE std::size_t select_runs_by_length(std::span<const SuffixRun> runs,
                                                 const SuffixNumbering& numbering) {
    // `runs_by_length` has a segment for each length, with capacity for all runs.
    SuffixRun* const runs_by_length =
        ensure_capacity(runs_by_length_, runs.size() * run_lengths.size());
    std::array<SuffixRun*, run_lengths.size()> ends{};
    for (std::size_t bucket_index = 0; bucket_index < ends.size(); ++bucket_index)
      ends[bucket_index] = runs_by_length + bucket_index * runs.size();
    for (const SuffixRun run : runs) *ends[bucket_index_by_length[hwy::PopCount(run.bits)]]++ = run;

    const auto padding_index = static_cast<std::uint32_t>(numbering.column_masks.size() *
                                                          SuffixNumbering::suffixes_per_word);
    std::uint32_t* const suffix_indices =
        ensure_capacity(suffix_indices_, max_run_size * runs.size());
    std::uint16_t* const cells = ensure_capacity(cells_, runs.size() + ProbeList::cell_lookahead);
    std::uint32_t run_count = 0;
    std::size_t count = 0;
    for (std::size_t bucket_index = 0; bucket_index < ends.size(); ++bucket_index) {
      const std::span bucket_runs(runs_by_length + bucket_index * runs.size(), ends[bucket_index]);
      if (bucket_runs.empty()) continue;
      buckets_.push_back({run_lengths[bucket_index], run_count,
                          static_cast<std::uint32_t>(bucket_runs.size()), count});
      for (const SuffixRun run : bucket_runs) {
        cells[run_count++] = run.cell;
        write_run_indices(run, run_lengths[bucket_index], padding_index, suffix_indices + count);
        count += run_lengths[bucket_index];
      }
    }
    return count;
  }

  // Writes the suffix indices of `run` to `suffix_indices`, padded to `length` with the index
  // `padding_index`. May write a few vectors beyond `length`.
  static HWY_INLINE void write_run_indices(SuffixRun run, int length, std::uint32_t padding_index,
                                           std::uint32_t* suffix_indices) {
    const std::uint32_t first_suffix = run.word * std::uint32_t{SuffixNumbering::suffixes_per_word};
    if (length <= 3 || NQUEENS_PORTABLE) {
      for (std::uint32_t bits = run.bits; length > 0; --length, bits &= bits - 1)
        *suffix_indices++ = std::min(padding_index, (first_suffix + std::countr_zero(bits)) |
                                                        -static_cast<std::uint32_t>(bits == 0));
      return;
    }
    const WordTag tag;
#pragma GCC unroll 6
    for (std::uint32_t offset = 0; offset < SuffixNumbering::suffixes_per_word;
         offset += vector_words) {
      const Compressor<std::uint32_t> compressor(run.bits >> offset & ((1U << vector_words) - 1));
      hn::StoreU(hn::Add(compressor.get_lane_indices(), hn::Set(tag, first_suffix + offset)), tag,
                 suffix_indices);
      suffix_indices += compressor.get_selected_count();
    }
    std::fill_n(suffix_indices, max_padding, padding_index);
  }

  HWY_NOINLINE void write_offsets(std::size_t count, const SuffixNumbering& numbering,
                                  std::size_t lookup_count) {
    for (Bucket& bucket : buckets_) bucket.first_offset *= lookup_count;
    const std::uint16_t* const source = numbering.offsets.data();
    std::uint16_t* destination =
        ensure_capacity(offsets_, count * lookup_count + SuffixNumbering::offsets_per_copy);
#pragma GCC unroll 4
    for (const std::uint32_t suffix : std::span(suffix_indices_).first(count)) {
      std::memcpy(destination, source + suffix * lookup_count,
                  SuffixNumbering::offsets_per_copy * sizeof *destination);
      destination += lookup_count;
    }
  }

  std::vector<SuffixRun> runs_by_length_;
  std::vector<std::uint32_t> suffix_indices_;
  std::vector<Bucket> buckets_;
  std::vector<std::uint16_t> cells_;
  std::vector<std::uint16_t> offsets_;
};

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
