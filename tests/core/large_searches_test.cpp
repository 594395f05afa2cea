#include "core/large/complete_search.hpp"
#include "core/large/local_search.hpp"
#include "core/large/weighted_search.hpp"
#include "tests/support/constraints.hpp"

namespace nqueens::test {

TEST_CASE("the searches of large boards agree with backtracking on small ones") {
  using State = core::CompleteSearch::State;
  std::mt19937 random(91);
  std::array<int, 2> counts_by_solvability{};
  int unsolvable_proof_count = 0;
  for (int trial = 0; trial < 600; ++trial) {
    CAPTURE(trial);
    const Problem problem = make_random_problem(random, 1 + trial % 13, trial % 3, trial % 60);
    const bool is_solvable = count(problem, {.threads = 1, .engine = Engine::dfs_scalar}) > 0;
    ++counts_by_solvability[is_solvable ? 1 : 0];
    const core::LargeBoard board(problem);

    core::CompleteSearch complete_search(board);
    State state = State::unfinished;
    while (state == State::unfinished) state = complete_search.run_search(10);
    CHECK((state == State::solved) == is_solvable);
    if (is_solvable) CHECK(is_valid_solution(problem, complete_search.get_solution()));

    core::LocalSearch local_search(board, trial);
    CHECK(local_search.run_search(is_solvable ? 100'000'000 : 2000) == is_solvable);
    if (is_solvable) CHECK(is_valid_solution(problem, local_search.get_solution()));

    core::WeightedSearch weighted_search(board, trial);
    state = weighted_search.run_search(is_solvable ? 100'000'000 : 20'000);
    CHECK((state == State::solved) == is_solvable);
    if (is_solvable) CHECK(is_valid_solution(problem, weighted_search.get_solution()));
    unsolvable_proof_count += state == State::impossible ? 1 : 0;
  }
  CHECK(std::ranges::min(counts_by_solvability) > 100);
  CHECK(unsolvable_proof_count > 100);
}

}  // namespace nqueens::test
