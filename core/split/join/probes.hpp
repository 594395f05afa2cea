#pragma once

// The scalar operand of a join. Each placement in the odd rows is a probe, stored as a few offsets
// into a table. The AND of those entries is the set of a tile's placements that share no diagonal
// with the probe.

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/split/join/placements.hpp"
#include "core/split/plan/plan.hpp"

namespace nqueens::core {

/// The layout of a tile's look-up table. An entry is one vector, and indices count entries.
struct TableLayout {
  /// The index of an all-zero entry, used by the dummy probes that pad a run.
  static constexpr int zero_entry = 0;
  static constexpr int max_entries = 1 + 16 * 16 + JoinPlan::max_lookups * 16 * 16;

  /// The diagonals of the first square of each suffix row, that is, each row after the filter rows.
  std::vector<Diagonals> rows;
  /// The number of columns in the class.
  int column_count;
  /// Rows 2i and 2i + 1 share one look-up for each i below `row_pair_count`.
  int row_pair_count;

  /// Returns the index of the entry for a queen in `column` of suffix row `row`.
  [[nodiscard]] int get_single_entry_index(int row, int column) const {
    return 1 + row * column_count + column;
  }
  /// Returns the index of the entry for queens in the suffix rows 2 * `pair_index` and 2 *
  /// `pair_index` + 1.
  [[nodiscard]] int get_pair_entry_index(int pair_index, int first_column,
                                         int second_column) const {
    return get_single_entry_index(
        static_cast<int>(rows.size()) + pair_index * column_count + first_column, second_column);
  }
};

/// The lengths to which runs are padded. The dense join processes one to three probes and then
/// groups of four. More lengths would need less padding, but each costs a branch misprediction per
/// tile.
inline constexpr std::array run_lengths{1, 2, 3, 5, 7, 11, 15, 19, 23, 31};

/// Maps the number of probes in a run to the index of the smallest sufficient `run_lengths` value.
inline constexpr auto bucket_index_by_length = [] {
  std::array<std::uint8_t, run_lengths.back() + 1> bucket_indices{};
  for (int size = 1; size <= run_lengths.back(); ++size) {
    while (run_lengths[bucket_indices[size]] < size) ++bucket_indices[size];
  }
  return bucket_indices;
}();

/// Runs of equal padded length, ordered by increasing cell. A run is a sequence of probes with the
/// same cell and prefix. Grouping runs by length makes the dense join's loops predictable.
struct Bucket {
  /// At most 31, so that a run's pair count for the 8 placements of a lane fits a byte.
  int run_length;
  std::uint32_t first_run;
  std::uint32_t run_count;
  std::size_t first_offset;
};

/// A view of the probes with one prefix. Each bucket has its start indices in `cells` and
/// `offsets`.
struct ProbeList {
  /// The number of elements that may be read beyond the end of `cells`.
  static constexpr std::size_t cell_lookahead = 8;

  std::span<const Bucket> buckets;
  int lookup_count = 0;
  /// The cell of each run.
  const std::uint16_t* cells = nullptr;
  /// `lookup_count` table offsets for each probe, in units of 32-bit words.
  const std::uint16_t* offsets = nullptr;
};

/// The probes of one class, grouped by prefix and encoded as table offsets.
class Probes {
 public:
  /// Makes an empty list. `vector_words` is the number of 32-bit words in a vector.
  Probes(const SquareClass& squares, const JoinPlan& plan, int vector_words);

  /// Builds the probes of every prefix. `placements` must be ordered by cell. Call it only once.
  void assign_placements(const std::vector<Placement>& placements);

  /// Returns the probes that start with `prefix`. Requires a previous call of assign_placements().
  [[nodiscard]] ProbeList get_prefix_probes(Prefix prefix) const {
    return make_probe_list({buckets_.data() + first_bucket_[prefix.columns],
                            buckets_.data() + first_bucket_[prefix.columns + 1]});
  }

  /// Replaces the contents with the probes of `placements`, and returns them. The placements must
  /// have the same prefix and be ordered by cell.
  ProbeList assign_prefix_placements(const std::vector<Placement>& placements);

  /// Writes `lookup_count` table offsets for each of `placements` to `output`, ignoring the filter
  /// queens.
  void write_offsets(std::span<const Placement> placements, std::uint16_t* output) const;

  JoinKind join_kind;
  std::vector<int> filter_rows;
  /// The open squares of each filter row.
  std::vector<LineSet> filter_squares;
  Parity axis_parity;
  TableLayout table_layout;
  int lookup_count;

 private:
  [[nodiscard]] ProbeList make_probe_list(std::span<const Bucket> buckets) const {
    return {buckets, lookup_count, cells_.data(), offsets_.data()};
  }
  void add_buckets(std::span<const Placement> prefix_placements);
  void add_single_probes(std::span<const Placement> prefix_placements);

  int vector_words_;
  std::vector<std::uint16_t> cells_;
  std::vector<std::uint16_t> offsets_;
  std::vector<Bucket> buckets_;
  /// Indexed by Prefix::columns: the index of the prefix's first bucket. It has a final sentinel.
  std::vector<std::uint32_t> first_bucket_;
};

using SharedProbes = std::shared_ptr<const Probes>;

}  // namespace nqueens::core
