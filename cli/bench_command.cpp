// The command `bench`: measures each combination of its arguments, and writes the results.

#include <algorithm>
#include <tuple>

#include "cli/bench_report.hpp"
#include "cli/monitor.hpp"
#include "cli/progress_text.hpp"
#include "os/system.hpp"

namespace nqueens::cli {
namespace {

#ifdef __clang__
constexpr std::string_view compiler = __VERSION__;
#else
constexpr std::string_view compiler = "GCC " __VERSION__;
#endif

// Returns the forecast time of one run of `job`, or 0 if the run is short.
double forecast_job_seconds(const Context& context, const BenchJob& job, Engine engine,
                            int thread_count) {
  double seconds = 0;
  Monitor(context).run_forecast([&](const Options& forecast_options) {
    Options options{
        thread_count, engine, forecast_options.simd, forecast_options.stop,
        [&](const Progress& progress) { seconds += progress.seconds_left.value_or(0); }};
    options.device = context.request.sweep.device;
    if (job.is_listing)
      std::ignore = solve({.n = job.n, .limit = no_limit - 1}, options);
    else
      std::ignore = count(job.n, options);
  });
  return seconds;
}

void warn_about_long_duration(const Context& context, const BenchSweep& sweep) {
  double seconds = 0;
  for (const BenchJob& job : make_bench_jobs(sweep)) {
    for (const Engine engine : job.engines) {
      for (const int thread_count : sweep.thread_counts)
        seconds += forecast_job_seconds(context, job, engine, thread_count);
    }
  }
  seconds *= static_cast<double>(sweep.repetitions * sweep.simd_targets.size());
  if (seconds > 0) print_diagnostic(format_duration_warning(seconds));
}

// Measures `job` on `thread_count` threads with each engine and SIMD target, and sets the ratios.
std::vector<Measurement> compare_engines(const Context& context, const BenchSweep& sweep,
                                         const BenchJob& job, int thread_count) {
  std::vector<Measurement> rows;
  for (const Engine engine : job.engines) {
    for (const Simd target : sweep.simd_targets) {
      Options options{thread_count, engine, target, context.timeout_token};
      options.device = sweep.device;
      rows.push_back(measure_job(job, options, sweep.repetitions));
      if (!rows.back().report.simd) break;  // A scalar engine is the same on every target.
    }
  }
  const double min_seconds =
      std::ranges::min(rows | std::views::transform(&Measurement::median_seconds));
  for (Measurement& row : rows) row.ratio = row.median_seconds / min_seconds;
  return rows;
}

// Appends `row` to `rows`, and sets its scaling relative to the first row of its series.
void append_measurement(std::vector<Measurement>& rows, const Measurement& row) {
  rows.push_back(row);
  const auto first_row =
      std::ranges::find(rows, row.format_series_name(), &Measurement::format_series_name);
  rows.back().scaling = first_row->median_seconds / row.median_seconds;
}

}  // namespace

int run_bench(const Context& context) {
  using enum ReportFormat;
  const Request& request = context.request;
  const BenchSweep sweep = apply_sweep_defaults(request);
  const ReportFormat format = request.is_json ? json : request.report_format;
  if (format == svg &&
      std::ranges::min(sweep.thread_counts) == std::ranges::max(sweep.thread_counts))
    throw_invalid_argument(
        "the format svg needs at least two different thread counts, as in --threads 1..4, not only "
        "{}",
        sweep.thread_counts.front());
  warn_about_long_duration(context, sweep);

  Output& output = context.output;
  BenchReport report{sweep.workload, sweep.repetitions, request.options.label, os::get_cpu_name(),
                     compiler};
  if (format == text) output.write_bytes(format_bench_header(report));
  for (const BenchJob& job : make_bench_jobs(sweep)) {
    for (const int thread_count : sweep.thread_counts) {
      for (const Measurement& row : compare_engines(context, sweep, job, thread_count)) {
        append_measurement(report.rows, row);
        if (format == text) output.write_bytes(format_bench_row(report.rows.back()));
      }
    }
  }
  switch (format) {
    case text:
      if (!sweep.workload.empty()) output.write_bytes('\n' + format_bench_score(report) + '\n');
      break;
    case csv: output.write_bytes(format_bench_csv(report)); break;
    case json: output.write_bytes(format_bench_json(report)); break;
    case svg: output.write_bytes(format_bench_svg(report)); break;
  }
  return exit_success;
}

}  // namespace nqueens::cli
