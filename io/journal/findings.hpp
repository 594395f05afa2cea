#pragma once

// Stores an audit's findings with the journals that they refute, so that every later command that
// reads an incorrect unit record also reads the findings.

#include <filesystem>
#include <optional>
#include <vector>

#include "io/journal/reader.hpp"

namespace nqueens::io {

/// Returns the fallback paths for the findings about `journal_path`, for when it is locked or
/// read-only. In order of preference, they are a hidden file beside it and a file in the user's
/// state directory, each in the journal format. Returns none if `journal_path` is not a regular
/// file.
std::vector<std::filesystem::path> list_findings_paths(const std::filesystem::path& journal_path);

/// Appends the findings in `contents` to `journal_path`, or else to the first writable fallback
/// path, skipping unit records that the file already has. The findings are all unit records for
/// contested units, and the audits of other units that have a tainted unit record. Returns the path
/// that was written, or nullopt if there is none, as for a pipe.
std::optional<std::filesystem::path> store_findings(const std::filesystem::path& journal_path,
                                                    const JournalContents& contents);

}  // namespace nqueens::io
