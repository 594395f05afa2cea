#pragma once

// A stratum of the colour split's sum, and its axes: the possible sets of white lines, in the order
// that the symmetry weights rely on. Stored units depend on that order, so it must never change.

#include <array>
#include <vector>

#include "core/split/units/free_lines.hpp"

namespace nqueens::core {

/// The half-open range [begin, end) of the cells of an axis.
struct CellRange {
  int begin = 0;
  int end = 0;

  [[nodiscard]] int size() const { return end - begin; }

  /// Returns slice `index` of `count` nearly equal slices. Stored checkpoints depend on these
  /// boundaries.
  [[nodiscard]] CellRange get_slice(int index, int count) const {
    return {begin + size() * index / count, begin + size() * (index + 1) / count};
  }

  /// Returns the least number of slices for which no slice exceeds `max_cells` cells.
  [[nodiscard]] int get_slice_count(int max_cells) const {
    return (size() + max_cells - 1) / max_cells;
  }
};

/// The possible sets of white lines of one parity, in the order that docs/formats.md defines. A
/// cell is an index into `sets`.
struct Axis {
  std::vector<LineSet> sets;
  /// By cell: the moment of the heavy colour's lines, which is non-decreasing. All are 0 if the
  /// stratum does not use moments.
  std::vector<int> moments;
  /// By cell: its family, which is the range of cells that are equivalent under the symmetries.
  std::vector<CellRange> families;

  [[nodiscard]] int size() const { return static_cast<int>(sets.size()); }
};

/// Divides `range` into the fewest nearly equal slices of at most `max_cells` cells each.
std::vector<CellRange> divide_into_slices(CellRange range, int max_cells);

/// The solutions with k white queens in odd rows, not counting given ones.
struct Stratum {
  /// Whether the terms are reduced by symmetry. `used_with_shifts` also selects walks.
  enum class Symmetry { ignored, used, used_with_shifts };

  /// The symmetries apply only to an empty board. `Symmetry::used_with_shifts` requires an even n
  /// and n / 4 <= k < n / 2, where k is `white_in_odd_rows`.
  Stratum(const FreeBoard& free_board, int white_in_odd_rows, Symmetry symmetry);
  Stratum(int board_size, int white_in_odd_rows, Symmetry symmetry)
      : Stratum(FreeBoard(Board(board_size)), white_in_odd_rows, symmetry) {}

  /// Returns the number of queens of `colour` in the rows of `row_parity`. A negative result means
  /// that the board has no stratum with this `k`.
  [[nodiscard]] int get_queen_count(Colour colour, Parity row_parity) const;

  /// Returns whether all four axes, of rows and of columns, are non-empty.
  [[nodiscard]] bool has_terms() const;

  /// Returns the board indices of the rows of `parity` that belong to `colour` if `white_lines` is
  /// the set of white rows, sorted by distance from the centre.
  [[nodiscard]] std::vector<int> list_rows(Colour colour, Parity parity,
                                           LineSet white_lines) const {
    return sort_lines_by_centre_distance(n, parity,
                                         board.rows[parity].get_lines(colour, white_lines));
  }

  /// Returns whether the moment bound applies to this stratum.
  [[nodiscard]] bool uses_moments() const { return !is_balanced && !has_walks; }

  /// Returns the minimum moment of the heavy colour's columns, given the white rows `even_rows` and
  /// `odd_rows`. A pair of cells whose moments add up to less has no solution.
  [[nodiscard]] int get_required_moment(LineSet even_rows, LineSet odd_rows) const;

  FreeBoard board;
  int n;
  int k;
  /// `heavy` is the colour with more queens, and so with fewer placements. In a tie, it is white
  /// unless `has_walks`: walks join black more often, and the heavy colour's join is faster.
  Colour heavy;
  Colour light;
  /// Whether the board is empty and 4k = n, so that the colours tie and a reflection maps the
  /// stratum to itself. Then a set and its complement are in one family, and moments are not used.
  bool is_balanced;
  /// Whether the row sets are grouped into walks. Then a set's rotations and reflections are in its
  /// family, and moments are not used.
  bool has_walks;
  /// The axes of the columns and the axes of the rows, by parity. They are equal on an empty board.
  std::array<Axis, 2> axes;
  std::array<Axis, 2> row_axes;
  /// A lower bound on the total moment of the heavy colour's rows and columns in any solution. It
  /// is 0 if the stratum does not use moments.
  int min_moment = 0;

 private:
  [[nodiscard]] Axis make_bracelet_axis() const;
  [[nodiscard]] int compute_heavy_moment(const std::array<FreeLines, 2>& lines, Parity parity,
                                         LineSet white_lines) const;
  [[nodiscard]] Axis make_axis(const std::array<FreeLines, 2>& lines, Parity parity,
                               Symmetry symmetry) const;
};

/// Returns the parity of the columns in which the rows of `row_parity` have squares of `colour`.
constexpr Parity get_class_column_parity(Colour colour, Parity row_parity) {
  return colour == Colour::white ? row_parity : flip_parity(row_parity);
}

}  // namespace nqueens::core
