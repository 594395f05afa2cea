#pragma once

// Conversions between the public `Count` type and the compiler's 128-bit integer.

#include <cstdint>

#include "nqueens/count.hpp"

namespace nqueens::core {

/// The built-in integer with the range of `Count`, used for arithmetic.
__extension__ using Uint128 = unsigned __int128;

constexpr Uint128 convert_to_uint128(Count count) {
  return Uint128{count.high()} << 64 | count.low();
}

constexpr Count convert_to_count(Uint128 value) {
  return {static_cast<std::uint64_t>(value >> 64), static_cast<std::uint64_t>(value)};
}

}  // namespace nqueens::core
