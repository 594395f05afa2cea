#include "core/split/units/lines.hpp"

#include <algorithm>
#include <cstdlib>

namespace nqueens::core {

LineSet reverse_lines(int n, Parity parity, LineSet lines) {
  const int count = get_line_count(n, parity);
  LineSet result = 0;
  for (int index = 0; index < count; ++index) result |= (lines >> index & 1) << (count - 1 - index);
  return result;
}

LineSet get_bracelet(int n, LineSet lines) {
  LineSet min_mask = lines;
  for (const LineSet ring : {lines, reverse_lines(n, even, lines)}) {
    for (int shift = 0; shift < n / 2; ++shift)
      min_mask = std::min(min_mask, rotate_lines(n, ring, shift));
  }
  return min_mask;
}

int compute_moment(int n, Parity parity, LineSet lines) {
  int sum = 0;
  for (; lines != 0; lines &= lines - 1) {
    const int offset = 2 * (2 * std::countr_zero(lines) + parity) - (n - 1);
    sum += offset * offset;
  }
  return sum;
}

std::vector<int> sort_lines_by_centre_distance(int n, Parity parity, LineSet lines) {
  std::vector<int> line_indices;
  for (; lines != 0; lines &= lines - 1)
    line_indices.push_back(2 * std::countr_zero(lines) + parity);
  return sort_lines_by_centre_distance(n, std::move(line_indices));
}

std::vector<int> sort_lines_by_centre_distance(int n, std::vector<int> line_indices) {
  std::ranges::sort(line_indices, {},
                    [n](int line) { return std::pair(std::abs(2 * line - n + 1), line); });
  return line_indices;
}

std::vector<LineSet> list_sets_of_size(int n, Parity parity, int size) {
  std::vector<LineSet> sets;
  for (LineSet set = 0; set <= get_all_lines(n, parity); ++set) {
    if (std::popcount(set) == size) sets.push_back(set);
  }
  return sets;
}

}  // namespace nqueens::core
