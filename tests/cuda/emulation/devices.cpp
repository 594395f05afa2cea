// The emulated GPUs, which run enqueued work synchronously on the calling thread. They are
// configured by environment variables, so that tests can also configure them in child processes:
//
//   EMULATED_GPUS         the number of GPUs; 2 by default
//   EMULATED_FREE_MIB     the free memory of each GPU, in MiB; 6144 by default
//   EMULATED_FAILURE_AT   the 1-based index from which all stream synchronisations fail
//   EMULATED_WRONG_SUMS   if 1, the copy to the host flips one bit of each sum

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

#include "cuda/kernel_arguments.hpp"
#include "cuda_runtime.h"

struct EmulatedStream {
  long synchronization_count = 0;
};

struct EmulatedEvent {
  EmulatedStream* stream = nullptr;
};

namespace {

long read_environment_integer(const char* name, long default_value) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::strtol(text, nullptr, 10) : default_value;
}

std::size_t read_memory_size() { return read_environment_integer("EMULATED_FREE_MIB", 6144) << 20; }

struct Allocation {
  int device;
  std::size_t size;
};

thread_local int current_device = 0;
std::mutex allocation_mutex;
std::map<std::byte*, Allocation> allocations;

std::size_t count_free_bytes() {
  const std::scoped_lock lock(allocation_mutex);
  std::size_t free_bytes = read_memory_size();
  for (const auto& [address, allocation] : allocations)
    free_bytes -= allocation.device == current_device ? allocation.size : 0;
  return free_bytes;
}

// Allocates `size` bytes with mmap(), so that pages that are never accessed use no physical memory.
cudaError_t map_memory(std::byte** address, std::size_t size, int device) {
  void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return cudaErrorMemoryAllocation;
  const std::scoped_lock lock(allocation_mutex);
  *address = static_cast<std::byte*>(memory);
  allocations[*address] = {device, size};
  return cudaSuccess;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's.

const char* cudaGetErrorString(cudaError_t status) {
  switch (status) {
    case cudaSuccess: return "no error";
    case cudaErrorNoDevice: return "no CUDA-capable device is detected";
    case cudaErrorInvalidDevice: return "invalid device ordinal";
    case cudaErrorMemoryAllocation: return "out of memory";
    case cudaErrorInvalidConfiguration: return "invalid configuration argument";
    default: return "unspecified launch failure";
  }
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = 13000;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = static_cast<int>(read_environment_integer("EMULATED_GPUS", 2));
  return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  *properties = {"Emulated GPU", 7, 5, 40, read_memory_size()};
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  current_device = device;
  return device >= 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
  *free_bytes = count_free_bytes();
  *total_bytes = read_memory_size();
  return cudaSuccess;
}

cudaError_t cudaMalloc(std::byte** address, std::size_t size) {
  return size > count_free_bytes() ? cudaErrorMemoryAllocation
                                   : map_memory(address, size, current_device);
}

cudaError_t cudaMallocHost(std::byte** address, std::size_t size) {
  return map_memory(address, size, -1);
}

cudaError_t cudaFree(std::byte* address) {
  const std::scoped_lock lock(allocation_mutex);
  if (const auto entry = allocations.extract(address)) munmap(address, entry.mapped().size);
  return cudaSuccess;
}

cudaError_t cudaFreeHost(std::byte* address) { return cudaFree(address); }

cudaError_t cudaMemcpyAsync(void* destination, const void* source, std::size_t size, int /*kind*/,
                            cudaStream_t /*stream*/) {
  using nqueens::cuda::checksum_size;
  using nqueens::cuda::Word64;
  std::memcpy(destination, source, size);
  if (size == (checksum_size + nqueens::cuda::limb_count) * sizeof(Word64))
    static_cast<Word64*>(destination)[checksum_size] ^=
        read_environment_integer("EMULATED_WRONG_SUMS", 0);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* destination, int value, std::size_t size,
                            cudaStream_t /*stream*/) {
  std::memset(destination, value, size);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = new EmulatedStream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const long failure_index = read_environment_integer("EMULATED_FAILURE_AT", 0);
  return ++stream->synchronization_count >= failure_index && failure_index > 0
             ? cudaErrorLaunchFailure
             : cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new EmulatedEvent;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  event->stream = stream;
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) { return cudaStreamSynchronize(event->stream); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

// NOLINTEND(readability-identifier-naming)

namespace nqueens::test::emulation {

cudaError_t launch_grid(const cudaLaunchConfig_t& configuration,
                        const std::function<void()>& thread) {
  const dim3 grid = configuration.gridDim;
  if (std::min({grid.x, grid.y, grid.z}) == 0 || std::max(grid.y, grid.z) > 65535)
    return cudaErrorInvalidConfiguration;
  return run_grid(grid, configuration.blockDim.x, thread) ? cudaSuccess : cudaErrorLaunchFailure;
}

}  // namespace nqueens::test::emulation
