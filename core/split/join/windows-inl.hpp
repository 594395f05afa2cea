// Shuffles of 16-bit elements within each window of a vector. Highway 1.0.3 provides them only
// within 128-bit blocks, whereas AVX-512 can shuffle a whole vector.
#if defined(NQUEENS_JOIN_WINDOWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_WINDOWS_INL
#undef NQUEENS_JOIN_WINDOWS_INL
#else
#define NQUEENS_JOIN_WINDOWS_INL
#endif

#include "core/split/join/tiles-inl.hpp"

#if !NQUEENS_PORTABLE
HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

using TagU16 = hn::Repartition<std::uint16_t, WordTag>;
using VecU16 = hn::Vec<TagU16>;

#if NQUEENS_AVX512

// The AVX-512 versions, in which a vector is a single window. The #else branch documents each
// function.

HWY_INLINE VecU16 make_shuffle_control(VecU16 indices) { return indices; }

HWY_INLINE VecU16 shuffle_windows(VecU16 source, VecU16 control) {
  return {_mm512_permutexvar_epi16(control.raw, source.raw)};
}

template <int Distance>
HWY_INLINE VecU16 shift_elements_up(VecU16 source) {
  if constexpr (Distance % 2 == 0)
    return {_mm512_alignr_epi32(source.raw, _mm512_setzero_si512(), 16 - Distance / 2)};
  const VecU16 control = hn::Iota(TagU16(), window_cells - Distance);
  return {_mm512_maskz_permutexvar_epi16(UINT32_MAX << Distance, control.raw, source.raw)};
}

HWY_INLINE VecU16 load_windows(const std::uint16_t* const* addresses, std::size_t offset) {
  return hn::LoadU(TagU16(), *addresses + offset);
}

#else

/// Converts `indices`, which are relative to each window, to a shuffle control for
/// shuffle_windows(). Element i consists of the bytes 2i and 2i + 1.
HWY_INLINE VecU16 make_shuffle_control(VecU16 indices) {
  return hn::Add(hn::Mul(indices, hn::Set(TagU16(), 0x0202)), hn::Set(TagU16(), 0x0100));
}

/// Returns the elements of `source` that `control` selects within each window.
HWY_INLINE VecU16 shuffle_windows(VecU16 source, VecU16 control) {
  return hn::TableLookupBytes(source, control);
}

/// Shifts the elements of each window up by `Distance` indices, and fills with zeros.
template <int Distance>
HWY_INLINE VecU16 shift_elements_up(VecU16 source) {
  return hn::ShiftLeftLanes<Distance>(TagU16(), source);
}

/// Loads window i from `addresses[i] + offset`.
HWY_INLINE VecU16 load_windows(const std::uint16_t* const* addresses, std::size_t offset) {
  return load_blocks(TagU16(), addresses, offset);
}

#endif

/// Returns the inclusive prefix sums within each window.
template <int Step = 1>
HWY_INLINE VecU16 compute_prefix_sums(VecU16 values) {
  if constexpr (Step < window_cells)
    return compute_prefix_sums<2 * Step>(hn::Add(values, shift_elements_up<Step>(values)));
  return values;
}

/// Returns the inclusive prefix maxima within each window.
template <int Step = 1>
HWY_INLINE VecU16 compute_prefix_maxima(VecU16 values) {
  if constexpr (Step < window_cells)
    return compute_prefix_maxima<2 * Step>(hn::Max(values, shift_elements_up<Step>(values)));
  return values;
}

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
