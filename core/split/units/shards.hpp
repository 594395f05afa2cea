#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "core/poll.hpp"
#include "core/split/units/units.hpp"

namespace nqueens::core {

/// Assigns a count's units to its shards, as docs/formats.md defines: each unit goes to the shard
/// that has the smallest load so far. It uses only integer arithmetic, so that all machines agree.
class ShardAssigner {
 public:
  ShardAssigner(const Units& units, int shard_count);

  /// Assigns the next unit, starting at unit 0, and returns its shard index.
  int assign_next_unit();

 private:
  /// The load assigned to a shard, and the shard's index.
  using Load = std::pair<std::uint64_t, int>;

  const Units& units_;
  std::uint64_t next_unit_ = 0;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> load_heap_;
};

/// Calls `callback(unit, shard)` for each unit in increasing order, and calls `poll` periodically.
template <class Callback>
void assign_units_to_shards(const Units& units, int shard_count, const Poll& poll,
                            const Callback& callback) {
  ShardAssigner assigner(units, shard_count);
  for (std::uint64_t unit = 0; unit < units.size(); ++unit) {
    if (unit % 16384 == 0) poll();
    callback(unit, assigner.assign_next_unit());
  }
}

}  // namespace nqueens::core
