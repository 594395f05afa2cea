#pragma once

// Operations on 16-byte vectors. They use the compiler's vector extension, for code that is
// compiled once instead of once for each Highway target.

#include <bit>
#include <cstdint>
#include <cstring>

namespace nqueens::core {

using Bytes = std::int8_t __attribute__((vector_size(16)));

inline Bytes load_bytes(const std::uint8_t* source) {
  Bytes bytes;
  std::memcpy(&bytes, source, sizeof bytes);
  return bytes;
}

inline void store_bytes(Bytes bytes, std::uint8_t* destination) {
  std::memcpy(destination, &bytes, sizeof bytes);
}

/// Interleaves the lower halves of two vectors: even[0], odd[0], even[1], odd[1] and so on.
inline Bytes interleave_lower_bytes(Bytes even, Bytes odd) {
  return __builtin_shufflevector(even, odd, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

/// Interleaves the upper halves of two vectors: even[8], odd[8], even[9], odd[9] and so on.
inline Bytes interleave_upper_bytes(Bytes even, Bytes odd) {
  return __builtin_shufflevector(even, odd, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30,
                                 15, 31);
}

/// Converts `value` from the native byte order to `Order`, or back.
template <std::endian Order>
std::uint64_t convert_byte_order(std::uint64_t value) {
  return Order == std::endian::native ? value : std::byteswap(value);
}

/// Loads a 64-bit integer in the byte order `Order`. `source` need not be aligned.
template <std::endian Order>
std::uint64_t load_uint64(const void* source) {
  std::uint64_t value = 0;
  std::memcpy(&value, source, sizeof value);
  return convert_byte_order<Order>(value);
}

}  // namespace nqueens::core
