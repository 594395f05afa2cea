#pragma once

// Locates the directory for state that persists between runs.

#include <cstdlib>
#include <filesystem>
#include <optional>

namespace nqueens::os {

/// Returns this program's directory under the user's state directory, as the XDG Base Directory
/// Specification defines it. The directory need not exist. Returns std::nullopt if the environment
/// specifies no home directory.
inline std::optional<std::filesystem::path> find_state_directory() {
  const auto read_path = [](const char* variable) {
    const char* const value = std::getenv(variable);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  if (const auto state_home = read_path("XDG_STATE_HOME"); state_home.is_absolute())
    return state_home / "nqueens";
  if (const auto home = read_path("HOME"); home.is_absolute()) return home / ".local/state/nqueens";
  return std::nullopt;
}

}  // namespace nqueens::os
