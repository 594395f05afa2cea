#pragma once

// Schedules, records and sums the units of a count.

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "api/journal/open_journals.hpp"
#include "core/request.hpp"
#include "core/split/units/shard_set.hpp"
#include "io/journal/journal.hpp"
#include "nqueens/search.hpp"
#include "parallel/count/unit_engine.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens::api {

/// The state of a count by units: the finished units, the next unit to assign, and their sum. It
/// assigns units to this process's threads and, through `queue`, to other processes.
class UnitCount {
 public:
  /// Resumes from the units and results in the request's journals, and records new results in
  /// Options::journal. `process_count` is the expected number of MPI ranks; it only scales the time
  /// estimates. `request` must outlive this object.
  explicit UnitCount(const core::CheckedRequest& request, int process_count = 1);

  /// Evaluates units on this process's processors until none is left to assign.
  void evaluate_units() { engine_->evaluate_units(queue, processors_, total_work_fraction_, job_); }

  /// Sums the units' values, checks the total and returns the report. Requires a result for every
  /// unit in `shards_`.
  CountReport make_final_report();

  /// Registers a processor that works on the count and returns its index. This process's own
  /// processors have the lowest indices.
  int add_processor(const Provenance& provenance, int thread_count);

  /// Records `state` from another process as `queue.submit_unit` does, and also advances the
  /// progress of `job_`.
  void submit_remote_unit(int processor, const core::UnitState& state) {
    job_.advance_progress(record_unit_progress(state, processor));
  }

  /// Returns the CPU time that the unfinished units are expected to take, for each process.
  [[nodiscard]] double get_expected_core_seconds() const { return expected_core_seconds_; }

  [[nodiscard]] core::UnitScheme get_scheme() const { return engine_->units.get_scheme(); }
  [[nodiscard]] parallel::Job& get_job() { return job_; }

  parallel::UnitQueue queue{[this](bool is_gpu) { return assign_unit(is_gpu); },
                            [this](const core::UnitState& state, int processor) {
                              record_unit_progress(state, processor);
                            }};

 private:
  void read_new_findings();
  std::optional<parallel::Assignment> assign_unit(bool is_gpu);
  std::optional<core::UnitState> acquire_next_unit(bool is_gpu);
  /// Records `state`, a checkpoint or a result from `processor`, and returns the resulting increase
  /// in the job's completed fraction.
  double record_unit_progress(const core::UnitState& state, int processor);
  [[nodiscard]] double get_unit_job_fraction(std::uint64_t unit) const;

  const core::CheckedRequest& request_;
  core::ShardSet shards_{request_.problem};
  parallel::Job job_{request_.options};
  bool is_estimate_reported_;
  std::optional<io::Journal> journal_;
  /// The contents of the journals, plus the results of this count.
  io::JournalContents contents_ = open_journals(
      request_.options.done,
      {.board = request_.board, .is_half_turn = request_.problem.symmetry.has_value()}, job_,
      journal_);
  std::unique_ptr<parallel::UnitEngine> engine_;
  /// For each unit index, whether the unit belongs to one of `shards_`.
  std::vector<bool> is_in_shard_;
  /// The fraction of the whole count's work that belongs to the requested shards.
  double total_work_fraction_ = 1;
  double expected_core_seconds_ = 0;
  std::vector<parallel::Processor> processors_;

  std::mutex mutex_;
  parallel::UnitDispatcher dispatcher_;
  core::Checkpoints checkpoints_;
  std::uint64_t next_unit_ = 0;
  int thread_count_ = 0;
  /// The run ID of each processor, indexed by processor.
  std::vector<std::string> run_ids_;
};

}  // namespace nqueens::api
