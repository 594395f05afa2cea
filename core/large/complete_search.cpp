#include "core/large/complete_search.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include "core/board/matchings.hpp"

namespace nqueens::core {

CompleteSearch::State CompleteSearch::run_search(std::int64_t test_budget) {
  State state = State::unfinished;
  remaining_tests_ += test_budget;
  while (state == State::unfinished && remaining_tests_ > 0) {
    state = std::ssize(open_counts_[1]) < size_ ? count_next_line_squares() : run_step();
  }
  return state;
}

std::vector<int> CompleteSearch::get_solution() const {
  RowsAndColumns queens;
  for (const Choice& choice : choices_) {
    const auto [row, column] = get_square(choice.axis, choice.line, choice.crossing);
    queens[0].push_back(row);
    queens[1].push_back(column);
  }
  return board_.make_solution(queens);
}

// Counts the open squares of one line per call: first all rows, then all columns. A large board has
// too many squares for exact counts, so a line with at least `max_exact_count` open squares is
// treated as fully open and is omitted from the matchings.
CompleteSearch::State CompleteSearch::count_next_line_squares() {
  const int max_exact_count = std::max(32, (1 << 21) / size_);
  constexpr int max_matched_lines = 4096;  // Bounds the recursion depth of the matchings.
  const int axis = std::ssize(open_counts_[0]) < size_ ? 0 : 1;
  const auto line = static_cast<int>(open_counts_[axis].size());
  if (axis == 1) {
    index_of_column_.resize(board_.get_board_size(), -1);
    index_of_column_[lines_[1][line]] = line;
  }

  int open_count = 0;
  for (int crossing = 0; crossing < size_ && open_count < max_exact_count;
       ++crossing, --remaining_tests_) {
    if (!board_.is_open(get_square(axis, line, crossing), diagonals_)) continue;
    // Columns are matched as the rows of the transposed board.
    constrained_squares_.push_back({lines_[axis][line], lines_[1 - axis][crossing]});
    ++open_count;
  }
  if (open_count == 0) return State::impossible;
  open_counts_[axis].push_back(open_count < max_exact_count ? open_count : size_);
  if (open_count == max_exact_count || ++constrained_line_count_ > max_matched_lines) {
    constrained_squares_.resize(constrained_squares_.size() - open_count);
  }
  if (line + 1 < size_) return State::unfinished;

  const bool has_all_lines =
      std::exchange(constrained_line_count_, 0) == size_ && size_ <= max_matched_lines;
  if (!has_line_matchings(std::exchange(constrained_squares_, {}), has_all_lines, poll_))
    return State::impossible;
  if (axis == 1) choices_.push_back(find_most_constrained_line());
  return State::unfinished;
}

// Places a queen on the next open square of the line in `choices_.back()`, or backtracks if that
// line has no open square left.
CompleteSearch::State CompleteSearch::run_step() {
  remaining_tests_ -= 4 * std::int64_t{size_};
  Choice& choice = choices_.back();
  for (; choice.crossing < size_; ++choice.crossing) {
    if (is_filled_[1 - choice.axis][choice.crossing] ||
        !board_.is_open(get_square(choice.axis, choice.line, choice.crossing), diagonals_)) {
      continue;
    }
    place_queen(choice);
    if (std::ssize(choices_) == size_) return State::solved;
    choices_.push_back(find_most_constrained_line());
    return State::unfinished;
  }
  choices_.pop_back();
  if (choices_.empty()) return State::impossible;
  remove_queen(choices_.back());
  ++choices_.back().crossing;
  return State::unfinished;
}

CompleteSearch::Choice CompleteSearch::find_most_constrained_line() const {
  Choice best_choice;
  int min_open_count = INT_MAX;
  for (const int axis : {0, 1}) {
    for (int line = 0; line < size_; ++line) {
      if (open_counts_[axis][line] >= min_open_count || is_filled_[axis][line]) continue;
      min_open_count = open_counts_[axis][line];
      best_choice = {axis, line};
    }
  }
  return best_choice;
}

void CompleteSearch::place_queen(const Choice& choice) {
  update_open_counts(choice, -1);
  set_lines_filled(choice, true);
}

void CompleteSearch::remove_queen(const Choice& choice) {
  set_lines_filled(choice, false);
  update_open_counts(choice, 1);
}

void CompleteSearch::set_lines_filled(const Choice& choice, bool is_filled) {
  is_filled_[choice.axis][choice.line] = is_filled_[1 - choice.axis][choice.crossing] = is_filled;
  diagonals_.toggle_queen(get_square(choice.axis, choice.line, choice.crossing));
}

void CompleteSearch::update_open_counts(const Choice& choice, int delta) {
  const auto update_square = [&](int row, int column) {
    if (column < 0 || is_filled_[0][row] || is_filled_[1][column] ||
        !board_.is_open(get_square(0, row, column), diagonals_)) {
      return;
    }
    open_counts_[0][row] += delta;
    open_counts_[1][column] += delta;
  };
  const Square indices = make_square(choice.axis, choice.line, choice.crossing);
  const Square queen = get_square(0, indices.row, indices.column);
  for (int other = 0; other < size_; ++other) {
    update_square(indices.row, other);
    if (other == indices.row) continue;
    update_square(other, indices.column);
    const int distance = lines_[0][other] - queen.row;
    for (const int column : {queen.column - distance, queen.column + distance}) {
      if (column >= 0 && column < board_.get_board_size())
        update_square(other, index_of_column_[column]);
    }
  }
}

}  // namespace nqueens::core
