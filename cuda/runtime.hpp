#pragma once

// The only interface to the CUDA runtime. nvcc compiles runtime.cu with an older host compiler than
// the rest of the library, so these functions take and return only plain structs and pointers.

#include <cstddef>

#include "cuda/kernel_arguments.hpp"

namespace nqueens::cuda {

/// Throws a DeviceError that names `operation`, `device` and `cause`. `device` is -1 for an
/// operation that uses no device. The functions below call this for every failed CUDA call. It is
/// defined in devices.cpp, which nvcc does not compile.
[[noreturn]] void throw_device_error(int device, const char* operation, const char* cause);

struct DeviceProperties {
  char name[256];  // NOLINT(modernize-avoid-c-arrays)
  /// 10 * major + minor: 75 for compute capability 7.5.
  int compute_capability;
  int multiprocessor_count;
  std::size_t memory_bytes;
};

bool has_driver();
int count_devices();
DeviceProperties read_device_properties(int device);

/// Makes `device` the calling thread's current device, and returns its free memory in bytes.
std::size_t read_free_memory(int device);

/// A CUDA stream on one device, with a buffer of device memory and a buffer of pinned host memory.
/// Every method that calls CUDA makes that device the calling thread's current device.
class Stream {
 public:
  Stream(int device, std::size_t device_bytes, std::size_t host_bytes);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  [[nodiscard]] std::byte* get_device_memory() const { return device_memory_; }
  [[nodiscard]] std::byte* get_host_memory() const { return host_memory_; }

  /// copy_bytes(), clear_bytes() and launch_kernel() enqueue their work and do not wait for it.
  void copy_bytes(void* destination, const void* source, std::size_t size);
  void clear_bytes(void* destination, std::size_t size);
  void launch_kernel(const ExtendArguments& arguments);
  void launch_kernel(const CountArguments& arguments);
  void launch_kernel(const ChecksumArguments& arguments);
  void launch_kernel(const MultiplyArguments& arguments);

  /// Sleeps until all enqueued work is complete.
  void wait_until_idle();

 private:
  void release_resources() noexcept;

  int device_;
  /// `stream_` is a cudaStream_t and `event_` is a cudaEvent_t.
  void* stream_ = nullptr;
  void* event_ = nullptr;
  std::byte* device_memory_ = nullptr;
  std::byte* host_memory_ = nullptr;
};

}  // namespace nqueens::cuda
