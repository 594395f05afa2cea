#include "io/journal/checkpoint_file.hpp"

#include <system_error>

#include "core/format_text.hpp"
#include "core/join_text.hpp"
#include "io/journal/line_reader.hpp"
#include "io/journal/locked_file.hpp"

namespace nqueens::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view checkpoints_kind = "checkpoints";

// Returns whether `error` means that the checkpoint file cannot be created. A journal can be
// writable in a directory that permits no new files, and is then kept without checkpoints.
bool is_creation_denied(std::error_code error) {
  using enum std::errc;
  return error == permission_denied || error == operation_not_permitted ||
         error == read_only_file_system || error == filename_too_long;
}

}  // namespace

// The file is hidden, so that a shell glob for journals does not match it.
CheckpointFile::CheckpointFile(const fs::path& journal_path, core::Units units)
    : journal_path_(journal_path),
      path_(journal_path.parent_path() /
            format_text(".{}.{}", journal_path.filename().string(), checkpoints_kind)),
      units_(std::move(units)),
      header_(checkpoints_kind, units_) {}

Checkpoints CheckpointFile::read_checkpoints(const JournalContents& journal) const {
  if (std::error_code ignored_error; !exists(path_, ignored_error)) return {};
  LineReader reader(path_);
  if (!reader.read_line() || Header::is_truncated_header(reader, checkpoints_kind)) return {};
  const auto [header, units] =
      Header::parse_header_line(reader, checkpoints_kind, "checkpoint file");
  if (journal.intact_bytes == 0) return {};
  if (units.get_board() != units_.get_board() || units.get_scheme() != units_.get_scheme())
    reader.throw_file_error(
        "is " + describe_count_mismatch(units, units_.get_board(), units_.is_half_turn()));

  Checkpoints checkpoints;
  std::map<std::uint64_t, std::vector<std::string>> run_ids_by_unit;
  const auto is_faulty = [&](const std::string& id) {
    return journal.run_index_by_id.contains(id) &&
           journal.finished.is_faulty(journal.run_index_by_id.at(id));
  };
  while (reader.read_line()) {
    const Words words = header.split_verified_line(reader.text);
    if (const std::optional<ResumesRecord> record = parse_resumes_record(words, units_.size())) {
      run_ids_by_unit[record->unit].push_back(record->id);
      continue;
    }
    const std::optional<core::UnitState> state = parse_unit_state(words);
    if (!state && reader.has_newline && !reader.text.empty()) reader.throw_corrupt_line();
    if (!state || journal.finished.find_accepted_record(state->unit) != nullptr) continue;
    std::vector<std::string> run_ids = run_ids_by_unit[state->unit];
    // Release 2.0 and earlier wrote no run ids in checkpoints, so any run of `journal` may have
    // contributed to `state`.
    if (run_ids.empty()) {
      for (const std::uint32_t run : journal.files[journal.last_journal_index].runs)
        run_ids.push_back(journal.runs[run].id);
    }
    if (std::ranges::none_of(run_ids, is_faulty)) checkpoints[state->unit] = {*state, run_ids};
  }
  return checkpoints;
}

void CheckpointFile::write_checkpoints(const Checkpoints& checkpoints) const {
  const fs::path temporary_path = fs::path(path_).concat(".new");
  try {
    if (checkpoints.empty()) {
      fs::remove(path_);
      fs::remove(temporary_path);
      return;
    }
    const LockedFile temporary_file(temporary_path);
    temporary_file.copy_permissions(journal_path_);
    temporary_file.truncate_file(0);
    temporary_file.append_bytes(format_checkpoints(checkpoints));
    temporary_file.sync_file();
    fs::rename(temporary_path, path_);
    temporary_file.sync_directory();
  } catch (const std::system_error& error) {
    if (!is_creation_denied(error.code())) throw;
  }
}

std::optional<core::UnitState> CheckpointFile::parse_unit_state(const Words& words) const {
  core::UnitState state;
  if (words.size() != 7 || words[0] != "begun" || units_.size() == 0 || units_.is_half_turn() ||
      !parse_integer(words[1], units_.size() - 1, state.unit)) {
    return std::nullopt;
  }
  const core::Terms terms = units_.get_terms(state.unit);
  core::PartialSum& partial = state.partial;
  partial.part_count = static_cast<int>(terms.odd_rows.size());
  for (const core::Parity parity : {core::even, core::odd}) {
    int& slice_count = partial.slice_counts[parity];
    if (!parse_integer(words[2 + parity], terms.cells[parity].size(), slice_count)) {
      return std::nullopt;
    }
    partial.part_count *= slice_count;
  }
  const bool is_valid =
      partial.part_count > 0 && parse_integer(words[4], partial.part_count, partial.parts_done) &&
      partial.parts_done > 0 && parse_integer(words[5], ~core::Uint128{0}, partial.sum) &&
      parse_integer(words[6], UINT64_MAX, state.microseconds);
  return is_valid ? std::optional(state) : std::nullopt;
}

std::string CheckpointFile::format_checkpoints(const Checkpoints& checkpoints) const {
  std::string text = header_.get_line() + '\n';
  for (const auto& [unit, checkpoint] : checkpoints) {
    for (const std::string& id : checkpoint.run_ids)
      text += header_.append_checksum(format_resumes_record({unit, id})) + '\n';
    const core::UnitState& state = checkpoint.state;
    const core::PartialSum& partial = state.partial;
    text += header_.append_checksum(format_text(
        "begun {} {} {} {} {}", unit, join_text(partial.slice_counts, " "), partial.parts_done,
        to_string(core::convert_to_count(partial.sum)), state.microseconds));
    text += '\n';
  }
  return text;
}

}  // namespace nqueens::io
