// Symmetry breaking. Each edge of the board has one queen, and `margin` is the minimum distance of
// these four queens from a corner. A symmetry maps a queen at distance `margin` to (0, `margin`),
// so the search fixes that queen and closes all edge squares that are nearer to a corner.

#include "core/board/symmetry.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>

namespace nqueens::core {
namespace {

// Returns the regions with a queen in the top left corner. The only remaining symmetry is the
// transposition, which swaps the column of the queen in row 1 with the row of the queen in column
// 1. These two values always differ, so the regions require the row to be the larger.
std::vector<WeightedBoard> make_corner_regions(int n) {
  if (n == 1) return {{Board(1), 1}};
  std::vector<WeightedBoard> regions;
  for (int column = 2; column < n; ++column) {
    Board board(n);
    board.place_queen(0, 0);
    board.place_queen(1, column);
    for (int row = 2; row <= column; ++row) board.close_squares(row, make_bit(1));
    regions.push_back({board, 8});
  }
  return regions;
}

Board make_margin_board(int n, int margin) {
  Board board(n);
  board.place_queen(0, margin);
  for (int distance = 0; distance < margin; ++distance) {
    board.close_squares(distance, make_bit(0) | make_bit(n - 1));
    board.close_squares(n - 1 - distance, make_bit(0) | make_bit(n - 1));
    board.close_squares(n - 1, make_bit(distance) | make_bit(n - 1 - distance));
  }
  return board;
}

// A tie is another edge queen exactly at the margin. The top queen attacks its own reflections, so
// a tie can only be at one of its rotated images: on the right, bottom or left edge. `tie_patterns`
// contains one of each set of patterns that are rotations of each other. A pattern that is
// invariant under a rotation matches more solutions of each symmetry class, so it has a smaller
// weight.
enum class Tie { absent, present, either };
struct TiePattern {
  Tie right;
  Tie bottom;
  Tie left;
  int weight;
};
constexpr std::array tie_patterns{
    TiePattern{Tie::either, Tie::absent, Tie::absent, 8},
    TiePattern{Tie::present, Tie::present, Tie::absent, 8},
    TiePattern{Tie::absent, Tie::present, Tie::absent, 4},
    TiePattern{Tie::present, Tie::present, Tie::present, 2},
};

void apply_tie(Board& board, Tie tie, int row, int column) {
  if (tie == Tie::present) board.place_queen(row, column);
  if (tie == Tie::absent) board.close_squares(row, make_bit(column));
}

}  // namespace

bool is_fundamental(Solution solution) {
  const int last_index = static_cast<int>(solution.size()) - 1;
  std::array<std::uint8_t, max_n> transposed{};
  for (int row = 0; row <= last_index; ++row)
    transposed[solution[row]] = static_cast<std::uint8_t>(row);

  for (int symmetry = 1; symmetry < 8; ++symmetry) {
    const std::uint8_t* source = (symmetry & 4) != 0 ? transposed.data() : solution.data();
    for (int row = 0; row <= last_index; ++row) {
      const int column = source[(symmetry & 2) != 0 ? last_index - row : row];
      const int image = (symmetry & 1) != 0 ? last_index - column : column;
      if (image < solution[row]) return false;
      if (image > solution[row]) break;
    }
  }
  return true;
}

void filter_fundamental_solutions(int n, std::vector<std::uint8_t>& columns) {
  const std::size_t size = n;
  std::size_t output_offset = 0;
  for (std::size_t offset = 0; offset < columns.size(); offset += size) {
    if (!is_fundamental({&columns[offset], size})) continue;
    std::memmove(&columns[output_offset], &columns[offset], size);
    output_offset += size;
  }
  columns.resize(output_offset);
}

std::vector<WeightedBoard> make_fundamental_regions(int n) {
  std::vector<WeightedBoard> regions = make_corner_regions(n);
  for (WeightedBoard& region : regions) region.weight = 1;
  for (int margin = 1; margin < n / 2; ++margin)
    regions.push_back({make_margin_board(n, margin), 1});
  return regions;
}

std::vector<WeightedBoard> make_counting_regions(int n) {
  std::vector<WeightedBoard> regions = make_corner_regions(n);
  for (int margin = 1; margin < n / 2; ++margin) {
    for (const TiePattern& ties : tie_patterns) {
      Board board = make_margin_board(n, margin);
      apply_tie(board, ties.right, margin, n - 1);
      apply_tie(board, ties.bottom, n - 1, n - 1 - margin);
      apply_tie(board, ties.left, n - 1 - margin, 0);
      regions.push_back({board, ties.weight});
    }
  }
  return regions;
}

// For n > 1 no solution is its own reflection, so a reflection that preserves `board` pairs up its
// solutions. On an empty board, only the solutions invariant under a quarter turn are in symmetry
// classes of fewer than four. Each of their n / 4 orbits can be reflected independently, so for
// n >= 8 their number is also a multiple of 4; for n = 6 and 7 there are none.
int find_count_divisor(const Board& board) {
  const int last_index = board.get_board_size() - 1;
  if (last_index == 0) return 1;
  if (board.is_unconstrained() && board.get_board_size() >= 6) return 4;
  std::array has_reflection{true, true, true, true};
  for (int row = 0; row <= last_index; ++row) {
    for (int column = 0; column <= last_index; ++column) {
      // NOLINTBEGIN(readability-suspicious-call-argument): a transposition swaps row and column.
      const std::array images{board.is_open(last_index - row, column),
                              board.is_open(row, last_index - column), board.is_open(column, row),
                              board.is_open(last_index - column, last_index - row)};
      // NOLINTEND(readability-suspicious-call-argument)
      for (auto [is_invariant, is_image_open] : std::views::zip(has_reflection, images))
        is_invariant = is_invariant && is_image_open == board.is_open(row, column);
    }
  }
  return std::ranges::contains(has_reflection, true) ? 2 : 1;
}

}  // namespace nqueens::core
