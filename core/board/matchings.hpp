#pragma once

// Pruning by bipartite matching. Backtracking needs exponential time to prove that, for example, 20
// queens do not fit in 19 columns. A matching detects in polynomial time that the rows cannot all
// be assigned distinct columns, or distinct diagonals.

#include <vector>

#include "core/board/board.hpp"
#include "core/board/subgrid.hpp"
#include "core/poll.hpp"

namespace nqueens::core {

/// Returns whether the bipartite matchings that a solution requires exist. A result of true does
/// not imply a solution. `open_squares` holds all open squares of a subset of the rows, and
/// `has_all_rows` is whether that subset contains every row.
bool has_line_matchings(const std::vector<Square>& open_squares, bool has_all_rows,
                        const Poll& poll = ignore_poll);

/// Returns `board` with the squares closed that cannot belong to a required matching, which
/// preserves all solutions. Closes every square if a required matching does not exist. If `subgrid`
/// is not null, the coordinates of `board` are indices into `subgrid`.
Board close_unmatched_squares(const Board& board, const Subgrid* subgrid = nullptr);

}  // namespace nqueens::core
