#pragma once

// The CPUs and memory available to this process, within the limits of its container, if any.

#include <sys/resource.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

#include "core/invalid_argument.hpp"
#include "nqueens/options.hpp"
#include "os/system.hpp"

namespace nqueens::parallel {

/// Returns the soft limit on `resource`, an RLIMIT_* constant.
std::uint64_t get_resource_limit(auto resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

/// Returns the limits of this process's container, which are read only once.
inline const os::ContainerLimits& get_container_limits() {
  static const os::ContainerLimits limits = os::read_container_limits();
  return limits;
}

/// Returns the minimum, in bytes, of physical memory and the process and container memory limits.
inline std::uint64_t get_available_memory() {
  const auto physical_bytes =
      static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return std::min({physical_bytes, get_resource_limit(RLIMIT_AS), get_resource_limit(RLIMIT_DATA),
                   get_container_limits().memory_bytes.value_or(physical_bytes)});
}

/// Returns whether this thread is in a oneTBB task, or in an arena with non-default concurrency.
inline bool is_in_callers_arena() {
  return tbb::task::current_context() != nullptr ||
         tbb::this_task_arena::max_concurrency() != tbb::info::default_concurrency();
}

/// Returns the threads per process, rounded up, if `process_count` processes share `cpu_count` CPUs
/// and the CPU quota of `container`.
inline int get_threads_per_process(int process_count, int cpu_count,
                                   const os::ContainerLimits& container) {
  const auto usable_cpu_count =
      std::min<std::uint64_t>(cpu_count, container.cpu_count.value_or(cpu_count));
  return (static_cast<int>(usable_cpu_count) + process_count - 1) / process_count;
}

/// Returns the CPU count that the affinity mask, the container's quota and the caller's oneTBB
/// arena allow.
inline int get_available_cpu_count() {
  int cpu_count = std::min(tbb::this_task_arena::max_concurrency(), max_threads);
  if (!is_in_callers_arena())
    cpu_count = std::min(cpu_count, os::get_cpu_count(os::get_process_cpus()));
  return get_threads_per_process(1, cpu_count, get_container_limits());
}

/// Throws std::invalid_argument if `requested_count` is negative or exceeds `max_threads`.
inline void check_thread_count(int requested_count) {
  if (requested_count < 0 || requested_count > max_threads)
    throw_invalid_argument("threads must be from 1 to {}, or 0 for the default, not {}",
                           max_threads, requested_count);
}

/// Returns the thread count of a job for `requested_count` threads, where 0 selects the default.
/// Throws as check_thread_count() does.
inline int resolve_thread_count(int requested_count) {
  check_thread_count(requested_count);
  int thread_count = requested_count == 0 ? get_available_cpu_count() : requested_count;
  if (is_in_callers_arena())
    thread_count = std::min(thread_count, tbb::this_task_arena::max_concurrency());
  // oneTBB warns if an arena exceeds the process-wide limit, and terminates the process if it
  // cannot start a thread. Each thread needs a stack and a 64 MiB glibc heap. Allowing 128 MiB of
  // address space per thread leaves about half of that space for data.
  using Control = tbb::global_control;
  const std::uint64_t limit = Control::active_value(Control::max_allowed_parallelism);
  return static_cast<int>(std::clamp<std::uint64_t>(
      std::min(limit, get_resource_limit(RLIMIT_AS) >> 27), 1, thread_count));
}

/// Returns the total bytes that a listing's threads and buffers may use: `options.memory_limit` or
/// the default limit, capped by the available memory, minus 8 MiB for the program's code.
inline double get_listing_budget(const Options& options) {
  const std::uint64_t available_bytes = get_available_memory();
  const std::uint64_t default_limit =
      std::uint64_t{1024U + 32 * resolve_thread_count(options.threads)} << 20;
  const std::uint64_t limit =
      options.memory_limit != 0
          ? std::min(options.memory_limit, available_bytes - available_bytes / 8)
          : std::min(default_limit, available_bytes / 4);
  return static_cast<double>(std::max(limit, least_listing_memory) - (8 << 20));
}

}  // namespace nqueens::parallel
