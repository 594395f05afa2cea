#pragma once

// Detection of the available SIMD targets.

#include <vector>

#include "nqueens/options.hpp"

namespace nqueens::core {

/// Returns the SIMD targets that this build has kernels for and this CPU can run, best first. The
/// last is always `Simd::portable`.
std::vector<Simd> get_runnable_targets();

/// Returns `requested`, or the best runnable target if `requested` is `Simd::automatic`. Throws
/// std::invalid_argument if `requested` is not runnable.
Simd select_runnable_target(Simd requested);

}  // namespace nqueens::core
