#pragma once

// The record types of a journal, and their text form, which docs/formats.md defines.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "core/split/units/finished_units.hpp"
#include "io/journal/checksummed_lines.hpp"
#include "nqueens/search.hpp"

namespace nqueens::io {

/// Records that a process has started to work on the count.
struct RunRecord {
  /// The start time in UTC, such as "2026-12-30T06:59:55Z".
  std::string start_timestamp{};
  Provenance provenance{};
  int thread_count = 0;
  Shard shard{};
  /// A random word that identifies the run. It is empty before version 3.
  std::string id{};
};

/// Records that the run `id`, whose RunRecord comes next, is on a GPU. Release 2.0 preserves this
/// record as an UnknownRecord.
struct DeviceRecord {
  std::string id;
  /// See Provenance::device.
  std::string device;
};

/// Records that the run of the last RunRecord also counts the shards `first` to `last`, inclusive.
struct ShardsRecord {
  int first = 0;
  int last = 0;
};

/// Records that the next result for `unit` resumed a checkpoint to which the run `id` contributed.
struct ResumesRecord {
  std::uint64_t unit = 0;
  std::string id;
};

/// Attributes the following unit and audit records to the earlier run `id`.
struct RunSwitchRecord {
  std::string id;
};

/// The result of recomputing a unit in an audit.
struct AuditRecord : core::UnitResult {};

/// Records the wall-clock time since the run's previous TimeRecord.
using TimeRecord = std::chrono::milliseconds;

/// A record of a type that a later release has added. It changes no unit's value, and is valid from
/// version 3 on.
struct UnknownRecord {
  std::string text;
};

using Record = std::variant<core::UnitResult, AuditRecord, RunRecord, DeviceRecord, ShardsRecord,
                            ResumesRecord, RunSwitchRecord, TimeRecord, UnknownRecord>;

/// Returns the text of `record` without a checksum. Checkpoint files use this record too.
std::string format_resumes_record(const ResumesRecord& record);
/// Parses `words` as a ResumesRecord. Returns nullopt if `words` is not a valid ResumesRecord, or
/// if its unit is not less than `unit_count`.
std::optional<ResumesRecord> parse_resumes_record(const Words& words, std::uint64_t unit_count);

/// Formats and parses the journal lines that belong to one header. Lines exclude the newline.
class JournalCodec {
 public:
  static constexpr std::string_view kind = "journal";

  JournalCodec(Header header, std::uint64_t unit_count)
      : unit_count_(unit_count), header_(std::move(header)) {}
  explicit JournalCodec(const core::Units& units) : JournalCodec({kind, units}, units.size()) {}

  [[nodiscard]] std::uint64_t get_unit_count() const { return unit_count_; }
  [[nodiscard]] const std::string& get_header() const { return header_.get_line(); }

  [[nodiscard]] std::string format_line(const Record& record) const;

  /// Returns the record in `line`, or nullopt if the line is corrupt or belongs to another header.
  [[nodiscard]] std::optional<Record> parse_line(std::string_view line) const;

 private:
  std::uint64_t unit_count_;
  Header header_;
};

}  // namespace nqueens::io
