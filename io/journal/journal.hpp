#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "io/journal/checkpoint_file.hpp"
#include "io/journal/locked_file.hpp"
#include "io/journal/reader.hpp"

namespace nqueens::io {

/// Returns the record of a run that starts now, with a new random id.
RunRecord make_run_record(const Provenance& provenance, int thread_count, Shard shard = {});

/// A journal and its checkpoint file, open for writing. Each record is written to the kernel at
/// once, so it survives a crash of the process. A background thread syncs every few seconds, so
/// that records survive a crash of the machine and no worker waits for the disk. That thread also
/// writes the checkpoints.
class Journal {
 public:
  static constexpr std::chrono::milliseconds default_sync_interval{2000};

  /// Locks the journal at `path`, reads it and its checkpoints for `options.board`, and removes a
  /// torn last record. `earlier_contents` is the contents of the journals read before it. A stop
  /// request on `stop_token` triggers an immediate sync, because the process may be killed a second
  /// later.
  Journal(const std::filesystem::path& path, const JournalReadOptions& options,
          JournalContents earlier_contents, const std::stop_token& stop_token,
          std::chrono::milliseconds sync_interval = default_sync_interval);

  [[nodiscard]] const core::Units& get_units() const { return checkpoint_file_.get_units(); }

  /// Returns `earlier_contents` plus this journal's contents when it was opened. The caller may
  /// move from it.
  [[nodiscard]] JournalContents& get_contents() { return contents_; }

  /// Returns the checkpoints that were read when the journal was opened.
  [[nodiscard]] const Checkpoints& get_initial_checkpoints() const { return initial_checkpoints_; }

  // record_run(), record_unit_state(), copy_unit_record() and close_journal() throw
  // std::system_error if any write or sync so far has failed.

  /// Appends `run`, and a ShardsRecord for each consecutive range of `extra_shards`.
  void record_run(const RunRecord& run, std::span<const int> extra_shards = {});
  /// Appends the unit's result if `state` is complete, and otherwise updates its checkpoint.
  /// `run_id` is the id of a run that is already recorded. Unless `is_audit` is set, `state` is
  /// assumed to continue the unit's initial checkpoint, if it had one.
  void record_unit_state(const core::UnitState& state, const std::string& run_id,
                         bool is_audit = false);
  /// Appends `unit_record` from `source`, with the records of its runs, unless get_contents()
  /// already has it.
  void copy_unit_record(const JournalContents& source, std::uint64_t unit,
                        const core::UnitRecord& unit_record);
  /// Syncs and stops the background thread. Without this call, the destructor does the same but
  /// reports no error.
  void close_journal();

 private:
  using Clock = std::chrono::steady_clock;

  /// Runs the background thread: syncs new records every `interval`, and a final time when stop is
  /// requested on `close_token`.
  void run_sync_loop(const std::stop_token& close_token, std::chrono::milliseconds interval);
  /// Appends a TimeRecord, syncs the journal and writes the checkpoints if they have changed.
  /// Releases `lock` during the sync and that write.
  void sync_files(std::unique_lock<std::mutex>& lock);
  void append_record(const Record& record);
  void append_run(const RunRecord& run);
  void append_result(const core::UnitResult& result, bool is_audit,
                     std::span<const std::string> earlier_run_ids);

  const LockedFile file_;
  JournalContents contents_;
  const CheckpointFile checkpoint_file_;
  const JournalCodec codec_;
  const Checkpoints initial_checkpoints_;

  std::mutex mutex_;
  /// The end of the wall-clock time that this object's TimeRecords cover.
  Clock::time_point recorded_until_ = Clock::now();
  /// The id of the run to which a reader would attribute the next record.
  std::string current_run_id_;
  bool needs_sync_ = false;
  /// Set by a stop request, to wake the background thread before its interval has elapsed.
  bool should_sync_now_ = false;
  Checkpoints checkpoints_ = initial_checkpoints_;
  bool have_checkpoints_changed_ = false;
  /// The first I/O error. No record is appended after it, because a torn record is valid only at
  /// the end of the file.
  std::exception_ptr first_error_;
  std::condition_variable_any sync_condition_;
  std::stop_callback<std::function<void()>> stop_callback_;
  std::jthread sync_thread_;
};

}  // namespace nqueens::io
