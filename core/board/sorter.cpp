#include "core/board/sorter.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>

namespace nqueens::core {

// An LSD radix sort with two rows per digit. A comparison sort would mispredict half its branches.
void Sorter::sort_solutions(int n, const std::vector<std::uint8_t>& solutions,
                            std::vector<std::uint8_t>& sorted, bool are_symmetric) {
  const auto board_size = static_cast<std::uint32_t>(n);
  const std::size_t solution_count = solutions.size() / board_size;
  if (solution_count < 2) {
    sorted = solutions;
    return;
  }
  order_.resize(solution_count);
  next_order_.resize(solution_count);
  for (std::uint32_t index = 0; index < solution_count; ++index) order_[index] = index * board_size;

  // The sort key can omit row `n` - 1, which the other rows determine. If `are_symmetric`, it can
  // omit the lower half of the rows, which the upper half determines.
  for (int row = (are_symmetric ? n / 2 - 1 : n - 2) / 2 * 2; row >= 0; row -= 2) {
    const auto get_digit = [board_size, columns = solutions.data() + row](std::size_t offset) {
      return columns[offset] * board_size + columns[offset + 1];
    };
    bucket_starts_.assign(std::size_t{board_size} * board_size, 0);
    for (std::size_t offset = 0; offset < solutions.size(); offset += board_size)
      ++bucket_starts_[get_digit(offset)];
    if (bucket_starts_[get_digit(0)] == solution_count)
      continue;  // All digits are equal, as in a task's prefix.
    std::exclusive_scan(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin(), 0U);
    for (const std::uint32_t offset : order_)
      next_order_[bucket_starts_[get_digit(offset)]++] = offset;
    order_.swap(next_order_);
  }

  sorted.resize(solutions.size());
  std::uint8_t* output = sorted.data();
  for (const std::uint32_t offset : order_)
    output = std::copy_n(&solutions[offset], board_size, output);
}

}  // namespace nqueens::core
