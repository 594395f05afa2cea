#include "io/journal/reader.hpp"

#include <ctime>
#include <fstream>

#include "core/format_text.hpp"
#include "core/join_text.hpp"
#include "io/journal/findings.hpp"
#include "io/journal/line_reader.hpp"

namespace nqueens::io {
namespace {

using Path = std::filesystem::path;

// Implements read_journals(): accumulates the records of each file in `contents_`.
class JournalReader {
 public:
  JournalReader(const JournalReadOptions& options, JournalContents earlier_contents)
      : options_(options), contents_(std::move(earlier_contents)) {}

  JournalContents read_files(const std::vector<Path>& paths) && {
    contents_.seconds = 0;
    for (const LockedFile* locked_file = options_.locked_file; const Path& path : paths) {
      std::error_code ignored_error;
      const bool is_locked =
          locked_file != nullptr && (path == locked_file->get_path() ||
                                     equivalent(path, locked_file->get_path(), ignored_error));
      contents_.last_journal_index = contents_.files.size();
      contents_.files.push_back({path});
      LineReader reader(path, is_locked ? locked_file : nullptr, options_.poll);
      read_file(reader, reader.read_line());
      if (options_.should_use_companion_files && contents_.intact_bytes > 0) read_findings(path);
    }
    if (!contents_.scheme && !options_.board)
      throw std::invalid_argument(
          "the list of journals must contain at least 1 non-empty journal, but contains 0");
    if (!contents_.scheme) {
      contents_.board = *options_.board;
      contents_.is_half_turn = options_.is_half_turn;
    }
    contents_.resolve_conflicts();
    return std::move(contents_);
  }

 private:
  // Reads the findings files of `journal_path`, and preserves the fields of `contents_` that
  // describe the journal itself. Ignores a file whose header is for another count, as left by an
  // earlier journal of the same name.
  void read_findings(const Path& journal_path) {
    const std::uint64_t intact_bytes = contents_.intact_bytes;
    const bool ends_with_newline = contents_.ends_with_newline;
    const std::string header = contents_.header;
    const double seconds = contents_.seconds;
    for (const Path& path : list_findings_paths(journal_path)) {
      if (std::error_code ignored_error; !exists(path, ignored_error)) continue;
      LineReader reader(path, nullptr, options_.poll);
      if (!reader.read_line() || reader.text != JournalCodec(contents_.make_units()).get_header())
        continue;
      contents_.files.push_back({path, true});
      read_file(reader, true);
    }
    contents_.intact_bytes = intact_bytes;
    contents_.ends_with_newline = ends_with_newline;
    contents_.header = header;
    contents_.seconds = seconds;
  }

  void read_file(LineReader& reader, bool has_first_line) {
    contents_.intact_bytes = 0;
    contents_.ends_with_newline = true;
    sharding_stats_ = nullptr;
    run_.reset();
    resumed_runs_.clear();
    active_runs_.clear();
    if (!has_first_line || Header::is_truncated_header(reader, JournalCodec::kind)) return;
    read_header(reader);
    do {
      if (!reader.text.empty() && reader.text != input_codec_->get_header()) {
        // A further header occurs where journals were concatenated, or a newer release resumed one.
        if (const std::optional<Record> record = input_codec_->parse_line(reader.text)) {
          process_record(*record, reader.line_number);
        } else if (Header::is_intact_header(reader, JournalCodec::kind)) {
          read_header(reader);
        } else {
          if (reader.has_newline) reader.throw_corrupt_line();
          return;
        }
      }
      contents_.intact_bytes = reader.end_offset;
      contents_.ends_with_newline = reader.has_newline;
    } while (reader.read_line());
  }

  void read_header(const LineReader& reader) {
    contents_.header = reader.text;
    if (input_codec_ && reader.text == input_codec_->get_header()) return;
    const auto [header, units] = Header::parse_header_line(reader, JournalCodec::kind, "journal");
    const core::Board expected_board =
        contents_.scheme ? contents_.board : options_.board.value_or(units.get_board());
    const bool expects_half_turn = contents_.scheme ? contents_.is_half_turn
                                   : options_.board ? options_.is_half_turn
                                                    : units.is_half_turn();
    if (units.get_board() != expected_board || units.is_half_turn() != expects_half_turn ||
        units.get_scheme() != contents_.scheme.value_or(units.get_scheme())) {
      reader.throw_file_error(format_text(
          "{}is a journal {}",
          reader.line_number > 1 ? format_text("from line {} on ", reader.line_number) : "",
          describe_count_mismatch(units, expected_board, expects_half_turn)));
    }
    if (!contents_.scheme) contents_.finished = core::FinishedUnits(units.size());
    contents_.board = expected_board;
    contents_.is_half_turn = expects_half_turn;
    contents_.scheme = units.get_scheme();
    input_codec_.emplace(header, units.size());
    if (options_.copy_line && !output_codec_)
      options_.copy_line(output_codec_.emplace(units).get_header());
  }

  void process_record(const Record& record, std::uint32_t line_number) {
    std::visit([this, line_number](
                   const auto& alternative) { this->add_record(alternative, line_number); },
               record);
    if (output_codec_) options_.copy_line(output_codec_->format_line(record));
  }

  void add_unit_record(const core::UnitResult& result, std::uint32_t line_number, bool is_audit) {
    const auto file_index = static_cast<std::uint32_t>(contents_.files.size() - 1);
    // Unit records that precede any run record get a synthetic run, so that they are not attributed
    // to the last run of the previous file.
    if (!run_) process_record(RunSwitchRecord{format_text("file-{}", file_index)}, line_number);
    core::UnitRecord unit_record{result.value, result.microseconds, *run_,
                                 file_index,   line_number,         is_audit};
    unit_record.is_gpu = contents_.get_provenance(*run_).is_gpu();
    const auto resumed_runs = resumed_runs_.extract(result.unit);
    contents_.finished.add_record(
        result.unit, unit_record,
        resumed_runs ? resumed_runs.mapped() : std::span<const std::uint32_t>());
    active_runs_.insert(*run_);
    if (sharding_stats_ != nullptr && !is_audit) sharding_stats_->time.add_record(unit_record);
  }

  void add_record(const DeviceRecord& record, std::uint32_t /*line_number*/) {
    device_by_run_id_[record.id] = record.device;
  }

  void add_record(const ResumesRecord& record, std::uint32_t /*line_number*/) {
    resumed_runs_[record.unit].push_back(add_run({.id = record.id}));
  }

  void add_record(const ShardsRecord& record, std::uint32_t /*line_number*/) {
    for (int shard = record.first; shard <= record.last; ++shard) shards_.push_back(shard);
    update_last_activity();
  }

  std::uint32_t add_run(const RunRecord& record) {
    const std::uint32_t run = contents_.add_run(record);
    contents_.files.back().runs.insert(run);
    return run;
  }

  // Makes `record` the current run. Discards pending ResumesRecords: one whose unit record was torn
  // must not apply to another run's record of that unit.
  void switch_run(const RunRecord& record) {
    run_ = add_run(record);
    resumed_runs_.clear();
  }

  void add_record(const UnknownRecord& /*record*/, std::uint32_t /*line_number*/) {}
  void add_record(const AuditRecord& audit, std::uint32_t line_number) {
    add_unit_record(audit, line_number, true);
  }
  void add_record(const RunSwitchRecord& record, std::uint32_t /*line_number*/) {
    switch_run({.id = record.id});
  }

  void add_record(const core::UnitResult& result, std::uint32_t line_number) {
    add_unit_record(result, line_number, false);
  }

  void add_record(RunRecord run, std::uint32_t /*line_number*/) {
    if (device_by_run_id_.contains(run.id)) run.provenance.device = device_by_run_id_.at(run.id);
    switch_run(run);
    active_runs_.clear();
    sharding_stats_ = &contents_.stats_by_shard_count[run.shard.count];
    shards_ = {run.shard.index};
    std::tm time{};
    current_time_ = strptime(run.start_timestamp.c_str(), "%Y-%m-%dT%H:%M:%SZ", &time) != nullptr
                        ? static_cast<double>(timegm(&time))
                        : 0;
    contents_.runs[*run_].start_time = current_time_;
    update_last_activity();
  }

  // Advances the last activity of the current shards and of the active runs to `current_time_`.
  void update_last_activity() {
    constexpr double year_9999 = 253e9;
    if (sharding_stats_ == nullptr || current_time_ <= 0 || current_time_ > year_9999) return;
    const std::chrono::sys_seconds now{
        std::chrono::seconds(static_cast<std::int64_t>(current_time_))};
    for (const int shard : shards_) {
      std::chrono::sys_seconds& last_activity = sharding_stats_->last_activity[shard];
      last_activity = std::max(last_activity, now);
    }
    if (run_) active_runs_.insert(*run_);
    for (const std::uint32_t run : std::exchange(active_runs_, {}))
      contents_.runs[run].end_time = std::max(contents_.runs[run].end_time, current_time_);
  }

  void add_record(TimeRecord time, std::uint32_t /*line_number*/) {
    contents_.seconds += std::chrono::duration<double>(time).count();
    current_time_ += std::chrono::duration<double>(time).count();
    update_last_activity();
  }

  const JournalReadOptions& options_;
  JournalContents contents_;
  /// The device of each GPU run, by run id.
  std::map<std::string, std::string> device_by_run_id_;
  /// The run to which the next unit records belong.
  std::optional<std::uint32_t> run_;
  /// The sharding statistics and the shard indices of the last RunRecord.
  JournalContents::ShardingStats* sharding_stats_ = nullptr;
  std::vector<int> shards_;
  /// The last RunRecord's start time plus the TimeRecords after it, in seconds since 1970.
  double current_time_ = 0;
  /// The runs with a unit record since the last TimeRecord. The runs of one process share its
  /// clock.
  std::set<std::uint32_t> active_runs_;
  /// Maps a unit whose unit record has not been read yet to the runs that its ResumesRecords name.
  std::map<std::uint64_t, std::vector<std::uint32_t>> resumed_runs_;
  /// The line formats of the input, and of the output to JournalReadOptions::copy_line.
  std::optional<JournalCodec> input_codec_;
  std::optional<JournalCodec> output_codec_;
};

}  // namespace

std::uint32_t JournalContents::add_run(const RunRecord& record) {
  const std::string id =
      !record.id.empty() ? record.id
                         : format_text("{} {} {} {} {}/{}", record.start_timestamp,
                                       record.provenance.engine, record.provenance.simd,
                                       record.thread_count, record.shard.index, record.shard.count);
  const auto [entry, is_new] =
      run_index_by_id.try_emplace(id, static_cast<std::uint32_t>(runs.size()));
  if (is_new) runs.push_back({record, id});
  if (RunRecord& stored_record = runs[entry->second].record; stored_record.start_timestamp.empty())
    stored_record = record;
  return entry->second;
}

std::vector<Provenance> JournalContents::list_provenances() const {
  std::set<Provenance> seen{Provenance()};
  std::vector<Provenance> provenances;
  for (const JournalRun& run : runs) {
    if (seen.insert(run.record.provenance).second) provenances.push_back(run.record.provenance);
  }
  return provenances;
}

void JournalContents::resolve_conflicts() {
  std::map<std::string_view, std::uint32_t> machine_of_label;
  std::vector<std::uint32_t> machine_of_run;
  machine_of_run.reserve(runs.size());
  for (const JournalRun& run : runs) {
    const auto machine = static_cast<std::uint32_t>(machine_of_label.size());
    machine_of_run.push_back(
        machine_of_label.emplace(run.record.provenance.label, machine).first->second);
  }
  finished.resolve_conflicts(machine_of_run);
}

std::set<std::string> JournalContents::list_faulty_labels() const {
  std::set<std::string> wrong_labels;
  for (const std::uint64_t unit : finished.list_contested_units()) {
    const core::UnitRecord* const accepted_record = finished.find_accepted_record(unit);
    for (const core::UnitRecord* unit_record : finished.list_records(unit)) {
      if (accepted_record == nullptr || unit_record->value == accepted_record->value) continue;
      for (const std::uint32_t run : finished.list_responsible_runs(unit, *unit_record))
        wrong_labels.insert(get_provenance(run).label);
    }
  }
  wrong_labels.erase("");
  return wrong_labels;
}

std::vector<std::string> JournalContents::list_doubtful_labels() const {
  const std::set<std::string> wrong_labels = list_faulty_labels();
  if (wrong_labels.empty()) return {};
  std::set<std::string> doubtful_labels;
  for (const std::uint64_t unit : finished.list_recorded_units()) {
    std::set<std::string> labels;
    bool is_confirmed = false;
    for (const core::UnitRecord* unit_record : finished.list_records(unit)) {
      if (finished.is_tainted(unit, *unit_record)) continue;
      bool is_doubtful = false;
      for (const std::uint32_t run : finished.list_contributors(unit, *unit_record)) {
        if (!wrong_labels.contains(get_provenance(run).label)) continue;
        labels.insert(get_provenance(run).label);
        is_doubtful = true;
      }
      is_confirmed = is_confirmed || !is_doubtful;
    }
    if (!is_confirmed) doubtful_labels.merge(labels);
  }
  return {doubtful_labels.begin(), doubtful_labels.end()};
}

void JournalContents::reject_disputed_units(const std::vector<std::uint64_t>& units) const {
  constexpr std::size_t max_listed_disputes = 10;
  std::size_t dispute_count = 0;
  std::string details;
  for (const std::uint64_t unit : units) {
    if (!finished.is_disputed(unit) || ++dispute_count > max_listed_disputes) continue;
    std::vector<std::string> descriptions;
    for (const core::UnitRecord* unit_record : finished.list_records(unit)) {
      descriptions.push_back(unit_record->line_number == 0
                                 ? to_string(unit_record->value) + " here"
                                 : format_text("{} in '{}' line {}", to_string(unit_record->value),
                                               files[unit_record->file_index].path.string(),
                                               unit_record->line_number));
    }
    details += format_text("unit {} is {}; ", unit, join_text(descriptions, ", but "));
  }
  if (dispute_count == 0) return;
  throw Mismatch(
      format_text("CONFLICT in {} of the units: {}{}to resolve the conflict, audit the journals on "
                  "a trusted machine",
                  dispute_count, details, dispute_count > max_listed_disputes ? "and more; " : ""));
}

std::vector<Path> expand_directories(const std::vector<Path>& paths) {
  const auto is_journal = [](const std::filesystem::directory_entry& entry) {
    if (entry.path().filename().string().starts_with('.') || !entry.is_regular_file()) return false;
    std::string prefix(32, '\0');
    std::ifstream(entry.path(), std::ios::binary).read(prefix.data(), std::ssize(prefix));
    return entry.path().extension() == ".journal" || prefix.contains("nqueens-journal ");
  };
  std::vector<Path> expanded_paths;
  for (const Path& path : paths) {
    if (std::error_code ignored_error; !is_directory(path, ignored_error)) {
      expanded_paths.push_back(path);
      continue;
    }
    std::set<Path> journals;
    for (const auto& entry : std::filesystem::directory_iterator(path)) {
      if (is_journal(entry)) journals.insert(entry.path());
    }
    expanded_paths.append_range(journals);
  }
  return expanded_paths;
}

JournalContents read_journals(const std::vector<Path>& paths, const JournalReadOptions& options,
                              JournalContents earlier_contents) {
  return JournalReader(options, std::move(earlier_contents)).read_files(paths);
}

}  // namespace nqueens::io
