#include "parallel/search/task_source.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <utility>

#include "core/board/list_shards.hpp"
#include "parallel/runtime/clock.hpp"

namespace nqueens::parallel {

std::vector<Task> make_region_tasks(const std::vector<core::WeightedBoard>& regions,
                                    double work_fraction) {
  std::vector<Task> tasks;
  tasks.reserve(regions.size());
  for (const auto& region : regions)
    tasks.push_back({region, work_fraction / static_cast<double>(regions.size())});
  return tasks;
}

TaskSource::TaskSource(const std::vector<core::WeightedBoard>& regions,
                       core::SearchEstimate max_task_size, int min_task_count,
                       double alternative_seconds)
    : max_task_size_(max_task_size),
      alternative_seconds_(alternative_seconds),
      slack_seconds_(alternative_seconds / 4 + 3e-3) {
  std::vector<PendingTask> roots;
  double node_count = 0;
  for (const core::WeightedBoard& region : regions) {
    // Place the queen of each leading row with a single open square, as in a symmetry-reduced
    // region, because such rows would distort estimate_search_size().
    PendingTask root{.task = {region}, .size = {}};
    core::Board& board = root.task.region.board;
    for (;
         root.row < board.get_board_size() && std::has_single_bit(board.get_open_columns(root.row));
         ++root.row)
      board.place_queen(root.row, std::countr_zero(board.get_open_columns(root.row)));
    root.size = core::estimate_search_size(board, root.row);
    node_count += root.size.node_count;
    roots.push_back(root);
  }
  max_task_size_.node_count = std::min(max_task_size_.node_count, node_count / min_task_count);
  push_subtasks(std::move(roots), 1);
}

std::optional<Task> TaskSource::get_next_task() {
  if (slack_seconds_ <= 0) return std::nullopt;
  const double start_time = read_clock();
  std::optional<Task> task;
  while (!task && !stack_.empty()) {
    const PendingTask top = stack_.back();
    stack_.pop_back();
    const bool should_split =
        !is_within_size_limit(top.size) && top.row < top.task.region.board.get_board_size();
    std::vector<PendingTask> subtasks = should_split ? split_task(top) : std::vector<PendingTask>();
    if (subtasks.empty()) task = top.task;  // A dead end is also a task, to report progress.
    push_subtasks(std::move(subtasks), top.task.work_fraction);
  }
  slack_seconds_ -= read_clock() - start_time;
  return task;
}

void TaskSource::run_timed_search(const Task& task, const std::function<void()>& search) {
  // A task shorter than `min_task_seconds` spends most of its time on generation and setup.
  constexpr double min_task_seconds = 200e-6;
  const double start_time = read_clock();
  search();
  const double seconds = read_clock() - start_time;
  if (std::isfinite(alternative_seconds_))
    slack_seconds_ += alternative_seconds_ * task.work_fraction - seconds;
  size_limit_factor_ = std::clamp(
      size_limit_factor_ * min_task_seconds / std::max(seconds, min_task_seconds / 1.1), 1.0, 1e4);
}

std::vector<Task> TaskSource::get_remaining_tasks(
    const std::vector<core::WeightedBoard>& regions) const {
  if (stack_.empty()) return {};
  const PendingTask& next_pending = stack_.back();
  const core::Board& board = next_pending.task.region.board;
  core::SolutionPrefix start_prefix;
  for (int row = 0;
       row <= next_pending.row && row < board.get_board_size() && board.get_open_columns(row) != 0;
       ++row)
    start_prefix.push_back(std::countr_zero(board.get_open_columns(row)));
  double work_fraction = 0;
  for (const PendingTask& pending : stack_) work_fraction += pending.task.work_fraction;
  return make_region_tasks(core::intersect_regions(regions, {.low = start_prefix}), work_fraction);
}

double TaskSource::read_clock() const {
  return std::isfinite(alternative_seconds_) ? get_thread_cpu_seconds() : get_seconds_since({});
}

bool TaskSource::is_within_size_limit(core::SearchEstimate size) const {
  return size.node_count <= size_limit_factor_ * max_task_size_.node_count &&
         size.solution_count <= size_limit_factor_ * max_task_size_.solution_count;
}

std::vector<TaskSource::PendingTask> TaskSource::split_task(const PendingTask& parent) const {
  const core::Board& board = parent.task.region.board;
  std::vector<PendingTask> subtasks;
  core::Mask last_subtask_columns = 0;
  for (core::Mask open_columns = board.get_open_columns(parent.row); open_columns != 0;
       open_columns &= open_columns - 1) {
    const int column = std::countr_zero(open_columns);
    PendingTask child = parent;
    child.task.region.board.place_queen(child.row, column);
    ++child.row;
    child.size = core::estimate_search_size(child.task.region.board, child.row);

    const core::SearchEstimate last_size =
        subtasks.empty() ? core::SearchEstimate{} : subtasks.back().size;
    const core::SearchEstimate merged_size{last_size.node_count + child.size.node_count,
                                           last_size.solution_count + child.size.solution_count};
    if (subtasks.empty() || !is_within_size_limit(merged_size)) {
      last_subtask_columns = core::make_bit(column);
      subtasks.push_back(child);
    } else {
      last_subtask_columns |= core::make_bit(column);
      subtasks.back() = {parent.task, parent.row, merged_size};
      subtasks.back().task.region.board.close_squares(parent.row, ~last_subtask_columns);
    }
  }
  return subtasks;
}

void TaskSource::push_subtasks(std::vector<PendingTask> subtasks, double work_fraction) {
  double node_count = 0;
  for (const PendingTask& subtask : subtasks) node_count += subtask.size.node_count;
  for (PendingTask& subtask : subtasks)
    subtask.task.work_fraction = work_fraction * subtask.size.node_count / node_count;
  stack_.append_range(subtasks | std::views::reverse);
}

}  // namespace nqueens::parallel
