#pragma once

// Unoptimised reference implementations of the colour split's definitions.

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

#include "core/split/join/joiner.hpp"
#include "core/split/units/weights.hpp"
#include "tests/support/helpers.hpp"

namespace nqueens::test {

using core::Colour;
using core::even;
using core::LineSet;
using core::odd;
using core::Stratum;
using core::Terms;

inline std::vector<int> get_board_lines(core::Parity parity, LineSet set) {
  std::vector<int> lines;
  for (; set != 0; set &= set - 1) lines.push_back(2 * std::countr_zero(set) + parity);
  return lines;
}

/// Returns the number of non-attacking assignments of `columns` to `rows`, by testing every
/// permutation.
inline std::size_t count_pairings(const std::vector<int>& rows, std::vector<int> columns) {
  std::ranges::sort(columns);
  std::size_t pairing_count = 0;
  do {
    bool has_attack = false;
    for (std::size_t a = 0; a < rows.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        has_attack = has_attack || std::abs(rows[a] - rows[b]) == std::abs(columns[a] - columns[b]);
      }
    }
    pairing_count += has_attack ? 0 : 1;
  } while (std::ranges::next_permutation(columns).found);
  return pairing_count;
}

/// Returns a Terms object with `row_set_count` random row sets, random factors, and up to
/// `max_cells` adjacent cells of each axis.
inline Terms make_random_terms(const Stratum& stratum, int max_cells, int row_set_count,
                               std::mt19937& random) {
  // Picks from the upper half of `axis`, where the moment bound prunes fewer cells.
  const auto pick_cell = [&](const core::Axis& axis) {
    return axis.size() - 1 - static_cast<int>(random() % ((axis.size() + 1) / 2));
  };
  const core::Axis& even_rows = stratum.row_axes[even];
  const core::Axis& odd_rows = stratum.row_axes[odd];
  Terms terms{.stratum = &stratum, .even_rows = even_rows.sets[pick_cell(even_rows)]};
  for (int index = 0; index < row_set_count; ++index) {
    terms.odd_rows.push_back({odd_rows.sets[pick_cell(odd_rows)], 1 + index});
  }
  for (const core::Parity parity : {even, odd}) {
    const int end = pick_cell(stratum.axes[parity]) + 1;
    terms.cells[parity] = {std::max(0, end - max_cells), end};
    for (int cell = 0; cell < end; ++cell) {
      terms.factors[parity].push_back(static_cast<std::uint8_t>(1 + random() % Terms::max_factor));
    }
  }
  return terms;
}

/// Replaces `terms.odd_rows` by up to `row_set_count` row sets whose heavy colour has similar
/// central rows, as in a unit.
inline void assign_similar_row_sets(Terms& terms, int row_set_count, std::mt19937& random) {
  const Stratum& stratum = *terms.stratum;
  std::vector<LineSet> sets = stratum.axes[odd].sets;
  std::ranges::sort(sets, {},
                    [&](LineSet set) { return stratum.list_rows(stratum.heavy, odd, set); });
  const int count = std::min(row_set_count, stratum.axes[odd].size());
  const std::size_t first_index = random() % (sets.size() - count + 1);
  terms.odd_rows.clear();
  for (int index = 0; index < count; ++index) {
    terms.odd_rows.push_back({sets[first_index + index], 1 + index});
  }
}

/// Returns the terms of each canonical set of even rows with all sets of odd rows.
inline std::vector<Terms> make_canonical_terms(const Stratum& stratum) {
  std::vector<int> odd_rows_cells(stratum.axes[odd].size());
  std::ranges::iota(odd_rows_cells, 0);
  std::vector<Terms> terms;
  for (int cell = 0; cell < stratum.axes[even].size(); ++cell) {
    if (is_canonical_even_rows(stratum, cell))
      terms.push_back(make_weighted_terms(stratum, cell, odd_rows_cells));
  }
  return terms;
}

inline core::Plan make_random_plan(const Stratum& stratum, core::JoinPlan heavy,
                                   std::mt19937& random) {
  const auto randomize_join_plan = [&](core::JoinPlan candidate_plan, Colour colour) {
    // For n > 24, deep prefixes number in the millions regardless of the cell count, so the depth
    // is limited to 4.
    const int depth_limit = stratum.n <= 24 ? core::JoinPlan::max_depth : 4;
    candidate_plan.depth = static_cast<int>(random() % (depth_limit + 1));
    candidate_plan.row_pair_count = static_cast<int>(random() % 4);
    candidate_plan.should_cache_tiles = random() % 2 == 0;
    candidate_plan.should_store_probes = random() % 4 != 0;
    candidate_plan.bundle_size = static_cast<int>(1 + random() % 5);
    return candidate_plan.fit_to_queen_count(stratum.get_queen_count(colour, odd));
  };
  const auto pick_cell_count = [&] { return random() % 3 == 0 ? 17 : 1000; };
  return {.light = randomize_join_plan({core::JoinKind::counting}, stratum.light),
          .heavy = randomize_join_plan(heavy, stratum.heavy),
          .slice_cells = {pick_cell_count(), pick_cell_count()},
          .listing_batch_cells = pick_cell_count()};
}

inline Count sum_terms_by_backtracking(const Terms& terms) {
  core::Uint128 total = 0;
  core::sum_terms_with_backtracking(
      terms, {}, [&](core::Uint128 sum, int /*row_set_count*/) { total += sum; });
  return core::convert_to_count(total);
}

inline Count sum_terms_by_joins(core::Joiner& joiner, const Terms& terms, const core::Plan& plan,
                                const core::ProbeStore& store = {}) {
  core::Uint128 total = 0;
  joiner.sum_terms(terms, plan, store, {},
                   [&](core::Uint128 sum, int /*row_set_count*/) { total += sum; });
  return core::convert_to_count(total);
}

}  // namespace nqueens::test
