#include "core/expected_time.hpp"

#include <algorithm>
#include <cmath>

#include "core/dfs/tree_size.hpp"
#include "core/split/plan/unit_plans.hpp"

namespace nqueens::core {
namespace {

// The constants in this file give nanoseconds on one thread of a Zen 3. bench/engine_choice.cpp
// validates them on boards other than those that they were fitted to.

double estimate_join_nanoseconds(const Board& board, Operation operation) {
  constexpr double nanoseconds_per_cycle = UnitPlans::seconds_per_cycle * 1e9;
  const Units units(
      board, operation == Operation::count ? get_fastest_scheme(board) : UnitScheme::row_sets);
  const double count_nanoseconds = nanoseconds_per_cycle * UnitPlans::estimate_total_cycles(units);
  if (operation == Operation::count) return count_nanoseconds;
  if (operation == Operation::list)
    return 3 * count_nanoseconds + 15 * estimate_board_solutions(board);
  return count_nanoseconds *
         (operation == Operation::heatmap && board.is_unconstrained() ? 6 : 1.5);
}

// Returns the time of `operation`, given the times of a count and of a listing. Sampling needs a
// count and then a listing up to the last sampled solution.
double get_operation_time(Operation operation, double count_time, double list_time) {
  return operation == Operation::count    ? count_time
         : operation == Operation::sample ? count_time + list_time
                                          : list_time;
}

double estimate_batch_nanoseconds(const Board& board, Operation operation) {
  const double step_count =
      sample_batch_tree(board).step_count * (board.get_board_size() <= 32 ? 1 : 16);
  return get_operation_time(operation, step_count / (board.is_unconstrained() ? 5 : 1),
                            step_count * board.get_board_size() / 9);
}

double estimate_fail_first_nanoseconds(const Board& board, Operation operation) {
  const double count_nanoseconds =
      sample_fail_first_tree(board).step_count *
      (25 + (board.get_board_size() <= 32 ? 1 : 1.5) * board.get_board_size());
  return get_operation_time(operation, count_nanoseconds, 1.5 * count_nanoseconds);
}

double estimate_engine_nanoseconds(const Board& board, Engine engine, Operation operation) {
  switch (engine) {
    case Engine::split: return estimate_join_nanoseconds(board, operation);
    // `Engine::split_scalar` is no faster with walks. Passing `Operation::sample` selects the
    // estimate for `UnitScheme::row_sets`, which has no walks.
    case Engine::split_scalar: return 10 * estimate_join_nanoseconds(board, Operation::sample);
    case Engine::dfs: return estimate_batch_nanoseconds(board, operation);
    case Engine::fail_first: return estimate_fail_first_nanoseconds(board, operation);
    default: return sample_batch_tree(board).step_count * (engine == Engine::dfs_scalar ? 10 : 150);
  }
}

}  // namespace

double estimate_engine_seconds(const Board& board, Engine engine, Operation operation) {
  return estimate_engine_nanoseconds(board, engine, operation) / 1e9;
}

double estimate_orbit_seconds(const Board& board, Symmetry symmetry) {
  // The orbit search places two queens per step for a half turn, and four for a quarter turn.
  const int orbit_size = symmetry == Symmetry::half_turn ? 2 : 4;
  const double step_count = std::pow(sample_batch_tree(board).step_count, 1.0 / orbit_size);
  return board.get_board_size() % orbit_size > 1 ? 0 : step_count * 10e-9;
}

double estimate_half_turn_seconds(int n, Engine engine) {
  // Both reflections and the parity law apply to an odd board.
  const double seconds_at_28 = n % 2 == 0 ? 1.3 : 0.22;
  return seconds_at_28 * std::pow(6.8, (n - 28) / 2.0) * (engine == Engine::split_scalar ? 30 : 1);
}

double estimate_join_planning_seconds(int n) { return std::max(3e-3, 2e-6 * std::exp2(n / 2.0)); }

}  // namespace nqueens::core
