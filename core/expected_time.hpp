#pragma once

// Run-time estimates for searches, accurate to within a small factor. No result depends on them.

#include "core/request.hpp"

namespace nqueens::core {

/// Returns the estimated core-seconds for `engine` to count, list, sample or compute the heat map
/// of all solutions of `board`. The estimate depends only on the arguments, not on the machine.
double estimate_engine_seconds(const Board& board, Engine engine, Operation operation);

/// Returns the estimated core-seconds to count the solutions of `board` that have `symmetry`.
double estimate_orbit_seconds(const Board& board, Symmetry symmetry);

/// Returns the expected CPU time in which the split engine `engine` counts the solutions of the
/// empty board of size `n` that are invariant under a half turn.
double estimate_half_turn_seconds(int n, Engine engine = Engine::split);

/// Returns the estimated run time, in seconds, of `estimate_engine_seconds()` itself for
/// `Engine::split` at board size `n`. That call is costly because it enumerates the sets of lines.
double estimate_join_planning_seconds(int n);

}  // namespace nqueens::core
