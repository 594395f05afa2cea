// Per-byte population counts of a vector.
#if defined(NQUEENS_JOIN_BYTE_COUNTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_BYTE_COUNTS_INL
#undef NQUEENS_JOIN_BYTE_COUNTS_INL
#else
#define NQUEENS_JOIN_BYTE_COUNTS_INL
#endif

#include <array>
#include <bit>

#include "core/split/join/tiles-inl.hpp"

// Whether the SIMD target has an instruction for the population count of each byte.
#undef NQUEENS_COUNTS_BYTES
#define NQUEENS_COUNTS_BYTES (HWY_TARGET == HWY_AVX3_DL || HWY_TARGET == NQUEENS_NEON)

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// Returns, in each byte, `Factor` times the population count of that byte of `bits`.
template <int Factor, class Vector>
HWY_INLINE Vector count_bits_per_byte(Vector bits) {
  const hn::DFromV<Vector> tag;
#if NQUEENS_PORTABLE
  const auto repeat_byte = [&](std::uint64_t byte) {
    return hn::Set(tag, UINT64_MAX / 0xFF * byte);
  };
  const Vector pair_counts = hn::Sub(bits, hn::And(hn::ShiftRight<1>(bits), repeat_byte(0x55)));
  const Vector nibble_counts = hn::Add(hn::And(pair_counts, repeat_byte(0x33)),
                                       hn::And(hn::ShiftRight<2>(pair_counts), repeat_byte(0x33)));
  return hn::ShiftLeft<Factor / 2>(
      hn::And(hn::Add(nibble_counts, hn::ShiftRight<4>(nibble_counts)), repeat_byte(0x0F)));
#else
  const hn::Repartition<std::uint8_t, WordTag> byte_tag;
#if NQUEENS_COUNTS_BYTES
  static_assert(Factor == 1);
  return hn::BitCast(tag, hn::PopulationCount(hn::BitCast(byte_tag, bits)));
#else
  alignas(16) static constexpr auto nibble_popcounts = [] {
    std::array<std::uint8_t, 16> counts{};
    for (unsigned nibble = 0; nibble < 16; ++nibble) {
      counts[nibble] = static_cast<std::uint8_t>(Factor * std::popcount(nibble));
    }
    return counts;
  }();
  const auto table = hn::LoadDup128(byte_tag, nibble_popcounts.data());
  const Bits nibble_mask = hn::Set(tag, 0x0F0F0F0F);
  return hn::Add(hn::TableLookupBytes(table, hn::And(bits, nibble_mask)),
                 hn::TableLookupBytes(table, hn::And(hn::ShiftRight<4>(bits), nibble_mask)));
#endif
#endif
}

/// Returns the even-indexed bytes, zero-extended to 16 bits.
HWY_INLINE Bits extract_even_bytes(Bits bytes) {
  return hn::And(bytes, hn::Set(WordTag(), 0x00FF00FF));
}

/// Returns the odd-indexed bytes, zero-extended to 16 bits.
HWY_INLINE Bits extract_odd_bytes(Bits bytes) {
#if NQUEENS_PORTABLE
  return extract_even_bytes(hn::ShiftRight<8>(bytes));
#else
  const hn::Repartition<std::uint16_t, WordTag> half_word_tag;
  return hn::BitCast(WordTag(), hn::ShiftRight<8>(hn::BitCast(half_word_tag, bytes)));
#endif
}

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
