#include <algorithm>
#include <ranges>

#include "core/invalid_argument.hpp"
#include "core/join_text.hpp"
#include "core/simd/dispatch.hpp"

namespace nqueens::core {
namespace {

#ifdef __x86_64__
// Returns the bit mask of the Highway targets that this CPU can run. Highway's own detection needs
// libhwy, which in 1.0.3 spends 4 ms calibrating a timer when it is loaded. Each test covers the
// instructions that Highway enables for the target, except the cryptographic, half-precision and
// AVX-VNNI instructions, which no kernel contains.
long long detect_cpu_targets() {
  // A static initialiser may call this function before the runtime has detected the CPU's features.
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt")) return 0;
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool has_avx512 = has_avx2 && __builtin_cpu_supports("x86-64-v4");
  const bool is_ice_lake =
      has_avx512 && __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
      __builtin_cpu_supports("avx512bitalg") && __builtin_cpu_supports("avx512vpopcntdq") &&
      __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("gfni");
  return HWY_SSE4 | (has_avx2 ? HWY_AVX2 : 0) | (has_avx512 ? HWY_AVX3 : 0) |
         (is_ice_lake ? HWY_AVX3_DL : 0);
}
#else
// NEON is compiled only for 64-bit Arm, where every CPU has it.
long long detect_cpu_targets() { return NQUEENS_NEON; }
#endif

}  // namespace

std::vector<Simd> get_runnable_targets() {
  const long long runnable_mask = detect_cpu_targets() & HWY_TARGETS;
  std::vector<Simd> targets;
  for (const long long target : {HWY_AVX3_DL, HWY_AVX3, HWY_AVX2, HWY_SSE4, NQUEENS_NEON}) {
    if ((runnable_mask & target) != 0) targets.push_back(convert_to_simd_target(target));
  }
  targets.push_back(Simd::portable);
  return targets;
}

Simd select_runnable_target(Simd requested) {
  const std::vector<Simd> targets = get_runnable_targets();
  if (requested == Simd::automatic) return targets.front();
  if (std::ranges::contains(targets, requested)) return requested;
  throw_invalid_argument(
      "this build or this CPU does not support the SIMD target {}; it supports {}", name(requested),
      join_text(targets | std::views::transform([](Simd target) { return name(target); }), ", "));
}

}  // namespace nqueens::core
