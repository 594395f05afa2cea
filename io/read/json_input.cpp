#include "io/read/json_input.hpp"

#include "io/read/row.hpp"

namespace nqueens::io {
namespace {

using CharacterSet = std::array<bool, 128>;

// Returns the set of the printable ASCII characters that are not in `excluded`.
constexpr CharacterSet make_printable_set(std::string_view excluded) {
  CharacterSet set{};
  for (char character = ' '; character <= '~'; ++character)
    set[character] = !excluded.contains(character);
  return set;
}

constexpr CharacterSet verbatim_string_characters = make_printable_set(R"("'\)");
constexpr CharacterSet verbatim_syntax_characters =
    make_printable_set(R"("'/]}()ABCDEFGHIJKLMNOPQRSTUVWXYZ)");

constexpr bool is_single_quote(char32_t quote) {
  return std::u32string_view(U"'‘’").contains(quote);
}

// Returns `text` without its leading white space and comments.
std::string_view skip_padding(std::string_view text) {
  while ((text = trim_start(text, " \t\n")).starts_with("//"))
    text.remove_prefix(std::min(text.find('\n'), text.size()));
  return text;
}

}  // namespace

void JsonInput::refill_pending() {
  if (!is_escaped_) pending_ = read_verbatim_run();
  if (!pending_.empty()) return;
  char32_t code = 0;
  if (text_.peek() != TextSource::end)
    code = opening_quote_ != 0 ? read_string_character() : read_syntax_character();
  pending_ = encode_utf8(code, encoded_);
}

std::string_view JsonInput::read_verbatim_run() {
  const std::string_view window = text_.peek_original_text(256);
  std::size_t size = 0;
  // The offset in `window` at which the current string, or the text between two strings, starts.
  std::size_t start = 0;
  for (;; start = ++size) {
    const CharacterSet& is_verbatim =
        opening_quote_ != 0 ? verbatim_string_characters : verbatim_syntax_characters;
    while (size < window.size() && is_verbatim[window[size]]) ++size;
    if (size == window.size() || window[size] != '"' || is_single_quote(opening_quote_)) break;
    opening_quote_ = opening_quote_ != 0 ? 0 : '"';
    is_prose_ = false;
  }
  if (opening_quote_ != 0) {
    const std::string_view contents = text_.peek_text(size).substr(start);
    is_prose_ = is_prose_ || !std::ranges::all_of(contents, cell::is_mark);
  } else if (const std::size_t last = window.substr(0, size).find_last_not_of(' ');
             last < size && window[last] == ',') {
    size = last;  // The comma may precede a closing bracket.
  }
  text_.skip(size);
  return window.substr(0, size);
}

char32_t JsonInput::read_syntax_character() {
  const char32_t original = text_.peek_original();
  const char character = text_.read_char();
  if (character == '"') {
    opening_quote_ = original;
    is_prose_ = false;
  } else if (character == '/' && text_.peek() == '/') {
    // The library would skip the comment too, but a quote in it must not open a string.
    text_.skip_to_line_end();
    return ' ';
  } else if (character == ',' && !is_digit(text_.peek())) {
    const std::string_view next = skip_padding(text_.peek_text(4096));
    if (!next.empty() && is_any_of(next[0], "]})")) return ' ';
  } else if (character == 'n' && text_.peek_text(3) == "one") {
    text_.replace_next(3, "ull");
  }
  return character == '(' ? '[' : character == ')' ? ']' : character;
}

char32_t JsonInput::read_string_character() {
  const char32_t code = text_.peek_original();
  const char character = text_.read_char();
  if (std::exchange(is_escaped_, !is_escaped_ && code == '\\'))
    return code == '\'' ? '"' : character;
  if (character == '"' && is_closing_quote(code)) {
    opening_quote_ = 0;
    return '"';
  }
  is_prose_ |= character == '"';
  return code == '"' ? '\'' : code;  // The library must not end the string here.
}

bool JsonInput::is_closing_quote(char32_t quote) {
  // Before a letter, a single quote is an apostrophe.
  if (is_single_quote(quote) && is_letter(text_.peek())) return false;
  if (quote == opening_quote_) return true;
  // Valid JSON may have any other quote in its prose.
  if (opening_quote_ == '"' && quote != U'”' && quote != U'“') return false;
  if (opening_quote_ != '"' && is_single_quote(quote) == is_single_quote(opening_quote_))
    return true;
  // Pasted text mixes the kinds of quotes, as in ".Q..”.
  return !is_prose_ && is_any_of(text_.peek(), ",:]");
}

}  // namespace nqueens::io
