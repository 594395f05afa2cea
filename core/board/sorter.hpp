#pragma once

#include <cstdint>
#include <vector>

namespace nqueens::core {

/// Sorts solutions lexicographically. It reuses its scratch buffers, so each thread needs its own
/// instance.
class Sorter {
 public:
  /// Overwrites `sorted` with the solutions in `solutions`, sorted. `solutions` holds `n` bytes per
  /// solution and fewer than 2^32 bytes in total. Set `are_symmetric` only if every solution is
  /// invariant under a half turn; the sort key is then the upper half of the rows.
  void sort_solutions(int n, const std::vector<std::uint8_t>& solutions,
                      std::vector<std::uint8_t>& sorted, bool are_symmetric = false);

 private:
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> next_order_;
  std::vector<std::uint32_t> bucket_starts_;
};

}  // namespace nqueens::core
