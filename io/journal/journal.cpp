#include "io/journal/journal.hpp"

#include <array>
#include <ctime>
#include <random>
#include <ranges>

#include "core/format_text.hpp"
#include "io/journal/findings.hpp"

namespace nqueens::io {
namespace {

// Returns the current UTC time in ISO 8601 format. Formatting a std::chrono time point instead
// would compile all of std::format in this translation unit; see core/format_text.hpp.
std::string format_current_time() {
  const std::time_t now = std::time(nullptr);
  std::tm fields{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &fields))};
}

}  // namespace

RunRecord make_run_record(const Provenance& provenance, int thread_count, Shard shard) {
  std::random_device random_device;
  return {format_current_time(), provenance, thread_count, shard,
          format_text("{:08x}{:08x}", random_device(), random_device())};
}

Journal::Journal(const std::filesystem::path& path, const JournalReadOptions& options,
                 JournalContents earlier_contents, const std::stop_token& stop_token,
                 std::chrono::milliseconds sync_interval)
    : file_(path),
      contents_(read_journals({path},
                              {.board = options.board,
                               .is_half_turn = options.is_half_turn,
                               .poll = options.poll,
                               .locked_file = &file_,
                               .should_use_companion_files = options.should_use_companion_files},
                              std::move(earlier_contents))),
      checkpoint_file_(path, contents_.make_units()),
      codec_(get_units()),
      initial_checkpoints_(options.should_use_companion_files
                               ? checkpoint_file_.read_checkpoints(contents_)
                               : Checkpoints()),
      stop_callback_(stop_token, [this] {
        const std::scoped_lock lock(mutex_);
        should_sync_now_ = true;
        sync_condition_.notify_one();
      }) {
  if (options.should_use_companion_files) checkpoint_file_.write_checkpoints(checkpoints_);
  // If the journal is new, existing findings refer to an earlier journal of the same name.
  for (const std::filesystem::path& findings_path : list_findings_paths(path)) {
    if (std::error_code ignored_error; contents_.intact_bytes == 0)
      remove(findings_path, ignored_error);
  }
  file_.truncate_file(contents_.intact_bytes);
  if (!contents_.ends_with_newline) file_.append_bytes("\n");
  if (contents_.intact_bytes == 0 || contents_.header != codec_.get_header()) {
    file_.append_bytes(codec_.get_header() + '\n');
    file_.sync_file();
    file_.sync_directory();
  }
  sync_thread_ = std::jthread([this, sync_interval](const std::stop_token& close_token) {
    run_sync_loop(close_token, sync_interval);
  });
}

void Journal::record_run(const RunRecord& run, std::span<const int> extra_shards) {
  const std::scoped_lock lock(mutex_);
  append_run(run);
  const auto is_consecutive = [](int left, int right) { return right == left + 1; };
  for (const auto range : extra_shards | std::views::chunk_by(is_consecutive))
    append_record(ShardsRecord{range.front(), range.back()});
  needs_sync_ = true;
  if (first_error_) std::rethrow_exception(first_error_);
}

void Journal::record_unit_state(const core::UnitState& state, const std::string& run_id,
                                bool is_audit) {
  const std::scoped_lock lock(mutex_);
  const auto initial_checkpoint = initial_checkpoints_.find(state.unit);
  std::vector<std::string> run_ids;
  if (!is_audit && initial_checkpoint != initial_checkpoints_.end())
    run_ids = initial_checkpoint->second.run_ids;
  if (state.partial.is_complete()) {
    if (run_id != current_run_id_) {
      current_run_id_ = run_id;
      append_record(RunSwitchRecord{run_id});
    }
    append_result(state.get_result(), is_audit, run_ids);
    if (!first_error_) have_checkpoints_changed_ |= checkpoints_.erase(state.unit) > 0;
  } else {
    run_ids.push_back(run_id);
    checkpoints_[state.unit] = {state, std::move(run_ids)};
    have_checkpoints_changed_ = true;
  }
  needs_sync_ = true;
  if (first_error_) std::rethrow_exception(first_error_);
}

void Journal::copy_unit_record(const JournalContents& source, std::uint64_t unit,
                               const core::UnitRecord& unit_record) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> run_ids;
  for (const std::uint32_t index : source.finished.list_contributors(unit, unit_record)) {
    const JournalRun& run = source.runs[index];
    run_ids.push_back(run.id);
    if (!contents_.run_index_by_id.contains(run.id) && !run.record.start_timestamp.empty())
      append_run(run.record);
    contents_.add_run(run.record);
  }
  core::UnitRecord record_copy = unit_record;
  record_copy.run = contents_.run_index_by_id.at(run_ids.back());
  if (!contents_.finished.add_record(unit, record_copy)) return;

  // A run from before version 3 has no id for a RunSwitchRecord, so its RunRecord is repeated
  // instead.
  if (const JournalRun& run = source.runs[unit_record.run]; run.record.id.empty()) {
    append_run(run.record);
  } else if (run.id != current_run_id_) {
    current_run_id_ = run.id;
    append_record(RunSwitchRecord{run.id});
  }
  run_ids.pop_back();
  append_result({unit, unit_record.value, unit_record.microseconds}, unit_record.is_audit, run_ids);
  needs_sync_ = true;
  if (first_error_) std::rethrow_exception(first_error_);
}

void Journal::append_run(const RunRecord& run) {
  if (run.provenance.is_gpu()) append_record(DeviceRecord{run.id, run.provenance.device});
  append_record(run);
  current_run_id_ = run.id;
}

void Journal::append_result(const core::UnitResult& result, bool is_audit,
                            std::span<const std::string> earlier_run_ids) {
  for (const std::string& id : earlier_run_ids) append_record(ResumesRecord{result.unit, id});
  append_record(is_audit ? Record(AuditRecord{result}) : Record(result));
}

void Journal::close_journal() {
  sync_thread_.request_stop();
  sync_thread_.join();
  if (first_error_) std::rethrow_exception(first_error_);
}

void Journal::run_sync_loop(const std::stop_token& close_token,
                            std::chrono::milliseconds interval) {
  std::unique_lock lock(mutex_);
  for (bool is_last = false; !is_last;) {
    sync_condition_.wait_for(lock, close_token, interval,
                             [this] { return std::exchange(should_sync_now_, false); });
    is_last = close_token.stop_requested();
    if (std::exchange(needs_sync_, false) || is_last) sync_files(lock);
  }
}

void Journal::sync_files(std::unique_lock<std::mutex>& lock) {
  const auto elapsed = std::chrono::floor<TimeRecord>(Clock::now() - recorded_until_);
  recorded_until_ += elapsed;
  append_record(elapsed);

  // Copy the checkpoints before the sync, so that a unit's checkpoint is removed from the file only
  // after its result is on disk.
  std::optional<Checkpoints> changed_checkpoints;
  if (std::exchange(have_checkpoints_changed_, false)) changed_checkpoints = checkpoints_;
  lock.unlock();
  std::exception_ptr error;
  try {
    file_.sync_file();
    if (changed_checkpoints) checkpoint_file_.write_checkpoints(*changed_checkpoints);
  } catch (...) {
    error = std::current_exception();
  }
  lock.lock();
  if (!first_error_) first_error_ = error;
}

void Journal::append_record(const Record& record) {
  if (first_error_) return;
  try {
    file_.append_bytes(codec_.format_line(record) + '\n');
  } catch (...) {
    first_error_ = std::current_exception();
  }
}

}  // namespace nqueens::io
