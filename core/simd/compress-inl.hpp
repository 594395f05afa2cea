// SIMD operations that Highway 1.0.3 lacks or implements slowly.
#if defined(NQUEENS_CORE_SIMD_COMPRESS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_CORE_SIMD_COMPRESS_INL
#undef NQUEENS_CORE_SIMD_COMPRESS_INL
#else
#define NQUEENS_CORE_SIMD_COMPRESS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

#undef NQUEENS_AVX512
#define NQUEENS_AVX512 (HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL)

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Returns `mask` as an integer with bit i for lane i, for up to 16 lanes.
template <class Tag>
HWY_INLINE std::uint32_t get_mask_bits(Tag tag, hn::Mask<Tag> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(tag, mask, bytes.data());
  return bytes[0] | bytes[1] << 8;
}

/// Returns a vector whose i-th 128-bit block is loaded from `addresses[i] + offset`.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const hn::TFromD<Tag>* const* addresses,
                                    std::size_t offset) {
  constexpr std::size_t block_count = hn::MaxLanes(Tag()) * sizeof(hn::TFromD<Tag>) / 16;
  if constexpr (block_count <= 1) {
    return hn::LoadU(tag, *addresses + offset);
  } else {
    const hn::Half<Tag> half_tag;
    // Unqualified, because the single-lane target does not declare hn::Combine.
    return Combine(tag, load_blocks(half_tag, addresses + block_count / 2, offset),
                   load_blocks(half_tag, addresses, offset));
  }
}

/// Returns the index of the set bit in each lane of `bits`, which must have exactly one.
template <class Tag>
HWY_INLINE hn::Vec<Tag> get_bit_index(Tag tag, hn::Vec<Tag> bits) {
  if constexpr (sizeof(hn::TFromD<Tag>) == 4) {
    const auto as_float =
        hn::ConvertTo(hn::Rebind<float, Tag>(), hn::BitCast(hn::RebindToSigned<Tag>(), bits));
    const auto exponent = hn::ShiftRight<23>(hn::BitCast(tag, as_float));
    // `exponent` is the bit index plus the bias 127, plus 256 from the sign if bit 31 is set. So
    // (`exponent` + 1) modulo 32 is the bit index.
    return hn::And(hn::Add(exponent, hn::Set(tag, 1)), hn::Set(tag, 31));
  } else {
    return hn::PopulationCount(hn::Sub(bits, hn::Set(tag, 1)));
  }
}

/// Moves the lanes that a mask selects to the front of a vector. One instance applies the same mask
/// to any number of vectors.
template <class Lane>
class Compressor {
 public:
  using Tag = hn::ScalableTag<Lane>;

  HWY_INLINE explicit Compressor(hn::Mask<Tag> selection) : selection_(selection) {}

  /// Selects lane i if bit i of `bits` is set, as in the result of get_mask_bits().
  HWY_INLINE explicit Compressor(std::uint32_t bits) {
    const std::array<std::uint8_t, 8> bytes{static_cast<std::uint8_t>(bits),
                                            static_cast<std::uint8_t>(bits >> 8)};
    selection_ = hn::LoadMaskBits(Tag(), bytes.data());
  }

  [[nodiscard]] HWY_INLINE std::size_t get_selected_count() const {
    return hn::CountTrue(Tag(), selection_);
  }

  /// Returns the indices of the selected lanes, followed by unspecified values.
  [[nodiscard]] HWY_INLINE hn::Vec<Tag> get_lane_indices() const {
    return compress_lanes(hn::Iota(Tag(), 0));
  }

  /// Stores the selected elements of `lanes` at `destination`, followed by unspecified values up to
  /// the size of a full vector.
  HWY_INLINE void store_selected_lanes(hn::Vec<Tag> lanes, Lane* destination) const {
    hn::StoreU(compress_lanes(lanes), Tag(), destination);
  }

 private:
  [[nodiscard]] HWY_INLINE hn::Vec<Tag> compress_lanes(hn::Vec<Tag> lanes) const {
#if NQUEENS_AVX512
    // Highway uses the zero-masking form, which on Zen 4 and 5 has a false dependency on its
    // destination register.
    if constexpr (sizeof(Lane) == 4)
      return {_mm512_mask_compress_epi32(lanes.raw, selection_.raw, lanes.raw)};
    else
      return {_mm512_mask_compress_epi64(lanes.raw, selection_.raw, lanes.raw)};
#else
    return hn::Compress(lanes, selection_);
#endif
  }

  hn::Mask<Tag> selection_;
};

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4
// A specialisation with its own shuffle table. Under GCC, Highway 1.0.3 copies a whole table to the
// stack for each Compress of 32-bit lanes on these targets.
template <>
class Compressor<std::uint32_t> {
 public:
  using Tag = hn::ScalableTag<std::uint32_t>;

  HWY_INLINE explicit Compressor(hn::Mask<Tag> selection)
      : Compressor(get_mask_bits(Tag(), selection)) {}
  HWY_INLINE explicit Compressor(std::uint32_t bits)
      : selection_bits_(bits),
        permutation_(hn::Load(Tag(), permutations[selection_bits_].data())) {}

  [[nodiscard]] HWY_INLINE std::size_t get_selected_count() const {
    return hwy::PopCount(selection_bits_);
  }

  [[nodiscard]] HWY_INLINE hn::Vec<Tag> get_lane_indices() const {
    return lane_count == 8 ? permutation_ : hn::ShiftRight<26>(permutation_);
  }

  HWY_INLINE void store_selected_lanes(hn::Vec<Tag> lanes, std::uint32_t* destination) const {
#if HWY_TARGET == HWY_AVX2
    hn::StoreU(hn::TableLookupLanes(lanes, hn::IndicesFromVec(Tag(), permutation_)), Tag(),
               destination);
#else
    hn::StoreU(hn::TableLookupBytes(lanes, permutation_), Tag(), destination);
#endif
  }

 private:
  static constexpr std::uint32_t lane_count = hn::MaxLanes(Tag());

  // For each mask, the indices of the selected lanes. SSE4 shuffles bytes, so there an entry holds
  // the indices of the lane's four bytes.
  alignas(32) static constexpr auto permutations = [] {
    std::array<std::array<std::uint32_t, lane_count>, 1 << lane_count> table{};
    for (std::uint32_t mask = 0; mask < table.size(); ++mask) {
      for (std::uint32_t lane = 0, output_index = 0; lane < lane_count; ++lane) {
        if ((mask >> lane & 1) == 0) continue;
        table[mask][output_index++] = lane_count == 8 ? lane : 0x03020100 + 0x04040404 * lane;
      }
    }
    return table;
  }();

  std::size_t selection_bits_;
  hn::Vec<Tag> permutation_;
};
#endif

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
