#pragma once

// The choice between the CPU and NVIDIA GPUs for a count; see docs/gpu.md.

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)
namespace nqueens {

/// The processors that a count, a projection or an audit may use. Counts are identical on every
/// device.
struct Device {
  enum class Kind {
    /// The CPU threads, as for `cpu`. No GPU is used by default, because none has run this release.
    automatic,
    /// The CPU threads only. The CUDA driver is not loaded.
    cpu,
    /// GPUs only. Requires Engine::split, or Engine::automatic, which then selects Engine::split.
    cuda,
    /// The CPU threads, and also every usable GPU if the threads alone would take over two seconds.
    all,
  };

  Kind kind = Kind::automatic;
  /// For Kind::cuda: distinct values of Gpu::index, or empty (the default) for every GPU. Must be
  /// empty for the other kinds. A call throws std::invalid_argument if a GPU is not available.
  std::vector<int> gpu_indices{};

  friend bool operator==(const Device&, const Device&) = default;
};

/// Parses `text`, which is "auto", "cpu", "all", "cuda" or a list such as "cuda:0,2". Throws
/// std::invalid_argument for any other text. Does not check that the GPUs exist.
[[nodiscard]] Device parse_device(std::string_view text);

/// Returns `device` in the syntax of parse_device(). Throws std::invalid_argument if `device.kind`
/// is not an enumerator.
[[nodiscard]] std::string to_string(const Device& device);

/// The properties of one GPU, as list_gpus() reports them.
struct Gpu {
  /// The CUDA device index, which follows CUDA_VISIBLE_DEVICES.
  int index = 0;
  /// The model name, such as "NVIDIA H200".
  std::string name{};
  /// The number of streaming multiprocessors.
  int multiprocessor_count = 0;
  /// The total device memory, in bytes.
  std::uint64_t memory_bytes = 0;
};

/// Returns the index and name of `gpu`, such as "cuda:0 NVIDIA H200", as in Provenance::device.
[[nodiscard]] std::string to_string(const Gpu& gpu);

/// Returns the GPUs that a count can use: none without a CUDA driver, or in a build without the
/// CUDA back end. Never throws DeviceError. The first call loads the driver, which can take a
/// second.
[[nodiscard]] std::vector<Gpu> list_gpus();

/// Thrown when a GPU cannot be initialised, or fails during a call. A journal keeps the units that
/// were finished before the failure.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace nqueens
#pragma GCC visibility pop
