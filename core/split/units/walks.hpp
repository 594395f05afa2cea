#pragma once

// Walks: groups of row sets that share joins. On an even board the rows are treated as a ring,
// which can be cut before any row. Each cut gives a row set. Moving the cut past a row changes the
// shape of that row's colour only, so adjacent cuts share the other colour's join. A walk is the
// cuts of one ring that do not fall between the first and the last even white row. docs/formats.md
// defines the canonical walks; stored units depend on that definition, so it must never change.

#include <array>
#include <optional>
#include <vector>

#include "core/split/units/terms.hpp"

namespace nqueens::core {

/// A colouring of the rows, extended periodically: row r + n has the colour of row r. The cut c
/// selects the rows from c to c + n - 1.
struct RowRing {
  int n;
  /// The white rows, by parity.
  std::array<LineSet, 2> white_rows;

  /// Returns the colour of `row`, which must be at least -n.
  [[nodiscard]] Colour get_colour(int row) const {
    const int ring_index = (row + n) % n;
    return (white_rows[ring_index % 2] >> ring_index / 2 & 1) != 0 ? Colour::white : Colour::black;
  }

  /// Returns the white rows, by parity, of the board that `cut` selects. An odd cut would swap the
  /// colours of the squares, so its rows are reversed.
  [[nodiscard]] std::array<LineSet, 2> get_row_set(int cut) const;
};

/// Returns whether walks start from `even_rows`, which then represents all its shifts, its
/// reflection and, in a balanced stratum, its complement.
bool is_walk_start(const Stratum& stratum, LineSet even_rows);

/// Returns the number of cuts that do not fall between the first and the last row of `even_rows`.
int count_walk_cuts(int n, LineSet even_rows);

/// Returns the approximate factor (1, 2 or 4) by which the symmetries reduce the number of walks
/// with `even_rows`.
int get_walk_symmetry_factor(const Stratum& stratum, LineSet even_rows);

/// Returns the odd rows, weight and cuts of the walk for `even_rows_cell` and `odd_rows_cell`, or
/// nullopt if that walk is not canonical.
std::optional<Terms::OddRows> find_canonical_walk(const Stratum& stratum, int even_rows_cell,
                                                  int odd_rows_cell);

}  // namespace nqueens::core
