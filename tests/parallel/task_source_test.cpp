#include "parallel/search/task_source.hpp"

#include <cmath>

#include "core/board/constraints.hpp"
#include "core/dfs/batch.hpp"
#include "parallel/count/counts.hpp"
#include "parallel/list/listings.hpp"
#include "tests/support/helpers.hpp"

namespace nqueens::test {

TEST_CASE("every split depth gives the same solutions in the same order") {
  const core::Board full_board(9);
  const Columns expected = list_reference_solutions(full_board);
  std::size_t previous_task_count = 0;
  for (const double max_nodes : {1e9, 3000.0, 300.0, 30.0, 5.0, 0.0}) {
    parallel::TaskSource source({{full_board}}, {max_nodes, 1e9}, 1);
    Columns solutions;
    double total_work_fraction = 0;
    std::size_t task_count = 0;
    for (auto task = source.get_next_task(); task; task = source.get_next_task(), ++task_count) {
      const Columns task_solutions = list_reference_solutions(task->region.board);
      solutions.append_range(task_solutions);
      total_work_fraction += task->work_fraction;
    }
    CHECK(solutions == expected);
    CHECK(total_work_fraction == doctest::Approx(1));
    CHECK(task_count > std::exchange(previous_task_count, task_count));
  }
}

TEST_CASE("get_remaining_tasks covers exactly the tasks not yet issued") {
  const std::vector<core::WeightedBoard> regions{{core::make_board({.n = 9, .queens = {{2, 4}}})}};
  parallel::TaskSource source(regions, {10, 1e9}, 1);
  Columns issued_solutions;
  while (const auto task = source.get_next_task()) {
    const Columns task_solutions = list_reference_solutions(task->region.board);
    issued_solutions.append_range(task_solutions);
    Columns combined_solutions = issued_solutions;
    for (const parallel::Task& remaining_task : source.get_remaining_tasks(regions))
      std::ranges::copy(list_reference_solutions(remaining_task.region.board),
                        std::back_inserter(combined_solutions));
    CHECK(combined_solutions == list_reference_solutions(regions.front().board));
  }
}

TEST_CASE("given queens in the lower rows do not cause an excessive task count") {
  const std::vector<int> solution = find({.n = 32, .seed = 1}).value();
  Problem problem{.n = 32};
  for (int row = 1; row < 32; row += 2) problem.queens.push_back({row, solution[row]});
  parallel::TaskSource source({{core::make_board(problem)}}, {1e12, 1e12}, 64);
  int task_count = 0;
  while (source.get_next_task() && task_count < 1000) ++task_count;
  CHECK(task_count < 1000);
}

TEST_CASE("a slow batch search falls back to fail-first search with the same result") {
  const Problem problem{.n = is_sanitized ? 13 : 15, .blocked = {{3, 4}}};
  const Solutions expected = solve(problem, {.engine = Engine::dfs});
  for (const int thread_count : {1, 3}) {
    const Options options{.threads = thread_count};
    const core::CheckedRequest request{.problem = problem,
                                       .options = options,
                                       .engine = Engine::dfs,
                                       .board = core::make_board(problem),
                                       .fail_first_seconds = 0};
    parallel::Job job(options);
    const parallel::CountResult result =
        parallel::count_solutions_by_batch_search(request, no_limit, job);
    CHECK(result.has_fail_first_fallback);
    CHECK(core::convert_to_count(result.total) == expected.size());
    Columns listed_solutions;
    parallel::list_sorted_solutions(request, {},
                                    [&](const Solutions& batch, std::string_view /*bytes*/) {
                                      listed_solutions.append_range(batch.columns());
                                      return true;
                                    });
    CHECK((listed_solutions == expected.columns()));
  }
}

TEST_CASE("a task's work fraction approximates its fraction of the solutions") {
  parallel::TaskSource source({{core::Board(12)}}, {1e9, 1e9}, 100);
  const auto search = core::make_batch_search(12, Simd::automatic);
  double total_work_fraction = 0;
  double solution_count = 0;
  while (const auto task = source.get_next_task()) {
    total_work_fraction += task->work_fraction;
    solution_count += static_cast<double>(search->count_solutions(task->region.board, {}));
    CHECK(task->work_fraction < 0.03);
    CHECK(std::abs(total_work_fraction - solution_count / 14200) < 0.15);
  }
}

}  // namespace nqueens::test
