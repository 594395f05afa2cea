#pragma once

// Random integers that are reproducible across platforms.

#include <cstdint>
#include <random>

namespace nqueens::core {

/// Returns a random integer in [0, `bound`), almost exactly uniform. Unlike the distributions of
/// <random>, it gives the same result with every standard library.
inline int draw_random_index(int bound, std::mt19937_64& generator) {
  return static_cast<int>((generator() >> 32) * static_cast<std::uint64_t>(bound) >> 32);
}

}  // namespace nqueens::core
