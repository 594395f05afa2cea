#include "core/split/join/column_shapes.hpp"

#include <algorithm>
#include <bit>

namespace nqueens::core {

ColumnShapes make_column_shapes(const Stratum& stratum, Colour colour,
                                std::array<CellRange, 2> cells) {
  std::array<std::vector<LineSet>, 2> sets;
  for (const Parity parity : {even, odd}) {
    for (int cell = cells[parity].begin; cell < cells[parity].end; ++cell) {
      const LineSet set =
          stratum.board.columns[parity].get_lines(colour, stratum.axes[parity].sets[cell]);
      sets[get_class_column_parity(colour, parity)].push_back(
          colour == Colour::white ? set : reverse_lines(stratum.n, parity, set));
    }
  }
  return {stratum.n, sets[even], sets[odd]};
}

ColumnShapes::ColumnShapes(int n, std::span<const LineSet> even_sets,
                           std::span<const LineSet> odd_sets)
    : probe_cells(odd_sets.begin(), odd_sets.end()) {
  tables.tile_cell_of_mask.resize(std::size_t{2} << n / 2);
  tables.probe_cell_of_mask.resize(std::size_t{1} << n / 2);
  const auto extract_shape = [](LineSet set, bool is_mirrored, int extra_shift = 0) {
    return ShiftedShape{static_cast<std::uint16_t>(set >> std::countr_zero(set)),
                        static_cast<std::int8_t>(std::countr_zero(set) + extra_shift), is_mirrored};
  };
  for (const LineSet set : even_sets) {
    const ShiftedShape original = extract_shape(set, false);
    const ShiftedShape mirror = extract_shape(reverse_lines(n, even, set), true);
    tables.tile_sets.push_back(mirror.shape < original.shape ? mirror : original);
    if (!tables.tile_sets.back().is_mirrored && set % 2 == 1) tile_shapes.push_back(set);
  }
  for (const LineSet set : odd_sets) {
    tables.probe_sets.push_back(extract_shape(set, false));
    // The reflection that keeps even columns even maps column n - 1 to -1, hence the shift by -1.
    tables.probe_sets.push_back(extract_shape(reverse_lines(n, odd, set), true, -1));
  }

  const auto shifted_probe_cell_count =
      std::ranges::stable_partition(probe_cells, [](LineSet set) { return set % 2 == 0; }).begin() -
      probe_cells.begin();
  for (std::size_t cell = 0; cell < probe_cells.size(); ++cell)
    tables.probe_cell_of_mask[probe_cells[cell]] = static_cast<std::uint16_t>(cell);

  // A shape whose first column is 1 can extend to column n, one beyond the board.
  for (int shape = 0; shape < std::ssize(tile_shapes); ++shape) {
    for (int shift = 0; tile_shapes[shape] << shift < tables.tile_cell_of_mask.size(); ++shift)
      tile_cells.push_back({shape, shift});
  }
  // Narrow shapes have the most terms, and so the largest weights. This order makes them adjacent:
  // first the shifted cells by decreasing width, then the unshifted cells by increasing width.
  std::ranges::stable_sort(tile_cells, {}, [&](ShiftedCell cell) {
    const int end = std::bit_width(tile_shapes[cell.cell] << cell.shift);
    return cell.shift > 0 ? -end : end;
  });
  for (const ShiftedCell cell : tile_cells)
    first_probe_cells.push_back(cell.shift > 0 ? static_cast<int>(shifted_probe_cell_count) : 0);
  for (std::size_t cell = 0; cell < tile_cells.size(); ++cell) {
    tables.tile_cell_of_mask[tile_shapes[tile_cells[cell].cell] << tile_cells[cell].shift] =
        static_cast<std::uint16_t>(cell);
  }
  // Make `stride` an odd multiple of 8: a multiple of a large power of two causes cache conflicts.
  stride = (tile_cells.size() + 7) / 8 * 8 | 8;
}

std::uint32_t ColumnShapes::get_entry_index(int tile_set_index, int probe_set_index) const {
  const auto [tile_cell, probe_cell] =
      tables.get_shape_index().find_entry(tile_set_index, probe_set_index);
  return static_cast<std::uint32_t>(probe_cell * stride + tile_cell);
}

ShapeTerms::ShapeTerms(const Terms& terms, std::array<CellRange, 2> cells)
    : heavy(make_column_shapes(*terms.stratum, terms.stratum->heavy, cells)),
      light(make_column_shapes(*terms.stratum, terms.stratum->light, cells)) {
  const bool is_white_heavy = terms.stratum->heavy == Colour::white;
  const ColumnShapes& white = is_white_heavy ? heavy : light;
  const ColumnShapes& black = is_white_heavy ? light : heavy;
  terms_by_factor[1].reserve(static_cast<std::size_t>(cells[even].size()) * cells[odd].size());
  // Iterate by family: the terms of one family of each axis access only a few rows of each matrix,
  // which then stay in the cache.
  const std::vector<CellRange>& families = terms.stratum->axes[even].families;
  for (int odd_family_begin = cells[odd].begin; odd_family_begin < cells[odd].end;
       odd_family_begin = families[odd_family_begin].end) {
    for (int y1 = cells[even].begin; y1 < cells[even].end; ++y1) {
      std::vector<Term>& term_list =
          terms_by_factor[std::min(terms.factors[even][y1], terms.factors[odd][odd_family_begin]) -
                          1];
      const int even_set = y1 - cells[even].begin;
      for (int y2 = odd_family_begin; y2 < families[odd_family_begin].end; ++y2) {
        const int odd_set = y2 - cells[odd].begin;
        const std::uint32_t white_entry = white.get_entry_index(even_set, odd_set);
        const std::uint32_t black_entry = black.get_entry_index(odd_set, even_set);
        term_list.push_back(is_white_heavy ? Term{white_entry, black_entry}
                                           : Term{black_entry, white_entry});
      }
    }
  }
}

}  // namespace nqueens::core
