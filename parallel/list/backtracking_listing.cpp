// Ordered listing by the searches that can be split into tasks in advance.

#include <tbb/enumerable_thread_specific.h>

#include <bit>

#include "core/board/sorter.hpp"
#include "core/dfs/batch.hpp"
#include "core/engines.hpp"
#include "parallel/list/ordered_list.hpp"

namespace nqueens::parallel {
namespace {

/// One thread's buffers for converting boards to batches, by the batch kernel or a scalar engine.
struct SortedSearch {
  OrderedList& list;
  std::size_t capacity;
  int n = list.request.problem.n;
  core::ScalarSearch scalar_search = core::get_scalar_search(list.request.engine);
  std::unique_ptr<core::BatchSearch> kernel =
      scalar_search == nullptr ? core::make_batch_search(n, list.request.options.simd) : nullptr;
  std::vector<std::uint8_t> unsorted{};
  core::Sorter sorter{};

  /// Replaces `columns` with the sorted solutions of `board`. Returns false, and leaves `columns`
  /// unspecified, if the solution count exceeds `capacity`.
  bool collect_solutions(const core::Board& board, std::vector<std::uint8_t>& columns) {
    if (kernel) {
      if (!kernel->collect_solutions(board, capacity, unsorted, list.job.get_stop_token()))
        return false;
      if (list.request.problem.unique) core::filter_fundamental_solutions(n, unsorted);
      sorter.sort_solutions(n, unsorted, columns);
      return true;
    }
    columns.clear();
    std::size_t solution_count = 0;
    const auto append_solution = [&](Solution solution) {
      if (++solution_count <= capacity) columns.append_range(solution);
    };
    scalar_search(board, append_solution, list.job.get_stop_token());
    if (list.request.problem.unique) core::filter_fundamental_solutions(n, columns);
    return solution_count <= capacity;
  }
};

// Lists a `board` whose solutions exceed the batch capacity, by splitting it recursively on the
// queen's column in `row`. Splitting is slower than one search, but keeps memory bounded.
void emit_solutions_by_splitting(OrderedList& list, Batch& batch, const core::Board& board, int row,
                                 const auto& fill_task_batch) {
  for (core::Mask open_columns = board.get_open_columns(row);
       open_columns != 0 && !list.job.is_stop_requested(); open_columns &= open_columns - 1) {
    core::Board child_board = board;
    child_board.place_queen(row, std::countr_zero(open_columns));
    if (fill_task_batch(Task{{child_board}}, batch)) {
      list.emit_batch(batch);
    } else {
      emit_solutions_by_splitting(list, batch, child_board, row + 1, fill_task_batch);
    }
  }
}

}  // namespace

void list_regions_by_backtracking(OrderedList& list,
                                  const std::vector<core::WeightedBoard>& regions,
                                  const TaskLimits& limits, double work_fraction) {
  TaskSource source(regions, limits.max_estimated_size, list.job.get_thread_count(),
                    list.request.fail_first_seconds);
  // `searches` uses std::allocator, because ThreadSanitizer cannot track memory that oneTBB's
  // allocator reuses.
  tbb::enumerable_thread_specific<SortedSearch, std::allocator<SortedSearch>> searches(
      [&] { return SortedSearch{list, limits.capacity}; });
  const auto fill_task_batch = [&](const Task& task, Batch& batch) {
    std::vector<std::uint8_t> columns = std::move(batch.solutions).columns();
    source.run_timed_search(task, [&] {
      batch.is_complete = searches.local().collect_solutions(task.region.board, columns);
    });
    if (batch.is_complete) list.fill_batch(batch, std::move(columns));
    return batch.is_complete;
  };
  const auto emit_task = [&](const Task& task, Batch& batch) {
    if (batch.is_complete) {
      list.emit_batch(batch);
    } else {
      emit_solutions_by_splitting(list, batch, task.region.board, 0, fill_task_batch);
    }
    list.job.advance_progress(task.work_fraction * work_fraction);
  };
  list.run_pipeline([&] { return source.get_next_task(); }, fill_task_batch, emit_task);
  if (!list.job.is_stop_requested())
    list_tasks_by_fail_first(list, source.get_remaining_tasks(regions));
}

void list_symmetric_solutions(OrderedList& list, const Task& root_task) {
  const core::Board& board = root_task.region.board;
  const Symmetry symmetry = *list.request.problem.symmetry;
  core::OrbitTasks tasks(board, symmetry, core::OrbitTasks::Order::from_top);
  const auto search_task = [&](const core::OrbitTasks::Task& task, Batch& batch) {
    std::vector<std::uint8_t> unsorted;
    core::search_orbits(task.board, symmetry, &unsorted, list.job.get_stop_token());
    if (list.request.problem.unique)
      core::filter_fundamental_solutions(board.get_board_size(), unsorted);
    std::vector<std::uint8_t> sorted;
    core::Sorter().sort_solutions(board.get_board_size(), unsorted, sorted, /*are_symmetric=*/true);
    list.fill_batch(batch, std::move(sorted));
  };
  const auto emit_task = [&](const core::OrbitTasks::Task& task, Batch& batch) {
    list.emit_batch(batch);
    list.job.advance_progress(task.work_fraction * root_task.work_fraction);
  };
  list.run_pipeline([&] { return tasks.get_next_task(); }, search_task, emit_task);
}

}  // namespace nqueens::parallel
