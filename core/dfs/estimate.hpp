#pragma once

// Estimates of search size and solution count by formula, without sampling.

#include "core/board/board.hpp"

namespace nqueens::core {

/// The expected size of a search, accurate to within a small factor. It is used to size tasks and
/// to weight progress; no result depends on it.
struct SearchEstimate {
  double node_count = 0;
  double solution_count = 0;
};

/// Estimates the node and solution counts of a search of rows `first_row` to n - 1. The queens of
/// rows 0 to `first_row` - 1 must already be placed on `board`.
SearchEstimate estimate_search_size(const Board& board, int first_row);

/// Estimates the number of solutions (fundamental ones if `unique`) of a board without constraints.
/// The error is about 10% for `n` from 12 to 29.
double estimate_solution_count(int n, bool unique);

}  // namespace nqueens::core
