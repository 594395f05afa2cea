#pragma once

// Parallel fail-first search, and the search for a single solution.

#include <deque>

#include "core/dfs/fail_first.hpp"
#include "nqueens/search.hpp"
#include "parallel/count/counts.hpp"

namespace nqueens::parallel {

/// Fail-first search on all threads. The search trees are too unbalanced to partition in advance,
/// so the search runs in rounds: each branch gets a fixed number of steps, and its unexplored
/// subtrees are queued for later rounds. The order in which solutions are found is therefore
/// independent of thread scheduling, and a branch without solutions cannot delay the other
/// branches.
class FailFirstRounds {
 public:
  using Branch = core::FailFirstSearch::Branch;
  using Columns = std::vector<std::uint8_t>;

  /// Searches boards of size `n`. If `subgrid` is not null, they are boards of that subgrid.
  FailFirstRounds(Job& job, int n, const core::Subgrid* subgrid = nullptr);

  [[nodiscard]] Simd get_simd_target() const { return searches_.front()->get_simd_target(); }

  /// Returns the number of queens placed so far.
  [[nodiscard]] std::uint64_t get_step_count() const { return step_count_; }

  /// Counts the solutions of `root`. Stops soon after reaching `limit`, so the total may exceed it.
  CountResult count_solutions(const Branch& root, std::uint64_t limit = UINT64_MAX);

  /// Returns the first solution found, if any. With a `seed`, the search begins with a random
  /// restart. Calls `should_abort` between rounds, and returns std::nullopt if that returns true.
  std::optional<Columns> find_solution(const Branch& root, std::optional<std::uint64_t> seed = {},
                                       const std::function<bool()>& should_abort = {});

  /// Returns the solutions of `branch` in unspecified order, or std::nullopt if their count exceeds
  /// `capacity`. Subtracts the progress that it has reported from `branch.work_fraction`.
  std::optional<Columns> collect_solutions(Branch& branch, std::size_t capacity);

 private:
  using Search = core::FailFirstSearch;

  /// The state of a search in progress.
  struct Frontier {
    /// The unexplored branches. The last element is explored next.
    /// A vector would need up to three times the memory while it grows.
    std::deque<Branch> stack;
    /// The search ends when `solution_count` reaches this value.
    std::uint64_t limit = UINT64_MAX;
    bool should_store_solutions = false;
    core::Uint128 solution_count = 0;
    Columns columns{};

    [[nodiscard]] bool is_finished() const { return stack.empty() || solution_count >= limit; }
  };

  /// Runs rounds, interleaved with random restarts, until `frontier` is finished or `should_abort`
  /// returns true. Returns a solution only if a restart finds one before that.
  std::optional<Columns> run_rounds_with_restarts(Frontier& frontier,
                                                  std::optional<std::uint64_t> seed,
                                                  const std::function<bool()>& should_abort = {});

  /// Runs one round: `restarts` and the next `width` branches of `frontier`. Returns the first
  /// solution that a restart finds, if any.
  std::optional<Columns> run_round(Frontier& frontier, std::size_t width,
                                   std::vector<Branch> restarts = {});

  /// Returns the `width` to pass to run_round() when the search's result is independent of `width`.
  [[nodiscard]] std::size_t get_max_round_width() const {
    return 64UL * std::max(4, job_.get_thread_count());
  }

  Job& job_;
  const core::Subgrid* subgrid_;
  std::vector<std::unique_ptr<Search>> searches_;
  std::uint64_t step_count_ = 0;
};

/// Finds one solution of a validated `problem`, by construction, local search or fail-first search.
/// The caller must set the elapsed time in the report.
FindReport find_one_solution(const Problem& problem, Job& job);

/// Runs the first steps of find_one_solution() with Engine::automatic, on the calling thread and
/// for at most about a millisecond. Returns the same solution, or std::nullopt if that needs more
/// steps.
std::optional<FindReport> try_find_one_solution(const Problem& problem, Simd simd);

}  // namespace nqueens::parallel
