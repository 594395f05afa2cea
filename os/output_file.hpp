#pragma once

// The output file of the command line and the Python module.

#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace nqueens::os {

/// Writes a regular file under a temporary name and renames it in commit_file(), so a failure
/// leaves an existing file intact. Devices, FIFOs and open descriptors are written directly.
/// Failures throw std::system_error, with EPIPE if the read end of a pipe is closed.
class OutputFile {
 public:
  /// Writes to standard output without a `path`. Throws std::invalid_argument if `path` is a
  /// journal or a checkpoint file, because replacing it would lose recorded work.
  explicit OutputFile(const std::optional<std::filesystem::path>& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write_bytes(std::string_view bytes);
  void commit_file();

  /// Removes the temporary file. Any thread may call it.
  void remove_temporary_file();

  /// Throws if the output is a pipe whose read end is closed, without waiting for the next write.
  void check_pipe_reader() const;

  [[nodiscard]] bool is_terminal() const { return isatty(descriptor_) != 0; }
  [[nodiscard]] bool is_pipe() const;

  /// Returns the free bytes on a regular file's file system, if the file system reports them.
  [[nodiscard]] std::optional<std::uint64_t> read_free_bytes() const;

 private:
  void reject_journal_destination() const;
  [[noreturn]] void throw_write_error(int error) const;

  std::string display_name_;
  int descriptor_ = STDOUT_FILENO;
  std::filesystem::path destination_;
  std::mutex temporary_path_mutex_;
  std::string temporary_path_;
};

}  // namespace nqueens::os
