#include "parallel/count/unit_queue.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

namespace nqueens::parallel {

UnitQueue make_unit_queue(std::span<const std::uint64_t> units,
                          const decltype(UnitQueue::submit_unit)& record_result) {
  const auto next_index = std::make_shared<std::atomic<std::size_t>>();
  const auto mutex = std::make_shared<std::mutex>();
  return {.acquire_unit = [units, next_index](bool /*is_gpu*/) -> std::optional<Assignment> {
            const std::size_t index = (*next_index)++;
            if (index >= units.size()) return std::nullopt;
            return Assignment{{units[index]}};
          },
          .submit_unit =
              [record_result, mutex](const core::UnitState& state, int processor) {
                const std::scoped_lock lock(*mutex);
                record_result(state, processor);
              }};
}

std::optional<Assignment> UnitDispatcher::assign_unit(
    const std::optional<core::UnitState>& next_unit, bool is_gpu) {
  if (next_unit) {
    pending_units_.emplace(next_unit->unit, PendingUnit{*next_unit, is_gpu});
    return Assignment{*next_unit};
  }
  is_exhausted_ = true;
  signal_completion_if_done();
  if (!is_gpu) return std::nullopt;
  for (auto& [unit_index, unit] : pending_units_) {
    if (!std::exchange(unit.is_on_gpu, true)) return Assignment{unit.initial_state, true};
  }
  return std::nullopt;
}

bool UnitDispatcher::accept_unit_state(const core::UnitState& state) {
  if (!pending_units_.contains(state.unit)) return false;
  if (state.partial.is_complete()) pending_units_.erase(state.unit);
  signal_completion_if_done();
  return true;
}

void UnitDispatcher::signal_completion_if_done() {
  if (is_exhausted_ && pending_units_.empty()) completion_.request_stop();
}

}  // namespace nqueens::parallel
