#pragma once

// The mapping from a term's two column sets to the matrix entry that holds its count. GPU kernels
// include this header, so it has only plain structs and constexpr functions.

#include <cstdint>

namespace nqueens::core {

/// A set of columns of one parity, as `shape << shift`.
struct ShiftedShape {
  std::uint16_t shape;
  std::int8_t shift;
  /// In `ShapeIndex::tile_sets`: whether `shape` describes the reflection of the column set. If
  /// true, `find_entry()` also uses the reflection of the probe set.
  bool is_mirrored;
};

/// The coordinates of a matrix entry.
struct EntryCells {
  int tile_cell;
  int probe_cell;
};

/// A view of the lookup tables of one colour.
struct ShapeIndex {
  const ShiftedShape* tile_sets;
  /// Element 2i describes probe set i, and element 2i + 1 its mirror image.
  const ShiftedShape* probe_sets;
  /// `tile_cell_of_mask` and `probe_cell_of_mask` are indexed by column mask.
  const std::uint16_t* tile_cell_of_mask;
  const std::uint16_t* probe_cell_of_mask;

  /// Returns the entry of the term with the column sets `tile_index` and `probe_index`. Both sets
  /// are shifted left by the smaller of their ShiftedShape::shift values.
  [[nodiscard]] constexpr EntryCells find_entry(int tile_index, int probe_index) const {
    const ShiftedShape tile = tile_sets[tile_index];
    const ShiftedShape probe = probe_sets[2 * probe_index + (tile.is_mirrored ? 1 : 0)];
    const std::int8_t common_shift = tile.shift < probe.shift ? tile.shift : probe.shift;
    return {tile_cell_of_mask[tile.shape << (tile.shift - common_shift)],
            probe_cell_of_mask[probe.shape << (probe.shift - common_shift)]};
  }
};

}  // namespace nqueens::core
