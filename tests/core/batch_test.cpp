#include "core/dfs/batch.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "core/board/sorter.hpp"
#include "tests/support/helpers.hpp"

namespace nqueens::test {
namespace {

using core::Board;

// Returns the column of `row` in the staircase arrangement, which uses columns 1, 3, 5, ... and
// then 0, 2, 4, ... It is a solution unless n mod 6 is 2 or 3.
int get_staircase_column(int n, int row) { return row < n / 2 ? 2 * row + 1 : 2 * (row - n / 2); }

// Returns a random board with at most 11 free rows, on which the squares of get_staircase_column()
// are open if they form a solution.
Board make_random_batch_board(int n, std::mt19937& random) {
  std::vector<int> rows(n);
  std::ranges::iota(rows, 0);
  if (random() % 2 == 0) std::shuffle(rows.begin(), rows.end(), random);
  Board board(n);
  for (int index = 0; index < n - 11; ++index) {
    board.place_queen(rows[index], get_staircase_column(n, rows[index]));
  }
  for (int row = 0; row < n; ++row) {
    board.close_squares(row, core::make_bit(static_cast<int>(random() % n)) &
                                 ~core::make_bit(get_staircase_column(n, row)));
  }
  return board;
}

}  // namespace

TEST_CASE("the batch kernel agrees with scalar code on random boards of every size") {
  std::mt19937 random(1850);
  std::size_t large_board_solution_count = 0;
  for (int n = 1; n <= max_n; ++n) {
    for (int trial = 0; trial < 3; ++trial) {
      const Board board = make_random_batch_board(n, random);
      const Columns expected = list_reference_solutions(board);
      CHECK(list_reference_solutions(board, core::search_bitmasks) == expected);
      if (n > 32) large_board_solution_count += expected.size() / n;
      for (const Simd simd : simd_targets()) {
        INFO("n = ", n, " on ", simd);
        const auto search = core::make_batch_search(n, simd);
        CHECK(search->count_solutions(board, {}) == expected.size() / n);
        Columns solutions;
        Columns sorted_solutions;
        REQUIRE(search->collect_solutions(board, SIZE_MAX, solutions, {}));
        core::Sorter().sort_solutions(n, solutions, sorted_solutions);
        CHECK(sorted_solutions == expected);
      }
    }
  }
  CHECK(large_board_solution_count > 50);
}

TEST_CASE("the classic searches agree on the widest board") {
  std::mt19937 random(64);
  const Board board = make_random_batch_board(max_n, random);
  const Columns expected = list_reference_solutions(board);
  REQUIRE_FALSE(expected.empty());
  CHECK(list_reference_solutions(board, core::search_board_scan) == expected);
  CHECK(list_reference_solutions(board, core::search_line_flags) == expected);
  CHECK(list_reference_solutions(board, core::search_attack_map) == expected);
}

TEST_CASE("make_batch_search uses the requested SIMD target") {
  for (const Simd simd : simd_targets())
    CHECK(core::make_batch_search(8, simd)->get_simd_target() == simd);
}

TEST_CASE("the batch kernel fails above its capacity and retains no state for the next board") {
  const auto search = core::make_batch_search(11, Simd::automatic);
  Columns solutions;
  CHECK_FALSE(search->collect_solutions(Board(11), 100, solutions, {}));
  CHECK_FALSE(search->collect_solutions(Board(11), 2679, solutions, {}));
  CHECK(search->collect_solutions(Board(11), 2680, solutions, {}));
  CHECK(solutions.size() == 2680 * 11);
}

}  // namespace nqueens::test
