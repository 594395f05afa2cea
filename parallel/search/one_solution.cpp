#include <cmath>

#include "core/board/constraints.hpp"
#include "core/board/construction.hpp"
#include "core/large/complete_search.hpp"
#include "core/large/local_search.hpp"
#include "core/large/weighted_search.hpp"
#include "parallel/search/fail_first_rounds.hpp"

namespace nqueens::parallel {
namespace {

// The number of tests that each interleaved search runs before the next search gets the thread. One
// quantum takes a few milliseconds.
constexpr std::int64_t tests_per_quantum = 1 << 19;
// The number of tests that local search runs before fail-first search, on a board that fits in
// masks.
constexpr std::int64_t initial_local_test_count = tests_per_quantum / 8;

// Runs a WeightedSearch alternately with another search that has not finished. `search` is
// constructed lazily, because its construction takes longer than solving most boards.
struct InterleavedWeightedSearch {
  const core::LargeBoard& board;
  std::optional<std::uint64_t> seed;
  Job& job;
  std::optional<core::WeightedSearch> search{};
  std::int64_t completed_test_count = 0;
  std::optional<FindReport> result{};

  /// Runs `search` in quanta of `tests_per_quantum` tests, until `result` is set or another quantum
  /// would make `completed_test_count` exceed `test_count`. Returns whether `result` is set.
  bool run_until_test_count(std::int64_t test_count) {
    const std::int64_t square_count =
        std::int64_t{board.get_free_row_count()} * board.get_board_size();
    if (job.get_options().engine != Engine::automatic ||
        square_count > core::WeightedSearch::max_square_count || test_count < 4 * square_count)
      return false;
    if (!search) search.emplace(board, seed.value_or(0));
    for (; completed_test_count + tests_per_quantum <= test_count && !result;
         completed_test_count += tests_per_quantum) {
      job.poll_cancellation();
      const core::SearchState state = search->run_search(tests_per_quantum);
      if (state == core::SearchState::solved) result = {search->get_solution(), "local-search"};
      if (state == core::SearchState::impossible) result = {std::nullopt, "relaxation"};
    }
    return result.has_value();
  }
};

FindReport find_solution_by_rounds(const Problem& problem, const core::LargeBoard& board,
                                   Job& job) {
  const std::optional<std::uint64_t> seed = problem.seed;
  std::optional<core::Subgrid> subgrid;
  if (seed || problem.n > max_n) subgrid.emplace(board.get_free_lines());
  const core::Board root = subgrid ? board.make_subgrid_board() : core::make_board(problem);
  FailFirstRounds rounds(job, root.get_board_size(), subgrid ? &*subgrid : nullptr);
  // The weighted search is single-threaded, so it gets a small budget: one test per fail-first step
  // up to 2^26 steps, and then a total that grows with the square root of the step count.
  InterleavedWeightedSearch weighted_search{board, seed, job};
  const auto advance_weighted_search = [&] {
    const auto step_count = static_cast<double>(rounds.get_step_count());
    return weighted_search.run_until_test_count(
        std::llround(std::min(step_count, std::sqrt(step_count * 0x1p26))));
  };
  const std::optional<FailFirstRounds::Columns> solution =
      rounds.find_solution({root}, seed, advance_weighted_search);
  if (weighted_search.result) return *std::move(weighted_search.result);
  FindReport report{
      .method = "fail-first", .simd = rounds.get_simd_target(), .threads = job.get_thread_count()};
  report.nodes = rounds.get_step_count();
  if (solution)
    report.columns = subgrid ? board.make_solution(*solution)
                             : std::vector<int>(solution->begin(), solution->end());
  return report;
}

// Interleaves LocalSearch, CompleteSearch and WeightedSearch, because each alone is too slow or
// does not terminate on some boards.
FindReport find_solution_by_interleaving(const core::LargeBoard& board,
                                         std::optional<core::LocalSearch>& local_search,
                                         std::optional<std::uint64_t> seed, Job& job) {
  constexpr std::int64_t initial_local_tests_per_row = 32;
  const core::Poll poll = job.make_poll_callback();
  std::optional<core::CompleteSearch> complete_search;
  InterleavedWeightedSearch weighted_search{board, seed, job};
  for (std::int64_t test_count = tests_per_quantum;; test_count += tests_per_quantum) {
    poll();
    if (local_search && local_search->run_search(tests_per_quantum))
      return {local_search->get_solution(poll), "local-search"};
    if (local_search && test_count <= initial_local_tests_per_row * board.get_free_row_count())
      continue;
    if (!complete_search) complete_search.emplace(board, poll);
    const core::SearchState state = complete_search->run_search(tests_per_quantum);
    if (state == core::SearchState::solved) return {complete_search->get_solution(), "fail-first"};
    if (state == core::SearchState::impossible) return {std::nullopt, "fail-first"};
    if (weighted_search.run_until_test_count(2 * test_count))
      return *std::move(weighted_search.result);
  }
}

// Runs the start of the first round of find_solution_by_rounds() without a seed. Returns
// std::nullopt unless that finds a solution or proves that there is none.
std::optional<FindReport> try_fail_first_search(const Problem& problem, Simd simd) {
  constexpr std::uint64_t max_steps = 1 << 12;
  const auto search = core::make_fail_first_search(problem.n, simd);
  const core::FailFirstSearch::Result result =
      search->explore_branch({core::make_board(problem)}, {max_steps, 1, true});
  if (result.solution_count == 0 && !result.remaining_branches.empty()) return std::nullopt;
  FindReport report{
      .method = "fail-first", .simd = search->get_simd_target(), .nodes = result.step_count};
  if (result.solution_count > 0) report.columns.emplace(std::from_range, result.columns);
  return report;
}

}  // namespace

std::optional<FindReport> try_find_one_solution(const Problem& problem, Simd simd) {
  const bool is_constrained = core::is_constrained(problem);
  if (!problem.seed && !is_constrained)
    return FindReport{core::construct_solution(problem.n), "construction"};
  // With a seed, fail-first search only detects that there is no solution, which local search
  // cannot.
  if (problem.n <= max_n && (is_constrained || problem.n < 4)) {
    std::optional<FindReport> report = try_fail_first_search(problem, simd);
    if (!problem.seed || (report && !report->columns)) return report;
  }
  const core::LargeBoard board(problem, core::ignore_poll);
  if (!problem.seed && board.get_free_row_count() <= max_n) return std::nullopt;
  core::LocalSearch local_search(board, problem.seed.value_or(0), core::ignore_poll);
  if (!local_search.run_search(initial_local_test_count)) return std::nullopt;
  return FindReport{local_search.get_solution(), "local-search"};
}

FindReport find_one_solution(const Problem& problem, Job& job) {
  const std::optional<std::uint64_t> seed = problem.seed;
  if (!seed && job.get_options().engine == Engine::automatic && !core::is_constrained(problem))
    return {core::construct_solution(problem.n), "construction"};

  const core::LargeBoard board(problem, job.make_poll_callback());
  const bool fits_in_masks = board.get_free_row_count() <= max_n;
  std::optional<core::LocalSearch> local_search;
  if (job.get_options().engine == Engine::automatic && (seed || !fits_in_masks))
    local_search.emplace(board, seed.value_or(0), job.make_poll_callback());
  if (!fits_in_masks) return find_solution_by_interleaving(board, local_search, seed, job);
  if (local_search && local_search->run_search(initial_local_test_count))
    return {local_search->get_solution(), "local-search"};
  return find_solution_by_rounds(problem, board, job);
}

}  // namespace nqueens::parallel
