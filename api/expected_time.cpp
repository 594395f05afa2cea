#include "api/expected_time.hpp"

#include <cmath>

#include "core/board/constraints.hpp"
#include "core/dfs/estimate.hpp"
#include "core/dfs/tree_size.hpp"
#include "core/engines.hpp"
#include "core/expected_time.hpp"
#include "core/split/units/shard_set.hpp"
#include "parallel/count/processors.hpp"
#include "parallel/runtime/machine.hpp"

namespace nqueens::api {

using core::CheckedRequest;
using core::Operation;

double estimate_request_seconds(const CheckedRequest& request, Operation operation) {
  const core::Board& board = request.board;
  if (request.engine == Engine::orbits)
    return core::estimate_orbit_seconds(board, request.problem.symmetry.value());
  if (operation == Operation::count && core::is_split_engine(request.engine) &&
      core::has_half_turn_units(request.problem))
    return core::estimate_half_turn_seconds(board.get_board_size(), request.engine);
  if (operation != Operation::list || !board.is_unconstrained())
    return estimate_engine_seconds(board, request.engine, operation);
  if (request.engine == Engine::split && request.problem.any_order)
    return core::estimate_solution_count(board.get_board_size(), false) * 8e-9;
  // A very long sorted list exceeds the memory budget of the joins, so estimate Engine::split as
  // Engine::dfs.
  const Engine engine = request.engine == Engine::split ? Engine::dfs : request.engine;
  return estimate_engine_seconds(board, engine, operation) / (request.problem.unique ? 8 : 1);
}

double estimate_solution_fraction(const core::Board& board, bool is_unique, double solution_count) {
  const double total_count = core::estimate_board_solutions(board, is_unique);
  return total_count > 0 ? std::min(1.0, solution_count / total_count) : 0;
}

double estimate_wall_seconds(const Options& options, double core_seconds, bool can_use_gpus) {
  const double thread_count = parallel::resolve_thread_count(options.threads);
  if (!can_use_gpus) return core_seconds / thread_count;
  const double gpu_core_count = parallel::estimate_equivalent_cores(
      parallel::select_gpus(options.device, core_seconds / thread_count));
  return core_seconds /
         (gpu_core_count + (options.device.kind == Device::Kind::cuda ? 0 : thread_count));
}

void report_time_estimate(const Options& options, double core_seconds, bool can_use_gpus) {
  if (!options.progress) return;
  const double seconds = estimate_wall_seconds(options, core_seconds, can_use_gpus);
  if (seconds > long_call_seconds) options.progress({.seconds_left = seconds, .is_forecast = true});
}

void report_time_estimate(const CheckedRequest& request, Operation operation,
                          double work_fraction) {
  // With at most `max_fast_free_rows` free rows, every engine is too fast to need a forecast.
  constexpr int max_fast_free_rows = 16;
  const Problem& problem = request.problem;
  if (!request.options.progress || request.trial ||
      core::count_free_rows(request.board) <= max_fast_free_rows || problem.row_set)
    return;
  work_fraction *= core::ShardSet(problem).get_shard_fraction();
  if (problem.limit != no_limit &&
      (operation == Operation::list || !core::is_split_engine(request.engine))) {
    const double requested_count = static_cast<double>(problem.limit) + problem.skip.to_double();
    // The number of symmetric solutions has no estimate, so no forecast is reported.
    if (problem.symmetry) return;
    work_fraction = std::min(
        work_fraction, estimate_solution_fraction(request.board, problem.unique, requested_count));
  }
  report_time_estimate(
      request.options, work_fraction * estimate_request_seconds(request, operation),
      operation == Operation::count && request.engine == Engine::split && !problem.symmetry);
}

}  // namespace nqueens::api
