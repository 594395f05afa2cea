#pragma once

// Reads the journals of one count and combines their unit records and runs.

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/poll.hpp"
#include "io/journal/locked_file.hpp"
#include "io/journal/records.hpp"

namespace nqueens::io {

/// A journal or findings file that has been read.
struct JournalFile {
  std::filesystem::path path;
  /// Whether the file only holds findings about the preceding journal; see findings.hpp.
  bool is_findings = false;
  /// The runs that the file names, as indices into JournalContents::runs.
  std::set<std::uint32_t> runs{};
};

/// A run that the journals name.
struct JournalRun {
  /// Only `record.id` is set if other records name the run but it has no RunRecord.
  RunRecord record;
  /// `record.id`, or an id made from the other fields of a record from before version 3.
  std::string id;
  /// The run's start and its last recorded activity, in seconds since 1970. Both are 0 if unknown.
  double start_time = 0;
  double end_time = 0;
};

/// The combined contents of the journals of one count.
struct JournalContents {
  core::Board board{1};
  /// Whether the count is that of the solutions that are invariant under a half turn.
  bool is_half_turn = false;
  /// Empty if no journal has a header yet.
  std::optional<core::UnitScheme> scheme{};
  /// UnitRecord::file_index and UnitRecord::run are indices into `files` and `runs`.
  core::FinishedUnits finished{0};
  std::vector<JournalFile> files{};
  std::vector<JournalRun> runs{};
  /// Maps JournalRun::id to an index into `runs`.
  std::map<std::string, std::uint32_t> run_index_by_id{};
  /// The total wall-clock time in the journals of the last read_journals() call.
  double seconds = 0;
  /// The work of the runs that divide the count into the same number of shards.
  struct ShardingStats {
    core::WorkTime time;
    /// The time of the last recorded activity, by shard index.
    std::map<int, std::chrono::sys_seconds> last_activity;
  };
  /// Maps a shard count to the statistics of the runs that use it.
  std::map<int, ShardingStats> stats_by_shard_count{};
  /// The index in `files` of the journal that was read last.
  std::size_t last_journal_index = 0;
  /// The last journal's size in bytes, without a torn last record.
  std::uint64_t intact_bytes = 0;
  /// False if the last journal's final intact line lacks a newline.
  bool ends_with_newline = true;
  /// The last journal's final header line.
  std::string header{};

  /// Adds the run of `record`, unless its id is already known, and returns its index in `runs`.
  std::uint32_t add_run(const RunRecord& record);

  [[nodiscard]] const Provenance& get_provenance(std::uint32_t run) const {
    return runs[run].record.provenance;
  }

  /// Returns the distinct provenances of the runs.
  [[nodiscard]] std::vector<Provenance> list_provenances() const;

  /// Recomputes the faulty runs, treating each label as one machine. Call it after adding audits.
  void resolve_conflicts();

  /// Returns the non-empty labels of the runs that are responsible for a unit record whose value
  /// differs from the unit's accepted value.
  [[nodiscard]] std::set<std::string> list_faulty_labels() const;

  /// See AuditReport::doubtful_labels.
  [[nodiscard]] std::vector<std::string> list_doubtful_labels() const;

  /// Throws Mismatch if any of `units` is disputed. The message names the conflicting lines, and
  /// says how to resolve the conflict.
  void reject_disputed_units(const std::vector<std::uint64_t>& units) const;

  /// Returns the units of `board` under `scheme`, which defaults to the scheme of a new count.
  [[nodiscard]] core::Units make_units() const {
    return core::Units(board, scheme.value_or(get_fastest_scheme(board, is_half_turn)));
  }
};

/// The options of read_journals().
struct JournalReadOptions {
  /// The board that the journals must be for. If it is set, read_journals() accepts an empty path
  /// list and empty files.
  std::optional<core::Board> board{};
  /// If `board` is set: the value that JournalContents::is_half_turn must have.
  bool is_half_turn = false;
  core::Poll poll = core::ignore_poll;
  /// If set, it receives the lines of a merged journal that has the records of all the files.
  std::function<void(std::string_view line)> copy_line{};
  /// If not null, one of the journals, which the caller has locked. It is read through the
  /// descriptor that holds the lock, because on CIFS a lock blocks all other descriptors.
  const LockedFile* locked_file = nullptr;
  /// Whether to also use each journal's findings files and, for a Journal, its checkpoint file.
  bool should_use_companion_files = true;
};

/// Returns `paths` with each directory replaced by the journals in it, sorted by name. Those are
/// its regular files that are not hidden, and are named *.journal or start with a journal header.
std::vector<std::filesystem::path> expand_directories(
    const std::vector<std::filesystem::path>& paths);

/// Reads the journals at `paths`, which must be of one count, and returns `earlier_contents` with
/// their records added. Throws std::invalid_argument in the cases that nqueens/journal.hpp lists.
JournalContents read_journals(const std::vector<std::filesystem::path>& paths,
                              const JournalReadOptions& options = {},
                              JournalContents earlier_contents = {});

}  // namespace nqueens::io
