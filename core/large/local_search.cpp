#include "core/large/local_search.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/board/random.hpp"

namespace nqueens::core {

LocalSearch::LocalSearch(const LargeBoard& board, std::uint64_t seed, const Poll& poll)
    : board_(board), generator_(seed) {
  for (const int axis : {0, 1}) {
    poll();
    lines_[axis] = board.get_free_lines()[axis];
  }
  std::vector<int>& columns = lines_[1];
  for (int index = 1; index < size_; ++index) {
    if (index % lines_per_poll == 0) poll();
    std::swap(columns[index], columns[draw_random_index(index + 1, generator_)]);
  }
}

bool LocalSearch::run_search(std::int64_t test_budget) {
  remaining_tests_ += test_budget;
  while (placed_count_ < size_ && remaining_tests_ > 0) {
    if (!try_place_queen()) place_queen_with_eviction();
  }
  return placed_count_ == size_;
}

// Places a queen in the next unfilled row without removing any other. Returns false if it finds no
// open square within `max_attempts` unfilled columns.
bool LocalSearch::try_place_queen() {
  constexpr int max_attempts = 1024;
  const int row = lines_[0][placed_count_];
  std::vector<int>& columns = lines_[1];
  for (int remaining_attempts = std::min(size_ - placed_count_, max_attempts);
       remaining_attempts > 0; --remaining_attempts) {
    if (++next_column_ >= size_ || next_column_ < placed_count_) next_column_ = placed_count_;
    --remaining_tests_;
    if (!board_.is_open({row, columns[next_column_]}, diagonals_)) continue;
    std::swap(columns[placed_count_], columns[next_column_]);
    diagonals_.toggle_queen(get_queen(placed_count_++));
    return true;
  }
  return false;
}

// Places a queen in a random unfilled row or column, and removes the queens that attack it. Usually
// only the queen of `crossing` is removed, so repeated calls perform a random walk of the unfilled
// line until `try_place_queen()` succeeds.
void LocalSearch::place_queen_with_eviction() {
  const int axis = draw_random_index(2, generator_);
  std::vector<int>& lines = lines_[axis];
  std::vector<int>& crossings = lines_[1 - axis];
  std::swap(lines[placed_count_],
            lines[placed_count_ + draw_random_index(size_ - placed_count_, generator_)]);
  const int line = lines[placed_count_];

  // If `should_evict_one` is false, queens on the square's diagonals may be removed too, to escape
  // a local minimum. That case is made rare because it scans all `placed_count_` queens.
  const bool should_evict_one = draw_random_index(16 + size_ / 16, generator_) != 0;
  int index = should_evict_one ? find_crossing(axis, line, diagonals_) : -1;
  if (index < 0) index = find_crossing(axis, line, board_.get_given_diagonals());
  if (index < 0) return;

  const int crossing = crossings[index];
  const Square square = make_square(axis, line, crossing);
  if (index < placed_count_) remove_queen(index);
  for (int other = placed_count_ - 1; diagonals_.is_attacked(square); --other, --remaining_tests_) {
    const auto [row, column] = get_queen(other);
    if (std::abs(row - square.row) == std::abs(column - square.column)) remove_queen(other);
  }
  std::iter_swap(&lines[placed_count_],
                 std::find(lines.begin() + placed_count_, lines.end(), line));
  std::iter_swap(&crossings[placed_count_],
                 std::find(crossings.begin() + placed_count_, crossings.end(), crossing));
  diagonals_.toggle_queen(get_queen(placed_count_++));
}

int LocalSearch::find_crossing(int axis, int line, const OccupiedDiagonals& occupied) {
  int index = draw_random_index(size_, generator_);
  for (int attempt = 0; attempt < size_; ++attempt) {
    --remaining_tests_;
    if (board_.is_open(make_square(axis, line, lines_[1 - axis][index]), occupied)) return index;
    if (++index == size_) index = 0;
  }
  return -1;
}

void LocalSearch::remove_queen(int index) {
  diagonals_.toggle_queen(get_queen(index));
  --placed_count_;
  for (std::vector<int>& lines : lines_) std::swap(lines[index], lines[placed_count_]);
}

}  // namespace nqueens::core
