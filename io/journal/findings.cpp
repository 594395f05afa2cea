#include "io/journal/findings.hpp"

#include <zlib.h>

#include "core/format_text.hpp"
#include "io/journal/journal.hpp"
#include "os/state_directory.hpp"

namespace nqueens::io {
namespace {

void append_findings(const std::filesystem::path& path, const JournalContents& contents) {
  const core::FinishedUnits& finished = contents.finished;
  Journal journal(path, {.board = contents.board, .should_use_companion_files = false},
                  {.board = contents.board,
                   .is_half_turn = contents.is_half_turn,
                   .scheme = contents.scheme,
                   .finished = core::FinishedUnits(finished.get_unit_count())},
                  {});
  for (const std::uint64_t unit : finished.list_recorded_units()) {
    const std::vector<const core::UnitRecord*> records = finished.list_records(unit);
    const auto is_tainted = [&](const core::UnitRecord* record) {
      return finished.is_tainted(unit, *record);
    };
    const bool is_contested = finished.is_contested(unit);
    if (!is_contested && std::ranges::none_of(records, is_tainted)) continue;
    for (const core::UnitRecord* record : records) {
      if (is_contested || record->is_audit) journal.copy_unit_record(contents, unit, *record);
    }
  }
  journal.close_journal();
}

}  // namespace

std::vector<std::filesystem::path> list_findings_paths(const std::filesystem::path& journal_path) {
  std::error_code error;
  const std::filesystem::path canonical_path = canonical(journal_path, error);
  if (error || !is_regular_file(canonical_path, error)) return {};
  std::vector paths{canonical_path.parent_path() /
                    format_text(".{}.findings", canonical_path.filename().string())};
  if (const std::optional<std::filesystem::path> state_directory = os::find_state_directory()) {
    const std::string path_text = canonical_path.string();
    const uLong checksum =
        crc32_z(0, reinterpret_cast<const Bytef*>(path_text.data()), path_text.size());
    paths.push_back(*state_directory / format_text("{:08x}.findings", checksum));
  }
  return paths;
}

std::optional<std::filesystem::path> store_findings(const std::filesystem::path& journal_path,
                                                    const JournalContents& contents) {
  std::vector<std::filesystem::path> paths = list_findings_paths(journal_path);
  if (!paths.empty()) paths.insert(paths.begin(), journal_path);
  for (const std::filesystem::path& path : paths) {
    try {
      create_directories(absolute(path).parent_path());
      append_findings(path, contents);
      return path;
    } catch (const std::exception&) {
      // The file is locked, read-only or corrupt, so try the next path.
      continue;
    }
  }
  return std::nullopt;
}

}  // namespace nqueens::io
