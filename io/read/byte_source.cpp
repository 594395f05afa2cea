#include "io/read/byte_source.hpp"

#include <cerrno>

namespace nqueens::io {

void ByteSource::read_more() {
  constexpr std::streamsize chunk = 1 << 16;
  const std::size_t kept = buffer_.erase(0, std::exchange(next_, 0)).size();
  buffer_.resize(kept + chunk);
  errno = 0;
  try {
    input_.read(&buffer_[kept], chunk);
  } catch (const std::ios::failure&) {  // NOLINT(bugprone-empty-catch)
    // A stream with exceptions enabled also throws at end of file. Its state is checked below.
  }
  // libc++ reports a failed read as end of file.
  if (input_.bad() || (input_.eof() ? errno == EIO || errno == EISDIR : input_.fail()))
    throw std::invalid_argument("it cannot be read");
  buffer_.resize(kept + input_.gcount());
  total_ += input_.gcount();
  if (on_read_) on_read_(total_);
}

}  // namespace nqueens::io
