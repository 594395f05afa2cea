#include "cuda/limits.hpp"

#include <algorithm>

#include "core/split/merged/row_groups.hpp"
#include "cuda/kernel_arguments.hpp"

namespace nqueens::cuda {

std::size_t Limits::count_bytes_per_worker() const {
  return matrix_word_count * sizeof(Word64) +
         3 * (state_count * sizeof(State) + list_count * sizeof(StateList)) + table_bytes;
}

Limits choose_limits(int n, std::size_t free_bytes, int multiprocessor_count) {
  const int column_count = core::get_line_count(n, core::even);
  // With `useful_bytes` per worker, the matrices of most units fit without slicing.
  const std::size_t useful_bytes = std::size_t{1} << std::max(22, column_count + 18);
  const std::size_t budget = free_bytes / 8 * 7;
  // While one worker plans or waits, another keeps the GPU busy. Short units need more workers.
  const std::size_t worker_count = std::clamp<std::size_t>(budget / useful_bytes, 2, 4);
  const std::size_t worker_bytes = std::min(useful_bytes, budget / worker_count);

  Limits limits{.worker_count = static_cast<int>(worker_count)};
  limits.table_bytes = (std::size_t{1} << 20) + (std::size_t{384} << column_count);
  // A kernel's run time is proportional to its state count, so this limit also keeps every kernel
  // far below the timeout of a display watchdog.
  constexpr std::size_t max_states_per_multiprocessor = 1 << 19;
  limits.state_count = std::min(worker_bytes / 8 / sizeof(State),
                                max_states_per_multiprocessor * multiprocessor_count);
  // `list_count` must cover the smallest batch, which has `max_cells_per_word` cells.
  const std::size_t max_set_count = core::list_sets_of_size(n, core::even, column_count / 2).size();
  limits.list_count =
      std::max(limits.state_count / 8,
               max_set_count * max_cells_per_word * core::merged::RowGroup::max_bundle_count);
  limits.matrix_word_count = (worker_bytes - limits.count_bytes_per_worker()) / sizeof(Word64);
  return limits;
}

}  // namespace nqueens::cuda
