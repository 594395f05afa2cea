#pragma once

// The weighted terms that an evaluator sums, and the reference method of summing them.

#include <array>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <vector>

#include "core/split/units/stratum.hpp"
#include "core/uint128.hpp"

namespace nqueens::core {

/// A subset of the colour split's sum, for one set of even white rows:
///
///     sum over odd rows x, even cells y1 and odd cells y2 of
///         x.weight * min(factors[even][y1], factors[odd][y2]) * W * B
///
/// W and B are the numbers of white and black placements, as in docs/counting.md. In a stratum with
/// walks, each x represents the row sets of all its cuts; see walks.hpp.
struct Terms {
  /// A set of odd white rows with its weight, and the inclusive range of its walk's cuts. Without
  /// walks, the only cut is 0.
  struct OddRows {
    LineSet rows;
    int weight;
    int first_cut = 0;
    int last_cut = 0;
  };
  static constexpr int max_factor = 4;

  const Stratum* stratum = nullptr;
  LineSet even_rows = 0;
  std::vector<OddRows> odd_rows{};
  /// The range of each column axis to sum over, by parity.
  std::array<CellRange, 2> cells{};
  /// The weight factors, by parity and cell. They are indexed from cell 0, not from the start of
  /// `cells`. Each is from 1 to `max_factor`.
  std::array<std::vector<std::uint8_t>, 2> factors{};

  /// Returns slice `index` of `count` slices of `cells[parity]`. With walks, a slice consists of
  /// complete families, and may be empty.
  [[nodiscard]] CellRange get_slice(Parity parity, int index, int count) const {
    const CellRange unaligned = cells[parity].get_slice(index, count);
    if (!stratum->has_walks) return unaligned;
    const std::vector<CellRange>& families = stratum->axes[parity].families;
    return {families[unaligned.begin].begin,
            unaligned.end == cells[parity].end ? unaligned.end : families[unaligned.end].begin};
  }
};

/// Receives the `sum` of the next `row_set_count` entries of Terms::odd_rows. The entries are
/// reported in order, and an entry that a stop request has interrupted is never included.
using OnStep = std::function<void(Uint128 sum, int row_set_count)>;

/// Sums `terms` by plain backtracking in each colour, and calls `on_step` for each set of odd rows.
/// It shares no code with the joins, and does not use the moment bound.
void sum_terms_with_backtracking(const Terms& terms, const std::stop_token& stop,
                                 const OnStep& on_step);

}  // namespace nqueens::core
