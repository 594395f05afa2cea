#pragma once

#include <iterator>

#include "io/read/text_source.hpp"

namespace nqueens::io {

/// Supplies a TextSource to the JSON library as UTF-8. These extensions of JSON are translated:
/// strings in single or typographic quotes, a comma before a closing bracket, capital letters
/// in literals and escape sequences, and Python's tuples and None. Valid JSON is passed on
/// unchanged, except that a typographic quote before `,`, `:` or `]` ends a string of marks.
class JsonInput {
 public:
  /// An endless input iterator. The JSON library takes a null byte as the end of the input.
  struct Iterator : std::iterator_traits<std::istreambuf_iterator<char>> {
    JsonInput* input;

    char operator*() const { return input->read_byte(); }
    void operator++() const {}
    bool operator==(const Iterator& /*end*/) const { return false; }
  };

  explicit JsonInput(TextSource& text) : text_(text) {}

  /// Consumes and returns the next byte, or returns 0 at the end.
  char read_byte() {
    if (pending_.empty()) refill_pending();
    const char byte = pending_.front();
    pending_.remove_prefix(1);
    return byte;
  }

 private:
  void refill_pending();
  /// Consumes and returns the next characters that need no translation and cannot end the value.
  std::string_view read_verbatim_run();
  /// These consume one character and return the code point to pass on.
  char32_t read_syntax_character();
  char32_t read_string_character();
  /// Returns whether the quote that was just consumed, originally `quote`, closes the string.
  bool is_closing_quote(char32_t quote);

  TextSource& text_;
  /// The bytes that were consumed from `text_` but not yet returned.
  std::string_view pending_;
  /// The UTF-8 encoding of the last translated character.
  std::array<char, 4> encoded_{};
  /// The quote that opened the current string, or 0 outside strings.
  char32_t opening_quote_ = 0;
  bool is_escaped_ = false;
  /// Whether the current string so far contains a quote, or ASCII characters other than marks.
  bool is_prose_ = false;
};

}  // namespace nqueens::io
