#include "cuda/devices.hpp"

#include "core/format_text.hpp"
#include "core/split/units/units.hpp"
#include "cuda/gpu_evaluator.hpp"
#include "nqueens/options.hpp"

namespace nqueens::cuda {
namespace {

constexpr int min_compute_capability = 75;
constexpr int max_test_n = 16;

// Throws Mismatch unless `evaluator` agrees with CPU backtracking on up to three row sets each for
// n = 9, 15 and `max_test_n`. These inputs include padding rows, stored prefix levels and walks, so
// they cover every code path of the kernels.
void test_evaluator(const Gpu& gpu, core::Evaluator& evaluator) {
  for (const core::Units& units :
       {core::Units(9), core::Units(15), core::Units(max_test_n, core::UnitScheme::walks)}) {
    const std::uint64_t unit =
        units.get_strata()[units.get_scheme() == core::UnitScheme::walks ? 1 : 0].first_unit;
    core::Terms terms = units.get_terms(unit);
    terms.odd_rows.resize(std::min<std::size_t>(terms.odd_rows.size(), 3));
    core::Uint128 expected = 0;
    core::Uint128 actual = 0;
    sum_terms_with_backtracking(terms, {},
                                [&](core::Uint128 sum, int /*count*/) { expected += sum; });
    evaluator.sum_terms(terms, {}, [&](core::Uint128 sum, int /*count*/) { actual += sum; });
    if (actual != expected) {
      throw Mismatch(
          format_text("MISMATCH: {} failed its self-test: the GPU computed {} for a unit of n = "
                      "{}, but the CPU computed {}",
                      to_string(gpu), actual, units.get_board().get_board_size(), expected));
    }
  }
}

}  // namespace

void throw_device_error(int device, const char* operation, const char* cause) {
  throw DeviceError(format_text("{} failed{}: {}", operation,
                                device < 0 ? "" : format_text(" on cuda:{}", device), cause));
}

std::vector<Gpu> find_gpus() {
  if (!has_driver()) throw DeviceError("no CUDA driver is installed");
  std::vector<Gpu> gpus;
  const int device_count = count_devices();
  for (int index = 0; index < device_count; ++index) {
    const DeviceProperties properties = read_device_properties(index);
    if (properties.compute_capability < min_compute_capability) continue;
    gpus.push_back(
        {index, properties.name, properties.multiprocessor_count, properties.memory_bytes});
  }
  if (gpus.empty())
    throw DeviceError(
        format_text("none of {} GPUs has compute capability 7.5 or higher", device_count));
  return gpus;
}

std::vector<std::unique_ptr<core::Evaluator>> open_gpu(const Gpu& gpu, int n) {
  const std::size_t free_bytes = read_free_memory(gpu.index);
  if (free_bytes < min_free_bytes) {
    throw DeviceError(format_text("{} has {} MiB of free memory, but a count needs {} MiB",
                                  to_string(gpu), free_bytes >> 20, min_free_bytes >> 20));
  }
  const Limits limits =
      choose_limits(std::max(n, max_test_n), free_bytes, gpu.multiprocessor_count);
  const auto clock = std::make_shared<GpuClock>();
  std::vector<std::unique_ptr<core::Evaluator>> evaluators(limits.worker_count);
  for (auto& evaluator : evaluators)
    evaluator = std::make_unique<GpuEvaluator>(gpu.index, limits, clock);
  test_evaluator(gpu, *evaluators.front());
  return evaluators;
}

}  // namespace nqueens::cuda
