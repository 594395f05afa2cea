#pragma once

// A long sum is divided into parts, so that it can be stopped and resumed. A part is one set of odd
// rows on one slice of each axis. Parts are ordered by even slice, then by odd slice, then by set
// of odd rows. Stored checkpoints depend on that order, so it must never change.

#include <array>

#include "core/split/units/terms.hpp"

namespace nqueens::core {

/// The division of a `Terms` object into `part_count` parts, and the `sum` of the first
/// `parts_done`.
struct PartialSum {
  /// The number of slices of each axis, by parity.
  std::array<int, 2> slice_counts{};
  int part_count = 0;
  int parts_done = 0;
  Uint128 sum = 0;

  [[nodiscard]] double get_completed_fraction() const {
    return parts_done == 0 ? 0 : 1.0 * parts_done / part_count;
  }
  [[nodiscard]] bool is_complete() const { return parts_done == part_count; }

  /// Returns `terms` restricted to the remaining parts of the current pair of slices. Those parts
  /// are summed together because they share their tiles.
  [[nodiscard]] Terms get_next_terms(Terms terms) const {
    const auto row_set_count = static_cast<int>(terms.odd_rows.size());
    const int slice_pair_index = parts_done / row_set_count;
    terms.cells = {terms.get_slice(even, slice_pair_index / slice_counts[odd], slice_counts[even]),
                   terms.get_slice(odd, slice_pair_index % slice_counts[odd], slice_counts[odd])};
    terms.odd_rows.erase(terms.odd_rows.begin(),
                         terms.odd_rows.begin() + parts_done % row_set_count);
    return terms;
  }

  /// Records that the next `added_part_count` parts are done and that their sum is `increment`.
  void add_parts(Uint128 increment, int added_part_count) {
    sum += increment;
    parts_done += added_part_count;
  }
};

/// Returns a division of `terms` with no part done, in which a slice has at most
/// `slice_cell_limits[parity]` cells before Terms::get_slice() aligns it to families.
inline PartialSum divide_into_parts(const Terms& terms, std::array<int, 2> slice_cell_limits) {
  const std::array slice_counts{terms.cells[even].get_slice_count(slice_cell_limits[even]),
                                terms.cells[odd].get_slice_count(slice_cell_limits[odd])};
  return {slice_counts,
          slice_counts[even] * slice_counts[odd] * static_cast<int>(terms.odd_rows.size())};
}

}  // namespace nqueens::core
