#include "parallel/count/half_turn_count.hpp"

#include <algorithm>
#include <ranges>

#include "core/engines.hpp"
#include "parallel/count/counts.hpp"

namespace nqueens::parallel {

HalfTurnCount::HalfTurnCount(core::Units all_units, std::optional<Simd> target,
                             const core::Poll& poll)
    : UnitEngine(std::move(all_units), target) {
  for (std::uint64_t unit = 0; unit < units.size(); ++unit) {
    if (unit % 16384 == 0) poll();
    load_sums_.push_back(load_sums_.back() + core::half_turn::compute_unit_load(
                                                 units.get_board().get_board_size(), unit));
  }
}

double HalfTurnCount::get_work_fraction(std::uint64_t unit) const {
  return static_cast<double>(load_sums_[unit + 1] - load_sums_[unit]) /
         static_cast<double>(load_sums_.back());
}

std::uint64_t HalfTurnCount::find_unit_at_fraction(double fraction) const {
  const auto load =
      static_cast<std::uint64_t>(fraction * static_cast<double>(load_sums_.back() - 1));
  return std::ranges::upper_bound(load_sums_, load) - load_sums_.begin() - 1;
}

std::unique_ptr<core::half_turn::Counter> HalfTurnCount::make_counter() const {
  return simd ? core::half_turn::make_batch_counter(units.get_board(), *simd)
              : core::half_turn::make_backtracking_counter(units.get_board());
}

// Only GPUs get duplicate assignments, and none serves this count, so `queue.completion` is unused.
void HalfTurnCount::evaluate_units(const UnitQueue& queue,
                                   std::span<const Processor> /*processors*/,
                                   double total_work_fraction, Job& job) {
  job.run_workers([&] {
    const std::unique_ptr<core::half_turn::Counter> counter = make_counter();
    while (!job.is_stop_requested()) {
      const std::optional<Assignment> assignment = queue.acquire_unit(/*is_gpu=*/false);
      if (!assignment) break;
      const std::uint64_t unit = assignment->state.unit;
      const std::uint64_t start_time = get_thread_cpu_microseconds();
      core::PartialSum partial{.slice_counts = {1, 1}, .part_count = 1, .parts_done = 1};
      for (const core::half_turn::RowSet& row_set :
           core::half_turn::list_row_sets(units.get_board().get_board_size(), unit))
        partial.sum += counter->count_row_set(row_set, job.get_stop_token());
      queue.submit_unit({unit, partial, get_thread_cpu_microseconds() - start_time}, 0);
      if (total_work_fraction > 0)
        job.advance_progress(get_work_fraction(unit) / total_work_fraction);
    }
  });
}

core::Uint128 count_half_turn_solutions(int n, double work_fraction, Job& job) {
  const core::Board board(n);
  if (!core::is_half_turn_split_fastest(n))
    return count_symmetric_solutions(board, Symmetry::half_turn, work_fraction, job);
  HalfTurnCount count(core::Units(board, core::UnitScheme::half_turn), job.get_options().simd,
                      job.make_poll_callback());
  const std::vector units(std::from_range, std::views::iota(std::uint64_t{0}, count.units.size()));
  core::Uint128 total = 0;
  const auto add_result = [&](const core::UnitState& state, int /*processor*/) {
    total += state.partial.sum;
  };
  count.evaluate_units(make_unit_queue(units, add_result), {},
                       work_fraction > 0 ? 1 / work_fraction : 0, job);
  return total;
}

}  // namespace nqueens::parallel
