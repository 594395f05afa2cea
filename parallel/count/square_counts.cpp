#include <cmath>
#include <mdspan>

#include "core/dfs/tree_size.hpp"
#include "core/split/list/square_counter.hpp"
#include "parallel/count/counts.hpp"
#include "parallel/list/listings.hpp"

namespace nqueens::parallel {

SquareCounts count_squares_by_joins(const core::CheckedRequest& request) {
  const core::Board& board = request.board;
  const int n = board.get_board_size();
  Job job(request.options);
  core::ListTasks tasks(board, job.get_thread_count(),
                        get_listing_budget(request.options) / job.get_thread_count());
  const double expected_count = core::estimate_board_solutions(board) + 1;
  SquareCounts total(n * n + 1);
  std::mutex mutex;
  const auto get_next_task = [&] {
    const std::scoped_lock lock(mutex);
    return job.is_stop_requested() ? std::nullopt : tasks.get_next_task(HUGE_VAL);
  };
  job.run_workers([&] {
    core::SquareCounter counter(n);
    const auto finder =
        core::make_half_finder(request.options.simd, {}, job.get_stop_token(), counter);
    while (const std::optional<core::ListTask> task = get_next_task()) {
      const core::Uint128 previous_count = counter.get_solution_count();
      finder->run_task(*task);
      job.advance_progress(static_cast<double>(counter.get_solution_count() - previous_count) /
                           expected_count);
    }
    finder->finish_tasks();
    const std::scoped_lock lock(mutex);
    std::ranges::transform(total, counter.get_square_counts(), total.begin(), std::plus<>());
    total.back() += counter.get_solution_count();
  });

  // The halves omit given queens, so each given queen's square gets the solution count,
  // `total.back()`. On an empty board, `raw_counts` includes the symmetric images of each solution,
  // but on the squares of the solution itself. Averaging over the eight images of each square
  // corrects that attribution.
  const SquareCounts raw_counts = total;
  const std::mdspan raw_squares(raw_counts.data(), n, n);
  const std::mdspan squares(total.data(), n, n);
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) {
      if (board.get_open_columns(row) == core::make_bit(column))
        squares[row, column] = total.back();
      if (!board.is_unconstrained()) continue;
      core::Uint128 sum = 0;
      for (const int image_row : {row, n - 1 - row}) {
        for (const int image_column : {column, n - 1 - column})
          sum += raw_squares[image_row, image_column] + raw_squares[image_column, image_row];
      }
      squares[row, column] = sum / 8;
    }
  }
  job.report_completion();
  return total;
}

SquareCounts count_squares_by_enumeration(const core::CheckedRequest& request) {
  const std::size_t n = request.problem.n;
  std::deque<std::vector<std::uint64_t>> per_thread_counts;
  list_unsorted_solutions(request, [&] {
    return [n, counts = per_thread_counts.emplace_back(n * n + 1).data()](const Solutions& block) {
      const std::mdspan squares(counts, n, n);
      for (const Solution solution : block) {
        for (std::size_t row = 0; row < n; ++row) ++squares[row, solution[row]];
      }
      counts[n * n] += block.size();
      return true;
    };
  });
  SquareCounts total(n * n + 1);
  for (const auto& thread_counts : per_thread_counts)
    std::ranges::transform(total, thread_counts, total.begin(), std::plus<>());
  return total;
}

}  // namespace nqueens::parallel
