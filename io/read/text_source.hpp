#pragma once

#include <iconv.h>

#include <algorithm>
#include <memory>

#include "core/parse_number.hpp"
#include "io/read/byte_source.hpp"
#include "io/read/escape_filter.hpp"
#include "io/read/patterns.hpp"

namespace nqueens::io {

using Decoder = std::unique_ptr<std::remove_pointer_t<iconv_t>, decltype(&iconv_close)>;

/// Decodes text and normalises it to lower-case ASCII, with '\n', '\t' and ' ' as its only white
/// space and '"' as its only quote. Skips escape sequences and rejects control characters.
class TextSource {
 public:
  static constexpr char end = '\0';
  /// Stands for U+2026, which editors substitute for two or three dots.
  static constexpr char ellipsis = '\x7F';
  /// Stands for any other non-ASCII character.
  static constexpr char foreign = '^';
  /// The symbols that can mark a square. Each is normalised to `first_symbol` plus its index, so
  /// that similar symbols stay distinct. The letter O is a symbol only where restore_capital_o()
  /// makes it one.
  static constexpr std::u32string_view symbols = U"·∙•□▢◻⬜■◼⬛○◯⚪●⚫O";
  static constexpr char first_symbol = '\x10';
  static constexpr char capital_o = first_symbol + symbols.size() - 1;
  /// Stands for every non-ASCII character in peek_original_text().
  static constexpr char non_ascii = '\1';

  explicit TextSource(ByteSource& bytes);
  /// Reads `text`, which is already normalised and starts on line `first_line`.
  TextSource(std::string text, std::uint64_t first_line)
      : text_(std::move(text)), original_text_(text_), line_(first_line) {}

  /// Returns the next character before normalisation. Requires peek() != `end`.
  [[nodiscard]] char32_t peek_original() const {
    return original_text_[next_] == non_ascii ? non_ascii_codes_[next_] : original_text_[next_];
  }

  /// Like peek_text(), but before normalisation, with `non_ascii` for each non-ASCII character.
  std::string_view peek_original_text(std::size_t size) {
    size = peek_text(size).size();
    return std::string_view(original_text_).substr(next_, size);
  }

  /// Returns the rest of the current line, or an empty view if that exceeds 16 MiB.
  std::string_view peek_whole_line();

  /// Replaces the next `size` characters, which must have been peeked at, by `replacement`, which
  /// must not be longer.
  void replace_next(std::size_t size, std::string_view replacement);

  char peek() {
    if (next_ == text_.size()) refill(1);
    return text_[next_];  // A string ends in '\0'.
  }

  /// Consumes the next character. Requires peek() != `end`.
  char read_char() {
    line_ += text_[next_] == '\n' ? 1 : 0;
    return text_[next_++];
  }

  /// Returns up to `size` next characters. The view is valid until the next peek.
  std::string_view peek_text(std::size_t size) {
    if (text_.size() - next_ < size) refill(size);
    return std::string_view(text_).substr(next_, size);
  }

  /// Like peek_text(), but stops before a line feed.
  std::string_view peek_line(std::size_t size) {
    const std::string_view text = peek_text(size);
    return text.substr(0, text.find('\n'));
  }

  /// Consumes `size` peeked characters, of which `lines` are line feeds.
  void skip(std::size_t size, std::size_t lines = 0) {
    next_ += size;
    line_ += lines;
  }

  void skip_to_line_end() {
    while (peek() != end && peek() != '\n') ++next_;
  }

  [[nodiscard]] std::uint64_t line() const { return line_; }
  /// Returns whether an escape sequence has been skipped so far.
  [[nodiscard]] bool has_escape_sequences() const { return has_escape_sequences_; }

 private:
  void refill(std::size_t size);
  /// Returns the number of `bytes` consumed.
  std::size_t append_decoded(std::string_view bytes);
  void append_codes(std::u32string_view codes);
  /// Returns the normalised form of `code`, or a marker if `code` is skipped.
  char normalise_code(char32_t code);
  [[noreturn]] void throw_encoding_error(std::string_view cause) const;

  /// Null if the whole text is in `text_`.
  ByteSource* bytes_ = nullptr;
  /// Null while the input has been ASCII.
  Decoder decoder_{nullptr, iconv_close};
  /// A direct-mapped cache for the normalised forms of non-ASCII characters.
  std::array<std::pair<char32_t, char>, 128> ascii_cache_{};
  std::string text_;
  /// `text_` before normalisation.
  std::string original_text_;
  /// The code point at each index where `original_text_` has `non_ascii`.
  std::u32string non_ascii_codes_;
  std::size_t next_ = 0;
  std::uint64_t line_ = 1;
  EscapeFilter escape_filter_;
  bool is_utf16_ = false, after_return_ = false, has_escape_sequences_ = false;
  /// Whether the last line so far has foreign characters and no ASCII; empty while it has neither.
  std::optional<bool> is_line_foreign_;
};

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
constexpr bool is_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || letter == TextSource::foreign;
}
constexpr bool is_symbol(char character) {
  return character >= TextSource::first_symbol && character <= TextSource::capital_o;
}
inline bool is_digits(std::string_view text) { return std::ranges::all_of(text, is_digit); }

/// Parses `digits`, and saturates at `max_value`. Returns 0 if `digits` is empty.
template <class Number = int>
[[gnu::flatten]] Number parse_saturated(std::string_view digits,
                                        Number max_value = max_huge_n + 1) {
  return digits.empty() ? 0 : std::min(parse_number<Number>(digits).value_or(max_value), max_value);
}

/// Returns valid UTF-8 `text` normalised as by TextSource. Control characters become `foreign`.
std::string normalise_utf8(std::string_view text);

/// Writes `code` to `buffer` as UTF-8, and returns the bytes.
constexpr std::string_view encode_utf8(char32_t code, std::array<char, 4>& buffer) {
  const std::size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  for (std::size_t index = size - 1; index > 0; --index, code >>= 6)
    buffer[index] = static_cast<char>(0x80 | (code & 0x3F));
  buffer[0] = static_cast<char>(size == 1 ? code : 0xFF00 >> size | code);
  return {buffer.data(), size};
}

constexpr bool is_any_of(char letter, std::string_view letters) {
  // Unlike a search, which calls memchr(), this compiles to a few comparisons for a literal.
  bool is_found = false;
  for (const char candidate : letters) is_found |= candidate == letter;
  return is_found;
}

/// Returns `text` without its leading characters that are in `letters`.
constexpr std::string_view trim_start(std::string_view text, std::string_view letters) {
  while (!text.empty() && is_any_of(text[0], letters)) text.remove_prefix(1);
  return text;
}

/// Returns the first 40 characters of `text` in quotes, for an error message.
std::string quote_excerpt(std::string_view text);

}  // namespace nqueens::io
