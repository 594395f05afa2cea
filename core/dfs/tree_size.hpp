#pragma once

// Estimates the size of a search tree by random sampling.

#include "core/board/board.hpp"

namespace nqueens::core {

/// The size of a search tree, estimated from random paths (Knuth, 1975). All paths advance one
/// depth at a time, so that pruned paths can be replaced. An estimate takes about 1 ms, is
/// deterministic, and is accurate to within a small factor on most boards. It never affects a count
/// or a listing.
struct TreeSize {
  /// The number of queen placements.
  double step_count = 0;
  double solution_count = 0;
};

/// `sample_batch_tree()` estimates the search tree of `BatchSearch` on `board`, and
/// `sample_fail_first_tree()` that of `FailFirstSearch`, from at most `max_path_count` nodes per
/// depth.
TreeSize sample_batch_tree(const Board& board);
TreeSize sample_fail_first_tree(const Board& board, std::uint64_t max_path_count = 96);

/// Estimates the number of solutions: by formula if `board` is empty, and otherwise by
/// `sample_fail_first_tree()`. `unique` applies only to an empty board.
double estimate_board_solutions(const Board& board, bool unique = false);

}  // namespace nqueens::core
