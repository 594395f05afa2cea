#include <algorithm>
#include <cmath>

#include "core/board/list_shards.hpp"
#include "core/dfs/least_solution.hpp"
#include "core/engines.hpp"
#include "core/split/list/sort_keys.hpp"
#include "parallel/list/ordered_list.hpp"
#include "parallel/search/fail_first_rounds.hpp"

namespace nqueens::parallel {
namespace {

// Divides the listing's memory budget among searches, batches and sorting. `encoded_size` is the
// size in bytes of one encoded solution, if known.
ListMemory divide_memory_budget(const core::CheckedRequest& request,
                                std::optional<std::size_t> encoded_size) {
  if (request.trial) return {1, {}, 0, {}};
  const std::size_t n = request.board.get_board_size();
  const std::size_t max_encoded_size = n * (n + 4) + 2;
  // The bytes for a solution's columns, its sort entry and its encoding.
  const auto solution_bytes = static_cast<double>(n + 4 + encoded_size.value_or(max_encoded_size));
  // Below `min_batch_bytes`, tasks are so small that it is faster to use fewer threads with
  // larger batches.
  const double max_batch_bytes = solution_bytes * (8 << 20) / static_cast<double>(max_encoded_size);
  const double min_batch_bytes = std::min({solution_bytes * 4096, max_batch_bytes, 512e3});
  // The bytes for a thread's stack and its per-row node buffers.
  const double search_bytes = 150e3 + static_cast<double>(n) * (n <= 32 ? 12e3 : 36e3);
  // `batch_count` includes two extra batches per thread: one being sorted and one being filled.
  constexpr int batch_count = OrderedList::batches_per_thread + 2;

  const double budget = get_listing_budget(request.options);
  const int thread_count = static_cast<int>(
      std::clamp<double>(0.75 * budget / (search_bytes + batch_count * min_batch_bytes), 1,
                         resolve_thread_count(request.options.threads)));
  const auto get_batch_bytes = [&](double total_bytes) {
    return std::clamp(total_bytes / thread_count / batch_count, min_batch_bytes, max_batch_bytes);
  };
  const auto get_task_limits = [&](double total_bytes) {
    const double capacity = std::floor(get_batch_bytes(total_bytes) / solution_bytes);
    return TaskLimits{{1e6, capacity / 4}, static_cast<std::size_t>(capacity)};
  };
  return {thread_count, get_task_limits(budget / 8),
          budget - thread_count * (search_bytes + batch_count * get_batch_bytes(budget / 8)),
          get_task_limits(budget - thread_count * search_bytes)};
}

// For n >= `slow_start_n`, row-by-row backtracking takes a long time to reach its first solution.
constexpr int slow_start_n = 26;

bool should_start_from_min_solution(const OrderedList& list) {
  const core::CheckedRequest& request = list.request;
  // With constraints, finding the lexicographically least solution can cost as much as the listing.
  return (request.options.engine == Engine::automatic || request.engine == Engine::split) &&
         request.problem.n >= slow_start_n && !request.problem.shard && !request.problem.symmetry &&
         request.start_prefix.empty() &&
         (!core::is_constrained(request.problem) || list.remaining_count == 1);
}

void dispatch_listing(OrderedList& list) {
  const core::CheckedRequest& request = list.request;
  if (request.trial) return list.emit_solutions(request.trial->columns);
  const Problem& problem = request.problem;
  const std::vector<core::WeightedBoard> full_regions{{request.board}};
  const std::vector<core::WeightedBoard> required_regions =
      problem.unique ? core::make_fundamental_regions(problem.n) : full_regions;
  // The scalar engines are test oracles, so they always search the entire board.
  std::vector<core::WeightedBoard> regions =
      core::get_scalar_search(request.engine) == nullptr ? required_regions : full_regions;

  std::optional range = core::ListRange{.low = request.start_prefix};
  if (problem.shard && problem.any_order) {
    regions = core::select_shard_regions(regions, *problem.shard, required_regions);
  } else if (problem.shard) {
    range = core::get_shard_range(required_regions, *problem.shard);
  }
  if (should_start_from_min_solution(list)) {
    const auto min_solution = core::find_min_solution(request, [&](const core::Board& board,
                                                                   const core::Subgrid& subgrid) {
      return FailFirstRounds(list.job, board.get_board_size(), &subgrid).find_solution({board, 0});
    });
    if (!min_solution) return;
    if (list.remaining_count == 1) return list.emit_solutions(*min_solution);
    range = {.low = {min_solution->begin(), min_solution->end()}};
  }
  if (!range) return;
  const bool uses_joins = request.engine == Engine::split;
  if (uses_joins && request.board.is_unconstrained() && problem.n <= core::SortKeys::max_n) {
    list_range_by_sorting(list, regions, *range);
    return;
  }
  regions = core::intersect_regions(regions, *range);
  if (request.engine == Engine::orbits) {
    for (const Task& task : make_region_tasks(regions, 1)) list_symmetric_solutions(list, task);
  } else if (uses_joins) {
    list_regions_by_partitioning(list, regions, 1);
  } else if (request.engine == Engine::fail_first) {
    list_tasks_by_fail_first(list, make_region_tasks(regions, 1));
  } else {
    list_regions_by_backtracking(list, regions, list.full_budget_limits, 1);
  }
}

}  // namespace

bool list_sorted_solutions(const core::CheckedRequest& request, const Encoder& encode,
                           const BatchConsumer& consume,
                           const std::optional<TaskLimits>& task_limits) {
  ListMemory memory = divide_memory_budget(request, encode ? request.encoded_size : 0);
  if (task_limits) memory.task_limits = memory.full_budget_limits = *task_limits;
  Job job(request.options, memory.thread_count);
  OrderedList list{memory, request, encode, consume, job};
  dispatch_listing(list);
  job.throw_if_failed();
  job.report_completion();
  return !job.is_stop_requested();
}

}  // namespace nqueens::parallel
