#pragma once

// Emulates the subset of CUDA that cuda/runtime.cu uses, so that the host compiler can build that
// file and the CPU can run its kernels. devices.cpp describes the emulated GPUs.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

// NOLINTBEGIN(readability-identifier-naming,modernize-avoid-c-arrays): the names are CUDA's.

#define __global__ inline
#define __device__
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)
// A host thread runs one warp at a time, and no kernel shares memory between warps.
#define __shared__ static thread_local

struct dim3 {
  explicit dim3(unsigned x_size = 1, unsigned y_size = 1, unsigned z_size = 1)
      : x(x_size), y(y_size), z(z_size) {}
  unsigned x, y, z;
};

struct uint3 {
  unsigned x, y, z;
};

inline thread_local constinit uint3 threadIdx{};
inline thread_local constinit uint3 blockIdx{};

namespace nqueens::test::emulation {

/// Blocks until every lane of the warp has called this function, and returns each lane's `value`.
std::span<const std::uint64_t, 32> exchange_values(std::uint64_t value);

/// Runs `thread` for each thread of a grid. Returns false if the lanes of a warp diverged.
bool run_grid(dim3 grid, unsigned block_size, const std::function<void()>& thread);

}  // namespace nqueens::test::emulation

template <class Value>
Value __shfl_sync(unsigned /*mask*/, Value value, unsigned lane) {
  return static_cast<Value>(nqueens::test::emulation::exchange_values(value)[lane % 32]);
}

template <class Value>
Value __shfl_xor_sync(unsigned mask, Value value, unsigned distance) {
  return __shfl_sync(mask, value, threadIdx.x ^ distance);
}

inline unsigned __ballot_sync(unsigned /*mask*/, bool vote) {
  unsigned votes = 0;
  for (int lane = 0;
       const std::uint64_t value : nqueens::test::emulation::exchange_values(vote ? 1 : 0))
    votes |= static_cast<unsigned>(value) << lane++;
  return votes;
}

inline void __syncwarp() { nqueens::test::emulation::exchange_values(0); }
inline int __popc(unsigned bits) { return std::popcount(bits); }
inline int __ffs(unsigned bits) { return bits == 0 ? 0 : std::countr_zero(bits) + 1; }

inline unsigned __umulhi(unsigned left, unsigned right) {
  return static_cast<unsigned>(std::uint64_t{left} * right >> 32);
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32 | low) << shift % 32 >> 32);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
  unsigned result = 0;
  for (int index = 0; index < 4; ++index)
    result |= static_cast<unsigned>(bytes >> 8 * (selector >> 4 * index & 7) & 0xFF) << 8 * index;
  return result;
}

inline unsigned __dp4a(unsigned left, unsigned right, unsigned sum) {
  for (int shift = 0; shift < 32; shift += 8)
    sum += (left >> shift & 0xFF) * (right >> shift & 0xFF);
  return sum;
}

template <class Value>
Value min(Value left, Value right) {
  return std::min(left, right);
}

// Each stream has its own memory and runs on one host thread, so atomicAdd() and atomicMax() need
// no atomic instructions.
inline unsigned long long atomicAdd(unsigned long long* address, unsigned long long value) {
  return (*address += value) - value;
}

inline void atomicMax(unsigned long long* address, unsigned long long value) {
  *address = std::max(*address, value);
}

enum cudaError_t {
  cudaSuccess,
  cudaErrorNoDevice,
  cudaErrorInvalidDevice,
  cudaErrorMemoryAllocation,
  cudaErrorInvalidConfiguration,
  cudaErrorLaunchFailure,
};
enum { cudaMemcpyDefault, cudaStreamNonBlocking, cudaEventBlockingSync, cudaEventDisableTiming };
using cudaStream_t = struct EmulatedStream*;
using cudaEvent_t = struct EmulatedEvent*;

struct cudaDeviceProp {
  char name[256];
  int major;
  int minor;
  int multiProcessorCount;
  std::size_t totalGlobalMem;
};

struct cudaLaunchConfig_t {
  dim3 gridDim = dim3();
  dim3 blockDim = dim3();
  cudaStream_t stream;
};

const char* cudaGetErrorString(cudaError_t status);
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes);
cudaError_t cudaMalloc(std::byte** address, std::size_t size);
cudaError_t cudaMallocHost(std::byte** address, std::size_t size);
cudaError_t cudaFree(std::byte* address);
cudaError_t cudaFreeHost(std::byte* address);
cudaError_t cudaMemcpyAsync(void* destination, const void* source, std::size_t size, int kind,
                            cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* destination, int value, std::size_t size, cudaStream_t stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventDestroy(cudaEvent_t event);

namespace nqueens::test::emulation {

/// Checks the configuration as a GPU would, and calls run_grid().
cudaError_t launch_grid(const cudaLaunchConfig_t& configuration,
                        const std::function<void()>& thread);

}  // namespace nqueens::test::emulation

template <class Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* configuration, void (*kernel)(Arguments),
                               const Arguments& arguments) {
  return nqueens::test::emulation::launch_grid(*configuration, [&] { kernel(arguments); });
}

// NOLINTEND(readability-identifier-naming,modernize-avoid-c-arrays)
