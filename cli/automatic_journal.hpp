#pragma once

// The journal that the command line keeps by default for a long count.

#include <filesystem>
#include <optional>

#include "cli/request.hpp"

namespace nqueens::cli {

/// Returns the journal in the user's state directory that `request` should use, if any, and reports
/// it on standard error. The journal is either one left by an earlier run or, if the count is
/// expected to take more than ten minutes, a new one.
std::optional<std::filesystem::path> choose_automatic_journal(const Request& request);

}  // namespace nqueens::cli
