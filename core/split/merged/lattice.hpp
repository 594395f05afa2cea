#pragma once

// The subsets of some column sets, level by level. The merged join keeps a list of states for each
// subset, and makes it from the lists of the subsets that have one column less.

#include <span>
#include <vector>

#include "core/split/merged/records.hpp"
#include "core/split/units/lines.hpp"

namespace nqueens::core::merged {

/// The subsets of one size.
struct LatticeLevel {
  int set_count;
  int links_per_set;
  /// `links_per_set` consecutive links for each of the `set_count` sets.
  std::vector<Link> links;
};

/// Returns the levels from the subsets of one column up to `top_sets`, which keep their order. The
/// first level links to a single root. `top_sets` must not be empty, and all must have one size. If
/// that size is 0, the only level links each set to the root, for use with a padding row.
std::vector<LatticeLevel> build_lattice(std::span<const LineSet> top_sets);

}  // namespace nqueens::core::merged
