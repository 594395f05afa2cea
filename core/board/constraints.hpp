#pragma once

// Validates the constraints of a `Problem`, and converts between a `Problem` and a `Board`.

#include "core/board/board.hpp"

namespace nqueens::core {

inline bool is_constrained(const Problem& problem) {
  return !problem.queens.empty() || !problem.blocked.empty();
}

/// Returns whether `problem` requests all solutions of its board, with no filter by uniqueness,
/// symmetry, shard or row set.
inline bool is_unfiltered(const Problem& problem) {
  return !problem.unique && !problem.symmetry && !problem.shard && !problem.row_set;
}

/// Returns `problem.skip + problem.limit`, the end index of the listing, saturated at `no_limit`.
inline std::uint64_t get_list_end(const Problem& problem) {
  return problem.skip > no_limit - problem.limit ? no_limit : problem.limit + problem.skip.low();
}

/// Replaces `problem.row_set`, if set, with the equivalent blocked squares.
void block_row_set(Problem& problem);

/// Returns the number of rows with more than one open square.
int count_free_rows(const Board& board);

/// Throws std::invalid_argument if a given queen or a blocked square is outside the board.
void check_squares(const Problem& problem);

/// Returns the squares left open by the constraints of `problem` and by the queens that they force.
/// Throws std::invalid_argument if `problem.n` is out of range or a square is outside the board.
Board make_board(const Problem& problem);

/// Returns a problem whose given queens and blocked squares reproduce `board`.
Problem make_problem(const Board& board);

/// Repeatedly places a queen in each row that has exactly one open square, until no such row
/// remains. Returns a fully closed board if a row has no open square. Journals identify boards in
/// this form and derive their units from it, so the result for a given `board` must never change.
Board place_forced_queens(Board board);

}  // namespace nqueens::core
