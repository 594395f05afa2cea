#pragma once

// Partitions the canonical terms of a board into tasks of bounded memory for a HalfFinder.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/split/units/units.hpp"
#include "nqueens/problem.hpp"

namespace nqueens::core {

/// The canonical terms of the row sets `even_rows` x `odd_rows`, on one slice of each axis. Sets of
/// rows are given as cells of `Stratum::row_axes`.
struct ListTask {
  const Stratum* stratum = nullptr;
  /// The slice of each axis, indexed by parity.
  std::array<CellRange, 2> columns{};
  CellRange even_rows{};
  /// Consecutive tasks often have the same `odd_rows` and `columns`, and then reuse their probes.
  std::span<const int> odd_rows{};
  /// A colour's filtered tiles are cached if their estimated size in bytes is below this limit.
  double max_cached_tile_bytes = 0;
  /// The maximum number of placements in one chunk of a `ClassList`. The joins index placements
  /// with 16 bits, so longer lists are joined in chunks.
  std::size_t chunk_size = UINT16_MAX;
};

/// Returns the remainder r such that the row set (`even_rows_cell`, c) belongs to `shard` if and
/// only if c % `shard.count` == r. The result must never change, or shards from different releases
/// would be incompatible.
int get_odd_rows_remainder(const Stratum& stratum, int even_rows_cell, Shard shard);

/// Generates tasks lazily, which together cover all canonical terms.
class ListTasks {
 public:
  /// `board` must be valid for `Units`. Tasks are sized for `thread_count` threads with about
  /// `thread_bytes` of memory each. They cover the row sets of `shard`, and may cover others.
  ListTasks(const Board& board, int thread_count, double thread_bytes, Shard shard = {});

  /// Returns the next task, or nullopt if none is left or the next needs more than `max_bytes`.
  /// The task points into this object.
  std::optional<ListTask> get_next_task(double max_bytes);

  /// Returns the estimated memory, in bytes, that a thread needs for the largest task.
  [[nodiscard]] double get_bytes_per_thread() const;

 private:
  struct RowSets {
    CellRange even_rows;
    std::span<const int> odd_rows;
  };

  struct StratumTasks {
    const Units::StratumUnits* units;
    std::array<std::vector<CellRange>, 2> columns;
    std::vector<RowSets> row_set_groups;
    double bytes_per_thread;
  };

  [[nodiscard]] StratumTasks partition_stratum(const Units::StratumUnits& units,
                                               int thread_count) const;
  [[nodiscard]] std::vector<RowSets> make_shard_groups(const Units::StratumUnits& units,
                                                       int group_size) const;

  Units units_;
  Shard shard_;
  double thread_bytes_;
  std::vector<StratumTasks> strata_;
  std::size_t stratum_index_ = 0;
  std::uint64_t task_index_ = 0;
};

}  // namespace nqueens::core
