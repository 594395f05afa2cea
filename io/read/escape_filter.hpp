#pragma once

namespace nqueens::io {

/// Recognises the escape sequences, control sequences and control strings of ECMA-48.
class EscapeFilter {
 public:
  enum class Result { text, escape, malformed };

  /// Classifies the next character of the input.
  Result classify_character(char32_t code);

  [[nodiscard]] bool is_in_sequence() const { return state_ != State::text; }

 private:
  enum class State { text, after_escape, intermediate, control_sequence, control_string };

  State state_ = State::text;
};

}  // namespace nqueens::io
