#pragma once

// The distribution of a count's units to its workers, and the collection of their results.

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <stop_token>

#include "core/split/units/finished_units.hpp"
#include "parallel/runtime/clock.hpp"

namespace nqueens::parallel {

struct Assignment {
  /// The unit, with its partial sum from earlier runs.
  core::UnitState state;
  /// Whether this is a backup: a duplicate assignment, to a GPU, of a unit that a CPU thread is
  /// evaluating. A backup reports no progress or checkpoints.
  bool is_backup = false;
};

/// The source of units and the sink for results. `acquire_unit` and `submit_unit` must be
/// thread-safe.
struct UnitQueue {
  static constexpr std::chrono::seconds default_checkpoint_interval{5};

  /// Returns the next unit, if any, for a worker on a GPU or on the CPU. Units should be returned
  /// in increasing order.
  std::function<std::optional<Assignment>(bool is_gpu)> acquire_unit;
  /// Receives a finished unit, or a checkpoint of an unfinished one. `processor` is the index of
  /// the processor that evaluated the unit.
  std::function<void(const core::UnitState&, int processor)> submit_unit;
  /// The minimum time between two checkpoints of a unit; empty to disable checkpoints.
  std::optional<Clock::duration> checkpoint_interval{};
  /// Receives a stop request once every unit has a result, so that workers on duplicate assignments
  /// can exit.
  std::stop_token completion{};
};

/// Returns a queue of `units`, which must outlive the queue. Calls of `record_result` are
/// serialised.
UnitQueue make_unit_queue(std::span<const std::uint64_t> units,
                          const decltype(UnitQueue::submit_unit)& record_result);

/// Tracks the units that are being evaluated. When no unassigned unit remains, a GPU gets a backup
/// of a unit that a CPU thread is evaluating, and the first result is used. The count therefore
/// does not wait for a CPU thread, which is about a hundred times slower than a GPU. Not
/// thread-safe.
class UnitDispatcher {
 public:
  /// Assigns `next_unit`, the next unassigned unit. If it is empty, returns a backup for a GPU if
  /// there is one, and otherwise std::nullopt.
  std::optional<Assignment> assign_unit(const std::optional<core::UnitState>& next_unit,
                                        bool is_gpu);

  /// Returns false if `state` must be discarded, because its unit already has a result.
  bool accept_unit_state(const core::UnitState& state);

  /// Returns the token for UnitQueue::completion.
  [[nodiscard]] std::stop_token get_completion_token() const { return completion_.get_token(); }

 private:
  struct PendingUnit {
    /// The state at assignment, so that a backup is independent of the CPU thread's results.
    core::UnitState initial_state;
    bool is_on_gpu;
  };

  void signal_completion_if_done();

  std::map<std::uint64_t, PendingUnit> pending_units_;
  bool is_exhausted_ = false;
  std::stop_source completion_;
};

}  // namespace nqueens::parallel
