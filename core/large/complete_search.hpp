#pragma once

#include <cstdint>

#include "core/large/large_board.hpp"
#include "core/large/search_state.hpp"

namespace nqueens::core {

/// Fail-first backtracking for any number of free rows, preceded by a feasibility test with
/// matchings. A step takes time linear in the number of free rows, so this search is meant for the
/// boards that local search cannot decide.
class CompleteSearch {
 public:
  using State = SearchState;

  explicit CompleteSearch(const LargeBoard& board, Poll poll = ignore_poll)
      : board_(board), poll_(std::move(poll)) {}

  /// Resumes the search for approximately `test_budget` square tests.
  State run_search(std::int64_t test_budget);

  /// Returns the column of each row's queen. Requires that `run_search()` has returned
  /// `State::solved`.
  [[nodiscard]] std::vector<int> get_solution() const;

 private:
  /// A line, and the crossing line at which its queen is placed or will be tried next. Both are
  /// indices into `board_.get_free_lines()`.
  struct Choice {
    int axis = 0;
    int line = 0;
    int crossing = 0;
  };

  [[nodiscard]] Square get_square(int axis, int line, int crossing) const {
    return make_square(axis, lines_[axis][line], lines_[1 - axis][crossing]);
  }

  State count_next_line_squares();
  State run_step();
  /// Returns the unfilled line with the smallest element of `open_counts_`.
  [[nodiscard]] Choice find_most_constrained_line() const;
  void place_queen(const Choice& choice);
  void remove_queen(const Choice& choice);
  /// Adds `delta` to `open_counts_` for the row and the column of each open square that a queen at
  /// `choice` attacks.
  void update_open_counts(const Choice& choice, int delta);
  void set_lines_filled(const Choice& choice, bool is_filled);

  const LargeBoard& board_;
  Poll poll_;
  const RowsAndColumns& lines_ = board_.get_free_lines();
  int size_ = board_.get_free_row_count();
  OccupiedDiagonals diagonals_ = board_.get_given_diagonals();
  /// The number of open squares, by axis and line. The counts only select the next line to fill, so
  /// large counts need not be exact.
  std::array<std::vector<int>, 2> open_counts_;
  std::array<std::vector<bool>, 2> is_filled_{std::vector<bool>(size_), std::vector<bool>(size_)};
  /// For each column of the full board, its index among the free columns, or -1.
  std::vector<int> index_of_column_;
  /// The input of the matchings: the open squares of the lines that have fewer than
  /// `max_exact_count`. count_next_line_squares() fills this vector for one axis at a time.
  std::vector<Square> constrained_squares_;
  int constrained_line_count_ = 0;
  std::vector<Choice> choices_;
  std::int64_t remaining_tests_ = 0;
};

}  // namespace nqueens::core
