#pragma once

#include <istream>

#include "io/read/boards.hpp"

namespace nqueens::io {

/// A buffered byte stream with lookahead.
class ByteSource {
 public:
  explicit ByteSource(std::istream& input, decltype(ReadRequest::on_read) on_read = {})
      : input_(input), on_read_(std::move(on_read)) {}

  /// Returns at least the next `size` bytes, unless the stream ends first.
  std::string_view peek_bytes(std::size_t size) {
    while (buffer_.size() - next_ < size && !input_.eof()) read_more();
    return std::string_view(buffer_).substr(next_);
  }

  void skip(std::size_t size) { next_ += size; }

  /// Consumes `size` bytes. Throws std::invalid_argument if the stream ends first.
  std::string_view read_bytes(std::size_t size) {
    if (peek_bytes(size).size() < size) throw std::invalid_argument("the file was cut short");
    return {&buffer_[std::exchange(next_, next_ + size)], size};
  }

  /// Consumes a little-endian number of `size` bytes.
  std::uint64_t read_number(std::size_t size) {
    std::uint64_t number = 0;
    for (int shift = 0; const unsigned char byte : read_bytes(size))
      number |= std::uint64_t{byte} << std::exchange(shift, shift + 8);
    return number;
  }

 private:
  void read_more();

  std::istream& input_;
  decltype(ReadRequest::on_read) on_read_;
  std::string buffer_;
  std::size_t next_ = 0;
  std::streamsize total_ = 0;
};

}  // namespace nqueens::io
