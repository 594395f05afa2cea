#pragma once

// The results of `bench`, and their output formats.

#include <algorithm>

#include "cli/bench_measurement.hpp"

namespace nqueens::cli {

struct BenchReport {
  /// Empty if board sizes or engines were given instead of a workload.
  std::string workload;
  int repetitions;
  std::string label;
  std::string cpu;
  std::string_view compiler;
  std::vector<Measurement> rows{};

  /// Returns the row with the highest score. `rows` must not be empty.
  [[nodiscard]] const Measurement& find_best_row() const {
    return *std::ranges::max_element(rows, {}, &Measurement::compute_score);
  }
};

// The parts of the text format, which is printed while the jobs run.
std::string format_bench_header(const BenchReport& report);
std::string format_bench_row(const Measurement& row);
/// Returns the score and its workload, without a newline. `report.workload` must not be empty.
std::string format_bench_score(const BenchReport& report);

std::string format_bench_json(const BenchReport& report);
std::string format_bench_csv(const BenchReport& report);
/// Plots the scaling. `report.rows` must have at least two different thread counts.
std::string format_bench_svg(const BenchReport& report);

}  // namespace nqueens::cli
