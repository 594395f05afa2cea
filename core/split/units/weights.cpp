#include "core/split/units/weights.hpp"

#include <algorithm>

#include "core/split/units/walks.hpp"

namespace nqueens::core {
namespace {

// Let x1 and y1 be the even white rows and columns. The two reflections reverse only the rows or
// only the columns, and the transposition swaps rows with columns. So a canonical term has
// x1 <= reverse_lines(x1), y1 <= reverse_lines(y1) and cell(y1) <= cell(x1). Each strict inequality
// doubles the weight.
void set_odd_board_weights(Terms& terms, int even_rows_cell, std::span<const int> odd_rows_cells) {
  const Stratum& stratum = *terms.stratum;
  const auto get_mirror_factor = [&](LineSet set) {
    return set == reverse_lines(stratum.n, even, set) ? 1 : 2;
  };
  for (int cell = 0; cell <= even_rows_cell; ++cell) {
    const int factor =
        get_mirror_factor(stratum.axes[even].sets[cell]) * (cell == even_rows_cell ? 1 : 2);
    terms.factors[even].push_back(static_cast<std::uint8_t>(factor));
  }
  terms.factors[odd].assign(terms.cells[odd].end, Terms::max_factor);
  for (const int cell : odd_rows_cells) {
    terms.odd_rows.push_back({stratum.axes[odd].sets[cell], get_mirror_factor(terms.even_rows)});
  }
}

// The half turn and the transpositions map any of the four sets of white lines to the even rows, so
// a term is canonical only if its even rows are in the last of the four sets' families. For every
// pattern of ties, the weights of a term's images add up to 4: as 4, 2 + 2, 2 + 1 + 1 or
// 1 + 1 + 1 + 1. The reflection doubles all weights.
void set_even_board_weights(Terms& terms, int even_rows_cell, std::span<const int> odd_rows_cells) {
  const Stratum& stratum = *terms.stratum;
  const CellRange family = stratum.axes[even].families[even_rows_cell];
  for (const Parity parity : {even, odd}) {
    terms.factors[parity].assign(family.begin, 2);
    terms.factors[parity].resize(family.end, 1);
  }
  for (const int cell : odd_rows_cells) {
    if (stratum.has_walks) {
      if (const auto walk = find_canonical_walk(stratum, even_rows_cell, cell))
        terms.odd_rows.push_back(*walk);
    } else if (cell < family.end) {
      terms.odd_rows.push_back({stratum.axes[odd].sets[cell], cell < family.begin ? 4 : 2});
    }
  }
}

void set_constrained_board_weights(Terms& terms, std::span<const int> odd_rows_cells) {
  for (const Parity parity : {even, odd}) terms.factors[parity].assign(terms.cells[parity].end, 1);
  for (const int cell : odd_rows_cells)
    terms.odd_rows.push_back({terms.stratum->row_axes[odd].sets[cell], 1});
}

}  // namespace

bool is_canonical_even_rows(const Stratum& stratum, int even_rows_cell) {
  const Axis& axis = stratum.row_axes[even];
  return stratum.has_walks ? is_walk_start(stratum, axis.sets[even_rows_cell])
                           : axis.families[even_rows_cell].begin == even_rows_cell;
}

CellRange get_canonical_cells(const Stratum& stratum, int even_rows_cell, Parity parity) {
  const bool is_unrestricted =
      !stratum.board.is_unconstrained || (stratum.n % 2 == 1 && parity == odd);
  return {0, is_unrestricted ? stratum.axes[parity].size()
                             : stratum.axes[even].families[even_rows_cell].end};
}

CellRange get_canonical_odd_rows(const Stratum& stratum, int even_rows_cell) {
  return stratum.board.is_unconstrained ? get_canonical_cells(stratum, even_rows_cell, odd)
                                        : CellRange{0, stratum.row_axes[odd].size()};
}

std::uint64_t count_canonical_row_sets(const Stratum& stratum, int even_rows_cell,
                                       std::span<const int> odd_rows_cells) {
  const int end = get_canonical_odd_rows(stratum, even_rows_cell).end;
  return std::ranges::count_if(odd_rows_cells, [end](int cell) { return cell < end; });
}

Terms make_weighted_terms(const Stratum& stratum, int even_rows_cell,
                          std::span<const int> odd_rows_cells) {
  Terms terms{.stratum = &stratum,
              .even_rows = stratum.row_axes[even].sets[even_rows_cell],
              .cells = {get_canonical_cells(stratum, even_rows_cell, even),
                        get_canonical_cells(stratum, even_rows_cell, odd)}};
  if (stratum.board.is_unconstrained) {
    (stratum.n % 2 == 1 ? set_odd_board_weights : set_even_board_weights)(terms, even_rows_cell,
                                                                          odd_rows_cells);
  } else {
    set_constrained_board_weights(terms, odd_rows_cells);
  }
  return terms;
}

}  // namespace nqueens::core
