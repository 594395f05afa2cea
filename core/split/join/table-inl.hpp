// The code shared by the dense and sparse joins: building a tile's table, and looking up probes.
#if defined(NQUEENS_JOIN_TABLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_TABLE_INL
#undef NQUEENS_JOIN_TABLE_INL
#else
#define NQUEENS_JOIN_TABLE_INL
#endif

#include <algorithm>
#include <array>
#include <type_traits>
#include <vector>

#include "core/split/join/probes.hpp"
#include "core/split/join/tiles-inl.hpp"

// Sanitizer builds would take hours to compile if each NQUEENS_JOIN_STEP function were inlined into
// hundreds of kernels.
#if HWY_IS_ASAN || HWY_IS_TSAN
#define NQUEENS_JOIN_STEP HWY_NOINLINE
#else
#define NQUEENS_JOIN_STEP HWY_INLINE
#endif

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

static_assert(TableLayout::max_entries * vector_words <= UINT16_MAX,
              "table offsets must fit in 16 bits");

/// Tiles that are joined together. `Width` is 2 where possible, which halves the scalar work.
template <std::size_t Width>
using TileGroup = std::array<Tile, Width>;

/// The look-up table of one or two tiles. For each square, and each pair of squares in paired rows,
/// it holds the bit vector of each tile's placements that do not attack those squares.
class LookupTable {
 public:
  /// The two tiles' entries are interleaved, so that a look-up touches the fewest cache lines.
  static constexpr std::size_t tiles_per_entry = 2;

  /// Computes the entries for `tiles`. It may skip squares attacked by `prefix`, because no probe
  /// has a queen there.
  template <std::size_t Width>
  HWY_NOINLINE void fill_entries(const TileGroup<Width>& tiles, const TableLayout& layout,
                                 OccupiedLines prefix) {
    const std::size_t column_count = layout.column_count;
    StoredBits* const single_entries =
        &entries_[tiles_per_entry * layout.get_single_entry_index(0, 0)];
    for (std::size_t tile = 0; tile < Width && layout.rows.empty(); ++tile)
      store_bits(get_placement_mask(tiles[tile]), single_entries[tile]);

    StoredBits* output = single_entries;
    const int plane_count = tiles[0].plane_count;
    for (const Diagonals row_diagonals : layout.rows) {
      if (HWY_UNLIKELY(row_diagonals.rising < 0 ||
                       row_diagonals.falling + static_cast<int>(column_count) > plane_count)) {
        for (std::size_t tile = 0; tile < Width; ++tile)
          fill_row_above_board(tiles[tile], row_diagonals, layout.column_count, output + tile);
        output += tiles_per_entry * column_count;
        continue;
      }
      std::array<const StoredBits*, Width> rising{};
      std::array<const StoredBits*, Width> falling{};
      for (std::size_t tile = 0; tile < Width; ++tile) {
        rising[tile] = tiles[tile].rising + row_diagonals.rising;
        falling[tile] = tiles[tile].falling + row_diagonals.falling;
      }
      for (std::size_t column = 0; column < column_count; ++column, output += tiles_per_entry) {
        for (std::size_t tile = 0; tile < Width; ++tile)
          store_bits(hn::And(load_bits(rising[tile][column]), load_bits(falling[tile][column])),
                     output[tile]);
      }
    }
    const std::size_t row_size = tiles_per_entry * column_count;
    const auto get_free_squares = [&](int row) {
      return ~prefix.get_attacked_squares(layout.rows[row]) & ((1U << column_count) - 1);
    };
    for (int pair = 0, pair_count = layout.row_pair_count; pair < pair_count;
         ++pair, output += column_count * row_size)
      fill_row_pair<Width>(single_entries + 2 * pair * row_size, row_size,
                           get_free_squares(2 * pair), get_free_squares(2 * pair + 1), output);
  }

  [[nodiscard]] const std::uint32_t* get_words() const { return entries_[0].words.data(); }

 private:
  // Fills the single entries of a row beyond the board's edge. A square at either end of the row
  // has one diagonal outside the tile's planes, so only its other diagonal is tested.
  static HWY_NOINLINE void fill_row_above_board(const Tile& tile, Diagonals row_diagonals,
                                                int column_count, StoredBits* output) {
    for (int column = 0; column < column_count; ++column, output += tiles_per_entry) {
      const int rising = row_diagonals.rising + column;
      const int falling = row_diagonals.falling + column;
      const StoredBits& first_plane = rising >= 0 ? tile.rising[rising] : tile.falling[falling];
      const StoredBits& second_plane =
          falling < tile.plane_count ? tile.falling[falling] : first_plane;
      store_bits(hn::And(load_bits(first_plane), load_bits(second_plane)), *output);
    }
  }

  // Fills the entries of two paired rows from their single entries, which start at `upper_entries`.
  // The entries of `squares_per_pass` lower-row squares stay in registers during the loop over the
  // upper row.
  template <std::size_t Width>
  static HWY_INLINE void fill_row_pair(const StoredBits* upper_entries, std::size_t row_size,
                                       LineSet upper_free_squares, LineSet lower_free_squares,
                                       StoredBits* entries) {
    constexpr std::size_t squares_per_pass = 3;
    while (lower_free_squares != 0) {
      const LineSet last_square = std::bit_floor(lower_free_squares);
      std::array<std::size_t, squares_per_pass> lower_offsets{};
      std::array<Bits, squares_per_pass * Width> lower_bits{};
      for (std::size_t index = 0; index < squares_per_pass;
           ++index, lower_free_squares &= lower_free_squares - 1) {
        lower_offsets[index] =
            tiles_per_entry * hwy::Num0BitsBelowLS1Bit_Nonzero32(lower_free_squares | last_square);
        for (std::size_t tile = 0; tile < Width; ++tile)
          lower_bits[index * Width + tile] =
              load_bits(upper_entries[row_size + lower_offsets[index] + tile]);
      }
      for (LineSet remaining_squares = upper_free_squares; remaining_squares != 0;
           remaining_squares &= remaining_squares - 1) {
        const std::size_t column = hwy::Num0BitsBelowLS1Bit_Nonzero32(remaining_squares);
        std::array<Bits, Width> upper_bits{};
        for (std::size_t tile = 0; tile < Width; ++tile)
          upper_bits[tile] = load_bits(upper_entries[tiles_per_entry * column + tile]);
        for (std::size_t index = 0; index < lower_bits.size(); ++index)
          store_bits(hn::And(upper_bits[index % Width], lower_bits[index]),
                     entries[column * row_size + lower_offsets[index / Width] + index % Width]);
      }
    }
  }

  // Returns the bits of `tile` that hold a placement.
  static Bits get_placement_mask(const Tile& tile) {
    Bits placement_mask = hn::Zero(WordTag());
    for (int plane = 0; plane < tile.plane_count; ++plane) {
      placement_mask = hn::Or(placement_mask, load_bits(tile.rising[plane]));
    }
    return placement_mask;
  }

  alignas(64) std::array<StoredBits, tiles_per_entry * TableLayout::max_entries> entries_{};
};

/// A vector for each tile of a group. Arrays of vectors need `{}`: on NEON, GCC cannot inline a
/// vector's constructor into that of std::array.
template <std::size_t Width>
using GroupBits = std::array<Bits, Width>;

/// The bits of a group in the fewest registers. On the portable target, one 64-bit word holds a
/// whole table entry; its second tile is unspecified if `Width` is 1.
template <std::size_t Width>
using PackedBits =
    std::conditional_t<NQUEENS_PORTABLE, std::array<hn::Vec<hn::ScalableTag<std::uint64_t>>, 1>,
                       GroupBits<Width>>;

/// Returns the vector of each tile in `bits`.
template <std::size_t Width>
HWY_INLINE GroupBits<Width> unpack_bits(const PackedBits<Width>& bits) {
#if NQUEENS_PORTABLE
  GroupBits<Width> tiles{};
  hwy::CopyBytes<sizeof tiles>(&bits, &tiles);
  return tiles;
#else
  return bits;
#endif
}

/// Returns each tile's placements that share no diagonal with the probe at `offsets`.
template <int Lookups, std::size_t Width>
NQUEENS_JOIN_STEP PackedBits<Width> look_up_probe(const std::uint32_t* table,
                                                  const std::uint16_t* offsets) {
  PackedBits<Width> hits{};
  using Tag = hn::DFromV<typename PackedBits<Width>::value_type>;
#pragma GCC unroll 8
  for (int index = 0; index < Lookups; ++index) {
    const std::size_t offset = offsets[index];
    const auto* const entry =
        reinterpret_cast<const hn::TFromD<Tag>*>(table + LookupTable::tiles_per_entry * offset);
    for (std::size_t part = 0; part < hits.size(); ++part) {
      const auto bits = hn::Load(Tag(), entry + part * hn::MaxLanes(Tag()));
      hits[part] = index == 0 ? bits : hn::And(hits[part], bits);
    }
  }
  return hits;
}

/// Calls `callback` with `value`, which is from 1 to `MaxValue`, as a std::integral_constant.
template <int MaxValue, int Value = 1, class Callback>
HWY_INLINE void dispatch_constant(int value, const Callback& callback) {
  if constexpr (Value < MaxValue) {
    if (value > Value) return dispatch_constant<MaxValue, Value + 1>(value, callback);
  }
  callback(std::integral_constant<int, Value>());
}

/// The runs of a bucket that lie in a range of cells.
struct RunRange {
  const std::uint16_t* cells;
  const std::uint16_t* offsets;
  std::size_t count;
};

/// Selects the runs of each bucket to join with the tiles of one prefix. Tiles are visited by
/// increasing cell, so the range that the moment bound admits only grows, and each search resumes
/// from the previous result.
class RunFinder {
 public:
  RunFinder(const ProbeList& probes, int end_cell) : probes_(probes), end_cell_(end_cell) {
    for (std::size_t index = 0; index < get_buckets().size(); ++index) {
      ends_[index] = begins_[index] =
          count_runs_below_cell(get_buckets()[index], get_buckets()[index].run_count, end_cell);
    }
  }

  /// Selects the runs with cells in [`first_cell`, `end_cell_`), and returns whether there are any.
  /// `first_cell` must not increase between calls.
  bool select_runs(int first_cell) {
    first_cell_ = first_cell;
    if (first_cell_ >= end_cell_) return false;
    bool has_runs = false;
    for (std::size_t index = 0; index < get_buckets().size(); ++index) {
      begins_[index] = count_runs_below_cell(get_buckets()[index], begins_[index], first_cell_);
      has_runs |= begins_[index] < ends_[index];
    }
    return has_runs;
  }

  [[nodiscard]] std::span<const Bucket> get_buckets() const { return probes_.buckets; }

  /// Returns the selected runs of bucket `index`.
  [[nodiscard]] RunRange get_runs(std::size_t index) const {
    const Bucket& bucket = get_buckets()[index];
    const std::size_t begin = begins_[index];
    return {
        probes_.cells + bucket.first_run + begin,
        probes_.offsets + bucket.first_offset + begin * bucket.run_length * probes_.lookup_count,
        ends_[index] - begin};
  }

 private:
  // Returns how many of the first `count` runs of `bucket` have a cell below `cell`. The binary
  // search loop does not branch on the data.
  [[nodiscard]] std::uint32_t count_runs_below_cell(const Bucket& bucket, std::uint32_t count,
                                                    int cell) const {
    if (count == 0 || cell == 0) return 0;
    const std::uint16_t* const cells = probes_.cells + bucket.first_run;
    if (cells[count - 1] < cell) return count;
    std::uint32_t lower_bound = 0;
    for (; count > 1; count -= count / 2)
      lower_bound += cells[lower_bound + count / 2 - 1] < cell ? count / 2 : 0;
    return lower_bound;
  }

  ProbeList probes_;
  int end_cell_;
  int first_cell_ = 0;
  std::array<std::uint32_t, run_lengths.size()> begins_{};
  std::array<std::uint32_t, run_lengths.size()> ends_{};
};

/// The dense join's output for `size` runs: a count per lane for each tile and run, and the probe
/// cell of each run.
template <std::size_t Width>
struct RunCounts {
  static constexpr std::size_t max_runs = 64;

  std::array<std::array<StoredBits, max_runs>, Width> counts;
  std::array<std::uint32_t, max_runs> cells;
  std::size_t size;
};

/// A view of the light colour's counts multiplied by the symmetry factors, with a row for each
/// heavy probe cell and a column for each heavy tile cell.
struct Weights {
  /// The number of elements that may be read beyond the end of a row. It is also the sparse join's
  /// prefetch distance, because each tile reads later columns of the same rows as the previous one.
  static constexpr int read_padding = 64;

  const std::int16_t* values;
  std::size_t stride;
  /// An upper bound on `values`, and at least 1.
  int upper_bound;
};

/// One digit of the light colour's counts, which are split into digits because they can exceed the
/// range of std::int16_t. A sum over `weights` must be shifted left by `shift` bits.
struct WeightDigit {
  Weights weights;
  int shift;
};

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
