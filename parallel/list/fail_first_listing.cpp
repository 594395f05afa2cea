#include <algorithm>
#include <bit>

#include "core/board/matchings.hpp"
#include "core/board/sorter.hpp"
#include "parallel/list/ordered_list.hpp"
#include "parallel/search/fail_first_rounds.hpp"

namespace nqueens::parallel {
namespace {

struct FailFirstListing {
  using Branch = core::FailFirstSearch::Branch;

  OrderedList& list;
  int n = list.request.board.get_board_size();
  const core::Subgrid* subgrid = list.request.subgrid.get();
  FailFirstRounds rounds{list.job, n, subgrid};
  core::Sorter sorter{};
  std::size_t listed_count = 0;

  // Returns the maximum number of solutions to collect at once. The capacity grows with
  // `listed_count`, so that the first solutions are emitted with low latency.
  [[nodiscard]] std::size_t get_solution_capacity() const {
    // `max_bytes` allows for two full buffers per thread, and for four more copies during sorting.
    const double max_bytes =
        std::min<double>(8 << 20, list.available_bytes / (2 * list.job.get_thread_count() + 4));
    return std::clamp<std::size_t>(std::max(list.task_limits.capacity / 4, listed_count), 1,
                                   static_cast<std::size_t>(max_bytes) / n + 1);
  }

  void list_branch(Branch branch, int row) {
    if (list.job.is_stop_requested()) return list.job.throw_if_failed();
    if (auto solutions = rounds.collect_solutions(branch, get_solution_capacity()))
      return emit_solutions(std::move(*solutions));
    while (std::has_single_bit(branch.board.get_open_columns(row))) ++row;
    const core::Mask open_columns = branch.board.get_open_columns(row);
    for (core::Mask remaining_columns = open_columns; remaining_columns != 0;
         remaining_columns &= remaining_columns - 1) {
      Branch child_branch{branch.board, branch.work_fraction / std::popcount(open_columns)};
      child_branch.board.close_squares(row, ~core::make_bit(std::countr_zero(remaining_columns)));
      child_branch.board = core::close_unmatched_squares(child_branch.board, subgrid);
      list_branch(child_branch, row + 1);
    }
  }

  void emit_solutions(std::vector<std::uint8_t> solutions) {
    listed_count += solutions.size() / n;
    if (list.request.problem.unique) core::filter_fundamental_solutions(n, solutions);
    std::vector<std::uint8_t> sorted;
    sorter.sort_solutions(n, solutions, sorted);
    Batch batch{Solutions(n)};
    for (auto iter = sorted.begin(); iter != sorted.end() && !list.job.is_stop_requested();) {
      const auto byte_count =
          std::min<std::size_t>(list.task_limits.capacity * n, sorted.end() - iter);
      list.fill_batch(batch, {iter, iter + byte_count});
      list.emit_batch(batch);
      iter += byte_count;
    }
    list.job.throw_if_failed();
  }
};

}  // namespace

void list_tasks_by_fail_first(OrderedList& list, const std::vector<Task>& tasks) {
  if (tasks.empty()) return;
  FailFirstListing listing{list};
  for (const Task& task : tasks) listing.list_branch({task.region.board, task.work_fraction}, 0);
}

}  // namespace nqueens::parallel
