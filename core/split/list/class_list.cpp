#include "core/split/list/class_list.hpp"

#include <algorithm>
#include <numeric>

namespace nqueens::core {

void ClassList::assign_placements(const SquareClass& squares,
                                  const std::vector<Placement>& placements, int stride) {
  cell_stride = stride;
  rows = squares.rows;
  bytes.assign(placements.size(), PlacementBytes{});
  offsets.resize(placements.size());
  cell_starts.assign(squares.cells.size() + 1, 0);
  for (std::size_t placement_index = 0; placement_index < placements.size(); ++placement_index) {
    const Placement& placement = placements[placement_index];
    for (int index = 0; index < std::ssize(squares.rows); ++index) {
      const int row = squares.rows[index];
      const int column = 2 * placement.get_column(index) + squares.axis_parity;
      bytes[placement_index].columns_by_row[row / 2] = static_cast<std::int8_t>(column);
      bytes[placement_index].rows_by_column[column / 2] = static_cast<std::int8_t>(row);
    }
    offsets[placement_index] = static_cast<std::uint16_t>(placement.cell * stride);
    ++cell_starts[placement.cell + 1];
  }
  std::partial_sum(cell_starts.begin(), cell_starts.end(), cell_starts.begin());
}

std::vector<Placement> make_indexed_chunk(const std::vector<Placement>& placements,
                                          std::size_t first_index, std::size_t max_size) {
  const auto source =
      std::span(placements)
          .subspan(first_index, std::min(max_size, placements.size() - first_index));
  std::vector<Placement> chunk(source.begin(), source.end());
  for (std::uint32_t placement_index = 0; placement_index < chunk.size(); ++placement_index)
    chunk[placement_index].cell = placement_index;
  return chunk;
}

}  // namespace nqueens::core
