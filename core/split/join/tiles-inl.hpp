// The vector operand of a join: placements in the even rows, transposed to one bit per placement.
#if defined(NQUEENS_JOIN_TILES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_TILES_INL
#undef NQUEENS_JOIN_TILES_INL
#else
#define NQUEENS_JOIN_TILES_INL
#endif

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/simd/compress-inl.hpp"
#include "core/split/join/placements.hpp"
#include "core/split/plan/plan.hpp"

// A vector of the portable target is a single 32-bit word, so code that uses narrower lanes
// also has a scalar version.
#undef NQUEENS_PORTABLE
#define NQUEENS_PORTABLE (HWY_TARGET == HWY_SCALAR)

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

using WordTag = hn::ScalableTag<std::uint32_t>;
using Bits = hn::Vec<WordTag>;
inline constexpr int vector_words = hn::MaxLanes(WordTag());
inline constexpr int tile_bits = 32 * vector_words;

/// Aligned storage for one vector.
struct alignas(4 * vector_words) StoredBits {
  std::array<std::uint32_t, vector_words> words;
};

HWY_INLINE Bits load_bits(const StoredBits& source) {
  return hn::Load(WordTag(), source.words.data());
}
HWY_INLINE void store_bits(Bits bits, StoredBits& destination) {
  hn::Store(bits, WordTag(), destination.words.data());
}

/// Grows `items` to at least `size` elements, and returns its data pointer.
template <class Item>
HWY_INLINE Item* ensure_capacity(std::vector<Item>& items, std::size_t size) {
  if (items.size() < size) items.resize(size);
  return items.data();
}

/// Placements ordered by increasing cell, as a structure of arrays. The arrays have capacity for
/// one tile of padding after the first `size` elements.
struct PlacementColumns {
  std::vector<std::uint32_t> rising;
  std::vector<std::uint32_t> falling;
  std::vector<std::uint32_t> cells;
  std::size_t size = 0;

  void reserve(std::size_t count) {
    if (cells.size() >= count + tile_bits) return;
    for (auto* field : {&rising, &falling, &cells}) field->resize(count + tile_bits);
  }

  /// Writes `count` padding elements, which occupy every diagonal, from index `size` on. The
  /// default covers any vector or lane that starts below `size`.
  void write_padding(std::size_t count = 16) {
    std::fill_n(&rising[size], count, UINT32_MAX);
    std::fill_n(&falling[size], count, UINT32_MAX);
    std::fill_n(&cells[size], count, size == 0 ? 0 : cells[size - 1]);
  }

  /// Appends `placements`, adding `first_cell` to their cell indices.
  void append_placements(const std::vector<Placement>& placements, int first_cell) {
    reserve(size + placements.size());
    for (const Placement& placement : placements) {
      rising[size] = placement.rising;
      falling[size] = placement.falling;
      cells[size++] = first_cell + placement.cell;
    }
    write_padding();
  }

  /// Replaces the contents: cell i gets the placements of cell `shifted_cells[i].cell` of `source`,
  /// shifted right on the board by `shifted_cells[i].shift`.
  void assign_shifted_placements(const PlacementColumns& source,
                                 std::span<const ShiftedCell> shifted_cells) {
    size = 0;
    for (const ShiftedCell shifted_cell : shifted_cells)
      size +=
          source.find_cell_begin(shifted_cell.cell + 1) - source.find_cell_begin(shifted_cell.cell);
    reserve(size);
    for (std::size_t cell = 0, output_index = 0; cell < shifted_cells.size(); ++cell) {
      const auto [source_cell, shift] = shifted_cells[cell];
      const std::size_t end = source.find_cell_begin(source_cell + 1);
      for (std::size_t index = source.find_cell_begin(source_cell); index < end;
           ++index, ++output_index) {
        rising[output_index] = source.rising[index] << shift;
        falling[output_index] = source.falling[index] << shift;
        cells[output_index] = static_cast<std::uint32_t>(cell);
      }
    }
    write_padding();
  }

  /// Returns the index of the first placement whose cell is at least `cell`.
  [[nodiscard]] std::size_t find_cell_begin(int cell) const {
    return std::lower_bound(cells.data(), cells.data() + size, cell) - cells.data();
  }
};

/// Bit masks of rising and of falling diagonals, numbered among the diagonals of one colour.
struct DiagonalSet {
  std::uint32_t rising;
  std::uint32_t falling;
};

/// Replaces `destination` with the placements of `source`, from index `begin` on, that use neither
/// diagonal of `queen`.
HWY_NOINLINE inline void filter_placements(const PlacementColumns& source, std::size_t begin,
                                           DiagonalSet queen, PlacementColumns& destination) {
  const WordTag tag;
  destination.reserve(source.size - begin);
  const std::array inputs{source.rising.data(), source.falling.data(), source.cells.data()};
  const std::array outputs{destination.rising.data(), destination.falling.data(),
                           destination.cells.data()};
  std::size_t selected_count = 0;
  for (std::size_t index = begin, end = source.size; index < end; index += vector_words) {
    const Bits rising = hn::LoadU(tag, inputs[0] + index);
    const Bits falling = hn::LoadU(tag, inputs[1] + index);
    const Bits conflicts = hn::OrAnd(hn::And(rising, hn::Set(tag, queen.rising)), falling,
                                     hn::Set(tag, queen.falling));
    const Compressor<std::uint32_t> compressor(hn::Eq(conflicts, hn::Zero(tag)));
    compressor.store_selected_lanes(rising, outputs[0] + selected_count);
    compressor.store_selected_lanes(falling, outputs[1] + selected_count);
    compressor.store_selected_lanes(hn::LoadU(tag, inputs[2] + index), outputs[2] + selected_count);
    selected_count += compressor.get_selected_count();
  }
  destination.size = selected_count;
  destination.write_padding();
}

/// Performs one stage of a bit-matrix transposition: swaps the off-diagonal blocks of `Shift` bits.
template <int Shift>
HWY_INLINE void swap_blocks(Bits& upper, Bits& lower) {
  const Bits low_blocks = hn::Set(WordTag(), UINT32_MAX / ((1U << Shift) + 1));
  const Bits difference = hn::And(hn::Xor(hn::ShiftRight<Shift>(upper), lower), low_blocks);
  lower = hn::Xor(lower, difference);
  upper = hn::Xor(upper, hn::ShiftLeft<Shift>(difference));
}

/// Transposes the 32 x 32 bit matrix in each lane of the 32 vectors at `words`. Writes the first
/// `count` result vectors to `planes`, inverted and masked by `used_bits`. `count` is a multiple
/// of 8.
inline void transpose_and_invert_bits(const std::uint32_t* words, int count, Bits used_bits,
                                      StoredBits* planes) {
  std::array<StoredBits, 32> intermediate;
  for (int row = 0; row < 8; ++row) {
    Bits a = hn::LoadU(WordTag(), words + row * vector_words);
    Bits b = hn::LoadU(WordTag(), words + (row + 8) * vector_words);
    Bits c = hn::LoadU(WordTag(), words + (row + 16) * vector_words);
    Bits d = hn::LoadU(WordTag(), words + (row + 24) * vector_words);
    swap_blocks<16>(a, c);
    swap_blocks<16>(b, d);
    swap_blocks<8>(a, b);
    swap_blocks<8>(c, d);
    store_bits(a, intermediate[row]);
    store_bits(b, intermediate[row + 8]);
    store_bits(c, intermediate[row + 16]);
    store_bits(d, intermediate[row + 24]);
  }
  for (int first_plane = 0; first_plane < count; first_plane += 8) {
    std::array<Bits, 8> rows{};
    for (int row = 0; row < 8; ++row) rows[row] = load_bits(intermediate[first_plane + row]);
    for (const int row : {0, 1, 2, 3}) swap_blocks<4>(rows[row], rows[row + 4]);
    for (const int row : {0, 1, 4, 5}) swap_blocks<2>(rows[row], rows[row + 2]);
    for (const int row : {0, 2, 4, 6}) swap_blocks<1>(rows[row], rows[row + 1]);
    for (int row = 0; row < 8; ++row)
      store_bits(hn::AndNot(rows[row], used_bits), planes[first_plane + row]);
  }
}

#if !NQUEENS_PORTABLE
/// Transposes the `Size` x `Size` matrix of lanes in each 128-bit block of `rows`.
template <class Tag, std::size_t Size>
HWY_INLINE void transpose_lanes(Tag tag, std::array<hn::Vec<Tag>, Size>& rows) {
#pragma GCC unroll 3
  for (std::size_t span_size = 1; span_size < Size; span_size *= 2) {
    const std::array<hn::Vec<Tag>, Size> previous_rows = rows;
#pragma GCC unroll 4
    for (std::size_t row = 0; row < Size / 2; ++row) {
      rows[2 * row] = hn::InterleaveLower(tag, previous_rows[row], previous_rows[row + Size / 2]);
      rows[2 * row + 1] =
          hn::InterleaveUpper(tag, previous_rows[row], previous_rows[row + Size / 2]);
    }
  }
}
#endif

/// A view of up to `tile_bits` placements, one per bit of a vector.
struct Tile {
  /// Indexed by diagonal: the placements that leave the diagonal free. Padding bits are always 0.
  const StoredBits* rising;
  const StoredBits* falling;
  /// The number of vectors in each of `rising` and `falling`.
  int plane_count;
  /// The cell of each lane. In a dense join's tile of 128 bits:
  ///
  ///     lane       0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
  ///     its cell   4 4 5 7 7 7 7 8 8 9  9  9  9  9  9  9
  ///
  ///     cells      4 5 7 7 8 9 9 9    4 7 7 8 9 9 9 9    1 2 0 6 8 15 0 0
  ///                the even lanes     the odd lanes      the last lanes of cells 4 to 11
  ///
  /// Only JoinKind::counting stores the last lanes, with 0 for a cell without lanes. For
  /// JoinKind::sparse, each bit is a lane and `cells` is in lane order: bit b of word w is lane
  /// b * vector_words + w.
  const std::uint16_t* cells;
  int last_cell;
};

/// In a dense join's tile, each byte is a lane, whose placements all belong to one cell.
inline constexpr int tile_lanes = tile_bits / 8;

/// A window is the lanes that one shuffle spans. The shuffle maps between lanes and cells, so the
/// `window_lanes` lanes of a window must lie within `window_cells` consecutive cells. The portable
/// target has no shuffle, and does not pad its windows.
inline constexpr int window_lanes = NQUEENS_AVX512 ? 64 : 16;
inline constexpr int window_cells = window_lanes / 2;

/// Returns the index of `lane` in a dense tile's Tile::cells: even lanes first, then odd lanes.
constexpr int get_lane_index(int lane) { return lane % 2 * (tile_lanes / 2) + lane / 2; }

/// Builds and stores a sequence of tiles in the layout that a kind of join requires.
class Tiles {
 public:
  void reset_tiles(int n, JoinKind join_kind) {
    plane_count_ = (n + 7) / 8 * 8;
    join_kind_ = join_kind;
    lane_count_ = join_kind == JoinKind::sparse ? tile_bits : tile_lanes;
    cells_stride_ = join_kind == JoinKind::counting ? lane_count_ + lane_count_ / 2 : lane_count_;
    size_ = 0;
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] Tile operator[](std::size_t index) const {
    const StoredBits* planes = &planes_[index * 2 * plane_count_];
    const std::uint16_t* cells = &cells_[index * cells_stride_];
    return {planes, planes + plane_count_, plane_count_, cells, cells[lane_count_ - 1]};
  }

  void append_placements(PlacementColumns& placements) {
    if (join_kind_ == JoinKind::sparse) return append_sparse_tiles(placements);
    const std::size_t lane_count = assign_lanes(placements);
    for (std::size_t lane = 0; lane < lane_count; lane += tile_lanes)
      append_dense_tile(placements, lane);
  }

 private:
  // Appends a tile, and returns its Tile::cells array for the caller to fill.
  std::uint16_t* add_tile(const std::uint32_t* rising, const std::uint32_t* falling,
                          Bits used_bits) {
    const std::size_t first_plane = size_++ * 2 * plane_count_;
    ensure_capacity(planes_, first_plane + 2 * plane_count_);
    ensure_capacity(cells_, size_ * cells_stride_);
    transpose_and_invert_bits(rising, plane_count_, used_bits, &planes_[first_plane]);
    transpose_and_invert_bits(falling, plane_count_, used_bits,
                              &planes_[first_plane + plane_count_]);
    return &cells_[(size_ - 1) * cells_stride_];
  }

  void append_sparse_tiles(PlacementColumns& placements) {
    placements.write_padding(-placements.size % tile_bits);
    for (std::size_t offset = 0; offset < placements.size; offset += tile_bits) {
      std::copy_n(&placements.cells[offset], tile_bits,
                  add_tile(&placements.rising[offset], &placements.falling[offset],
                           hn::Set(WordTag(), UINT32_MAX)));
    }
  }

  // Returns, for each non-empty cell, the index one past its last placement.
  std::span<const std::uint32_t> find_cell_ends(const PlacementColumns& placements) {
    const WordTag tag;
    const std::uint32_t* const cells = placements.cells.data();
    std::uint32_t* const ends = ensure_capacity(cell_ends_, placements.size + vector_words);
    std::size_t count = 0;
    for (std::uint32_t index = 1, size = static_cast<std::uint32_t>(placements.size); index < size;
         index += vector_words) {
      const Compressor<std::uint32_t> compressor(
          hn::Ne(hn::LoadU(tag, cells + index), hn::LoadU(tag, cells + index - 1)));
      hn::StoreU(hn::Add(compressor.get_lane_indices(), hn::Set(tag, index)), tag, ends + count);
      count += compressor.get_selected_count();
    }
    ends[count] = static_cast<std::uint32_t>(placements.size);
    return {ends, count + 1};
  }

  // Assigns the placements to lanes in `lane_offsets_`, `lane_cells_` and `lane_masks_`. Returns
  // the number of lanes, padded to whole tiles.
  HWY_NOINLINE std::size_t assign_lanes(const PlacementColumns& placements) {
    const std::span<const std::uint32_t> ends = find_cell_ends(placements);
    // Lanes are written `lanes_per_write` at a time even if fewer remain, so most cells need one
    // iteration.
    constexpr std::uint32_t lanes_per_write = 8;
    // An upper bound on the number of padded windows: a window is padded only if the next window
    // starts at least `window_cells` cells later.
    const std::size_t padded_windows = placements.cells[placements.size - 1] / window_cells;
    const std::size_t capacity = placements.size / 8 + ends.size() + padded_windows * window_lanes +
                                 tile_lanes + lanes_per_write;
    std::uint32_t* const lane_offsets = ensure_capacity(lane_offsets_, capacity);
    std::uint16_t* const cells = ensure_capacity(lane_cells_, capacity);
    std::uint8_t* const used_masks = ensure_capacity(lane_masks_, capacity);
    std::size_t count = 0;
    const auto pad_lanes = [&](std::size_t multiple) {
      for (; count % multiple != 0; ++count) {
        lane_offsets[count] = 0;
        cells[count] = cells[count - 1];
        used_masks[count] = 0;
      }
    };
    const std::uint32_t* const placement_cells = placements.cells.data();
    std::uint32_t offset = 0;
    for (const std::uint32_t end : ends) {
      const auto cell = static_cast<std::uint16_t>(placement_cells[offset]);
      if (!NQUEENS_PORTABLE && count % window_lanes != 0 &&
          cell >= cells[count - count % window_lanes] + window_cells)
        pad_lanes(window_lanes);
      const std::size_t last_lane = count + (end - offset - 1) / 8;
      for (; count <= last_lane; count += lanes_per_write, offset += 8 * lanes_per_write) {
        for (std::uint32_t lane = 0; lane < lanes_per_write; ++lane)
          lane_offsets[count + lane] = offset + 8 * lane;
        std::fill_n(cells + count, lanes_per_write, cell);
        std::fill_n(used_masks + count, lanes_per_write, UINT8_MAX);
      }
      used_masks[last_lane] = static_cast<std::uint8_t>(UINT8_MAX >> (offset - end) % 8);
      count = last_lane + 1;
      offset = end;
    }
    pad_lanes(tile_lanes);
    return count;
  }

  // Copies one `field` of the lanes' placements to `words`, in the order that
  // transpose_and_invert_bits() expects. `lane_offsets` has the index of each lane's first
  // placement.
  static HWY_INLINE void gather_field(const std::uint32_t* field, const std::uint32_t* lane_offsets,
                                      std::uint32_t* words) {
#if NQUEENS_PORTABLE
    for (int bit = 0; bit < tile_bits; ++bit)
      words[bit % 32 * vector_words + bit / 32] = field[lane_offsets[bit / 8] + bit % 8];
#else
    const WordTag tag;
    // Each iteration handles four consecutive placements from the same byte of each word.
#pragma GCC unroll 8
    for (int bit = 0; bit < 32; bit += 4) {
      std::array<Bits, 4> word_vectors{};
      for (int word = 0; word < 4; ++word) {
        std::array<const std::uint32_t*, vector_words / 4> addresses{};
        for (std::size_t block = 0; block < addresses.size(); ++block)
          addresses[block] = field + lane_offsets[block * 16 + word * 4 + bit / 8];
        word_vectors[word] = load_blocks(tag, addresses.data(), bit % 8);
      }
      transpose_lanes(tag, word_vectors);
      for (int row = 0; row < 4; ++row)
        hn::Store(word_vectors[row], tag, words + (bit + row) * vector_words);
    }
#endif
  }

  HWY_NOINLINE void append_dense_tile(const PlacementColumns& placements, std::size_t first_lane) {
    alignas(StoredBits) std::array<std::uint32_t, tile_bits> rising;
    alignas(StoredBits) std::array<std::uint32_t, tile_bits> falling;
    StoredBits used_bits;
    const std::uint8_t* bits = &lane_masks_[first_lane];
    for (int word = 0; word < vector_words; ++word, bits += 4)
      used_bits.words[word] = bits[0] | bits[1] << 8 | bits[2] << 16 | std::uint32_t{bits[3]} << 24;
    gather_field(placements.rising.data(), &lane_offsets_[first_lane], rising.data());
    gather_field(placements.falling.data(), &lane_offsets_[first_lane], falling.data());
    std::uint16_t* HWY_RESTRICT const cells =
        add_tile(rising.data(), falling.data(), load_bits(used_bits));
    const std::uint16_t* HWY_RESTRICT const ordered_cells = &lane_cells_[first_lane];
    for (int lane = 0; lane < tile_lanes; ++lane) cells[get_lane_index(lane)] = ordered_cells[lane];
    if (join_kind_ != JoinKind::counting || NQUEENS_PORTABLE) return;
    std::uint16_t* const last_lanes = cells + tile_lanes;
    std::fill_n(last_lanes, tile_lanes / 2, 0);
    for (int lane = 0; lane < tile_lanes; ++lane) {
      const int first_window_lane = lane / window_lanes * window_lanes;
      last_lanes[first_window_lane / 2 + ordered_cells[lane] - ordered_cells[first_window_lane]] =
          static_cast<std::uint16_t>(lane - first_window_lane);
    }
  }

  int plane_count_ = 0;
  JoinKind join_kind_ = JoinKind::sparse;
  int lane_count_ = 0;
  int cells_stride_ = 0;
  std::size_t size_ = 0;
  std::vector<StoredBits> planes_;
  std::vector<std::uint16_t> cells_;
  std::vector<std::uint32_t> cell_ends_;
  /// Indexed by lane: `lane_offsets_` has the index of the lane's first placement, `lane_cells_`
  /// its cell, and `lane_masks_` the mask of its used bits.
  std::vector<std::uint32_t> lane_offsets_;
  std::vector<std::uint16_t> lane_cells_;
  std::vector<std::uint8_t> lane_masks_;
};

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
