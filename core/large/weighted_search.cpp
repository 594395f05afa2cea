#include "core/large/weighted_search.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <numeric>

#include "core/board/random.hpp"

namespace nqueens::core {

WeightedSearch::WeightedSearch(const LargeBoard& board, std::uint64_t seed)
    : board_(board), generator_(seed) {
  weights_.fill(std::vector<int>(size_, 1));
  crossings_.fill(std::vector<int>(size_, none));
  last_crossings_ = unfilled_lines_ = crossings_;
  for (std::vector<int>& lines : unfilled_lines_) std::ranges::iota(lines, 0);
  diagonals_.fill(std::vector<int>(std::size_t{2} * board.get_board_size(), none));
}

SearchState WeightedSearch::run_search(std::int64_t test_budget) {
  // The initial probabilities are inaccurate, so the search starts with `initial_refinement_count`
  // refinements. The later refinements take about a quarter of the run time.
  constexpr std::int64_t initial_refinement_count = 8;
  const std::int64_t steps_per_refinement = std::int64_t{2} * board_.get_board_size();
  remaining_tests_ += test_budget;
  while (!unfilled_lines_[0].empty() && remaining_tests_ > 0) {
    if (refinement_count_ >= initial_refinement_count + step_count_ / steps_per_refinement) {
      fill_line();
    } else if (refine_probabilities()) {
      return SearchState::impossible;
    }
  }
  return unfilled_lines_[0].empty() ? SearchState::solved : SearchState::unfinished;
}

std::vector<int> WeightedSearch::get_solution() const {
  RowsAndColumns queens{lines_[0], {}};
  for (const int column : crossings_[0]) queens[1].push_back(lines_[1][column]);
  return board_.make_solution(queens);
}

bool WeightedSearch::refine_probabilities() {
  probabilities_.refine_factors();
  remaining_tests_ -= std::int64_t{size_} * board_.get_board_size();
  ++refinement_count_;
  return (std::has_single_bit(static_cast<std::uint64_t>(refinement_count_)) ||
          refinement_count_ % 64 == 0) &&
         probabilities_.has_infeasibility_proof();
}

void WeightedSearch::fill_line() {
  // Halve `weights_` every `decay_steps_per_line * size_` steps, so that an increment of 1 stays
  // significant relative to the accumulated weights.
  constexpr std::int64_t decay_steps_per_line = 500;
  if (++step_count_ % (decay_steps_per_line * size_) == 0) {
    for (std::vector<int>& weights : weights_) {
      for (int& weight : weights) weight = weight / 2 + 1;
    }
  }
  remaining_tests_ -= size_;
  const int axis = draw_random_index(2, generator_);
  const int line = unfilled_lines_[axis][draw_random_index(
      static_cast<int>(unfilled_lines_[axis].size()), generator_)];
  ++weights_[axis][line];
  const int crossing = find_best_crossing(axis, line);
  if (crossing == none) {
    last_crossings_[axis][line] = none;
    return;
  }

  const Square queen = make_square(axis, line, crossing);
  for (const int row : get_conflicts(queen)) {
    if (row == none) continue;
    const int column = crossings_[0][row];
    set_line_occupants({row, column}, none);
    unfilled_lines_[0].push_back(row);
    unfilled_lines_[1].push_back(column);
  }
  set_line_occupants(queen, queen.row);
  std::erase(unfilled_lines_[0], queen.row);
  std::erase(unfilled_lines_[1], queen.column);
}

int WeightedSearch::find_best_crossing(int axis, int line) {
  // A square with less than `low_probability` times the mean probability, 1 / `size_`, is accepted
  // only with `acceptance_probability`, which is proportional to the square's probability.
  constexpr double low_probability = 1.0 / 8;
  int best_crossing = none;
  int best_gain = INT_MIN;
  // Start at a random crossing, so that ties are broken randomly.
  for (int remaining_count = size_, crossing = draw_random_index(size_, generator_);
       remaining_count > 0; --remaining_count) {
    if (++crossing == size_) crossing = 0;
    const Square square = make_square(axis, line, crossing);
    const int column = lines_[1][square.column];
    // Exclude the line's previous crossing: returning to it would undo the last step.
    if (!probabilities_.is_open(square.row, column) || crossing == last_crossings_[axis][line])
      continue;
    int gain = weights_[1 - axis][crossing];
    for (const int row : get_conflicts(square)) {
      if (row != none) gain -= weights_[0][row] + weights_[1][crossings_[0][row]];
    }
    if (gain <= best_gain) continue;
    const double acceptance_probability =
        probabilities_.get_probability(square.row, column) * size_ / low_probability;
    if (acceptance_probability < 1 &&
        acceptance_probability * 0x1p64 <= static_cast<double>(generator_()))
      continue;
    best_crossing = crossing;
    best_gain = gain;
  }
  return best_crossing;
}

WeightedSearch::Conflicts WeightedSearch::get_conflicts(Square square) const {
  const int row = lines_[0][square.row];
  const int column = lines_[1][square.column];
  return {crossings_[0][square.row] == none ? none : square.row, crossings_[1][square.column],
          diagonals_[0][row + column], diagonals_[1][board_.get_board_size() + row - column]};
}

void WeightedSearch::set_line_occupants(Square square, int queen_row) {
  const int row = lines_[0][square.row];
  const int column = lines_[1][square.column];
  last_crossings_[0][square.row] = square.column;
  last_crossings_[1][square.column] = square.row;
  crossings_[0][square.row] = queen_row == none ? none : square.column;
  crossings_[1][square.column] = queen_row;
  diagonals_[0][row + column] = diagonals_[1][board_.get_board_size() + row - column] = queen_row;
}

}  // namespace nqueens::core
