// The Google Benchmark suite. report.py parses the benchmark names, which have the form
// group/job/engine/n/target/threads/format.

#include <benchmark/benchmark.h>

#include <format>
#include <functional>
#include <iostream>
#include <string>

#include "nqueens/nqueens.hpp"

namespace {

using namespace nqueens;

void register_benchmark(std::string_view group, std::string_view job, int n, const Options& options,
                        std::string_view format,
                        const std::function<std::uint64_t()>& run_operation) {
  const std::string benchmark_name =
      std::format("{}/{}/{}/{}/{}/{}/{}", group, job, name(options.engine), n, name(options.simd),
                  options.threads, format);
  benchmark::RegisterBenchmark(benchmark_name.c_str(), [run_operation](benchmark::State& state) {
    std::uint64_t solution_count = 0;
    while (state.KeepRunning()) solution_count = run_operation();
    state.counters["solutions"] = static_cast<double>(solution_count);
  })->UseRealTime();
}

void register_count(std::string_view group, int n, Engine engine, Simd simd = Simd::automatic,
                    int thread_count = 1) {
  const Options options{.threads = thread_count, .engine = engine, .simd = simd};
  register_benchmark(group, "count", n, options, "-",
                     [=] { return count(n, options).to_uint64(); });
}

void register_list(std::string_view group, Format format, const Options& options,
                   bool is_any_order = false) {
  constexpr int n = 15;
  register_benchmark(group, is_any_order ? "list --any-order" : "list", n, options, name(format),
                     [=] {
                       const auto discard_bytes = [](std::string_view bytes) {
                         benchmark::DoNotOptimize(bytes.data());
                       };
                       return write_solutions({.n = n, .any_order = is_any_order},
                                              {.format = format}, discard_bytes, options);
                     });
}

void register_visit(int n, int thread_count) {
  const Options options{.threads = thread_count, .engine = Engine::split};
  register_benchmark("visit", "visit", n, options, "-", [=] {
    const auto count_block = [](std::uint64_t& total, const Solutions& block) {
      total += block.size();
    };
    return reduce(
        {.n = n}, std::uint64_t{0}, count_block,
        [](std::uint64_t& total, std::uint64_t partial_total) { total += partial_total; }, options);
  });
}

void register_main_jobs(std::string_view group, Simd simd, int thread_count) {
  register_count(group, 18, Engine::split, simd, thread_count);
  register_count(group, 16, Engine::dfs, simd, thread_count);
  for (const Engine engine : {Engine::dfs, Engine::split}) {
    register_list(group, Format::columns,
                  {.threads = thread_count, .engine = engine, .simd = simd});
  }
  register_list(group, Format::columns,
                {.threads = thread_count, .engine = Engine::split, .simd = simd}, true);
}

void register_all_benchmarks() {
  for (const Engine engine : engines()) register_count("engines", 13, engine);
  for (const Format format : formats()) {
    // The picture formats are intended for a few boards, not for millions.
    if (format == Format::svg || format == Format::pretty) continue;
    for (const bool is_any_order : {false, true})
      register_list("formats", format, {.threads = 1}, is_any_order);
  }
  register_count("visit", 18, Engine::split);
  for (const int thread_count : {1, 2}) register_visit(18, thread_count);
  for (const Simd simd : simd_targets()) register_main_jobs("targets", simd, 1);
  for (int thread_count = 1; thread_count < 2 * default_threads(); thread_count *= 2) {
    register_main_jobs("threads", Simd::automatic, std::min(thread_count, default_threads()));
  }
  // Each engine's largest n takes up to a minute.
  for (const auto& [engine, max_board_size] : {std::pair{Engine::dfs_scalar, 16},
                                               {Engine::dfs, 18},
                                               {Engine::split_scalar, 19},
                                               {Engine::split, 21}}) {
    for (int n = 10; n <= max_board_size; ++n) register_count("growth", n, engine);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  register_all_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
