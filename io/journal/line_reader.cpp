#include "io/journal/line_reader.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <stdexcept>
#include <system_error>

#include "core/format_text.hpp"
#include "core/invalid_argument.hpp"

namespace nqueens::io {

// Without O_NONBLOCK, opening a FIFO would block until it has a writer, ignoring stop requests.
LineReader::LineReader(std::filesystem::path path, const LockedFile* locked_file, core::Poll poll)
    : path_(std::move(path)),
      poll_(std::move(poll)),
      descriptor_(locked_file != nullptr ? fcntl(locked_file->get_descriptor(), F_DUPFD_CLOEXEC, 0)
                                         : open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) throw_read_error();
}

LineReader::~LineReader() { close(descriptor_); }

bool LineReader::fill_block() {
  while (true) {
    poll_();
    pollfd poll_request{descriptor_, POLLIN, 0};
    if (::poll(&poll_request, 1, 100) <= 0) continue;
    const ssize_t size = read(descriptor_, block_.data(), block_.size());
    if (size >= 0) {
      unread_ = {block_.data(), static_cast<std::size_t>(size)};
      return size > 0;
    }
    if (errno != EAGAIN && errno != EINTR) throw_read_error();
  }
}

bool LineReader::read_line() {
  constexpr std::size_t max_size = 1023;
  buffer_.clear();
  has_newline = false;
  while (!has_newline && (!unread_.empty() || fill_block())) {
    const std::string_view chunk = unread_.substr(0, unread_.find('\n'));
    has_newline = chunk.size() < unread_.size();
    const std::size_t consumed_size = chunk.size() + (has_newline ? 1 : 0);
    buffer_ += chunk.substr(0, max_size - buffer_.size());
    unread_.remove_prefix(consumed_size);
    end_offset += consumed_size;
    // Stop at a first line that reaches `max_size`: it cannot be a header, and may never end.
    has_newline = has_newline || (line_number == 0 && buffer_.size() == max_size);
  }
  if (!has_newline && buffer_.empty()) return false;
  ++line_number;
  text = buffer_;

  // Strip a byte-order mark and trailing whitespace, which an editor may add when the user deletes
  // a corrupt line.
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  text = text.substr(0, text.find_last_not_of(" \t\r") + 1);
  return true;
}

void LineReader::throw_file_error(std::string_view message) const {
  throw_invalid_argument("'{}' {}", path_.string(), message);
}

void LineReader::throw_corrupt_line() const {
  throw_file_error(
      format_text("is corrupt at line {}; delete that line to recompute its unit", line_number));
}

void LineReader::throw_read_error() const {
  throw_invalid_argument("cannot read the journal '{}': {}", path_.string(),
                         std::generic_category().message(errno));
}

}  // namespace nqueens::io
