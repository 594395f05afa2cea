#pragma once

// The column side of the merged join's last step: which sets of suffix columns complete each set of
// prefix columns.

#include <span>
#include <vector>

#include "core/split/merged/lattice.hpp"

namespace nqueens::core::merged {

/// Every way to split some probe cells into prefix columns and suffix columns.
struct ItemTable {
  /// `probe_sets` has the columns of each probe cell. It must not be empty, and all sets must have
  /// one size. The board has `column_count` columns of their parity.
  ItemTable(std::span<const LineSet> probe_sets, int column_count);

  /// Returns the number of local columns of each Prefix.
  [[nodiscard]] int count_local_columns() const {
    return 1 + free_column_count + suffix_size - suffix_row_count;
  }

  /// The number of suffix rows without padding: `suffix_size`, or all probe rows if there are
  /// fewer.
  int suffix_row_count;
  int free_column_count;
  /// The stride of `items`.
  int max_item_count;
  std::vector<Prefix> prefixes;
  /// For each prefix, its items by decreasing probe cell.
  std::vector<Item> items;
  /// The lattice whose top level has the column sets of `prefixes`.
  std::vector<LatticeLevel> prefix_lattice;
};

}  // namespace nqueens::core::merged
