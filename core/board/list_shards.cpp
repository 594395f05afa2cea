#include "core/board/list_shards.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace nqueens::core {
namespace {

// Enumerates the valid prefixes of length `depth` in lexicographic order, up to the prefix with
// index `target_index`. `prefix_count` counts the prefixes enumerated.
struct PrefixEnumerator {
  int depth;
  std::uint64_t target_index = UINT64_MAX;
  /// Called at the prefix with index `target_index`. To continue the enumeration, the callback
  /// increases `target_index` and returns true.
  std::function<bool()> should_continue = [] { return false; };
  std::uint64_t prefix_count = 0;
  SolutionPrefix prefix = SolutionPrefix(depth);

  bool advance_to_target(const std::vector<WeightedBoard>& regions) {
    return std::ranges::any_of(
        regions, [&](const WeightedBoard& region) { return fill_row(region.board, 0, 0, 0, 0); });
  }

  bool fill_row(const Board& board, int row, Mask columns, Mask rightward, Mask leftward) {
    if (row == depth) return prefix_count++ == target_index && !should_continue();
    Mask free_columns = board.get_open_columns(row) & ~(columns | rightward | leftward);
    if (row == depth - 1 && prefix_count + std::popcount(free_columns) <= target_index) {
      prefix_count += std::popcount(free_columns);
      return false;
    }
    for (; free_columns != 0; free_columns &= free_columns - 1) {
      prefix[row] = std::countr_zero(free_columns);
      const Mask queen = make_bit(prefix[row]);
      if (fill_row(board, row + 1, columns | queen, (rightward | queen) << 1,
                   (leftward | queen) >> 1)) {
        return true;
      }
    }
    return false;
  }
};

// Appends to `subregions` boards that cover the solutions of `board` in [`low`, `high`). Element 0
// of `low` and of `high` is the column for `row`. An empty span imposes no bound.
void append_boards_in_range(Board board, int row, std::span<const int> low,
                            std::span<const int> high, std::vector<WeightedBoard>& subregions) {
  const auto append_child = [&](int column, std::span<const int> child_low,
                                std::span<const int> child_high) {
    if (child_high.size() == 1 || !board.is_open(row, column)) return;
    Board child = board;
    child.place_queen(row, column);
    append_boards_in_range(child, row + 1, child_low.subspan(child_low.empty() ? 0 : 1),
                           child_high.subspan(child_high.empty() ? 0 : 1), subregions);
  };
  if (low.empty() && high.empty()) return subregions.push_back({board});
  if (!low.empty() && !high.empty() && low[0] == high[0]) return append_child(low[0], low, high);

  if (!low.empty()) append_child(low[0], low, {});
  Board middle = board;
  if (!low.empty()) middle.close_squares(row, make_low_mask(low[0] + 1));
  if (!high.empty()) middle.close_squares(row, ~make_low_mask(high[0]));
  if (middle.get_open_columns(row) != 0) subregions.push_back({middle});
  if (!high.empty()) append_child(high[0], {}, high);
}

// Returns the completed enumeration at the smallest depth that has at least `min_prefix_count`
// prefixes, or at depth n if there is no such depth.
PrefixEnumerator enumerate_prefixes(std::uint64_t min_prefix_count,
                                    const std::vector<WeightedBoard>& regions) {
  PrefixEnumerator enumerator{0};
  while (!regions.empty() && enumerator.prefix_count < min_prefix_count &&
         enumerator.depth < regions.front().board.get_board_size()) {
    enumerator = {enumerator.depth + 1};
    enumerator.advance_to_target(regions);
  }
  return enumerator;
}

std::optional<Board> place_prefix(Board board, const SolutionPrefix& prefix) {
  for (int row = 0; row < std::ssize(prefix); ++row) {
    if (!board.is_open(row, prefix[row])) return std::nullopt;
    board.place_queen(row, prefix[row]);
  }
  return board;
}

}  // namespace

std::optional<ListRange> get_shard_range(const std::vector<WeightedBoard>& reference_regions,
                                         Shard shard) {
  const PrefixEnumerator full_enumeration =
      enumerate_prefixes(std::max(4096, 16 * shard.count), reference_regions);
  if (full_enumeration.prefix_count == 0) return std::nullopt;
  const auto find_shard_start = [&](int index) {
    PrefixEnumerator enumerator{full_enumeration.depth,
                                full_enumeration.prefix_count * index / shard.count};
    return index > 0 && enumerator.advance_to_target(reference_regions) ? enumerator.prefix
                                                                        : SolutionPrefix();
  };
  return ListRange{find_shard_start(shard.index), find_shard_start(shard.index + 1)};
}

std::vector<WeightedBoard> intersect_regions(const std::vector<WeightedBoard>& regions,
                                             const ListRange& range) {
  std::vector<WeightedBoard> subregions;
  for (const WeightedBoard& region : regions)
    append_boards_in_range(region.board, 0, range.low, range.high, subregions);
  return subregions;
}

std::vector<WeightedBoard> select_shard_regions(
    const std::vector<WeightedBoard>& regions, Shard shard,
    const std::vector<WeightedBoard>& reference_regions) {
  if (shard.count == 1) return regions;
  const int min_prefix_count = std::max(16 * shard.count, std::min(128 * shard.count, 1 << 20));
  PrefixEnumerator enumerator{enumerate_prefixes(min_prefix_count, reference_regions).depth,
                              static_cast<std::uint64_t>(shard.index)};
  std::vector<WeightedBoard> subregions;
  enumerator.should_continue = [&] {
    for (const WeightedBoard& region : regions) {
      if (const auto subregion = place_prefix(region.board, enumerator.prefix))
        subregions.push_back({*subregion});
    }
    enumerator.target_index += shard.count;
    return true;
  };
  enumerator.advance_to_target(reference_regions);
  return subregions;
}

void for_each_prefix(const Board& board, int row_count,
                     const std::function<void(const SolutionPrefix&, const Board&)>& visit) {
  PrefixEnumerator enumerator{row_count, 0};
  enumerator.should_continue = [&] {
    visit(enumerator.prefix, place_prefix(board, enumerator.prefix).value());
    ++enumerator.target_index;
    return true;
  };
  enumerator.advance_to_target({{board}});
}

}  // namespace nqueens::core
