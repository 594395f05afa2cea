#pragma once

// Partitions a backtracking search into tasks of bounded estimated size.

#include <atomic>
#include <cmath>
#include <functional>
#include <optional>
#include <vector>

#include "core/board/symmetry.hpp"
#include "core/dfs/estimate.hpp"

namespace nqueens::parallel {

struct Task {
  core::WeightedBoard region;
  /// This task's fraction of the work of all tasks.
  double work_fraction = 0;
};

/// Returns one task per region, and divides `work_fraction` equally among the tasks.
std::vector<Task> make_region_tasks(const std::vector<core::WeightedBoard>& regions,
                                    double work_fraction);

/// Splits regions into tasks by the queen's column in the first row, and then in further rows while
/// a task's estimated size exceeds the limit. Tasks are generated lazily, in lexicographic order.
class TaskSource {
 public:
  /// A task's estimate is bounded by `max_task_size`, and by the total node count divided by
  /// `min_task_count`. `alternative_seconds` is the expected CPU time of an alternative search of
  /// all regions. Once the timed tasks exceed their fraction of `alternative_seconds` by more than
  /// the initial `slack_seconds_`, get_next_task() returns no more tasks.
  TaskSource(const std::vector<core::WeightedBoard>& regions, core::SearchEstimate max_task_size,
             int min_task_count, double alternative_seconds = HUGE_VAL);

  std::optional<Task> get_next_task();

  /// Calls `search`, which must search `task`, and uses its run time to adapt the task size and to
  /// compare the rate with `alternative_seconds`. Thread-safe.
  void run_timed_search(const Task& task, const std::function<void()>& search);

  /// Returns the work that get_next_task() has not yet returned, as a few large tasks in order.
  /// `regions` must be those passed to the constructor.
  [[nodiscard]] std::vector<Task> get_remaining_tasks(
      const std::vector<core::WeightedBoard>& regions) const;

 private:
  struct PendingTask {
    Task task;
    /// The queens of rows 0 to `row` - 1 are already placed.
    int row = 0;
    core::SearchEstimate size;
  };

  /// Returns the thread's CPU time in seconds if `alternative_seconds_` is finite, and otherwise
  /// wall-clock time, which avoids a system call.
  [[nodiscard]] double read_clock() const;

  [[nodiscard]] bool is_within_size_limit(core::SearchEstimate size) const;

  /// Returns one subtask per open column of row `parent.row`, and merges small adjacent subtasks.
  [[nodiscard]] std::vector<PendingTask> split_task(const PendingTask& parent) const;

  /// Pushes `subtasks` in reverse order, and divides `work_fraction` among them by their estimated
  /// nodes.
  void push_subtasks(std::vector<PendingTask> subtasks, double work_fraction);

  core::SearchEstimate max_task_size_;
  /// The factor by which a task's estimated size may exceed `max_task_size_`. run_timed_search()
  /// raises it after very short tasks, because estimate_search_size() greatly overestimates some
  /// boards.
  std::atomic<double> size_limit_factor_ = 1;
  double alternative_seconds_;
  /// The CPU time by which the tasks may still exceed their fraction of `alternative_seconds_`.
  /// get_next_task() returns std::nullopt once it is not positive.
  std::atomic<double> slack_seconds_;
  std::vector<PendingTask> stack_;
};

}  // namespace nqueens::parallel
