// The text format of `bench`.

#include <format>

#include "cli/bench_report.hpp"
#include "cli/escaping.hpp"

namespace nqueens::cli {
namespace {

constexpr std::string_view bench_row_format =
    "{:<6}{:>3}  {:<13}{:<11}{:>7}{:>14}{:>8}{:>9}{:>9}{:>14}{}\n";

// Formats `value` in fixed notation, with three significant digits or its whole integer part.
std::string format_three_digits(double value) {
  // The exponent is that of the rounded value, so 0.9996 gives 1.00.
  const std::string scientific_text = std::format("{:.2e}", value);
  const int exponent = std::stoi(scientific_text.substr(scientific_text.find('e') + 1));
  return std::format("{:.{}f}", value, std::max(0, 2 - exponent));
}

}  // namespace

std::string format_bench_header(const BenchReport& report) {
  return std::format(
             "workload: {}, {} runs each\n{}cpu: {}, {} threads\ncompiler: {}\nversion: {} "
             "({})\n\n",
             report.workload.empty() ? "custom" : report.workload, report.repetitions,
             report.label.empty() ? "" : "label: " + replace_unprintable(report.label) + '\n',
             report.cpu, default_threads(), report.compiler, version(), commit()) +
         std::format(bench_row_format, "job", "n", "engine", "simd", "threads", "median", "spread",
                     "scaling", "ratio", "nodes", "");
}

std::string format_bench_row(const Measurement& row) {
  std::string gpus;
  for (const std::string& gpu_name : row.list_gpu_names()) gpus += "  + " + gpu_name;
  return std::format(bench_row_format, row.job, row.n, name(row.engine), row.get_simd_name(),
                     row.report.threads, format_three_digits(row.median_seconds) + " s",
                     std::format("{:.1f}%", 100 * row.spread), format_three_digits(row.scaling),
                     format_three_digits(row.ratio),
                     row.report.nodes ? std::to_string(*row.report.nodes) : "-", gpus);
}

std::string format_bench_score(const BenchReport& report) {
  const Measurement& row = report.find_best_row();
  return std::format("score: {:.0f} million solutions a second (workload {}, n = {})",
                     row.compute_score(), report.workload, row.n);
}

}  // namespace nqueens::cli
