#include "core/split/merged/lattice.hpp"

#include <algorithm>
#include <bit>

namespace nqueens::core::merged {

std::vector<LatticeLevel> build_lattice(std::span<const LineSet> top_sets) {
  const int top_size = std::popcount(top_sets.front());
  if (top_size == 0)
    return {{static_cast<int>(top_sets.size()), 1, std::vector<Link>(top_sets.size())}};

  constexpr std::uint16_t unseen = UINT16_MAX;
  std::vector<std::uint16_t> index_of_set(std::ranges::max(top_sets) + 1, unseen);
  std::vector<LatticeLevel> levels(top_size);
  std::vector<LineSet> sets(top_sets.begin(), top_sets.end());
  for (int size = top_size; size > 0; --size) {
    std::vector<LineSet> parent_sets;
    std::vector<Link> links;
    links.reserve(sets.size() * size);
    for (const LineSet set : sets) {
      for (LineSet remaining = set; remaining != 0; remaining &= remaining - 1) {
        const int column = std::countr_zero(remaining);
        const LineSet parent_set = set ^ 1U << column;
        std::uint16_t& parent = index_of_set[parent_set];
        if (parent == unseen) {
          parent = static_cast<std::uint16_t>(parent_sets.size());
          parent_sets.push_back(parent_set);
        }
        links.push_back({parent, static_cast<std::uint16_t>(column)});
      }
    }
    levels[size - 1] = {static_cast<int>(sets.size()), size, std::move(links)};
    sets = std::move(parent_sets);
  }
  return levels;
}

}  // namespace nqueens::core::merged
