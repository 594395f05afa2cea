// Listing in any order, and the join pass, which the ordered listings also use.

#include <list>

#include "core/board/published.hpp"
#include "core/dfs/tree_size.hpp"
#include "parallel/list/listings.hpp"

namespace nqueens::parallel {
namespace {

// Passes all solutions to the visitors from `make_visitor`, by calling them as the Encoder of
// list_sorted_solutions(): encoders run on all threads, and sorting costs little compared with the
// search. Each block is passed to a visitor from the pool `idle_visitors`.
bool visit_solutions_by_backtracking(core::CheckedRequest request,
                                     const MakeBlockVisitor& make_visitor) {
  std::mutex mutex;
  std::list<BlockVisitor> idle_visitors;
  std::atomic<bool> should_continue = true;

  const auto visit_block = [&](const Solutions& block, std::string& /*bytes*/) {
    if (!should_continue) return;
    std::list<BlockVisitor> active_visitor;
    std::unique_lock lock(mutex);
    if (idle_visitors.empty()) idle_visitors.push_back(make_visitor());
    active_visitor.splice(active_visitor.end(), idle_visitors, idle_visitors.begin());
    lock.unlock();
    if (!active_visitor.front()(block)) should_continue = false;
    lock.lock();
    idle_visitors.splice(idle_visitors.begin(), active_visitor);
  };
  // list_regions_by_partitioning() may encode a solution twice, which would visit it twice.
  if (request.engine == Engine::split) request.engine = Engine::dfs;
  return list_sorted_solutions(request, visit_block,
                               [&](const auto&... /*batch*/) { return should_continue.load(); });
}

// Returns whether the joins fit in `budget` bytes. Throws std::invalid_argument instead of
// returning false if a shard or an explicit Engine::split requires the joins. For large n, the most
// unbalanced terms have long placement lists even with the smallest slices.
bool can_fit_joins(const core::CheckedRequest& request, double budget) {
  if (request.options.memory_limit == 0) return true;
  const double required_bytes = core::ListTasks(request.board, 1, 0).get_bytes_per_thread();
  if (required_bytes <= budget) return true;
  if (!request.problem.shard && request.options.engine != Engine::split) return false;
  throw_invalid_argument(
      "memory_limit = {} bytes is too low: for n = {}, the engine split requires {:.0f} bytes per "
      "thread, but the budget for joins is {:.0f} bytes",
      request.options.memory_limit, request.problem.n, required_bytes, budget);
}

}  // namespace

void run_join_pass(const core::Board& board, const Problem& problem, core::ListTasks& tasks,
                   int max_thread_count, double budget_bytes, double work_fraction, Job& job,
                   const std::function<core::BlockConsumer()>& make_consumer) {
  const Shard shard = problem.shard.value_or(Shard{});
  const double expected_count =
      core::estimate_board_solutions(board, problem.unique) / shard.count + 1;
  std::mutex mutex;
  int worker_count = 0;
  Count total;
  job.run_workers([&] {
    std::unique_lock lock(mutex);
    if (++worker_count > max_thread_count) return;
    // If tasks become too large for all workers to fit in `budget_bytes`, the newest workers exit.
    const double max_bytes =
        worker_count == 1 ? tasks.get_bytes_per_thread() : budget_bytes / worker_count;
    std::optional<core::ListTask> task = tasks.get_next_task(max_bytes);
    if (!task) return;
    const core::BlockConsumer consume_block = make_consumer();
    lock.unlock();

    std::uint64_t unreported_count = 0;
    const auto report_progress = [&] {
      std::unique_lock total_lock(mutex);
      const double previous_total = std::min(total.to_double(), expected_count);
      total += std::exchange(unreported_count, 0);
      const double increment = std::min(total.to_double(), expected_count) - previous_total;
      total_lock.unlock();
      job.advance_progress(increment / expected_count * work_fraction);
    };
    const auto count_and_consume_block = [&](std::vector<std::uint8_t>& columns) {
      constexpr std::uint64_t solutions_per_report = 1 << 17;
      // A block that was produced after the job stopped may be invalid.
      if (job.is_stop_requested()) return;
      unreported_count += columns.size() / problem.n;
      consume_block(columns);
      if (unreported_count >= solutions_per_report) report_progress();
    };
    const auto matcher = core::make_matcher(board, problem.unique, job.get_options().simd,
                                            job.get_stop_token(), count_and_consume_block);
    const auto finder =
        core::make_half_finder(job.get_options().simd, shard, job.get_stop_token(), *matcher);
    while (task && !job.is_stop_requested()) {
      finder->run_task(*task);
      const std::scoped_lock task_lock(mutex);
      task = tasks.get_next_task(max_bytes);
    }
    finder->finish_tasks();
    report_progress();
  });
  if (!job.is_stop_requested() && !problem.shard && board.is_unconstrained())
    core::check_against_published_count(problem.n, problem.unique, total);
}

bool list_unsorted_solutions(const core::CheckedRequest& request,
                             const MakeBlockVisitor& make_visitor) {
  if (request.engine != Engine::split || !request.problem.any_order)
    return visit_solutions_by_backtracking(request, make_visitor);
  if (!can_fit_joins(request, get_listing_budget(request.options)))
    return visit_solutions_by_backtracking(request, make_visitor);
  // The joins' size estimates omit the visitors' buffers and the allocator's overhead.
  constexpr double overhead_bytes = 1 << 20;
  const double budget = get_listing_budget(request.options) - overhead_bytes;

  // Limit the thread count to one per 2 MB of `budget`, because even a thread without tasks needs
  // a stack.
  Job job(request.options, static_cast<int>(std::min<double>(budget / 2e6, max_threads)));
  core::ListTasks tasks(request.board, job.get_thread_count(), budget / job.get_thread_count(),
                        request.problem.shard.value_or(Shard{}));
  run_join_pass(request.board, request.problem, tasks, job.get_thread_count(), budget, 1, job, [&] {
    return [&, visit_block = make_visitor()](std::vector<std::uint8_t>& columns) {
      Solutions block(request.problem.n, std::move(columns));
      if (!visit_block(block)) job.request_early_stop();
      columns = std::move(block).columns();
    };
  });
  job.report_completion();
  return !job.is_stop_requested();
}

}  // namespace nqueens::parallel
