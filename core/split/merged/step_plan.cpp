#include "core/split/merged/step_plan.hpp"

#include <algorithm>
#include <map>

#include "core/split/units/walks.hpp"

namespace nqueens::core::merged {
namespace {

std::span<const int> get_moments(const Terms& terms, Parity parity) {
  return std::span(terms.stratum->axes[parity].moments)
      .subspan(terms.cells[parity].begin, terms.cells[parity].size());
}

// Returns the number of leading cells of the axis `parity` whose moment is below `min_moment`.
int count_cells_below(const Terms& terms, Parity parity, int min_moment) {
  const std::span<const int> moments = get_moments(terms, parity);
  return static_cast<int>(std::ranges::lower_bound(moments, min_moment) - moments.begin());
}

// Removes the row sets and cells that the moment bound excludes, and returns the least moment that
// any remaining row set needs. The axes must not be empty.
int apply_moment_bound(Terms& terms) {
  const std::array max_moments{get_moments(terms, even).back(), get_moments(terms, odd).back()};
  int min_moment = max_moments[even] + max_moments[odd];
  std::erase_if(terms.odd_rows, [&](const Terms::OddRows& odd_rows) {
    const int moment = terms.stratum->get_required_moment(terms.even_rows, odd_rows.rows);
    min_moment = std::min(min_moment, moment);
    return moment > max_moments[even] + max_moments[odd];
  });
  for (const Parity parity : {even, odd}) {
    terms.cells[parity].begin +=
        count_cells_below(terms, parity, min_moment - max_moments[flip_parity(parity)]);
  }
  return min_moment;
}

// Without walks, each term has an entry of its own.
MatrixCells make_term_cells(const Terms& terms, Colour colour, int min_moment) {
  const Stratum& stratum = *terms.stratum;
  const auto list_sets = [&](Parity parity, std::vector<std::uint16_t>& cell_of_mask) {
    std::vector<LineSet> sets;
    cell_of_mask.resize(get_all_lines(stratum.n, parity) + 1);
    for (int cell = terms.cells[parity].begin; cell < terms.cells[parity].end; ++cell) {
      sets.push_back(
          stratum.board.columns[parity].get_lines(colour, stratum.axes[parity].sets[cell]));
      cell_of_mask[sets.back()] = static_cast<std::uint16_t>(sets.size() - 1);
    }
    return sets;
  };
  const Parity tile_parity = get_class_column_parity(colour, even);
  const Parity probe_parity = flip_parity(tile_parity);
  MatrixCells cells;
  cells.tile_sets = list_sets(tile_parity, cells.shapes.tile_cell_of_mask);
  cells.probe_sets = list_sets(probe_parity, cells.shapes.probe_cell_of_mask);
  for (const LineSet set : cells.tile_sets)
    cells.shapes.tile_sets.push_back({static_cast<std::uint16_t>(set), 0, false});
  for (const LineSet set : cells.probe_sets) {
    cells.shapes.probe_sets.insert(cells.shapes.probe_sets.end(), 2,
                                   {static_cast<std::uint16_t>(set), 0, false});
  }
  for (const int moment : get_moments(terms, tile_parity))
    cells.first_probe_cells.push_back(count_cells_below(terms, probe_parity, min_moment - moment));
  return cells;
}

// With walks, the terms of one shape share an entry.
MatrixCells make_shape_cells(const Terms& terms, Colour colour) {
  ColumnShapes shapes = make_column_shapes(*terms.stratum, colour, terms.cells);
  MatrixCells cells{.probe_sets = std::move(shapes.probe_cells),
                    .first_probe_cells = std::move(shapes.first_probe_cells),
                    .shapes = std::move(shapes.tables)};
  for (const auto [shape, shift] : shapes.tile_cells)
    cells.tile_sets.push_back(shapes.tile_shapes[shape] << shift);
  return cells;
}

// Numbers the distinct sets of rows of one colour.
class MatrixList {
 public:
  MatrixList(const Terms& terms, Colour colour) : terms_(terms), colour_(colour) {}

  // Returns the index of the matrix for the rows of `colour_` when the ring of `terms_.even_rows`
  // and `odd_rows` is cut at row `cut`. Adds that matrix if it is new.
  std::uint16_t add_cut(LineSet odd_rows, int cut) {
    const Stratum& stratum = *terms_.stratum;
    const RowRing ring{stratum.n, {terms_.even_rows, odd_rows}};
    std::vector<int> rows;
    rows.reserve(stratum.n);
    for (int row = cut; row < cut + stratum.n; ++row) {
      const int line = (row + stratum.n) % stratum.n;
      const bool needs_queen = (stratum.board.rows[line % 2].mask >> line / 2 & 1) != 0;
      if (needs_queen && ring.get_colour(row) == colour_) rows.push_back(row);
    }
    const auto [entry, is_new] =
        index_of_rows_.try_emplace(rows, static_cast<std::uint16_t>(matrices_.size()));
    if (is_new) {
      // The centre is that of cut 0 for every cut, so that the cuts of a walk share their prefix.
      MatrixRows& matrix = matrices_.emplace_back();
      for (const int row : sort_lines_by_centre_distance(stratum.n, std::move(rows)))
        (row % 2 == 0 ? matrix.tile_rows : matrix.probe_rows).push_back(make_row(row));
    }
    return entry->second;
  }

  [[nodiscard]] ColourPlan plan_colour(int min_moment) const {
    MatrixCells cells = terms_.stratum->has_walks ? make_shape_cells(terms_, colour_)
                                                  : make_term_cells(terms_, colour_, min_moment);
    ItemTable items(cells.probe_sets, get_line_count(terms_.stratum->n, get_column_parity(odd)));
    RowPlan rows = group_rows(matrices_, items);
    return {std::move(cells), std::move(items), std::move(rows)};
  }

 private:
  // See make_column_shapes() for walks.
  [[nodiscard]] Parity get_column_parity(Parity row_parity) const {
    return terms_.stratum->has_walks ? row_parity : get_class_column_parity(colour_, row_parity);
  }

  // The rows of a walk can lie outside the board. The squares of any one term still span at most 32
  // diagonals of a family, so their numbers modulo 32 are distinct.
  [[nodiscard]] Row make_row(int row) const {
    const Stratum& stratum = *terms_.stratum;
    const Parity parity = get_column_parity(row % 2 == 0 ? even : odd);
    return {.open_columns = stratum.has_walks ? (2U << stratum.n / 2) - 1
                                              : stratum.board.get_open_columns(row, parity),
            .rising = static_cast<std::uint8_t>((parity + row) >> 1 & 31),
            .falling = static_cast<std::uint8_t>((parity - row) >> 1 & 31),
            .queen_count = 1};
  }

  const Terms& terms_;
  Colour colour_;
  std::map<std::vector<int>, std::uint16_t> index_of_rows_;
  std::vector<MatrixRows> matrices_;
};

}  // namespace

std::optional<StepPlan> plan_step(const Terms& terms) {
  if (terms.cells[even].size() == 0 || terms.cells[odd].size() == 0) return std::nullopt;
  Terms bounded = terms;
  const int min_moment = apply_moment_bound(bounded);
  if (bounded.odd_rows.empty()) return std::nullopt;

  MatrixList white(bounded, Colour::white);
  MatrixList black(bounded, Colour::black);
  std::vector<Product> products;
  std::vector<int> walk_boundaries{0};
  for (const auto [odd_rows, weight, first_cut, last_cut] : bounded.odd_rows) {
    for (int cut = first_cut; cut <= last_cut; ++cut) {
      products.push_back({white.add_cut(odd_rows, cut), black.add_cut(odd_rows, cut),
                          static_cast<std::uint32_t>(weight)});
    }
    walk_boundaries.push_back(static_cast<int>(products.size()));
  }
  const auto copy_factors = [&](Parity parity) {
    const auto first = bounded.factors[parity].begin();
    return std::vector(first + bounded.cells[parity].begin, first + bounded.cells[parity].end);
  };
  return StepPlan{{white.plan_colour(min_moment), black.plan_colour(min_moment)},
                  {copy_factors(even), copy_factors(odd)},
                  std::move(products),
                  std::move(walk_boundaries)};
}

std::array<int, 2> choose_slice_cells(const Terms& terms, double max_entry_count) {
  // A walk has one matrix more than it has cuts, with up to this many entries for each term.
  const double entries_per_term = terms.stratum->has_walks ? 0.85 : 1;
  double matrix_count = 0;
  for (const Terms::OddRows& odd_rows : terms.odd_rows)
    matrix_count += odd_rows.last_cut - odd_rows.first_cut + 2;

  // A slice of an axis repeats the prefix levels of the colour whose probes it has, so both axes
  // are sliced evenly.
  std::array slice_counts{1, 1};
  const auto get_slice_size = [&](Parity parity) {
    return std::max(1, (terms.cells[parity].size() - 1) / slice_counts[parity] + 1);
  };
  while (get_slice_size(even) * get_slice_size(odd) >
         std::max(1.0, max_entry_count / std::max(1.0, entries_per_term * matrix_count)))
    ++slice_counts[get_slice_size(even) >= get_slice_size(odd) ? even : odd];
  return {get_slice_size(even), get_slice_size(odd)};
}

std::optional<std::array<Terms, 2>> bisect_terms(const Terms& terms) {
  std::array halves{terms, terms};
  const Parity longer = terms.cells[even].size() >= terms.cells[odd].size() ? even : odd;
  for (const Parity parity : {longer, flip_parity(longer)}) {
    const CellRange range = terms.cells[parity];
    int middle = terms.get_slice(parity, 1, 2).begin;
    // The first family can be larger than half of the range.
    if (middle == range.begin && terms.stratum->has_walks)
      middle = terms.stratum->axes[parity].families[middle].end;
    if (middle == range.begin || middle == range.end) continue;
    halves[0].cells[parity].end = middle;
    halves[1].cells[parity].begin = middle;
    return halves;
  }
  if (terms.odd_rows.size() < 2) return std::nullopt;
  const auto middle = terms.odd_rows.begin() + std::ssize(terms.odd_rows) / 2;
  halves[0].odd_rows.assign(terms.odd_rows.begin(), middle);
  halves[1].odd_rows.assign(middle, terms.odd_rows.end());
  return halves;
}

}  // namespace nqueens::core::merged
