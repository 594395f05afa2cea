#include <cuda_runtime.h>

#include <cstring>

#include "cuda/kernels/count_suffixes.cuh"
#include "cuda/kernels/multiply_matrices.cuh"
#include "cuda/runtime.hpp"

namespace nqueens::cuda {
namespace {

void check_cuda_status(int device, const char* operation, cudaError_t status) {
  if (status != cudaSuccess) throw_device_error(device, operation, cudaGetErrorString(status));
}

void select_device(int device) {
  check_cuda_status(device, "cudaSetDevice", cudaSetDevice(device));
}

unsigned count_groups(std::size_t item_count, std::size_t group_size) {
  return static_cast<unsigned>((item_count + group_size - 1) / group_size);
}

template <class Arguments>
void launch_grid(int device, void* stream, const char* name, void (*kernel)(Arguments), dim3 grid,
                 const Arguments& arguments) {
  select_device(device);
  cudaLaunchConfig_t configuration{};
  configuration.gridDim = grid;
  configuration.blockDim = dim3(threads_per_block);
  configuration.stream = static_cast<cudaStream_t>(stream);
  check_cuda_status(device, name, cudaLaunchKernelEx(&configuration, kernel, arguments));
}

}  // namespace

bool has_driver() {
  int version = 0;
  check_cuda_status(-1, "cudaDriverGetVersion", cudaDriverGetVersion(&version));
  return version != 0;
}

int count_devices() {
  int device_count = 0;
  check_cuda_status(-1, "cudaGetDeviceCount", cudaGetDeviceCount(&device_count));
  return device_count;
}

DeviceProperties read_device_properties(int device) {
  cudaDeviceProp source{};
  check_cuda_status(device, "cudaGetDeviceProperties", cudaGetDeviceProperties(&source, device));
  DeviceProperties properties{
      {}, 10 * source.major + source.minor, source.multiProcessorCount, source.totalGlobalMem};
  std::memcpy(properties.name, source.name, sizeof properties.name - 1);
  return properties;
}

std::size_t read_free_memory(int device) {
  select_device(device);
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check_cuda_status(device, "cudaMemGetInfo", cudaMemGetInfo(&free_bytes, &total_bytes));
  return free_bytes;
}

Stream::Stream(int device, std::size_t device_bytes, std::size_t host_bytes) : device_(device) {
  select_device(device);
  try {
    cudaStream_t stream = nullptr;
    check_cuda_status(device, "cudaStreamCreateWithFlags",
                      cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    stream_ = stream;
    // cudaStreamSynchronize() would busy-wait on a core that the CPU workers need, so
    // wait_until_idle() blocks on this event instead.
    cudaEvent_t event = nullptr;
    check_cuda_status(
        device, "cudaEventCreateWithFlags",
        cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming));
    event_ = event;
    check_cuda_status(device, "cudaMalloc", cudaMalloc(&device_memory_, device_bytes));
    check_cuda_status(device, "cudaMallocHost", cudaMallocHost(&host_memory_, host_bytes));
  } catch (...) {
    release_resources();
    throw;
  }
}

Stream::~Stream() { release_resources(); }

// These calls fail only on a device that has already failed. No result depends on them, because a
// sum is used only after wait_until_idle() has succeeded.
void Stream::release_resources() noexcept {
  if (cudaSetDevice(device_) != cudaSuccess) return;
  if (stream_ != nullptr) cudaStreamSynchronize(static_cast<cudaStream_t>(stream_));
  cudaFreeHost(host_memory_);
  cudaFree(device_memory_);
  if (event_ != nullptr) cudaEventDestroy(static_cast<cudaEvent_t>(event_));
  if (stream_ != nullptr) cudaStreamDestroy(static_cast<cudaStream_t>(stream_));
}

// NOLINTBEGIN(readability-make-member-function-const): they change the state of the stream.

void Stream::copy_bytes(void* destination, const void* source, std::size_t size) {
  select_device(device_);
  check_cuda_status(device_, "cudaMemcpyAsync",
                    cudaMemcpyAsync(destination, source, size, cudaMemcpyDefault,
                                    static_cast<cudaStream_t>(stream_)));
}

void Stream::clear_bytes(void* destination, std::size_t size) {
  select_device(device_);
  check_cuda_status(device_, "cudaMemsetAsync",
                    cudaMemsetAsync(destination, 0, size, static_cast<cudaStream_t>(stream_)));
}

void Stream::launch_kernel(const ExtendArguments& arguments) {
  const dim3 grid(count_groups(arguments.extension.set_count, warps_per_block),
                  count_groups(arguments.extension.cell_count, cells_per_extending_warp),
                  arguments.node_count);
  launch_grid(device_, stream_, "the launch of extend_states", extend_states, grid, arguments);
}

void Stream::launch_kernel(const CountArguments& arguments) {
  const dim3 grid(
      count_groups(arguments.extension.set_count, warps_per_block),
      count_groups(arguments.extension.cell_count, arguments.format.get_cells_per_word()),
      arguments.bundle_count);
  launch_grid(device_, stream_, "the launch of count_suffixes", count_suffixes, grid, arguments);
}

void Stream::launch_kernel(const ChecksumArguments& arguments) {
  const dim3 grid(
      count_groups(arguments.word_count, words_per_checksum_thread * threads_per_block));
  launch_grid(device_, stream_, "the launch of subtract_counters", subtract_counters, grid,
              arguments);
}

void Stream::launch_kernel(const MultiplyArguments& arguments) {
  const dim3 grid(count_groups(arguments.even_cell_count, warps_per_block * even_cells_per_warp),
                  count_groups(arguments.odd_cell_count, odd_cells_per_warp), arguments.walk_count);
  launch_grid(device_, stream_, "the launch of multiply_matrices", multiply_matrices, grid,
              arguments);
}

void Stream::wait_until_idle() {
  select_device(device_);
  auto* const event = static_cast<cudaEvent_t>(event_);
  check_cuda_status(device_, "cudaEventRecord",
                    cudaEventRecord(event, static_cast<cudaStream_t>(stream_)));
  check_cuda_status(device_, "a kernel or a copy", cudaEventSynchronize(event));
}

// NOLINTEND(readability-make-member-function-const)

}  // namespace nqueens::cuda
