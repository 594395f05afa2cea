#pragma once

// The placements of one class, in the form from which a listing assembles solutions.

#include <cstdint>
#include <vector>

#include "core/simd/bytes.hpp"
#include "core/split/join/placements.hpp"

namespace nqueens::core {

/// A placement as byte vectors, so that placements combine by OR. Byte i is for row or column
/// 2i + parity, and is 0 where the placement has no queen.
struct alignas(32) PlacementBytes {
  Bytes columns_by_row;
  Bytes rows_by_column;
};

/// The placements of a class, indexed in order of increasing cell. A listing gives the joins these
/// indices instead of cells, so that each hit identifies its two placements.
struct ClassList {
  /// A view of consecutive placements: pointers to the first one's elements of `bytes`, `offsets`
  /// and `solution_counts`.
  struct Chunk {
    const PlacementBytes* bytes = nullptr;
    const std::uint16_t* offsets = nullptr;
    std::uint64_t* solution_counts = nullptr;
  };

  /// Replaces the list by `placements`, which must be sorted by cell. The terms of a row set form a
  /// matrix, and `stride` is the distance in it between consecutive cells of this class.
  void assign_placements(const SquareClass& squares, const std::vector<Placement>& placements,
                         int stride);

  /// Returns a view of the placements from `index` on.
  [[nodiscard]] Chunk get_chunk(std::size_t index) {
    return {&bytes[index], &offsets[index],
            solution_counts.empty() ? nullptr : &solution_counts[index]};
  }
  [[nodiscard]] int get_cell(std::size_t index) const { return offsets[index] / cell_stride; }

  /// The class's rows, as row indices of the board.
  std::vector<int> rows;
  std::vector<PlacementBytes> bytes;
  /// For each placement, the number of solutions that contain it. Empty unless a sink fills it.
  std::vector<std::uint64_t> solution_counts;
  /// For each placement, its cell times `cell_stride`. The offsets of a half's two placements add
  /// up to the index of its term in the matrix.
  std::vector<std::uint16_t> offsets;
  /// For each cell, the index of its first placement. A last entry holds the placement count.
  std::vector<int> cell_starts;
  int cell_stride = 1;
};

/// Returns a copy of at most `max_size` placements, starting at index `first_index`. The `cell` of
/// each is replaced by its index in the copy.
std::vector<Placement> make_indexed_chunk(const std::vector<Placement>& placements,
                                          std::size_t first_index, std::size_t max_size);

}  // namespace nqueens::core
