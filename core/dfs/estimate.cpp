#include "core/dfs/estimate.hpp"

#include <bit>

namespace nqueens::core {

// Treats the unplaced queens as independent: for each one, an open square stays unattacked with the
// probability that a random queen at that row distance does not attack it. A row with one open
// square has a given queen, whose attacks `board` already includes.
SearchEstimate estimate_search_size(const Board& board, int first_row) {
  const double n = board.get_board_size();
  int free_row_count = 0;
  for (int row = first_row; row < board.get_board_size(); ++row)
    free_row_count += std::has_single_bit(board.get_open_columns(row)) ? 0 : 1;
  double nodes_at_depth = 1;
  double node_count = 1;
  double diagonal_free_probability = 1;
  for (int row = first_row, placed_count = 0; row < board.get_board_size(); ++row) {
    if (!std::has_single_bit(board.get_open_columns(row))) {
      const double column_free_probability =
          static_cast<double>(free_row_count - placed_count++) / free_row_count;
      nodes_at_depth *= std::popcount(board.get_open_columns(row)) * column_free_probability *
                        diagonal_free_probability;
      const int distance = row - first_row + 1;
      diagonal_free_probability *= 1 - 2 * (n - distance) / (n * n);
    }
    node_count += nodes_at_depth;
  }
  return {node_count, nodes_at_depth};
}

// Uses Benoit Cloitre's observation in OEIS A000170 that Q(n) grows as n! / 2.54^n.
double estimate_solution_count(int n, bool unique) {
  double solution_count = unique ? 0.25 : 2;
  for (int factor = 1; factor <= n; ++factor) solution_count *= factor / 2.54;
  return solution_count;
}

}  // namespace nqueens::core
