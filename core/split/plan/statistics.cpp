#include "core/split/plan/statistics.hpp"

#include <cmath>

#include "core/split/units/walks.hpp"

namespace nqueens::core {
namespace {

constexpr int term_sample_count = 32;

// Returns the index below `count` for sample number `sample`. The indices are evenly spaced, and an
// odd `stride` permutes their order.
std::size_t get_term_sample_index(std::size_t count, int sample, int stride) {
  return count * (2 * (sample * stride % term_sample_count) + 1) / (2 * term_sample_count);
}

// Returns the expected moment of the heavy colour's rows and columns if they are chosen at random.
double compute_expected_moment(const Stratum& stratum) {
  const int heavy_line_count = 2 * (stratum.get_queen_count(stratum.heavy, even) +
                                    stratum.get_queen_count(stratum.heavy, odd));
  return heavy_line_count * (stratum.n * stratum.n - 1) / 3.0;
}

// Returns TermStatistics::spread for walks, treating the columns as random. A narrow shape has the
// most terms but is joined only once, so the average shape is wider than the average term.
double estimate_walk_spread(const Stratum& stratum, LineSet even_rows,
                            std::span<const LineSet> odd_rows) {
  constexpr double shape_to_term_ratio = 1.04;
  if (stratum.is_balanced || odd_rows.empty()) return 1;
  double row_moment = compute_moment(stratum.n, even, even_rows);
  for (int sample = 0; sample < term_sample_count; ++sample)
    row_moment += 1.0 *
                  compute_moment(stratum.n, odd,
                                 odd_rows[get_term_sample_index(odd_rows.size(), sample, 1)]) /
                  term_sample_count;
  return shape_to_term_ratio * std::sqrt(0.5 + row_moment / compute_expected_moment(stratum));
}

}  // namespace

TermStatistics sample_statistics(const Stratum& stratum, LineSet even_rows,
                                 std::span<const LineSet> odd_rows,
                                 std::array<CellRange, 2> ranges) {
  const std::array cell_counts{ranges[even].size(), ranges[odd].size()};
  if (stratum.has_walks) {
    return {.cell_counts = cell_counts,
            .spread = estimate_walk_spread(stratum, even_rows, odd_rows),
            .cut_count = count_walk_cuts(stratum.n, even_rows)};
  }
  if (stratum.is_balanced || odd_rows.empty()) return {cell_counts};

  int pass_count = 0;
  double total_excess = 0;
  for (int sample = 0; sample < term_sample_count; ++sample) {
    const int excess_moment =
        stratum.axes[even]
            .moments[ranges[even].begin + get_term_sample_index(cell_counts[even], sample, 7)] +
        stratum.axes[odd]
            .moments[ranges[odd].begin + get_term_sample_index(cell_counts[odd], sample, 13)] -
        stratum.get_required_moment(even_rows,
                                    odd_rows[get_term_sample_index(odd_rows.size(), sample, 1)]);
    if (excess_moment < 0) continue;
    ++pass_count;
    total_excess += excess_moment;
  }
  if (pass_count == 0) return {cell_counts, 0.01 / term_sample_count};

  return {cell_counts, 1.0 * pass_count / term_sample_count,
          std::sqrt((stratum.min_moment + total_excess / pass_count + 1) /
                    (compute_expected_moment(stratum) + 1))};
}

TermStatistics sample_statistics(const Terms& terms) {
  std::vector<LineSet> odd_rows;
  odd_rows.reserve(terms.odd_rows.size());
  for (const Terms::OddRows& row_set : terms.odd_rows) odd_rows.push_back(row_set.rows);
  return sample_statistics(*terms.stratum, terms.even_rows, odd_rows, terms.cells);
}

}  // namespace nqueens::core
