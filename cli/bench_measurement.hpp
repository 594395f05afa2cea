#pragma once

// Times one job of `bench` with one engine, SIMD target and thread count.

#include "cli/bench_sweep.hpp"

namespace nqueens::cli {

/// One row of the results of `bench`.
struct Measurement {
  /// "count" or "list".
  std::string_view job;
  int n;
  /// The requested engine and thread count. `report` has the values that were used.
  Engine engine;
  int requested_threads;
  /// The report of the last repetition.
  CountReport report{};
  /// The wall-clock time of each repetition, and their median.
  std::vector<double> seconds{};
  double median_seconds = 0;
  /// The maximum minus the minimum of `seconds`, divided by the median.
  double spread = 0;
  /// The speed-up relative to the first thread count of the same series.
  double scaling = 1;
  /// The median divided by the lowest median for the same job, n and thread count.
  double ratio = 1;

  /// Returns the speed in millions of solutions per second.
  [[nodiscard]] double compute_score() const;
  [[nodiscard]] std::string_view get_simd_name() const;
  [[nodiscard]] std::vector<std::string> list_gpu_names() const;
  /// Returns a name that identifies the measurements which differ only in their thread count.
  [[nodiscard]] std::string format_series_name() const;
};

/// Runs `job` with `options` for `repetitions` times. Throws Mismatch for an incorrect result.
Measurement measure_job(const BenchJob& job, const Options& options, int repetitions);

}  // namespace nqueens::cli
