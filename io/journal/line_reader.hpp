#pragma once

#include <string>
#include <vector>

#include "core/poll.hpp"
#include "io/journal/locked_file.hpp"

namespace nqueens::io {

/// Reads the lines of a journal or a checkpoint file in constant memory. Failures throw
/// std::invalid_argument.
class LineReader {
 public:
  /// Opens `path`, or duplicates the descriptor of `locked_file` if that is not null. The reader
  /// calls `poll` before each read, and ten times a second while a pipe has no data.
  explicit LineReader(std::filesystem::path path, const LockedFile* locked_file = nullptr,
                      core::Poll poll = core::ignore_poll);
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;
  ~LineReader();

  /// Reads the next line, and returns false at the end of the file. A line that is too long to be a
  /// record is truncated, so that it fails its checksum.
  bool read_line();

  /// Throws std::invalid_argument with the text "'PATH' `message`", such as "'a.txt' is not a
  /// journal".
  [[noreturn]] void throw_file_error(std::string_view message) const;
  /// Throws with a message that names the current line as corrupt.
  [[noreturn]] void throw_corrupt_line() const;

  /// The current line, without a byte-order mark or trailing whitespace. Valid until read_line().
  std::string_view text;
  /// The current line's number, from 1.
  std::uint32_t line_number = 0;
  /// The byte offset in the file just after the current line and its newline.
  std::uint64_t end_offset = 0;
  /// False if the file ends in the current line, without a newline.
  bool has_newline = true;

 private:
  [[noreturn]] void throw_read_error() const;

  /// Reads the next block of the file into `unread_`. Returns false at the end of the file.
  bool fill_block();

  std::filesystem::path path_;
  core::Poll poll_;
  std::vector<char> block_ = std::vector<char>(1 << 16);
  std::string_view unread_;
  int descriptor_;
  std::string buffer_;
};

}  // namespace nqueens::io
