#pragma once

// Checks computed counts against the published values.

#include "nqueens/count.hpp"

namespace nqueens::core {

/// Returns whether a count is published for `n` and `unique`. Throws `Mismatch` if `computed`
/// differs from that published count.
bool check_against_published_count(int n, bool unique, Count computed);

/// Does the same for the number of solutions that are invariant under a half turn.
bool check_against_published_half_turn_count(int n, Count computed);

/// Returns whether `computed`, a count from another program, equals the published count.
bool matches_published_count(int n, bool unique, Count computed);

}  // namespace nqueens::core
