#pragma once

// Everything that the merged join needs to know to sum some terms, as flat tables. Nothing here
// depends on the processor that runs the join.

#include <array>
#include <optional>
#include <vector>

#include "core/split/join/column_shapes.hpp"
#include "core/split/merged/row_groups.hpp"

namespace nqueens::core::merged {

/// The rows and columns of the matrices of one colour.
struct MatrixCells {
  /// The columns of each cell. A tile set of a walk can have 17 bits.
  std::vector<LineSet> tile_sets{};
  std::vector<LineSet> probe_sets{};
  /// By tile cell: the entries of earlier probe cells are either unused or known to be 0.
  std::vector<int> first_probe_cells{};
  ShapeTables shapes{};
};

/// The joins of one colour.
struct ColourPlan {
  MatrixCells cells;
  ItemTable items;
  RowPlan rows;

  [[nodiscard]] int get_matrix_count() const { return static_cast<int>(rows.members.size()); }
};

/// The sum of the terms is, over each product, even cell i and odd cell j,
///
///     weight * min(factors[even][i], factors[odd][j]) * white entry * black entry,
///
/// where white's tiles have index i and its probes index j, and black's the reverse.
struct StepPlan {
  /// Indexed by Colour.
  std::array<ColourPlan, 2> colours;
  std::array<std::vector<std::uint8_t>, 2> factors;
  std::vector<Product> products;
  /// The index in `products` at which each walk (or row set, without walks) starts, followed by
  /// `products.size()`.
  std::vector<int> walk_boundaries;
};

/// Returns the plan, or nothing if the moment bound shows that the sum of `terms` is 0.
std::optional<StepPlan> plan_step(const Terms& terms);

/// Returns, by parity, the largest slices for which the matrices of all row sets of `terms` are
/// expected to have at most `max_entry_count` entries together.
std::array<int, 2> choose_slice_cells(const Terms& terms, double max_entry_count);

/// Partitions `terms` into two non-empty Terms objects. Returns std::nullopt if `terms` has only
/// one row set and one family on each axis.
std::optional<std::array<Terms, 2>> bisect_terms(const Terms& terms);

}  // namespace nqueens::core::merged
