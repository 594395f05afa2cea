#pragma once

// Wrappers for all operating system features that the project uses beyond POSIX.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace nqueens::os {

/// The lowest CPU and memory limits among a process's cgroup and its ancestors. Empty if unlimited.
struct ContainerLimits {
  std::optional<std::uint64_t> cpu_count;
  std::optional<std::uint64_t> memory_bytes;
};

/// Reads the cgroup v1 or v2 limits, if any, from proc/ and sys/ under `root`.
ContainerLimits read_container_limits(const std::filesystem::path& root = "/");

/// A bit mask of the CPUs that a process may use. Its length is the same in all processes of a
/// machine.
using CpuSet = std::vector<std::uint64_t>;
CpuSet get_process_cpus();
/// Returns the number of CPUs in `cpus`.
int get_cpu_count(const CpuSet& cpus);

/// Sets this thread's affinity mask to the current mask of the process. oneTBB reads that mask only
/// once, so its workers do not inherit a later change, such as the pinning of a forked child.
void apply_process_affinity();

/// Returns the CPU's model name or, if that is unavailable, its architecture.
const std::string& get_cpu_name();

/// Returns this process's resident set size in bytes: the current size on Linux, else the peak.
std::uint64_t get_resident_bytes();

/// Advises the kernel to back the range with huge pages. Does nothing except on Linux.
void advise_huge_pages(void* memory, std::size_t bytes);

/// Flushes the file's data to the storage medium. Returns 0 or -1, like fsync().
int sync_data(int descriptor);

/// Returns the directory that lists this process's file descriptors, such as /proc/self/fd.
std::filesystem::path get_descriptor_directory();

}  // namespace nqueens::os
