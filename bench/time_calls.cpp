// usage: nqueens_time_calls OPERATION N [ROW COLUMN]...
// Times one operation on a board with the given 0-based queens: through C and C++ with the default
// options, and through C++ with each engine that applies. Prints a name and a time in seconds on
// each line. sweep.py runs it.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>
#include <functional>
#include <iostream>
#include <map>

#include "nqueens/nqueens.h"
#include "nqueens/nqueens.hpp"

namespace {

using namespace nqueens;

// Must equal ESTIMATE_SAMPLE_COUNT in sweep.py.
constexpr std::uint64_t estimate_sample_count = 10'000;

// Returns the time per call of the fastest batch of calls, as system load only adds time. The batch
// size doubles until a batch takes a millisecond.
double measure_call_seconds(const std::function<void()>& call) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(60);
  double min_seconds = HUGE_VAL;
  for (int batch = 0, batch_size = 1; batch < 3 || Clock::now() < deadline; ++batch) {
    const Clock::time_point start_time = Clock::now();
    for (int index = 0; index < batch_size; ++index) call();
    const double seconds = std::chrono::duration<double>(Clock::now() - start_time).count();
    min_seconds = std::min(min_seconds, seconds / batch_size);
    if (seconds < 1e-3) batch_size *= 2;
  }
  return min_seconds;
}

// A problem in the types of both interfaces, one of its solutions, and the C output buffers.
struct Workload {
  Problem problem;
  std::vector<nqueens_square> c_queens;
  nqueens_problem c_problem{};
  std::vector<int> solution = find(problem).value();
  std::vector<int> int_columns = std::vector<int>(problem.n);
  std::vector<std::uint8_t> byte_columns = std::vector<std::uint8_t>(problem.n);
  std::vector<nqueens_number> numbers = std::vector<nqueens_number>(std::size_t{max_n} * max_n);
};

struct OperationCalls {
  std::function<void(const Options&)> call_cpp;
  std::function<nqueens_status()> call_c;
};

std::map<std::string, OperationCalls> make_operation_calls(Workload& workload) {
  const Problem& problem = workload.problem;
  const nqueens_problem* const c_problem = &workload.c_problem;
  std::map<std::string, OperationCalls> calls;
  calls["count"] = {
      [&](const Options& options) { std::ignore = count(problem, options); },
      [&, c_problem] { return nqueens_count(c_problem, nullptr, workload.numbers.data()); }};
  calls["list"] = {[&](const Options& options) { std::ignore = solve(problem, options); },
                   [c_problem] {
                     nqueens_solutions solutions{};
                     const nqueens_status status = nqueens_solve(c_problem, nullptr, &solutions);
                     nqueens_solutions_free(&solutions);
                     return status;
                   }};
  calls["find"] = {[&](const Options& options) { std::ignore = find(problem, options); },
                   [&, c_problem] {
                     return nqueens_find(c_problem, nullptr, workload.int_columns.data(),
                                         problem.n);
                   }};
  calls["sample"] = {[&](const Options& options) { std::ignore = sample(problem, {}, options); },
                     [&, c_problem] {
                       return nqueens_sample(c_problem, nullptr, 1, 0, workload.byte_columns.data(),
                                             problem.n);
                     }};
  calls["heatmap"] = {[&](const Options& options) { std::ignore = heatmap(problem, options); },
                      [&, c_problem] {
                        return nqueens_heatmap(c_problem, nullptr, workload.numbers.data(),
                                               workload.numbers.size());
                      }};
  calls["estimate"] = {
      [&](const Options& options) {
        std::ignore = estimate(problem, {.samples = estimate_sample_count}, options);
      },
      [c_problem] {
        nqueens_count_estimate result{};
        return nqueens_estimate(c_problem, nullptr, 5, estimate_sample_count, 0, &result);
      }};
  calls["verify"] = {[&](const Options& options) {
                       Verifier verifier(problem, false, options);
                       verifier.add(Boards(problem.n, workload.solution));
                       std::ignore = verifier.verdict();
                     },
                     [&, c_problem] {
                       nqueens_verdict verdict;
                       return nqueens_verify_columns(
                           c_problem, nullptr, 0, workload.solution.data(), 1, nullptr, &verdict);
                     }};
  return calls;
}

// Returns whether `engine` supports the call and finishes it within `timeout_seconds`.
bool is_engine_competitive(const OperationCalls& calls, Engine engine, double timeout_seconds) try {
  calls.call_cpp({.engine = engine, .timeout = std::chrono::duration<double>(timeout_seconds)});
  return true;
} catch (const std::invalid_argument&) {
  return false;
} catch (const TimedOut&) {
  return false;
}

void print_times(const OperationCalls& calls) {
  const auto print_time = [](std::string_view label, const std::function<void()>& call) {
    const double seconds = measure_call_seconds(call);
    std::cout << std::format("{} {}\n", label, seconds);
    return seconds;
  };
  const double default_seconds = print_time("C++", [&] { calls.call_cpp({}); });
  print_time("C", [&] {
    if (calls.call_c() != NQUEENS_OK) throw std::runtime_error(nqueens_error_message());
  });
  for (const Engine engine : {Engine::split, Engine::dfs, Engine::fail_first, Engine::dfs_scalar}) {
    if (is_engine_competitive(calls, engine, 3 * default_seconds + 0.05))
      print_time(name(engine), [&] { calls.call_cpp({.engine = engine}); });
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.empty() || arguments.size() % 2 != 0)
    throw std::invalid_argument("usage: nqueens_time_calls OPERATION N [ROW COLUMN]...");
  Problem problem{.n = std::stoi(arguments[1])};
  std::vector<nqueens_square> c_queens;
  for (std::size_t index = 2; index < arguments.size(); index += 2) {
    const Square queen{std::stoi(arguments[index]), std::stoi(arguments[index + 1])};
    problem.queens.push_back(queen);
    c_queens.push_back({queen.row, queen.column});
  }
  Workload workload{problem, c_queens};
  workload.c_problem.size = sizeof(nqueens_problem);
  workload.c_problem.n = problem.n;
  workload.c_problem.queens = workload.c_queens.data();
  workload.c_problem.queen_count = workload.c_queens.size();
  const auto calls = make_operation_calls(workload);
  if (!calls.contains(arguments[0]))
    throw std::invalid_argument(std::format("unknown operation '{}'", arguments[0]));
  print_times(calls.at(arguments[0]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
