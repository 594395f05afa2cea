#pragma once

// Sampled properties of terms, which are the input of the cost model.

#include <array>
#include <span>

#include "core/split/units/terms.hpp"

namespace nqueens::core {

/// The properties of some row sets that can be estimated without joining them.
struct TermStatistics {
  /// Indexed by parity: the number of cells of the axis that the row sets are summed over.
  std::array<int, 2> cell_counts{};
  /// The fraction of the terms that pass the moment bound.
  double moment_pass_fraction = 1;
  /// The RMS distance of the heavy queens from the centre in the terms that pass, relative to
  /// random queens. An increase of 10% can multiply the number of pairs several times.
  double spread = 1;
  /// The number of cuts in each walk, or 1 in a stratum without walks.
  int cut_count = 1;
};

/// Estimates the statistics from a small, evenly spaced sample of the terms. `ranges` has the cells
/// of each axis, indexed by parity.
TermStatistics sample_statistics(const Stratum& stratum, LineSet even_rows,
                                 std::span<const LineSet> odd_rows,
                                 std::array<CellRange, 2> ranges);
TermStatistics sample_statistics(const Terms& terms);

}  // namespace nqueens::core
