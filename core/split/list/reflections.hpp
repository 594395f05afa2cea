#pragma once

// Selects the reflections that a listing applies to each solution of a canonical term. A term that
// has weight w in weights.cpp has log2(w) reflections, which generate w images of each solution.

#include <cstdint>

#include "core/split/units/stratum.hpp"

namespace nqueens::core {

/// A bit set of the three reflections below. As a symmetry, it applies the reversals first and the
/// transposition last.
using Reflections = std::uint8_t;

inline constexpr Reflections reverse_columns = 1;
inline constexpr Reflections reverse_rows = 2;
inline constexpr Reflections transpose = 4;
inline constexpr Reflections all_reflections = 7;

/// get_row_reflections() returns the reflections that a canonical term's rows allow, and
/// get_column_reflections() those that its columns of `parity` allow. The term represents its
/// images under every subset of the intersection of the three results (rows, even and odd
/// columns), so the canonical terms cover each solution once. On a board with constraints, both
/// functions return the empty set.
Reflections get_row_reflections(const Stratum& stratum, int even_rows_cell, int odd_rows_cell);
Reflections get_column_reflections(const Stratum& stratum, int even_rows_cell, Parity parity,
                                   int cell);

}  // namespace nqueens::core
