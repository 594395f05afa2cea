#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "nqueens/problem.hpp"

namespace nqueens::core {

/// A subset of the `shard_count` shards into which a count is divided.
struct ShardSet {
  explicit ShardSet(Shard shard = {}, std::span<const int> extra_indices = {})
      : indices(extra_indices.begin(), extra_indices.end()), shard_count(shard.count) {
    indices.push_back(shard.index);
    std::ranges::sort(indices);
    indices.erase(std::ranges::unique(indices).begin(), indices.end());
  }
  explicit ShardSet(const Problem& problem)
      : ShardSet(problem.shard.value_or(Shard{}), problem.extra_shards) {}

  [[nodiscard]] bool contains_shard(int index) const {
    return std::ranges::binary_search(indices, index);
  }

  /// Returns the fraction of all shards that this set contains.
  [[nodiscard]] double get_shard_fraction() const {
    return static_cast<double>(indices.size()) / shard_count;
  }

  /// The shard indices, distinct and in increasing order.
  std::vector<int> indices;
  int shard_count;
};

}  // namespace nqueens::core
