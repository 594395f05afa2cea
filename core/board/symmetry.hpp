#pragma once

// Symmetry breaking and canonical solutions under the eight symmetries of a board with every square
// open.

#include <algorithm>
#include <vector>

#include "core/board/board.hpp"
#include "nqueens/solutions.hpp"

namespace nqueens::core {

/// Returns whether no rotation or reflection of `solution` precedes it in lexicographic order.
bool is_fundamental(Solution solution);

/// Returns the fundamental solution equivalent to `solution`: the lexicographically smallest of its
/// rotations and reflections.
template <class Column>
std::vector<Column> find_min_image(std::span<const Column> solution) {
  std::vector<Column> min_image(solution.begin(), solution.end());
  std::vector<Column> image = min_image;
  std::vector<Column> transposed = min_image;
  // Alternating a vertical flip with a transposition generates all eight images.
  for (int rotation = 0; rotation < 4; ++rotation) {
    std::ranges::reverse(image);
    min_image = std::min(min_image, image);
    for (std::size_t row = 0; row < image.size(); ++row)
      transposed[image[row]] = static_cast<Column>(row);
    image.swap(transposed);
    min_image = std::min(min_image, image);
  }
  return min_image;
}

/// Removes the non-fundamental solutions from `columns`, which holds `n` bytes per solution.
void filter_fundamental_solutions(int n, std::vector<std::uint8_t>& columns);

/// A board each of whose solutions represents `weight` solutions of the full problem.
struct WeightedBoard {
  Board board;
  int weight = 1;
};

/// Returns regions, in lexicographic order, that contain every fundamental solution and few other
/// solutions.
std::vector<WeightedBoard> make_fundamental_regions(int n);

/// Returns regions whose weighted counts sum to Q(`n`), the total number of solutions. The regions
/// contain about Q(`n`) / 8 solutions.
std::vector<WeightedBoard> make_counting_regions(int n);

/// Returns 1, 2 or 4: a divisor of the solution count of `board` that its symmetries guarantee.
int find_count_divisor(const Board& board);

}  // namespace nqueens::core
