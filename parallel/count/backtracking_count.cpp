#include <atomic>
#include <bit>
#include <optional>
#include <stop_token>

#include "core/board/constraints.hpp"
#include "core/dfs/batch.hpp"
#include "core/engines.hpp"
#include "parallel/search/fail_first_rounds.hpp"
#include "parallel/search/task_source.hpp"

namespace nqueens::parallel {
namespace {

// These size limits keep each task to a few milliseconds, so that progress updates are frequent and
// threads idle only briefly while the last task finishes.
constexpr core::SearchEstimate max_batch_task_size{.node_count = 32e6, .solution_count = HUGE_VAL};
constexpr core::SearchEstimate max_scalar_task_size{.node_count = 1e6, .solution_count = HUGE_VAL};
constexpr int tasks_per_thread = 64;

// Returns the number of leading rows in which both boards have the same single open square.
int count_shared_top_rows(const core::Board& first_board, const core::Board& second_board) {
  int row_count = 0;
  while (row_count < first_board.get_board_size() &&
         first_board.get_open_columns(row_count) == second_board.get_open_columns(row_count) &&
         std::has_single_bit(first_board.get_open_columns(row_count)))
    ++row_count;
  return row_count;
}

// Sums the counts of the tasks of `source`. `make_counter()` returns one thread's function
// `count_solutions(board, max_count)`, which may stop after `max_count` solutions. Results are
// added in task order, so that the node count equals that of one sequential search up to `limit`.
CountResult sum_task_counts(TaskSource& source, std::uint64_t limit, Job& job,
                            const auto& make_counter) {
  CountResult sum;
  std::atomic<std::uint64_t> remaining_count = limit;
  std::atomic<std::uint64_t> observed_count = 0;
  core::Board previous_board = core::Board::make_closed_board(1);
  const auto make_executor = [&] {
    return [&, count_solutions = make_counter()](const Task& task) {
      CountResult task_result;
      if (const std::uint64_t max_count = remaining_count; max_count > 0)
        source.run_timed_search(
            task, [&] { task_result = count_solutions(task.region.board, max_count); });
      if (limit != no_limit)
        observed_count += static_cast<std::uint64_t>(task_result.total) * task.region.weight;
      job.advance_progress(task.work_fraction);
      return task_result;
    };
  };
  const auto add_result = [&](const Task& task, CountResult task_result) {
    const core::Board& board = task.region.board;
    if (remaining_count == 0) return;
    if (task_result.node_count && task_result.total >= remaining_count)
      task_result = make_counter()(board, remaining_count);
    sum.total += task_result.total * task.region.weight;
    remaining_count = get_remaining_limit(limit, sum.total);
    // A sequential search would place the top-row queens common to `previous_board` and `board`
    // only once, so subtract them from the node count.
    if (task_result.node_count)
      sum.node_count = sum.node_count.value_or(0) + *task_result.node_count -
                       count_shared_top_rows(previous_board, board);
    previous_board = board;
  };
  const auto get_next_task = [&] {
    return observed_count < limit ? source.get_next_task() : std::nullopt;
  };
  job.run_tasks(get_next_task, make_executor, add_result, /*needs_reporter_thread=*/false);
  return sum;
}

}  // namespace

CountResult count_solutions_by_batch_search(const core::CheckedRequest& request,
                                            std::uint64_t limit, Job& job) {
  const Problem& problem = request.problem;
  const std::vector<core::WeightedBoard> regions =
      core::is_constrained(problem) ? std::vector<core::WeightedBoard>{{request.board}}
                                    : core::make_counting_regions(problem.n);
  TaskSource source(regions, max_batch_task_size, tasks_per_thread * job.get_thread_count(),
                    request.fail_first_seconds);
  std::atomic<Simd> active_target = request.options.simd;
  CountResult result = sum_task_counts(source, limit, job, [&] {
    const std::shared_ptr<core::BatchSearch> search =
        core::make_batch_search(problem.n, active_target);
    active_target = search->get_simd_target();
    return [&job, search](const core::Board& board, std::uint64_t /*max_count*/) {
      return CountResult{search->count_solutions(board, job.get_stop_token())};
    };
  });
  result.simd = active_target;
  for (const Task& task : source.get_remaining_tasks(regions)) {
    const std::uint64_t remaining_count = get_remaining_limit(limit, result.total);
    if (remaining_count == 0) break;
    result.total += FailFirstRounds(job, problem.n)
                        .count_solutions({task.region.board, task.work_fraction}, remaining_count)
                        .total;
    result.has_fail_first_fallback = true;
  }
  return result;
}

CountResult count_solutions_by_scalar_search(const core::CheckedRequest& request,
                                             std::uint64_t limit, Job& job) {
  const core::ScalarSearch search = core::get_scalar_search(request.engine);
  const bool is_unique_only = request.problem.unique && !request.options.check;
  const auto count_solutions = [&](const core::Board& board, std::uint64_t remaining_count) {
    std::stop_source stop_source;
    const std::stop_callback stop_forwarder(job.get_stop_token(),
                                            [&] { stop_source.request_stop(); });
    std::uint64_t solution_count = 0;
    const auto visit_solution = [&](Solution solution) {
      if ((!is_unique_only || core::is_fundamental(solution)) &&
          ++solution_count == remaining_count)
        stop_source.request_stop();
    };
    const core::NodeCount node_count = search(board, visit_solution, stop_source.get_token());
    return CountResult{.total = solution_count, .node_count = node_count};
  };
  TaskSource source({{request.board}}, max_scalar_task_size,
                    tasks_per_thread * job.get_thread_count());
  return sum_task_counts(source, limit, job, [&] { return count_solutions; });
}

core::Uint128 count_symmetric_solutions(core::Board board, Symmetry symmetry, double work_fraction,
                                        Job& job) {
  // On an empty board, the reflection of a symmetric solution is also symmetric, so count one
  // solution of each reflected pair and double `total`.
  const bool uses_reflection = board.is_unconstrained() && board.get_board_size() > 1;
  if (uses_reflection)
    board.close_squares(board.get_board_size() / 2 - 1,
                        ~core::make_low_mask(board.get_board_size() / 2));
  core::OrbitTasks tasks(board, symmetry, core::OrbitTasks::Order::from_centre);
  const auto search_task = [&](const core::OrbitTasks::Task& task) {
    return core::search_orbits(task.board, symmetry, nullptr, job.get_stop_token());
  };
  core::Uint128 total = 0;
  const auto add_result = [&](const core::OrbitTasks::Task& task, std::uint64_t solution_count) {
    total += solution_count;
    job.advance_progress(task.work_fraction * work_fraction);
  };
  job.run_tasks([&] { return tasks.get_next_task(); }, [&] { return search_task; }, add_result,
                false);
  return uses_reflection ? 2 * total : total;
}

}  // namespace nqueens::parallel
