#include "api/engine_choice.hpp"

#include "api/expected_time.hpp"
#include "api/search_limit.hpp"
#include "core/board/constraints.hpp"
#include "core/board/matchings.hpp"
#include "core/engines.hpp"
#include "core/expected_time.hpp"
#include "core/format_text.hpp"
#include "core/invalid_argument.hpp"
#include "core/split/units/half_turn_units.hpp"
#include "core/split/units/lines.hpp"

namespace nqueens::api {
namespace {

using core::CheckedRequest;
using core::Operation;

// With at most `max_trivial_free_rows` free rows, the batch search takes at most a millisecond,
// which is also the cost of estimating the engines' run times.
constexpr int max_trivial_free_rows = 10;
// With more than `max_batch_free_rows` free rows, the batch search is too likely to spend a long
// time in subtrees without solutions, which the sampled run time estimate does not predict.
constexpr int max_batch_free_rows = 32;

// Returns the size of the smallest empty board for which the joins, with their setup, are faster
// than the batch search. For a heat map or a sample, the batch search cannot use symmetry.
int get_min_automatic_split_n(Operation search_operation) {
  if (search_operation == Operation::heatmap) return 12;
  return search_operation == Operation::sample ? 13 : 14;
}

// Returns whether Engine::fail_first is likely to find `limit` solutions before any engine could
// count all solutions.
bool is_limit_faster_than_full_count(const core::Board& board, std::uint64_t limit) {
  if (board.get_board_size() > core::max_split_n) return true;
  const double solution_fraction =
      estimate_solution_fraction(board, false, static_cast<double>(limit));
  const double seconds_to_limit =
      estimate_engine_seconds(board, Engine::fail_first, Operation::count) *
      (solution_fraction > 0 ? solution_fraction : 1);
  return seconds_to_limit < core::estimate_join_planning_seconds(0) ||
         (seconds_to_limit <= estimate_engine_seconds(board, Engine::dfs, Operation::count) &&
          seconds_to_limit <= estimate_engine_seconds(board, Engine::split, Operation::count));
}

Engine choose_fastest_engine(Operation search_operation, bool can_join, CheckedRequest& request) {
  const core::Board& board = request.board;
  if (request.problem.symmetry) {
    const bool can_split =
        search_operation == Operation::count && request.problem.limit == no_limit;
    return can_split && core::is_half_turn_split_fastest(board.get_board_size()) ? Engine::split
                                                                                 : Engine::orbits;
  }
  if (request.large_board) return Engine::fail_first;
  if (const std::uint64_t limit = get_search_limit(request);
      search_operation == Operation::count && limit != no_limit &&
      is_limit_faster_than_full_count(board, limit))
    return Engine::fail_first;
  if (!core::is_constrained(request.problem))
    return can_join && board.get_board_size() >= get_min_automatic_split_n(search_operation)
               ? Engine::split
               : Engine::dfs;

  const int free_row_count = core::count_free_rows(board);
  if (free_row_count <= max_trivial_free_rows) return Engine::dfs;
  if (free_row_count > max_batch_free_rows) return Engine::fail_first;
  const double batch_seconds = estimate_engine_seconds(board, Engine::dfs, search_operation);
  const double fail_first_seconds =
      estimate_engine_seconds(board, Engine::fail_first, search_operation);
  double search_seconds = std::min(batch_seconds, fail_first_seconds);
  // Wrongly choosing fail-first search costs a small factor, but the slowdown from wrongly choosing
  // the batch search is unbounded. The batch search therefore falls back to fail-first search if
  // its run time exceeds the estimate in `request.fail_first_seconds`.
  request.fail_first_seconds = fail_first_seconds;
  if (search_operation == Operation::list && request.problem.limit != no_limit)
    search_seconds *=
        estimate_solution_fraction(board, false, static_cast<double>(request.problem.limit));
  if (can_join && search_seconds > core::estimate_join_planning_seconds(board.get_board_size()) &&
      estimate_engine_seconds(board, Engine::split, search_operation) < search_seconds)
    return Engine::split;
  return fail_first_seconds < batch_seconds ? Engine::fail_first : Engine::dfs;
}

// Returns why the split engines cannot handle `problem`, or "" if they can.
std::string describe_split_restriction(Operation search_operation, const Problem& problem) {
  if (problem.any_order && problem.shard && core::is_constrained(problem))
    return "cannot list a shard in any order with given queens or blocked squares";
  const int max_size = problem.symmetry && search_operation == Operation::count
                           ? core::half_turn::max_board_size
                           : core::max_split_n;
  return problem.n <= max_size ? ""
                               : format_text("supports n up to {}, not {}", max_size, problem.n);
}

// Returns the name of the requested feature that requires a split engine, or "" if there is none.
// Each engine partitions the solutions into shards differently, so the engine for `problem.shard`
// must not depend on the machine or on run time estimates.
std::string_view get_split_only_feature(Operation operation, const CheckedRequest& request) {
  const Problem& problem = request.problem;
  if (operation == Operation::projection) return "a projection";
  if (operation == Operation::mpi_count) return "a count by MPI";
  if (request.options.journal || !request.options.done.empty()) return "a journal";
  if (request.options.device.kind == Device::Kind::cuda) return "a count on a GPU";
  if (problem.row_set) return "a row set";
  if (!problem.extra_shards.empty()) return "a range of shards";
  if (!problem.shard) return "";
  if (problem.symmetry) {
    // The other engines count a shard of the list.
    const bool uses_units = operation == Operation::count && core::has_half_turn_units(problem) &&
                            request.options.engine == Engine::automatic &&
                            problem.n <= core::half_turn::max_board_size;
    return uses_units ? "a shard of a count" : "";
  }
  if (operation == Operation::count) return "a shard of a count";
  return problem.any_order && !core::is_constrained(problem) && problem.n <= core::max_split_n
             ? "a shard in any order"
             : "";
}

// Returns the Operation whose search algorithm implements `operation`. An operation without a
// dedicated algorithm maps to Operation::list.
Operation get_search_operation(Operation operation, const Problem& problem) {
  if (operation == Operation::find || (problem.symmetry && !core::has_half_turn_units(problem)))
    return Operation::list;
  if (operation == Operation::sample || operation == Operation::heatmap)
    return core::is_unfiltered(problem) ? operation : Operation::list;
  return operation == Operation::list ? operation : Operation::count;
}

}  // namespace

void choose_engine(Operation operation, CheckedRequest& request) {
  const Problem& problem = request.problem;
  const Operation search_operation = get_search_operation(operation, problem);
  const std::string_view split_feature = get_split_only_feature(operation, request);
  const std::string restriction = describe_split_restriction(search_operation, problem);
  Engine& engine = request.engine;
  engine = request.options.engine;
  if (!split_feature.empty() && engine == Engine::automatic) engine = Engine::split;
  if (!split_feature.empty() && !core::is_split_engine(engine))
    throw_invalid_argument("{} needs the engine split, not {}", split_feature, name(engine));
  if (core::is_split_engine(engine) && !restriction.empty())
    throw_invalid_argument("{} {}", split_feature.empty() ? "the engine split" : split_feature,
                           restriction);
  if (engine == Engine::split_scalar &&
      (search_operation != Operation::count || operation == Operation::projection))
    throw_invalid_argument(
        "the engine split-scalar supports only exact counts; use the engine split for a list, a "
        "sample, a heat map or a projection");
  if (engine == Engine::orbits && !problem.symmetry)
    throw_invalid_argument(
        "the engine orbits requires a symmetry (half-turn or quarter-turn), but none is set");
  if (request.large_board && engine != Engine::automatic && engine != Engine::fail_first)
    throw_invalid_argument("n = {} exceeds {}, so the engine must be fail-first, not {}", problem.n,
                           max_n, name(engine));

  // Prune `request.board` with close_unmatched_squares(). The scalar engines are test oracles, so
  // they skip this optimisation. Units and shards are defined on the unpruned board, so a sharded
  // problem uses `pruned_board` only if the pruning proves that there is no solution.
  if (core::is_constrained(problem) && core::get_scalar_search(engine) == nullptr &&
      split_feature.empty()) {
    const core::Board pruned_board =
        core::close_unmatched_squares(request.board, request.subgrid.get());
    if (!problem.shard || pruned_board.get_open_columns(0) == 0) request.board = pruned_board;
  }
  if (engine == Engine::automatic)
    engine = choose_fastest_engine(search_operation, restriction.empty(), request);
}

}  // namespace nqueens::api
