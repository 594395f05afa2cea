#pragma once

// The algorithms that list solutions in lexicographic order, and their shared state. Each
// `work_fraction` parameter is the fraction of the job's progress that the call represents.

#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "core/board/constraints.hpp"
#include "core/board/list_shards.hpp"
#include "core/dfs/orbits.hpp"
#include "parallel/list/listings.hpp"
#include "parallel/search/task_source.hpp"

namespace nqueens::parallel {

/// The sorted solutions of one task, and their encoding.
struct Batch {
  Solutions solutions;
  std::string bytes{};
  /// False if the task's solutions exceeded the batch capacity, so that the task must be split.
  bool is_complete = true;
};

/// The allocation of a listing's memory budget.
struct ListMemory {
  int thread_count;
  TaskLimits task_limits;
  /// The budget that remains after the searches and the batches sized by `task_limits`.
  double available_bytes;
  /// The task limits if backtracking gets the whole budget, which makes it faster. Valid only while
  /// no memory of `available_bytes` is allocated.
  TaskLimits full_budget_limits;
};

/// The state of an ordered listing. The list_*() functions below append to it one after another,
/// and do nothing once the job has stopped.
struct OrderedList : ListMemory {
  /// The number of batches in flight per thread. It is large enough that threads do not idle while
  /// the output stage waits for an earlier, slow task.
  static constexpr int batches_per_thread = 4;

  const core::CheckedRequest& request;
  const Encoder& encode;
  const BatchConsumer& consume;
  Job& job;
  /// The maximum number of solutions still needed, including those to skip.
  std::uint64_t remaining_count = core::get_list_end(request.problem);
  /// The number of solutions still to skip.
  core::Uint128 skip_count = core::convert_to_uint128(request.problem.skip);

  /// Stores the sorted solutions `columns` in `batch`, filters them by the problem's symmetry, if
  /// any, and encodes them. Thread-safe.
  void fill_batch(Batch& batch, std::vector<std::uint8_t> columns) const {
    if (request.problem.symmetry && request.engine != Engine::orbits)
      core::filter_symmetric_solutions(*request.problem.symmetry, request.board.get_board_size(),
                                       columns);
    batch.solutions = Solutions(request.board.get_board_size(), std::move(columns));
    if (encode && !batch.solutions.empty() && !job.is_stop_requested())
      encode(batch.solutions, batch.bytes);
  }

  /// Passes `batch` to `consume`, without the solutions still to skip. Calls must be in list order.
  void emit_batch(Batch& batch) {
    const Solutions& batch_solutions = batch.solutions;
    remaining_count -= std::min<std::uint64_t>(remaining_count, batch_solutions.size());
    const auto skipped_count =
        static_cast<std::size_t>(std::min<core::Uint128>(skip_count, batch_solutions.size()));
    skip_count -= skipped_count;
    if (skipped_count > 0)
      fill_batch(batch, {batch_solutions[0].data() + skipped_count * batch_solutions.n(),
                         batch_solutions[0].data() + batch_solutions.columns().size()});
    // A `batch` that was filled after a stop request on `job` may be incomplete, so discard it.
    if (batch.solutions.empty() || job.is_stop_requested()) return;
    if (!consume(batch.solutions, batch.bytes)) job.request_early_stop();
  }

  /// Passes the sorted solutions `columns` through fill_batch() and emit_batch().
  void emit_solutions(std::vector<std::uint8_t> columns) {
    Batch batch{Solutions(request.board.get_board_size())};
    fill_batch(batch, std::move(columns));
    emit_batch(batch);
  }

  /// Takes tasks from `get_next_task()` until it returns std::nullopt. Calls `execute_task(task,
  /// batch)` in parallel, and then `finish_task(task, batch)` serially, in task order.
  void run_pipeline(const auto& get_next_task, const auto& execute_task, const auto& finish_task) {
    // Each Batch belongs to a Slot, not to a thread: while `encode` waits in a oneTBB algorithm,
    // its thread may run another task.
    struct Slot {
      Batch batch;
      decltype(get_next_task()) task{};
      SyncPoint sync{};
    };
    std::vector<Slot> slots(job.get_pipeline_capacity(batches_per_thread),
                            Slot{{Solutions(request.board.get_board_size())}});
    std::size_t started_count = 0;
    SyncPoint input_sync;
    SyncPoint output_sync;
    const auto run_stage_in_slot = [this](Slot* slot, const std::function<void()>& stage) {
      slot->sync.acquire();
      job.run_and_capture_exception(stage);
      slot->sync.release();
      return slot;
    };

    // Tasks finish in order and at most slots.size() are in flight, so the next slot is free.
    const auto run_input_stage = [&](tbb::flow_control& flow) {
      input_sync.acquire();
      Slot* const slot = &slots[started_count++ % slots.size()];
      bool has_task = false;
      run_stage_in_slot(slot, [&] {
        slot->task = get_next_task();
        has_task = slot->task.has_value();
      });
      input_sync.release();
      if (!has_task) flow.stop();
      return slot;
    };
    const auto run_work_stage = [&](Slot* slot) {
      return run_stage_in_slot(slot, [&] { execute_task(*slot->task, slot->batch); });
    };
    const auto run_output_stage = [&](Slot* slot) {
      output_sync.acquire();
      run_stage_in_slot(slot, [&] { finish_task(*slot->task, slot->batch); });
      output_sync.release();
    };

    job.run_algorithms_in_arena([&](tbb::task_group_context& context) {
      using tbb::filter_mode;
      tbb::parallel_pipeline(
          slots.size(),
          tbb::make_filter<void, Slot*>(filter_mode::serial_in_order,
                                        job.annotate_fork_join(run_input_stage)) &
              tbb::make_filter<Slot*, Slot*>(filter_mode::parallel,
                                             job.annotate_fork_join(run_work_stage)) &
              tbb::make_filter<Slot*, void>(filter_mode::serial_in_order,
                                            job.annotate_fork_join(run_output_stage)),
          context);
    });
  }
};

/// Lists `regions` with the batch kernel or a scalar engine.
void list_regions_by_backtracking(OrderedList& list,
                                  const std::vector<core::WeightedBoard>& regions,
                                  const TaskLimits& limits, double work_fraction);

/// Lists `tasks` by fail-first search, which finds solutions out of order, so all solutions of a
/// board are collected and sorted. A board is split by its top rows only if its solutions exceed
/// the buffer's capacity, because splitting overrides the search's choice of branching order.
void list_tasks_by_fail_first(OrderedList& list, const std::vector<Task>& tasks);

/// Splits `regions` by their top rows into pieces: boards whose solutions fit in
/// `list.available_bytes`. Lists each piece by sorting the output of the joins, or by backtracking
/// if that is faster.
void list_regions_by_partitioning(OrderedList& list,
                                  const std::vector<core::WeightedBoard>& regions,
                                  double work_fraction);

/// Lists `range` of an empty board with n <= 20. Each pass joins the entire board, using its
/// symmetries, and stores the solutions of a range of buckets. Uses list_regions_by_partitioning()
/// where that is faster. Returns the number of passes.
int list_range_by_sorting(OrderedList& list, const std::vector<core::WeightedBoard>& regions,
                          const core::ListRange& range);

/// Lists the solutions of `root_task` that have the problem's symmetry, by placing orbits of
/// queens.
void list_symmetric_solutions(OrderedList& list, const Task& root_task);

}  // namespace nqueens::parallel
