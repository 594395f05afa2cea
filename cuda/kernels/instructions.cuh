#pragma once

// Wrappers for PTX instructions that nvcc does not reliably generate. Each has an equivalent in
// plain C++ for the emulated GPUs.

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

namespace nqueens::cuda {

/// The outputs of a full adder in each bit position.
struct BitSums {
  std::uint32_t sum;
  std::uint32_t carry;
};

__device__ __forceinline__ BitSums add_bits(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
#ifdef __CUDACC__
  BitSums sums;
  asm("lop3.b32 %0, %1, %2, %3, 0x96;" : "=r"(sums.sum) : "r"(a), "r"(b), "r"(c));
  asm("lop3.b32 %0, %1, %2, %3, 0xE8;" : "=r"(sums.carry) : "r"(a), "r"(b), "r"(c));
  return sums;
#else
  return {a ^ b ^ c, (a & b) | (a & c) | (b & c)};
#endif
}

/// Loads the read-only `Record` at `address` with one vector load. Its size and alignment must both
/// be 8 or 16 bytes.
template <class Record>
__device__ __forceinline__ Record load_vector(const Record* address) {
#ifdef __CUDACC__
  using Vector = std::conditional_t<sizeof(Record) == sizeof(uint2), uint2, uint4>;
  static_assert(sizeof(Record) == sizeof(Vector) && alignof(Record) == alignof(Vector));
  return __builtin_bit_cast(Record, __ldg(reinterpret_cast<const Vector*>(address)));
#else
  return *address;
#endif
}

/// Replaces each of bytes 0 to 2 by eight copies of its top bit, and keeps byte 3.
__device__ __forceinline__ std::uint32_t spread_top_bits(std::uint32_t bytes) {
#ifdef __CUDACC__
  asm("prmt.b32 %0, %0, 0, 0x3A98;" : "+r"(bytes));
  return bytes;
#else
  return (bytes & 0xFF000000) | (bytes >> 7 & 0x010101) * 0xFF;
#endif
}

}  // namespace nqueens::cuda
