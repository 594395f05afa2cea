#pragma once

// The tests of this directory are linked twice: with emulated GPUs, and with the real runtime.

#include "cuda/devices.hpp"
#include "cuda/gpu_evaluator.hpp"
#include "tests/support/helpers.hpp"

namespace nqueens::test {

/// Returns whether the GPUs are emulated. Emulated kernels are about 10,000 times slower than real
/// kernels, so tests give them smaller inputs.
inline bool is_gpu_emulated() { return cuda::find_gpus().front().name == "Emulated GPU"; }

inline const Options on_gpus{.device = {Device::Kind::cuda}};
inline const Options on_cpu{.device = {Device::Kind::cpu}};

/// Returns the limits of a GPU with 1 GiB free.
inline cuda::Limits make_limits(int n) { return cuda::choose_limits(n, std::size_t{1} << 30, 40); }

inline cuda::GpuEvaluator make_gpu_evaluator(const cuda::Limits& limits) {
  return {cuda::find_gpus().front().index, limits, std::make_shared<cuda::GpuClock>()};
}

/// Checks the sum of `terms` by `evaluator` against backtracking, and returns that sum.
inline core::Uint128 check_terms(core::Evaluator& evaluator, const core::Terms& terms) {
  core::Uint128 expected = 0;
  core::Uint128 actual = 0;
  sum_terms_with_backtracking(terms, {},
                              [&](core::Uint128 sum, int /*count*/) { expected += sum; });
  evaluator.sum_terms(terms, {}, [&](core::Uint128 sum, int /*count*/) { actual += sum; });
  CHECK(core::convert_to_count(actual) == core::convert_to_count(expected));
  return actual;
}

/// Checks the sum of each of `units` by `evaluator` against backtracking, and returns the total.
inline Count check_units(core::Evaluator& evaluator, const core::Units& units) {
  core::Uint128 total = 0;
  for (std::uint64_t unit = 0; unit < units.size(); ++unit) {
    INFO("n = ", units.get_board().get_board_size(), ", ", get_scheme_name(units.get_scheme()),
         ", unit ", unit);
    total += check_terms(evaluator, units.get_terms(unit));
  }
  return core::convert_to_count(total);
}

}  // namespace nqueens::test
