#pragma once

// The library's interface to the CUDA back end. devices.cpp implements it, or no_devices.cpp in a
// build without nvcc.

#include <memory>
#include <vector>

#include "core/split/units/evaluator.hpp"
#include "nqueens/device.hpp"

namespace nqueens::cuda {

/// Returns the GPUs that can run the kernels, in index order. Throws DeviceError with the cause if
/// there is no such GPU.
std::vector<Gpu> find_gpus();

/// Allocates buffers on `gpu` for a board of size `n`, runs a self-test against the CPU, and
/// returns one evaluator for each host thread that submits work to `gpu`. Makes `gpu` the calling
/// thread's current device. Throws DeviceError if `gpu` cannot be used, and Mismatch if the
/// self-test fails.
std::vector<std::unique_ptr<core::Evaluator>> open_gpu(const Gpu& gpu, int n);

}  // namespace nqueens::cuda
