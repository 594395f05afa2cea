#include "cli/bench_sweep.hpp"

#include <algorithm>

namespace nqueens::cli {
namespace {

// Returns the workload `workload_name`, or this machine's default if the name is empty.
const Workload& select_workload(std::string_view workload_name) {
  for (const Workload& workload : workloads | std::views::reverse) {
    if (workload_name.empty() ? workload.min_cpu_count <= default_threads()
                              : workload.name == workload_name)
      return workload;
  }
  throw_invalid_argument("unknown workload '{}'; choose from {}", workload_name,
                         join_workload_names(", "));
}

int get_default_board_size(Engine engine) {
  using enum Engine;
  if (engine == split || engine == automatic) return 19;
  return engine == dfs || engine == split_scalar ? 16 : 12;
}

}  // namespace

std::string join_workload_names(std::string_view separator) {
  return join_text(workloads | std::views::transform(&Workload::name), separator);
}

BenchSweep apply_sweep_defaults(const Request& request) {
  BenchSweep sweep = request.sweep;
  const Options& options = request.options;
  const bool is_custom = !sweep.board_sizes.empty() || !sweep.engines.empty();
  if (sweep.thread_counts.empty()) {
    if (options.threads == 0 && is_custom && default_threads() > 1 &&
        sweep.device.kind != Device::Kind::cuda)
      sweep.thread_counts = {1};
    sweep.thread_counts.push_back(options.threads != 0 ? options.threads : default_threads());
  }
  if (!is_custom) sweep.workload = select_workload(sweep.workload).name;
  if (sweep.repetitions == 0)
    sweep.repetitions = is_custom ? 5 : select_workload(sweep.workload).repetitions;
  // Engines are comparable only at the same n, so the slowest engine determines the default.
  if (is_custom && sweep.board_sizes.empty())
    sweep.board_sizes = {
        std::ranges::min(sweep.engines | std::views::transform(get_default_board_size))};
  if (sweep.simd_targets.empty()) sweep.simd_targets = {options.simd};
  for (Simd& target : sweep.simd_targets) {
    // Resolves Simd::automatic, and validates the target and the label before anything is timed.
    target = *count_with_report({.n = 1},
                                {.engine = Engine::dfs, .simd = target, .label = options.label})
                  .simd;
  }
  return sweep;
}

std::vector<BenchJob> make_bench_jobs(const BenchSweep& sweep) {
  using enum Engine;
  if (!sweep.workload.empty()) return {{select_workload(sweep.workload).n, {split}}};
  const bool is_gpu_only = sweep.device.kind == Device::Kind::cuda;
  const auto default_engines = is_gpu_only ? std::vector{split} : std::vector{split, dfs};
  std::vector<BenchJob> jobs;
  for (const int n : sweep.board_sizes) {
    jobs.push_back({n, sweep.engines.empty() ? default_engines : sweep.engines});
    if (sweep.engines.empty() && !is_gpu_only) jobs.push_back({n, {automatic}, true});
  }
  return jobs;
}

}  // namespace nqueens::cli
