#pragma once

#include <cstdint>
#include <random>

#include "core/large/large_board.hpp"

namespace nqueens::core {

/// Places queens on random open squares, following Sosic and Gu (1991). If a line has no open
/// square left, it removes conflicting queens. On a board with many solutions it needs about three
/// square tests per row. It cannot prove that there is no solution.
class LocalSearch {
 public:
  LocalSearch(const LargeBoard& board, std::uint64_t seed, const Poll& poll = ignore_poll);

  /// Resumes the search for approximately `test_budget` square tests. Returns whether it has a
  /// solution.
  bool run_search(std::int64_t test_budget);

  [[nodiscard]] std::vector<int> get_solution(const Poll& poll = ignore_poll) const {
    return board_.make_solution(lines_, poll);
  }

 private:
  [[nodiscard]] Square get_queen(int index) const { return {lines_[0][index], lines_[1][index]}; }

  bool try_place_queen();
  void place_queen_with_eviction();
  /// Returns the index in `lines_[1 - axis]` of a random line whose intersection with `line` is
  /// neither blocked nor on a diagonal in `occupied`, or -1 if there is none.
  int find_crossing(int axis, int line, const OccupiedDiagonals& occupied);
  void remove_queen(int index);

  const LargeBoard& board_;
  int size_ = board_.get_free_row_count();
  std::mt19937_64 generator_;
  /// A permutation of the free rows and of the free columns. The first `placed_count_` entries are
  /// the coordinates of the placed queens, and the remaining entries are the unfilled lines.
  RowsAndColumns lines_;
  int placed_count_ = 0;
  OccupiedDiagonals diagonals_ = board_.get_given_diagonals();
  /// The cursor into the unfilled columns of `lines_[1]`. The columns are shuffled once and then
  /// read sequentially, which avoids cache misses.
  int next_column_ = 0;
  std::int64_t remaining_tests_ = 0;
};

}  // namespace nqueens::core
