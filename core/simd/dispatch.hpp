#pragma once

// Run-time selection of a kernel's SIMD target. Highway compiles a kernel's source once for each
// target, and the toggling include guards of the -inl.hpp files let them be included each time.
// Highway's own dispatch is process-wide, so NQUEENS_DISPATCH selects the copy for each call
// instead. Include this header before any Highway header.

#include "core/simd/targets.hpp"

// Compile exactly the targets that `Simd` enumerates, regardless of the compiler's baseline.
#ifndef NQUEENS_VECTOR_TARGETS
#define NQUEENS_VECTOR_TARGETS (HWY_AVX3_DL | HWY_AVX3 | HWY_AVX2 | HWY_SSE4)
#endif
#define HWY_WANT_AVX3_DL
#define HWY_COMPILE_ALL_ATTAINABLE
// Make the portable target HWY_SCALAR. Highway's default, HWY_EMU128, takes longer to compile, and
// runs the `dfs` engine several times more slowly.
#define HWY_BROKEN_EMU128 1
// Bits 28 and 29 are NEON with and without AES. They are literals because Highway defines their
// names in the same header that reads this macro, and before 1.0.4 defines only the first.
#define HWY_DISABLED_TARGETS ~(NQUEENS_VECTOR_TARGETS | (3LL << 28) | HWY_SCALAR)

#include <hwy/detect_targets.h>

// From Highway 1.0.4 on, HWY_NEON denotes a different target, which requires the AES instructions.
#ifdef HWY_NEON_WITHOUT_AES
#define NQUEENS_NEON HWY_NEON_WITHOUT_AES
#define NQUEENS_CHOOSE_NEON HWY_CHOOSE_NEON_WITHOUT_AES
#else
#define NQUEENS_NEON HWY_NEON
#define NQUEENS_CHOOSE_NEON HWY_CHOOSE_NEON
#endif
static_assert((HWY_DISABLED_TARGETS & NQUEENS_NEON) == 0);

namespace nqueens::core {

/// Returns the `Simd` value for `highway_target`, so that a kernel can report which copy ran.
constexpr Simd convert_to_simd_target(long long highway_target) {
  switch (highway_target) {
    case HWY_AVX3_DL: return Simd::avx512_icl;
    case HWY_AVX3: return Simd::avx512;
    case HWY_AVX2: return Simd::avx2;
    case HWY_SSE4: return Simd::sse4;
    case NQUEENS_NEON: return Simd::neon;
    default: return Simd::portable;
  }
}

/// Returns the function for the SIMD target `select_runnable_target(requested)`.
template <class Function>
Function* select_kernel(Simd requested, Function* portable, decltype(portable) sse4,
                        decltype(portable) avx2, decltype(portable) avx512,
                        decltype(portable) avx512_icl, decltype(portable) neon) {
  switch (select_runnable_target(requested)) {
    case Simd::sse4: return sse4;
    case Simd::avx2: return avx2;
    case Simd::avx512: return avx512;
    case Simd::avx512_icl: return avx512_icl;
    case Simd::neon: return neon;
    default: return portable;
  }
}

}  // namespace nqueens::core

/// Yields a pointer to the copy of `function` compiled for `simd`. Throws std::invalid_argument if
/// this build or this CPU does not support `simd`.
#define NQUEENS_DISPATCH(function, simd)                                                         \
  ::nqueens::core::select_kernel(simd, HWY_CHOOSE_FALLBACK(function), HWY_CHOOSE_SSE4(function), \
                                 HWY_CHOOSE_AVX2(function), HWY_CHOOSE_AVX3(function),           \
                                 HWY_CHOOSE_AVX3_DL(function), NQUEENS_CHOOSE_NEON(function))
