#include "parallel/count/processors.hpp"

#include <future>

#include "core/join_text.hpp"
#include "cuda/devices.hpp"

namespace nqueens::parallel {
namespace {

// Loading the driver and opening a GPU take about half of `min_cpu_seconds_for_gpus`.
constexpr double min_cpu_seconds_for_gpus = 2;

std::vector<Gpu> select_named_gpus(const Device& device) {
  std::vector<Gpu> gpus;
  try {
    gpus = cuda::find_gpus();
  } catch (const DeviceError& error) {
    throw_invalid_argument("the device {} is not available: {}", to_string(device), error.what());
  }
  if (device.gpu_indices.empty()) return gpus;
  std::vector<Gpu> selected;
  for (const int index : device.gpu_indices) {
    if (std::ranges::count(device.gpu_indices, index) > 1)
      throw_invalid_argument("the device {} names GPU {} more than once", to_string(device), index);
    const auto gpu = std::ranges::find(gpus, index, &Gpu::index);
    if (gpu == gpus.end()) {
      std::vector<std::string> names;
      names.reserve(gpus.size());
      for (const Gpu& usable_gpu : gpus) names.push_back(to_string(usable_gpu));
      throw_invalid_argument("the device cuda:{} is not available; the usable GPUs are {}", index,
                             join_text(names, ", "));
    }
    selected.push_back(*gpu);
  }
  return selected;
}

}  // namespace

std::vector<Gpu> select_gpus(const Device& device, double cpu_seconds) {
  if (device.kind == Device::Kind::cuda) return select_named_gpus(device);
  if (!device.gpu_indices.empty())
    throw_invalid_argument("Device::gpu_indices must be empty for the device {}",
                           to_string(device));
  if (device.kind != Device::Kind::all || cpu_seconds < min_cpu_seconds_for_gpus) return {};
  return list_gpus();
}

double estimate_equivalent_cores(const std::vector<Gpu>& gpus) {
  // `cores_per_multiprocessor` is estimated from instruction counts, not measured. It affects only
  // run time forecasts.
  constexpr double cores_per_multiprocessor = 1.5;
  double core_count = 0;
  for (const Gpu& gpu : gpus) core_count += cores_per_multiprocessor * gpu.multiprocessor_count;
  return core_count;
}

std::vector<Processor> open_gpus(const Device& device, int n, double cpu_seconds) {
  // Each GPU is opened on its own thread, so that the GPUs initialise concurrently and the calling
  // thread's current CUDA device is unchanged.
  std::vector<std::future<Processor>> futures;
  for (const Gpu& gpu : select_gpus(device, cpu_seconds)) {
    futures.push_back(std::async(std::launch::async, [gpu, n] {
      Processor processor{.gpu = gpu, .evaluators = cuda::open_gpu(gpu, n)};
      processor.thread_count = static_cast<int>(processor.evaluators.size());
      return processor;
    }));
  }
  std::vector<Processor> processors;
  for (std::future<Processor>& future : futures) {
    try {
      processors.push_back(future.get());
    } catch (const DeviceError&) {
      if (device.kind == Device::Kind::cuda) throw;
    }
  }
  return processors;
}

std::vector<Processor> open_processors(const Job& job, int n, double core_seconds) {
  const Device& device = job.get_options().device;
  std::vector<Processor> processors = open_gpus(device, n, core_seconds / job.get_thread_count());
  if (device.kind == Device::Kind::cuda) return processors;
  // Reserve `cores_per_gpu` cores for each GPU's host threads: a GPU is as fast as about a hundred
  // cores, and it idles whenever its host threads wait for a core.
  constexpr int cores_per_gpu = 2;
  const int available_core_count =
      get_available_cpu_count() - cores_per_gpu * static_cast<int>(processors.size());
  const int thread_count = processors.empty()
                               ? job.get_thread_count()
                               : std::clamp(available_core_count, 1, job.get_thread_count());
  processors.insert(processors.begin(), Processor{.thread_count = thread_count});
  return processors;
}

void run_workers_on_processors(std::span<const Processor> processors, Job& job,
                               const EvaluatorFactory& make_cpu_evaluator,
                               const std::function<void(core::Evaluator&, int)>& run_worker) {
  std::vector<std::function<void()>> gpu_workers;
  std::atomic<int> free_cpu_slot_count = 0;
  int cpu_index = 0;
  for (int index = 0; index < std::ssize(processors); ++index) {
    for (const auto& evaluator : processors[index].evaluators)
      gpu_workers.emplace_back([&run_worker, &evaluator, index] { run_worker(*evaluator, index); });
    if (processors[index].gpu) continue;
    cpu_index = index;
    free_cpu_slot_count = processors[index].thread_count;
  }
  const auto run_cpu_worker = [&] {
    if (free_cpu_slot_count-- > 0) run_worker(*make_cpu_evaluator(), cpu_index);
  };
  job.run_workers(run_cpu_worker, true, gpu_workers);
}

}  // namespace nqueens::parallel
