#include "parallel/search/fail_first_rounds.hpp"

#include <bit>
#include <random>
#include <ranges>

#include "core/board/matchings.hpp"

namespace nqueens::parallel {
namespace {

// The three constants below determine which solution find_solution() returns. Restarts cannot prove
// that a board has no solution, so only one restart runs per `steps_per_restart` steps.
constexpr std::uint64_t steps_per_quantum = 1 << 15;
constexpr std::size_t find_round_width = 256;
constexpr std::uint64_t steps_per_restart = 64 * steps_per_quantum;

// Returns whether at least a quarter of the squares of `board` are open. On such a board, a search
// that exceeds its first quantum is nearly always in a large subtree without solutions.
bool is_weakly_constrained(const core::Board& board) {
  int open_square_count = 0;
  for (int row = 0; row < board.get_board_size(); ++row)
    open_square_count += std::popcount(board.get_open_columns(row));
  return 4 * open_square_count >= board.get_board_size() * board.get_board_size();
}

double sum_work_fractions(const std::ranges::range auto& branches) {
  double work_fraction = 0;
  for (const auto& branch : branches) work_fraction += branch.work_fraction;
  return work_fraction;
}

}  // namespace

FailFirstRounds::FailFirstRounds(Job& job, int n, const core::Subgrid* subgrid)
    : job_(job), subgrid_(subgrid), searches_(job.get_thread_count()) {
  for (auto& search : searches_)
    search = core::make_fail_first_search(n, job.get_options().simd, subgrid);
}

CountResult FailFirstRounds::count_solutions(const Branch& root, std::uint64_t limit) {
  const core::Board& board = root.board;
  Frontier frontier{{root}, limit};
  if (limit == UINT64_MAX) {
    while (!frontier.stack.empty()) run_round(frontier, get_max_round_width());
  } else if (const std::optional<Columns> solution = run_rounds_with_restarts(frontier, {})) {
    // A restart found `solution` before `frontier` was finished, so rebuild `frontier` around it.
    // The other solutions are partitioned by the first row in which they differ from `solution`.
    // Those that differ only in the last rows are the cheapest to find, so they are on top of the
    // stack.
    frontier = {.stack = {}, .limit = limit, .solution_count = 1};
    core::Board prefix_board = board;
    for (int row = 0; row < board.get_board_size(); ++row) {
      frontier.stack.push_back({prefix_board, 0});
      frontier.stack.back().board.close_squares(row, core::make_bit((*solution)[row]));
      prefix_board.close_squares(row, ~core::make_bit((*solution)[row]));
    }
    for (std::size_t width = 1; !frontier.is_finished();
         width = std::min(2 * width, find_round_width))
      run_round(frontier, width);
  }
  return {frontier.solution_count, get_simd_target(), step_count_};
}

std::optional<FailFirstRounds::Columns> FailFirstRounds::find_solution(
    const Branch& root, std::optional<std::uint64_t> seed,
    const std::function<bool()>& should_abort) {
  Frontier frontier{{root}, 1, true};
  if (std::optional<Columns> solution = run_rounds_with_restarts(frontier, seed, should_abort))
    return solution;
  return frontier.solution_count > 0 ? std::optional(frontier.columns) : std::nullopt;
}

std::optional<FailFirstRounds::Columns> FailFirstRounds::collect_solutions(Branch& branch,
                                                                           std::size_t capacity) {
  Frontier frontier{{branch}, capacity + 1, true};
  while (!frontier.is_finished()) run_round(frontier, get_max_round_width());
  branch.work_fraction = sum_work_fractions(frontier.stack);
  return frontier.solution_count <= capacity ? std::optional(std::move(frontier.columns))
                                             : std::nullopt;
}

std::optional<FailFirstRounds::Columns> FailFirstRounds::run_rounds_with_restarts(
    Frontier& frontier, std::optional<std::uint64_t> seed,
    const std::function<bool()>& should_abort) {
  const core::Board root = frontier.stack.back().board;
  // Most boards need at most one quantum of `steps_per_quantum` steps.
  if (!seed) run_round(frontier, 1);
  if (frontier.is_finished()) return std::nullopt;

  const core::Board filtered_board = core::close_unmatched_squares(root, subgrid_);
  for (Branch& branch : frontier.stack) {
    for (int row = 0; row < root.get_board_size(); ++row)
      branch.board.close_squares(row, ~filtered_board.get_open_columns(row));
  }
  std::mt19937_64 seed_generator(seed.value_or(0));
  const std::uint64_t initial_step_count = step_count_;
  const std::uint64_t initial_restart_count = seed || is_weakly_constrained(filtered_board) ? 1 : 0;
  for (std::uint64_t restart_count = 0;
       !frontier.is_finished() && !(should_abort && should_abort());) {
    std::vector<Branch> restarts;
    for (; restart_count <
           initial_restart_count + (step_count_ - initial_step_count) / steps_per_restart;
         ++restart_count)
      restarts.push_back({filtered_board, 0, seed_generator()});
    if (std::optional<Columns> solution =
            run_round(frontier, find_round_width, std::move(restarts)))
      return solution;
  }
  return std::nullopt;
}

std::optional<FailFirstRounds::Columns> FailFirstRounds::run_round(Frontier& frontier,
                                                                   std::size_t width,
                                                                   std::vector<Branch> restarts) {
  std::deque<Branch>& stack = frontier.stack;
  const auto popped_count = static_cast<std::ptrdiff_t>(std::min(width, stack.size()));
  std::vector<Branch> branches = std::move(restarts);
  branches.insert(branches.end(), stack.rbegin(), stack.rbegin() + popped_count);
  stack.erase(stack.end() - popped_count, stack.end());

  const std::uint64_t remaining_count =
      get_remaining_limit(frontier.limit, frontier.solution_count);
  const Search::Limits limits{steps_per_quantum, remaining_count, frontier.should_store_solutions};
  std::vector<Search::Result> results(branches.size());
  std::atomic<std::size_t> next_search = 0;
  std::atomic<std::size_t> next_index = 0;
  std::atomic<std::uint64_t> solution_count = 0;
  const auto explore_branches = [&] {
    Search& search = *searches_[next_search++];
    // Branches start in index order, so a branch is skipped only if earlier branches have found
    // `remaining_count` solutions or the job has stopped.
    while (solution_count < remaining_count && !job_.is_stop_requested()) {
      const std::size_t index = next_index++;
      if (index >= branches.size()) return;
      results[index] = search.explore_branch(branches[index], limits);
      solution_count += results[index].solution_count;
      job_.advance_progress(std::max(
          0.0,
          branches[index].work_fraction - sum_work_fractions(results[index].remaining_branches)));
    }
  };
  job_.run_workers(explore_branches, /*needs_reporter_thread=*/false);
  for (std::size_t index = next_index; index < branches.size(); ++index)
    results[index].remaining_branches = {branches[index]};
  // Ignore results beyond `frontier.limit`, because which of those branches ran depends on
  // scheduling.
  for (std::size_t index = 0; index < results.size() && frontier.solution_count < frontier.limit;
       ++index) {
    const Search::Result& result = results[index];
    step_count_ += result.step_count;
    if (branches[index].restart_seed && result.solution_count > 0) return result.columns;
    frontier.solution_count += result.solution_count;
    frontier.columns.append_range(result.columns);
  }
  // Each result's branches are freed as soon as they are copied, so that the stack reuses the
  // memory.
  for (Search::Result& result : results | std::views::reverse) {
    const std::vector<Branch> remaining_branches = std::move(result.remaining_branches);
    stack.append_range(remaining_branches | std::views::reverse);
  }
  return std::nullopt;
}

}  // namespace nqueens::parallel
