#pragma once

// Combines several journals into one file.

#include "io/journal/reader.hpp"

namespace nqueens::io {

/// Reads `paths` as read_journals() does, and writes all their records to `output_path`, which is
/// created or replaced atomically. `output_path` must not exist, or must be one of `paths` that no
/// count is writing.
JournalContents merge_journals(const std::vector<std::filesystem::path>& paths,
                               const std::filesystem::path& output_path, const core::Poll& poll);

}  // namespace nqueens::io
