#pragma once

// Partitions a listing into shards. Only integer arithmetic is used, so that all machines compute
// the same shards.

#include <functional>
#include <optional>
#include <vector>

#include "core/board/symmetry.hpp"

namespace nqueens::core {

/// A prefix of a solution: the columns of the queens in the top rows.
using SolutionPrefix = std::vector<int>;

/// A half-open range of solutions in lexicographic order, from the prefix `low` (inclusive) to the
/// prefix `high` (exclusive). An empty prefix means that the range is unbounded at that end.
struct ListRange {
  SolutionPrefix low{};
  SolutionPrefix high{};
};

/// Returns the range of `shard` in an ordered listing. The valid prefixes of `reference_regions`,
/// which must be in lexicographic order, are divided into contiguous ranges of equal length, one
/// per shard. Returns nullopt if there is no valid prefix.
std::optional<ListRange> get_shard_range(const std::vector<WeightedBoard>& reference_regions,
                                         Shard shard);

/// Returns the intersection of `regions` with `range`, preserving their order.
std::vector<WeightedBoard> intersect_regions(const std::vector<WeightedBoard>& regions,
                                             const ListRange& range);

/// Returns the subregions of `regions` that belong to `shard` in an unordered listing. The valid
/// prefixes of `reference_regions` are assigned to the shards round-robin, which balances the
/// shards' sizes.
std::vector<WeightedBoard> select_shard_regions(
    const std::vector<WeightedBoard>& regions, Shard shard,
    const std::vector<WeightedBoard>& reference_regions);

/// Calls `visit` for each valid prefix of length `row_count`, in lexicographic order. The second
/// argument of `visit` is `board` with the queens of the prefix placed.
void for_each_prefix(const Board& board, int row_count,
                     const std::function<void(const SolutionPrefix&, const Board&)>& visit);

}  // namespace nqueens::core
