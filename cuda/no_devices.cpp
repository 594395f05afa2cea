// The CUDA back end of a build without nvcc.

#include "cuda/devices.hpp"

namespace nqueens::cuda {

std::vector<Gpu> find_gpus() { throw DeviceError("this build of nqueens has no CUDA back end"); }

std::vector<std::unique_ptr<core::Evaluator>> open_gpu(const Gpu& gpu, int /*n*/) {
  throw DeviceError(to_string(gpu) + " needs a build of nqueens with the CUDA back end");
}

}  // namespace nqueens::cuda
