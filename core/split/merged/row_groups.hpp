#pragma once

// The row side of the merged join: which matrices of a colour share their placements, their first
// levels of states, or all of them.

#include <span>
#include <vector>

#include "core/split/merged/items.hpp"

namespace nqueens::core::merged {

/// The rows of one matrix. Each list starts with the row that is nearest to the centre. Two rows of
/// one list are fewer than 16 rows of their parity apart.
struct MatrixRows {
  std::vector<Row> tile_rows;
  std::vector<Row> probe_rows;
};

/// Bundles with the same tile rows, which therefore share their placements.
struct RowGroup {
  /// Also bounds the number of nodes in a level, and so the number of lists for each tile cell.
  static constexpr int max_bundle_count = 32;

  /// Never empty: if the tiles have no queens, `tile_rows` holds a padding row.
  std::vector<Row> tile_rows{};
  /// The trie of the bundles' prefix rows, without the last row of each. The placements are its
  /// root.
  std::vector<std::vector<Node>> levels{};
  std::vector<Bundle> bundles{};
};

/// The groups of one colour, and the members of their bundles.
struct RowPlan {
  std::vector<RowGroup> groups{};
  std::vector<Member> members{};
};

/// Returns a plan with a Member for each of `matrices`, whose probe cells are those of `items`.
RowPlan group_rows(std::span<const MatrixRows> matrices, const ItemTable& items);

}  // namespace nqueens::core::merged
