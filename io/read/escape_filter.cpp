#include "io/read/escape_filter.hpp"

#include <string_view>

namespace nqueens::io {

EscapeFilter::Result EscapeFilter::classify_character(char32_t code) {
  if (code == '\x1B') {
    // This also terminates a control string, because the string terminator is ESC and a backslash.
    state_ = State::after_escape;
    return Result::escape;
  }
  if (state_ == State::text) {
    // Some terminals reset their attributes with SHIFT IN.
    return code == '\x0F' ? Result::escape : Result::text;
  }
  if (state_ == State::control_string) {
    if (code == '\a') state_ = State::text;
    // An unterminated control string must not hide the following lines.
    return code == '\n' || code == '\r' ? Result::malformed : Result::escape;
  }
  if (code < ' ' || code > '~') return Result::malformed;
  if (state_ == State::control_sequence) {
    if (code >= '@') state_ = State::text;
  } else if (state_ == State::after_escape && code == '[') {
    state_ = State::control_sequence;
  } else if (state_ == State::after_escape && std::u32string_view(U"]PX^_").contains(code)) {
    state_ = State::control_string;
  } else {
    state_ = code < '0' ? State::intermediate : State::text;
  }
  return Result::escape;
}

}  // namespace nqueens::io
