#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace nqueens::io {

/// A file that is open for appending under an exclusive `flock`. The lock is released on
/// destruction or when the process terminates for any reason. Failures throw std::system_error.
class LockedFile {
 public:
  /// Creates `path` if necessary. Throws std::invalid_argument if it is not a regular file, and
  /// std::system_error with EBUSY if it is already locked.
  explicit LockedFile(std::filesystem::path path);
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  ~LockedFile();

  [[nodiscard]] const std::filesystem::path& get_path() const { return path_; }
  [[nodiscard]] int get_descriptor() const { return descriptor_; }

  /// Copies the permissions, owner and group of `source_path` to this file, as far as the system
  /// allows. Use it for a file that replaces or accompanies `source_path`.
  void copy_permissions(const std::filesystem::path& source_path) const;

  void truncate_file(std::uint64_t size) const;
  void append_bytes(std::string_view bytes) const;
  void sync_file() const;

  /// Syncs the parent directory, to make a new or renamed file's entry durable. Ignores failures.
  void sync_directory() const;

 private:
  [[noreturn]] void throw_system_error(int error, std::string_view action) const;

  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace nqueens::io
