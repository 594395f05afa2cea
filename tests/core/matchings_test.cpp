#include "core/board/matchings.hpp"

#include <numeric>

#include "core/board/constraints.hpp"
#include "tests/support/constraints.hpp"

namespace nqueens::test {
namespace {

// Returns, by brute force, the squares of all placements that give each row a distinct line.
template <class GetLine>
core::Board collect_matched_squares(const core::Board& board, const GetLine& get_line) {
  const int n = board.get_board_size();
  core::Board matched_squares = core::Board::make_closed_board(n);
  std::vector<int> columns(n);
  const std::function<void(int, core::Mask)> place_queens = [&](int row,
                                                                core::Mask occupied_lines) {
    for (int queen_row = 0; row == n && queen_row < n; ++queen_row)
      matched_squares.reopen_squares(queen_row, core::make_bit(columns[queen_row]));
    for (int column = 0; row < n && column < n; ++column) {
      const core::Mask line = core::make_bit(get_line(row, column));
      columns[row] = column;
      if (board.is_open(row, column) && (occupied_lines & line) == 0)
        place_queens(row + 1, occupied_lines | line);
    }
  };
  place_queens(0, 0);
  return matched_squares;
}

}  // namespace

TEST_CASE("matchings keep every solution, and only squares that some matching has") {
  std::mt19937 random(94);
  int reduced_count = 0;
  for (int trial = 0; trial < 1600; ++trial) {
    const int n = 1 + trial % 8;
    const core::Board board = core::make_board(make_random_problem(random, n, 0, 20 + trial % 45));
    const core::Board matched = core::close_unmatched_squares(board);
    CHECK(list_reference_solutions(matched) == list_reference_solutions(board));
    reduced_count += matched != board && matched.get_open_columns(0) != 0 ? 1 : 0;
    if (n > 6) continue;
    CHECK((collect_matched_squares(matched, [](int, int column) { return column; }) == matched));
    CHECK((collect_matched_squares(matched, std::plus()) == matched));
    CHECK((collect_matched_squares(matched, [](int row, int column) { return 8 + row - column; }) ==
           matched));
  }
  CHECK(reduced_count > 20);
}

}  // namespace nqueens::test
