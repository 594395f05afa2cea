// usage: nqueens_engine_choice FIRST_SEED BOARDS
// Prints one tab-separated line per seeded board and operation: the seed, the kind of board, n, the
// operation, and the run times in seconds of Engine::automatic and of the fastest engine.

#include <chrono>
#include <cmath>
#include <iostream>
#include <print>

#include "api/request.hpp"
#include "api/search/searches.hpp"
#include "bench/seeded_boards.hpp"
#include "nqueens/nqueens.hpp"

namespace {

using namespace nqueens;
using api::Operation;

void run_operation(Operation operation, const Problem& problem, const Options& options) {
  switch (operation) {
    case Operation::count: static_cast<void>(count(problem, options)); break;
    case Operation::list:
      write_solutions(problem, {}, [](std::string_view /*bytes*/) {}, options);
      break;
    case Operation::heatmap: static_cast<void>(heatmap(problem, options)); break;
    // Operation::sample uses the internal API, because the public sample() accepts no engine.
    default:
      core::CheckedRequest request =
          api::validate_request(operation, problem, {.threads = 1, .stop = options.stop});
      if (options.engine != Engine::automatic) request.engine = options.engine;
      api::sample_solutions(request, {.count = 100}, [](const Solutions& /*batch*/) {});
  }
}

// Returns the single-threaded run time in seconds, or infinity if it exceeds `timeout_seconds`.
double measure_seconds(Operation operation, const Problem& problem, Engine engine,
                       double timeout_seconds) {
  const Timeout timeout{std::chrono::duration<double>(timeout_seconds)};
  const auto start_time = std::chrono::steady_clock::now();
  try {
    run_operation(operation, problem, {.threads = 1, .engine = engine, .stop = timeout.token()});
  } catch (const Stopped&) {
    return HUGE_VAL;
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time).count();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: nqueens_engine_choice FIRST_SEED BOARDS");
  const std::uint64_t first_seed = std::stoull(argv[1]);
  for (std::uint64_t seed = first_seed; seed < first_seed + std::stoull(argv[2]); ++seed) {
    const auto [kind, problem] = bench::BoardGenerator(seed).generate_board();
    for (const auto& [operation, operation_name] : {std::pair{Operation::count, "count"},
                                                    {Operation::list, "list"},
                                                    {Operation::sample, "sample"},
                                                    {Operation::heatmap, "heatmap"}}) {
      const double automatic_seconds = measure_seconds(operation, problem, Engine::automatic, 600);
      // Engine::automatic selects one of the engines below, so `automatic_seconds` is the initial
      // timeout for each of them.
      double best_seconds = automatic_seconds;
      for (const Engine engine : {Engine::fail_first, Engine::dfs, Engine::split}) {
        if (engine == Engine::split && problem.n > 32) continue;
        best_seconds = std::min(best_seconds, measure_seconds(operation, problem, engine,
                                                              std::min(best_seconds, 600.0)));
      }
      std::print("{}\t{}\t{}\t{}\t{:.6f}\t{:.6f}\n", seed, kind, problem.n, operation_name,
                 automatic_seconds, best_seconds);
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
