#pragma once

// Opens the input and output journals of a count or an audit.

#include <filesystem>
#include <optional>
#include <vector>

#include "io/journal/journal.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens::api {

/// Reads the journals `input_paths`, then opens Options::journal of `job`, if set, into `journal`,
/// and returns their combined contents. `input_paths` are read first, so that invalid input is
/// rejected before any file is created. `read_options` names the expected count, if any.
io::JournalContents open_journals(const std::vector<std::filesystem::path>& input_paths,
                                  io::JournalReadOptions read_options, parallel::Job& job,
                                  std::optional<io::Journal>& journal);

}  // namespace nqueens::api
