#include "os/system.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <fstream>

namespace nqueens::os {
namespace {

namespace fs = std::filesystem;

// Returns the positive integers at the start of `file`. "max" and -1 mean no limit and yield none.
std::vector<std::uint64_t> read_positive_integers(const fs::path& file) {
  std::ifstream stream(file);
  std::vector<std::uint64_t> numbers;
  for (std::int64_t number = 0; stream >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

void reduce_limit(std::optional<std::uint64_t>& limit, std::uint64_t value) {
  limit = std::min(limit.value_or(value), value);
}

void read_cgroup_limits(const fs::path& cgroup_directory, ContainerLimits& limits) {
  std::vector<std::uint64_t> quota_and_period =
      read_positive_integers(cgroup_directory / "cpu.max");
  for (const char* file : {"cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
    for (const std::uint64_t number : read_positive_integers(cgroup_directory / file))
      quota_and_period.push_back(number);
  }
  if (quota_and_period.size() == 2) {
    reduce_limit(limits.cpu_count,
                 (quota_and_period[0] + quota_and_period[1] - 1) / quota_and_period[1]);
  }
  for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    for (const std::uint64_t bytes : read_positive_integers(cgroup_directory / file))
      reduce_limit(limits.memory_bytes, bytes);
  }
}

// Linux supports up to 8,192 CPUs.
constexpr std::size_t cpu_set_word_count = 8192 / 64;

CpuSet get_online_cpus() {
  CpuSet cpus(cpu_set_word_count);
  const auto online_count = static_cast<std::size_t>(std::max(1L, sysconf(_SC_NPROCESSORS_ONLN)));
  for (std::size_t cpu = 0; cpu < std::min(online_count, 64 * cpu_set_word_count); ++cpu)
    cpus[cpu / 64] |= std::uint64_t{1} << cpu % 64;
  return cpus;
}

std::string get_architecture() {
  utsname system_info{};
  return uname(&system_info) == 0 ? system_info.machine : "unknown";
}

}  // namespace

ContainerLimits read_container_limits(const fs::path& root) {
  ContainerLimits limits;
  std::ifstream memberships(root / "proc/self/cgroup");
  std::string hierarchy_id;
  std::string controllers;
  std::string path;
  while (std::getline(memberships, hierarchy_id, ':') &&
         std::getline(memberships, controllers, ':') && std::getline(memberships, path)) {
    // `controllers` is empty in cgroup v2. In v1 it lists the controllers that share a directory.
    // The directory name may order them differently, but each controller also has a symbolic link
    // to the directory.
    const auto has_controller = [&](const char* name) {
      return (',' + controllers + ',').contains(name);
    };
    if (!controllers.empty() && !has_controller(",cpu,") && !has_controller(",memory,")) continue;
    fs::path cgroup_directory = root / "sys/fs/cgroup" / controllers;
    if (std::error_code ignored_error; !exists(cgroup_directory, ignored_error))
      cgroup_directory.replace_filename(has_controller(",cpu,") ? "cpu" : "memory");
    read_cgroup_limits(cgroup_directory, limits);
    for (const fs::path& path_component : fs::path(path).relative_path()) {
      cgroup_directory /= path_component;
      read_cgroup_limits(cgroup_directory, limits);
    }
  }
  return limits;
}

int get_cpu_count(const CpuSet& cpus) {
  int cpu_count = 0;
  for (const std::uint64_t word : cpus) cpu_count += std::popcount(word);
  return cpu_count;
}

#if defined(__linux__) && !defined(NQUEENS_POSIX_ONLY)

// Returns the main thread's affinity mask, which oneTBB also treats as the mask of the process.
CpuSet get_process_cpus() {
  CpuSet cpus(cpu_set_word_count);
  auto* const mask = reinterpret_cast<cpu_set_t*>(cpus.data());
  return sched_getaffinity(getpid(), 8 * cpu_set_word_count, mask) == 0 ? cpus : get_online_cpus();
}

void apply_process_affinity() {
  sched_setaffinity(0, 8 * cpu_set_word_count,
                    reinterpret_cast<const cpu_set_t*>(get_process_cpus().data()));
}

const std::string& get_cpu_name() {
  static const std::string name = [] {
    std::ifstream cpu_info("/proc/cpuinfo");
    for (std::string line; std::getline(cpu_info, line) && !line.empty();) {
      if (line.starts_with("model name"))
        return line.substr(std::min(line.find(':') + 2, line.size()));
    }
    return get_architecture();
  }();
  return name;
}

std::uint64_t get_resident_bytes() {
  std::uint64_t mapped_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

void advise_huge_pages(void* memory, std::size_t bytes) { madvise(memory, bytes, MADV_HUGEPAGE); }

int sync_data(int descriptor) { return fdatasync(descriptor); }

fs::path get_descriptor_directory() { return "/proc/self/fd"; }

#else

CpuSet get_process_cpus() { return get_online_cpus(); }

void apply_process_affinity() {}

const std::string& get_cpu_name() {
  static const std::string name = get_architecture();
  return name;
}

std::uint64_t get_resident_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  return usage.ru_maxrss;
#else
  return usage.ru_maxrss * 1024;
#endif
}

void advise_huge_pages(void* /*memory*/, std::size_t /*bytes*/) {}

int sync_data(int descriptor) {
#ifdef F_FULLFSYNC
  // On macOS, fsync() does not flush the disk's cache. Not every file system supports F_FULLFSYNC.
  if (fcntl(descriptor, F_FULLFSYNC) == 0) return 0;
#endif
  return fsync(descriptor);
}

fs::path get_descriptor_directory() { return "/dev/fd"; }

#endif

}  // namespace nqueens::os
