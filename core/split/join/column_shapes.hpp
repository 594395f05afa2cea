#pragma once

// The matrix layout for walks. A colour's count is invariant under translation and reflection of
// its columns, so a matrix has one entry per column shape, and several terms share that entry.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/split/join/placements.hpp"
#include "core/split/join/shape_index.hpp"
#include "core/split/units/terms.hpp"

namespace nqueens::core {

/// Owns the lookup tables to which the identically named fields of a `ShapeIndex` point.
struct ShapeTables {
  std::vector<ShiftedShape> tile_sets{};
  std::vector<ShiftedShape> probe_sets{};
  std::vector<std::uint16_t> tile_cell_of_mask{};
  std::vector<std::uint16_t> probe_cell_of_mask{};

  [[nodiscard]] ShapeIndex get_shape_index() const {
    return {tile_sets.data(), probe_sets.data(), tile_cell_of_mask.data(),
            probe_cell_of_mask.data()};
  }
};

/// The cells of one colour's matrices. Tiles use even columns and probes use odd columns. A shape
/// is shifted as far left as possible, so the tiles contain column 0 or the probes column 1:
///
///                                   tiles without column 0    tiles with it
///     probes without column 1                 -                  shapes
///     probes with it                       shapes                shapes
///
/// A shape and its reflection share one entry: that of the shape with the smaller tile mask.
class ColumnShapes {
 public:
  /// Covers every term that combines a set of `even_sets` with a set of `odd_sets`. Both lists must
  /// consist of complete families.
  ColumnShapes(int n, std::span<const LineSet> even_sets, std::span<const LineSet> odd_sets);

  /// Returns the matrix index of the count for `even_sets[tile_set_index]` and
  /// `odd_sets[probe_set_index]`.
  [[nodiscard]] std::uint32_t get_entry_index(int tile_set_index, int probe_set_index) const;

  [[nodiscard]] std::size_t get_entry_count() const { return probe_cells.size() * stride; }

  /// The column masks of the tile shapes. Each contains column 0.
  std::vector<LineSet> tile_shapes;
  /// Every valid shift of every element of `tile_shapes`.
  std::vector<ShiftedCell> tile_cells;
  /// The column masks of the probe cells. Those that contain column 1 come last.
  std::vector<LineSet> probe_cells;
  /// Indexed by tile cell: the first probe cell that forms a shape with it.
  std::vector<int> first_probe_cells;
  /// The row length of a matrix, which has one row per probe cell.
  std::size_t stride = 0;
  ShapeTables tables;
};

/// Returns the shapes of `colour` for the slices `cells` of a stratum with walks. Black's columns
/// are mirrored, so that its even rows use even columns as white's do.
ColumnShapes make_column_shapes(const Stratum& stratum, Colour colour,
                                std::array<CellRange, 2> cells);

/// The shapes of both colours for a slice of each axis, and the entries that each term multiplies.
struct ShapeTerms {
  /// A term's indices in the heavy and the light matrix.
  struct Term {
    std::uint32_t heavy;
    std::uint32_t light;
  };

  ShapeTerms(const Terms& terms, std::array<CellRange, 2> cells);

  ColumnShapes heavy;
  ColumnShapes light;
  /// The terms with symmetry factor 1 at index 0, and those with factor 2 at index 1.
  std::array<std::vector<Term>, 2> terms_by_factor;
};

}  // namespace nqueens::core
