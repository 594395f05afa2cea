#include "cli/bench_measurement.hpp"

#include <algorithm>
#include <chrono>
#include <format>

#include "cli/thread_limit.hpp"

namespace nqueens::cli {
namespace {

void check_bench_result(bool is_correct, int n, std::string_view failure) {
  if (!is_correct) throw Mismatch(std::format("MISMATCH: for n = {}, {}", n, failure));
}

// Verifies the list for `n` and returns its length. This is a separate, untimed run, because
// checking each board takes longer than listing it.
Count verify_and_count_list(int n, const Options& options) {
  std::vector<std::uint8_t> previous_solution;
  std::uint64_t board_count = 0;
  const auto check_solution = [&](Solution solution) {
    check_bench_result(is_solution(solution) && Solution(previous_solution) < solution, n,
                       "a listed board is invalid or out of order");
    previous_solution.assign(solution.begin(), solution.end());
    ++board_count;
  };
  for_each(n, check_solution, options);
  check_bench_result(count(n, {.simd = options.simd}) == board_count, n,
                     "the length of the list differs from the count");
  return board_count;
}

}  // namespace

double Measurement::compute_score() const {
  return report.count.to_double() / median_seconds / 1e6;
}

std::string_view Measurement::get_simd_name() const {
  return report.simd ? name(*report.simd) : "none";
}

std::vector<std::string> Measurement::list_gpu_names() const {
  std::vector<std::string> gpu_names;
  for (const Provenance& provenance : report.provenance) {
    if (provenance.is_gpu()) gpu_names.push_back(provenance.device);
  }
  return gpu_names;
}

std::string Measurement::format_series_name() const {
  return std::format("{} {}, {}{}", job, n, name(engine),
                     report.simd ? std::format(", {}", get_simd_name()) : "");
}

Measurement measure_job(const BenchJob& job, const Options& options, int repetitions) {
  const tbb::global_control thread_limit = make_thread_limit(options.threads);
  const Sink discard_sink = [](std::string_view /*bytes*/) {};
  Measurement row{job.is_listing ? "list" : "count", job.n, options.engine, options.threads};
  CountReport& report = row.report;
  if (job.is_listing)
    report = {verify_and_count_list(job.n, options), options.engine, options.simd, options.threads};
  for (int repetition = 0; repetition < repetitions; ++repetition) {
    const auto start_time = std::chrono::steady_clock::now();
    if (!job.is_listing) report = count_with_report({.n = job.n}, options);
    check_bench_result(
        job.is_listing ? write_solutions({.n = job.n}, {}, discard_sink, options) == report.count
                       : report.checks.published,
        job.n, "the timed result differs from the verified or published one");
    row.seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time).count());
  }
  std::vector<double> sorted_seconds = row.seconds;
  std::ranges::sort(sorted_seconds);
  row.median_seconds =
      (sorted_seconds[repetitions / 2] + sorted_seconds[(repetitions - 1) / 2]) / 2;
  row.spread = (sorted_seconds.back() - sorted_seconds.front()) / row.median_seconds;
  return row;
}

}  // namespace nqueens::cli
