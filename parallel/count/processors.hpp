#pragma once

// The processors that work on one count: the job's CPU threads, and GPUs.

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/split/units/evaluator.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens::parallel {

/// Returns the GPUs that `device` selects for work that would take `cpu_seconds` of wall-clock time
/// on the CPU alone. Throws std::invalid_argument if `device` names a GPU that does not exist.
std::vector<Gpu> select_gpus(const Device& device, double cpu_seconds);

/// Returns the number of CPU cores that count about as fast as `gpus` together.
double estimate_equivalent_cores(const std::vector<Gpu>& gpus);

/// The CPU, or one GPU. A journal records a separate run for each processor.
struct Processor {
  /// Empty for the CPU.
  std::optional<Gpu> gpu{};
  /// The number of CPU threads that count, or of host threads that submit work to the GPU.
  int thread_count = 0;
  /// For a GPU, one evaluator per host thread. Empty for the CPU.
  std::vector<std::unique_ptr<core::Evaluator>> evaluators{};
};

/// Opens the GPUs of select_gpus() for a board of size `n`. A GPU that cannot be opened is skipped
/// with Device::Kind::all, and otherwise causes a DeviceError. Throws Mismatch if a GPU fails
/// its self-test.
std::vector<Processor> open_gpus(const Device& device, int n, double cpu_seconds);

/// Returns the CPU, unless the job's device is Device::Kind::cuda, followed by the GPUs of
/// open_gpus(), for work that would take `core_seconds` of CPU time.
std::vector<Processor> open_processors(const Job& job, int n, double core_seconds);

/// Creates the evaluator of one CPU thread.
using EvaluatorFactory = std::function<std::unique_ptr<core::Evaluator>()>;

/// Calls `run_worker(evaluator, processor_index)` concurrently on every thread of `processors`, and
/// throws as Job::run_workers() does. `make_cpu_evaluator` may be empty if `processors` has only
/// GPUs.
void run_workers_on_processors(std::span<const Processor> processors, Job& job,
                               const EvaluatorFactory& make_cpu_evaluator,
                               const std::function<void(core::Evaluator&, int)>& run_worker);

}  // namespace nqueens::parallel
