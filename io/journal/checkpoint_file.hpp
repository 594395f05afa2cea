#pragma once

// Stores the checkpoints of a journal's unfinished units.

#include <filesystem>

#include "core/split/units/units.hpp"
#include "io/journal/reader.hpp"

namespace nqueens::io {

/// The saved progress of an unfinished unit.
struct Checkpoint {
  core::UnitState state;
  /// The ids of the runs that contributed to `state.partial.sum`.
  std::vector<std::string> run_ids{};
};

/// Checkpoints by unit number.
using Checkpoints = std::map<std::uint64_t, Checkpoint>;

/// The hidden file beside a journal that holds its checkpoints, as docs/formats.md defines it. In
/// the journal, checkpoints would take more space than the unit records, and would restore a wrong
/// unit after its record was deleted. The journal's lock covers this file too.
class CheckpointFile {
 public:
  CheckpointFile(const std::filesystem::path& journal_path, core::Units units);

  [[nodiscard]] const core::Units& get_units() const { return units_; }

  /// Returns the checkpoints of the units that have no value in `journal`, except those to which a
  /// faulty run contributed. Returns none if `journal` is new. Throws std::invalid_argument if the
  /// file is corrupt, has a newer version, is for another board or scheme, or is of another kind.
  [[nodiscard]] Checkpoints read_checkpoints(const JournalContents& journal) const;

  /// Replaces the file atomically, or removes it if `checkpoints` is empty. Does nothing if the
  /// directory permits no new files, and throws std::system_error for any other failure.
  void write_checkpoints(const Checkpoints& checkpoints) const;

 private:
  /// Parses `words` as a `begun` record. Returns nullopt if `words` is not a valid `begun` record.
  [[nodiscard]] std::optional<core::UnitState> parse_unit_state(const Words& words) const;
  [[nodiscard]] std::string format_checkpoints(const Checkpoints& checkpoints) const;

  std::filesystem::path journal_path_;
  std::filesystem::path path_;
  core::Units units_;
  Header header_;
};

}  // namespace nqueens::io
