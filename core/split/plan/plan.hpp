#pragma once

// The tuning parameters of the joins. A plan affects only the speed of a sum, never its value.

#include <algorithm>
#include <array>

namespace nqueens::core {

/// The join algorithm, which determines how the non-attacking pairs are accumulated.
enum class JoinKind {
  /// Dense join for the light colour: counts the pairs for each pair of cells.
  counting,
  /// Dense join for the heavy colour: multiplies its pair counts by the light colour's counts.
  weighted,
  /// Join for the heavy colour when pairs are rare: adds the light colour's count for each pair.
  sparse,
};

/// The parameters of one colour's join.
struct JoinPlan {
  static constexpr int max_depth = 6;
  static constexpr int max_lookups = 6;
  /// More look-ups would never be faster, and each look-up count is a separate kernel to compile.
  static constexpr int max_dense_lookups = 4;
  /// The longest suffix in a suffix index: the 4! permutations of its columns fit a 32-bit word.
  static constexpr int max_indexed_queens = 4;

  JoinKind join_kind = JoinKind::weighted;
  /// The prefix length: the number of a probe's first queens that filter the tile placements.
  int depth = 0;
  /// The number of pairs of suffix queens that use one table look-up instead of two.
  int row_pair_count = 0;
  /// Whether the filtered tiles are small enough to retain for the next row set with the same
  /// filter rows.
  bool should_cache_tiles = true;
  /// Whether the probes are few enough to retain for later units, if there is a ProbeStore.
  bool should_store_probes = true;
  /// The maximum number of row sets that share one pass over the filtered tiles.
  int bundle_size = 1;

  /// Returns this plan with `join_kind`, `depth` and `row_pair_count` adjusted to the nearest
  /// values that are valid for probes of `queen_count` queens.
  [[nodiscard]] JoinPlan fit_to_queen_count(int queen_count) const;

  /// Returns whether unstored probes of `queen_count` queens come from a suffix index, not a
  /// search.
  [[nodiscard]] bool has_suffix_index(int queen_count) const {
    return depth > 0 && queen_count - depth <= max_indexed_queens;
  }

  /// Returns the number of table look-ups for a probe of `queen_count` queens.
  [[nodiscard]] int get_lookup_count(int queen_count) const {
    return std::max(1, queen_count - depth - row_pair_count);
  }
};

/// The join parameters of both colours, with the slice sizes and the expected cost.
struct Plan {
  JoinPlan light;
  JoinPlan heavy;
  /// Indexed by parity: the maximum number of cells in a slice of the axis. It bounds the memory
  /// and the time of one step.
  std::array<int, 2> slice_cells{};
  /// The maximum number of cells whose tile placements are listed in one batch.
  int listing_batch_cells = 1;
  /// A weight is a digit of `digit_bits` bits times a symmetry factor, and must fit a signed 16-bit
  /// lane. Counts with several digits need one weight matrix per digit.
  int digit_bits = 13;
  /// `cost` is the expected CPU cycles for one row set, and `probe_bytes` the expected size of the
  /// row set's stored probes.
  double cost = 0;
  double probe_bytes = 0;
};

}  // namespace nqueens::core
