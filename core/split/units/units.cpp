#include "core/split/units/units.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <span>
#include <utility>

#include "core/split/units/half_turn_units.hpp"
#include "core/split/units/weights.hpp"

namespace nqueens::core {
namespace {

// Returns the cells of the odd row axis, sorted so that sets with the same central rows are
// adjacent. Such sets fall into one group, where the joins can share their filters.
std::vector<int> sort_cells_by_central_rows(const Stratum& stratum) {
  const std::vector<int> rows =
      sort_lines_by_centre_distance(stratum.n, odd, get_all_lines(stratum.n, odd));
  std::vector<LineSet> keys;
  for (const LineSet set : stratum.row_axes[odd].sets) {
    LineSet& key = keys.emplace_back(0);
    for (const int row : rows) key = key << 1 | (set >> row / 2 & 1);
  }
  std::vector<int> cells(keys.size());
  std::ranges::iota(cells, 0);
  std::ranges::sort(cells, {}, [&](int cell) { return keys[cell]; });
  return cells;
}

// Returns the k of each canonical stratum, by increasing difference between the numbers of white
// and black queens.
std::vector<int> list_strata_by_imbalance(const FreeBoard& board) {
  const int odd_line_count =
      board.rows[odd].count_free_lines() + board.columns[odd].count_free_lines();
  const int queen_count = board.rows[even].count_free_lines() + board.rows[odd].count_free_lines();
  std::vector<int> k_values;
  for (int k = 0;
       k <= std::min(board.rows[odd].count_free_lines(), board.columns[odd].count_free_lines());
       ++k) {
    if (!board.is_unconstrained || is_canonical_stratum(board.n, k)) k_values.push_back(k);
  }
  // Each black queen is on exactly one odd line, and white uses 2k odd lines.
  std::ranges::sort(k_values, {}, [&](int k) {
    return std::pair(std::abs(2 * (odd_line_count - 2 * k) - queen_count), k);
  });
  return k_values;
}

std::array<LineSet, 2> split_rows_by_parity(std::uint64_t rows) {
  std::array<LineSet, 2> sets{};
  for (; rows != 0; rows &= rows - 1) {
    const int row = std::countr_zero(rows);
    sets[row % 2] |= 1U << row / 2;
  }
  return sets;
}

}  // namespace

std::string get_scheme_name(UnitScheme scheme) {
  constexpr std::array names{"colour-split-1", "colour-split-2", "half-turn-1"};
  return names[std::to_underlying(scheme)];
}

bool can_use_walks(const Board& board) {
  return board.is_unconstrained() && board.get_board_size() % 2 == 0;
}

UnitScheme get_fastest_scheme(const Board& board, bool is_half_turn) {
  if (is_half_turn) return UnitScheme::half_turn;
  // For n < 20, walks spend more time on listing probes than they save by sharing joins.
  return can_use_walks(board) && board.get_board_size() >= 20 ? UnitScheme::walks
                                                              : UnitScheme::row_sets;
}

Units::Units(const Board& board, UnitScheme scheme) : board_(board), scheme_(scheme) {
  const int n = board.get_board_size();
  if (is_half_turn()) {
    size_ = half_turn::count_units(n);
    return;
  }
  const FreeBoard free_board(board);
  // The strata with the smallest difference between white and black queen counts take most of the
  // run time. They come first, so that the estimate of the remaining time converges early.
  for (const int k : list_strata_by_imbalance(free_board)) {
    // For 3k > n, walks share fewer joins, and the moment bound, which excludes walks, saves more
    // time.
    const bool has_walks = scheme == UnitScheme::walks && 3 * k <= n;
    Stratum stratum(free_board, k,
                    has_walks ? Stratum::Symmetry::used_with_shifts : Stratum::Symmetry::used);
    if (!stratum.has_terms()) continue;
    std::vector<int> odd_rows_cells = sort_cells_by_central_rows(stratum);
    std::vector<int> even_rows_cells;
    for (int cell = stratum.row_axes[even].size() - 1; cell >= 0; --cell) {
      if (is_canonical_even_rows(stratum, cell)) even_rows_cells.push_back(cell);
    }
    const std::uint64_t group_count = (odd_rows_cells.size() - 1) / get_group_size(stratum) + 1;
    const std::uint64_t first_unit =
        std::exchange(size_, size_ + group_count * even_rows_cells.size());
    strata_.push_back(
        {std::move(stratum), std::move(odd_rows_cells), std::move(even_rows_cells), first_unit});
  }
}

int Units::get_group_size(const Stratum& stratum) {
  const int n = stratum.n;
  if (n <= 19) return 128;
  if (n <= (stratum.has_walks ? 20 : 24)) return 64;
  if (n <= 26) return 32;
  return n <= 29 ? 16 : stratum.has_walks ? 8 : 4;
}

const Units::StratumUnits& Units::find_stratum(std::uint64_t unit) const {
  return *std::prev(std::ranges::upper_bound(strata_, unit, {}, &StratumUnits::first_unit));
}

std::uint64_t Units::get_group_start(std::uint64_t unit) const {
  const StratumUnits& stratum_units = find_stratum(unit);
  return unit - (unit - stratum_units.first_unit) % stratum_units.even_rows_cells.size();
}

Unit Units::operator[](std::uint64_t unit) const {
  const StratumUnits& stratum_units = find_stratum(unit);
  const std::uint64_t index = unit - stratum_units.first_unit;
  const std::size_t units_per_group = stratum_units.even_rows_cells.size();
  const std::size_t group_size = get_group_size(stratum_units.stratum);
  const auto remaining_cells =
      std::span(stratum_units.odd_rows_cells).subspan(index / units_per_group * group_size);
  return {stratum_units.stratum, stratum_units.even_rows_cells[index % units_per_group],
          remaining_cells.first(std::min(group_size, remaining_cells.size()))};
}

Terms Units::get_terms(std::uint64_t unit) const {
  const auto [stratum, even_rows_cell, odd_rows_cells] = (*this)[unit];
  return make_weighted_terms(stratum, even_rows_cell, odd_rows_cells);
}

RowSetSum::RowSetSum(int n, std::uint64_t rows)
    : rows_(split_rows_by_parity(rows)),
      stratum_(n, std::popcount(rows_[odd]), Stratum::Symmetry::ignored) {}

Terms RowSetSum::get_slice_terms(int index, int count) const {
  const int even_cell_count = stratum_.axes[even].size();
  const int odd_cell_count = stratum_.axes[odd].size();
  Terms terms{.stratum = &stratum_,
              .even_rows = rows_[even],
              .cells = {CellRange{0, even_cell_count}.get_slice(index, count),
                        CellRange{0, odd_cell_count}}};
  terms.factors[even].assign(even_cell_count, 1);
  terms.factors[odd].assign(odd_cell_count, 1);
  // Unless `rows_[even]` has the stratum's number of white queens in even rows, the row set has no
  // solution, and `terms.odd_rows` stays empty.
  if (std::popcount(rows_[even]) == stratum_.get_queen_count(Colour::white, even)) {
    terms.odd_rows.push_back({rows_[odd], 1});
  }
  return terms;
}

}  // namespace nqueens::core
