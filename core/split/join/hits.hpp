#pragma once

#include <cstddef>
#include <cstdint>

namespace nqueens::core {

/// `count` non-attacking pairs of a probe and a tile placement, as a structure of arrays.
struct Hits {
  /// The cell of each pair's probe, multiplied by the caller's row stride.
  const std::uint32_t* row_offsets;
  /// The index of each pair's tile placement in the first tile's Tile::cells. The second tile's
  /// cells follow those of the first tile in memory.
  const std::uint32_t* placement_indices;
  std::size_t count;
};

}  // namespace nqueens::core
