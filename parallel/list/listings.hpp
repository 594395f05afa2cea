#pragma once

// The entry points for listing solutions on several threads, in order or in any order.

#include "core/dfs/estimate.hpp"
#include "core/request.hpp"
#include "core/split/list/matcher.hpp"
#include "nqueens/search.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens::parallel {

/// Receives a non-empty `batch` of solutions and its encoding. Returns false to stop the listing.
using BatchConsumer = std::function<bool(const Solutions& batch, std::string_view bytes)>;

struct TaskLimits {
  /// The maximum estimated size of a task.
  core::SearchEstimate max_estimated_size;
  /// The maximum number of solutions in a batch. A task with more solutions is split again.
  std::size_t capacity = 0;
};

/// Searches, sorts and encodes on all threads, and passes the batches to `consume` serially, in
/// order. `encode` may be empty, and must overwrite its output string. `consume` must stop the
/// listing at the problem's limit. Returns false if `consume` stopped the listing. Without
/// `task_limits`, tasks are as large as the memory budget allows.
bool list_sorted_solutions(const core::CheckedRequest& request, const Encoder& encode,
                           const BatchConsumer& consume,
                           const std::optional<TaskLimits>& task_limits = {});

/// Implements for_each_block() for a validated request without a skip. The visitors must enforce
/// the problem's limit.
bool list_unsorted_solutions(const core::CheckedRequest& request,
                             const MakeBlockVisitor& make_visitor);

/// Runs the joins to find each solution of `board`, or of `problem.shard`, exactly once. Uses at
/// most `max_thread_count` threads and no more than fit in `budget_bytes`, but at least one. Each
/// thread calls `make_consumer`, under a lock, to get the function that receives its blocks.
/// `work_fraction` is the fraction of the job's progress that the pass represents. A complete pass
/// over an empty board throws Mismatch if its total differs from the published count.
void run_join_pass(const core::Board& board, const Problem& problem, core::ListTasks& tasks,
                   int max_thread_count, double budget_bytes, double work_fraction, Job& job,
                   const std::function<core::BlockConsumer()>& make_consumer);

}  // namespace nqueens::parallel
