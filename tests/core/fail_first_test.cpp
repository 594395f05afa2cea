#include "core/dfs/fail_first.hpp"

#include "core/board/constraints.hpp"
#include "core/board/sorter.hpp"
#include "tests/support/constraints.hpp"

namespace nqueens::test {

TEST_CASE("fail-first search loses and repeats nothing, wherever it is interrupted") {
  std::mt19937 random(4);
  for (const Simd simd : simd_targets()) {
    for (int n = 1; n <= 11; ++n) {
      const auto search = core::make_fail_first_search(n % 2 == 0 ? n : max_n, simd);
      CHECK(search->get_simd_target() == simd);
      const core::Board board = core::make_board(make_random_problem(random, n, 0, 15));
      std::vector<core::FailFirstSearch::Branch> stack{{board}};
      Columns solutions;
      while (!stack.empty()) {
        const auto result =
            search->explore_branch(stack.back(), {n + random() % 50, 1 + random() % 3, true});
        stack.pop_back();
        REQUIRE(result.columns.size() == result.solution_count * n);
        solutions.append_range(result.columns);
        stack.append_range(result.remaining_branches);
      }
      Columns sorted_solutions;
      core::Sorter().sort_solutions(n, solutions, sorted_solutions);
      CHECK(sorted_solutions == list_reference_solutions(board));
    }
  }
}

}  // namespace nqueens::test
