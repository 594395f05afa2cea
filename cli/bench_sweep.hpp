#pragma once

// The workloads of `bench`, and the jobs that its arguments select.

#include <array>

#include "cli/request.hpp"

namespace nqueens::cli {

/// A count of all solutions for one n. Changing a workload makes its scores incomparable.
struct Workload {
  std::string_view name;
  int n;
  int repetitions;
  /// The minimum value of default_threads() for which this workload is the default.
  int min_cpu_count;
};

inline constexpr auto workloads = std::to_array<Workload>({{"small", 19, 5, 0},
                                                           {"laptop", 21, 3, 2},
                                                           {"workstation", 23, 1, 24},
                                                           {"server", 25, 1, 192}});

/// Returns the names of `workloads`, joined by `separator`.
std::string join_workload_names(std::string_view separator);

/// A count or a list for one n, on which `engines` are compared.
struct BenchJob {
  int n;
  std::vector<Engine> engines;
  bool is_listing = false;
};

/// Returns `request.sweep` with its defaults filled in. Options given before the command act as
/// one-element lists. Throws std::invalid_argument for an invalid workload, SIMD target or label.
BenchSweep apply_sweep_defaults(const Request& request);

/// Returns the jobs of `sweep`, which is a result of apply_sweep_defaults().
std::vector<BenchJob> make_bench_jobs(const BenchSweep& sweep);

}  // namespace nqueens::cli
