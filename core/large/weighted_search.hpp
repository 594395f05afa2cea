#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "core/large/marginal_probabilities.hpp"
#include "core/large/search_state.hpp"

namespace nqueens::core {

/// A local search for tightly constrained boards, such as one whose centre is blocked. Each row and
/// column has a weight, which grows while the line has no queen, as in the breakout method (Morris,
/// 1993). A queen is placed where it displaces the least weight, so lines with few open squares
/// take priority over lines with many. The search avoids squares with a low probability in
/// `MarginalProbabilities`, and these probabilities can also prove that there is no solution.
class WeightedSearch {
 public:
  /// The maximum number of squares in the free rows. Each square takes one byte.
  static constexpr std::int64_t max_square_count = 1 << 25;

  WeightedSearch(const LargeBoard& board, std::uint64_t seed);

  /// Resumes the search for approximately `test_budget` square tests.
  SearchState run_search(std::int64_t test_budget);

  /// Returns the column of each row's queen. Requires that `run_search()` has returned `solved`.
  [[nodiscard]] std::vector<int> get_solution() const;

 private:
  static constexpr int none = -1;

  /// The rows of the queens in a square's row, column and two diagonals; `none` for an empty line.
  using Conflicts = std::array<int, 4>;

  /// Calls `probabilities_.refine_factors()` once. Returns true if it finds an infeasibility proof.
  bool refine_probabilities();
  void fill_line();
  [[nodiscard]] int find_best_crossing(int axis, int line);
  [[nodiscard]] Conflicts get_conflicts(Square square) const;
  /// Sets the occupant of the four lines through `square` to `queen_row`; `none` clears them.
  void set_line_occupants(Square square, int queen_row);

  // In the fields below, rows and columns are indices into `board_.get_free_lines()`.
  const LargeBoard& board_;
  const RowsAndColumns& lines_ = board_.get_free_lines();
  int size_ = board_.get_free_row_count();
  MarginalProbabilities probabilities_{board_};
  std::mt19937_64 generator_;
  /// Indexed by axis and line: the line's weight, the crossing line of its queen (or `none`), and
  /// the crossing line at which it most recently had a queen.
  RowsAndColumns weights_;
  RowsAndColumns crossings_;
  RowsAndColumns last_crossings_;
  /// Indexed by direction and diagonal: the row of the diagonal's queen, or `none`.
  std::array<std::vector<int>, 2> diagonals_;
  /// Indexed by axis: the lines without a queen.
  RowsAndColumns unfilled_lines_;
  std::int64_t remaining_tests_ = 0;
  std::int64_t step_count_ = 0;
  std::int64_t refinement_count_ = 0;
};

}  // namespace nqueens::core
