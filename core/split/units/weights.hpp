#pragma once

// The eight symmetries, as weights on the terms of the colour split; docs/formats.md defines them.
// On a board with constraints, every term is canonical and has the weight 1. Stored units depend on
// these weights, so they must never change.

#include <span>

#include "core/split/units/terms.hpp"

namespace nqueens::core {

/// Returns whether stratum `k` of an empty board is summed. If `n` is even, a reflection maps each
/// omitted stratum to a canonical one.
constexpr bool is_canonical_stratum(int n, int k) { return n % 2 == 1 || 4 * k >= n; }

/// Returns whether `even_rows_cell` has units. The symmetry weights account for the other cells.
bool is_canonical_even_rows(const Stratum& stratum, int even_rows_cell);

/// Returns the cells of the column axis of `parity` that have terms with `even_rows_cell`. The
/// symmetry weights account for the other cells.
CellRange get_canonical_cells(const Stratum& stratum, int even_rows_cell, Parity parity);

/// Returns the cells of the odd row axis that can have terms with `even_rows_cell`.
CellRange get_canonical_odd_rows(const Stratum& stratum, int even_rows_cell);

/// Returns how many of `odd_rows_cells` are in the range of get_canonical_odd_rows().
std::uint64_t count_canonical_row_sets(const Stratum& stratum, int even_rows_cell,
                                       std::span<const int> odd_rows_cells);

/// Returns the canonical terms for `even_rows_cell` and `odd_rows_cells`, with their weights.
Terms make_weighted_terms(const Stratum& stratum, int even_rows_cell,
                          std::span<const int> odd_rows_cells);

}  // namespace nqueens::core
