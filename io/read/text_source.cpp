#include "io/read/text_source.hpp"

#include <bit>
#include <system_error>

#include "core/format_text.hpp"

namespace nqueens::io {
namespace {

constexpr std::size_t chunk_size = 4096;
constexpr char ignored_character = '\1';

// Returns the normalised form of `code`, or TextSource::end for a control character.
char map_to_ascii(char32_t code) {
  if (const std::size_t index = TextSource::symbols.find(code); index != std::u32string_view::npos)
    return static_cast<char>(TextSource::first_symbol + index);
  // The first character of each group replaces the others.
  constexpr auto groups = std::to_array<std::u32string_view>(
      {U"q♛♕👑", U"x×", U"|│┃║", U"=─━═", U":→", U"-–—−", U"\"“”„‘’",
       U" \f\x1A\u00A0\u2009\u202F\u3000", U"\x7F\x7F…", U"\1\uFEFF\u200B\uFE0F"});
  for (const std::u32string_view group : groups) {
    if (group.find(code, 1) != std::u32string_view::npos) return static_cast<char>(group[0]);
  }
  const bool is_corner = code >= U'─' && code <= U'╿';
  return is_corner ? '+' : code < 0xA0 ? TextSource::end : TextSource::foreign;
}

// These two functions are branch-free, so that the loops that call them vectorise.
constexpr bool is_plain(auto character) {
  return character == '\n' || character == '\t' || (character >= ' ' && character <= '~');
}
constexpr auto normalise_ascii = [](char letter) {
  const bool is_capital = letter >= 'A' && letter <= 'Z';
  return letter == '\'' ? '"' : static_cast<char>(letter + (is_capital ? 'a' - 'A' : 0));
};

// Maps full-width forms to ASCII, and a carriage return to a line feed.
constexpr char32_t to_basic_form(char32_t code) {
  if (code >= U'！' && code <= U'～') return code - (U'！' - '!');
  return code == '\r' ? '\n' : code;
}

iconv_t open_decoder(const char* encoding) {
  const char* const wide = std::endian::native == std::endian::little ? "UTF-32LE" : "UTF-32BE";
  iconv_t decoder = iconv_open(wide, encoding);
  if (reinterpret_cast<std::intptr_t>(decoder) != -1) return decoder;
  throw std::system_error(errno, std::generic_category(), "iconv");
}

// Decodes a prefix of `bytes` into `text` and removes it. Returns false at an invalid sequence.
bool decode(iconv_t decoder, std::string_view& bytes, std::u32string& text) {
  text.resize(bytes.size());
  auto* in = const_cast<char*>(bytes.data());
  auto* out = reinterpret_cast<char*>(text.data());
  std::size_t in_left = bytes.size();
  std::size_t out_left = sizeof(char32_t) * text.size();
  const bool has_stopped = iconv(decoder, &in, &in_left, &out, &out_left) == SIZE_MAX;
  text.resize(text.size() - out_left / sizeof(char32_t));
  const bool is_last = std::exchange(bytes, {in, in_left}).size() < chunk_size;
  return !has_stopped || (errno != EILSEQ && !is_last);
}

}  // namespace

TextSource::TextSource(ByteSource& bytes) : bytes_(&bytes) {
  is_utf16_ =
      bytes.peek_bytes(2).starts_with("\xFF\xFE") || bytes.peek_bytes(2).starts_with("\xFE\xFF");
  if (is_utf16_) decoder_.reset(open_decoder("UTF-16"));
}

void TextSource::throw_encoding_error(std::string_view cause) const {
  throw_parse_error(line_ + std::ranges::count(std::string_view(text_).substr(next_), '\n'),
                    "{}; save the file as UTF-8 text", cause);
}

void TextSource::refill(std::size_t size) {
  if (bytes_ == nullptr) return;
  original_text_.erase(0, next_);
  non_ascii_codes_.erase(0, next_);
  text_.erase(0, std::exchange(next_, 0));
  while (text_.size() < size) {
    const std::string_view bytes = bytes_->peek_bytes(chunk_size).substr(0, chunk_size);
    // Any two bytes are a character of UTF-16, so appended ASCII would pass for a title.
    if (bytes.empty() && is_utf16_ && is_line_foreign_.value_or(false))
      throw_encoding_error("the last line is not UTF-16, as the others are");
    if (bytes.empty()) return;
    unsigned char others = 0;
    for (const unsigned char byte : bytes) others |= static_cast<unsigned char>(!is_plain(byte));
    const bool is_ready =
        others == 0 && !is_utf16_ && !escape_filter_.is_in_sequence() && !after_return_;
    if (is_ready) {
      original_text_ += bytes;
      std::ranges::transform(bytes, text_.append(bytes).end() - std::ssize(bytes), normalise_ascii);
    }
    bytes_->skip(is_ready ? bytes.size() : append_decoded(bytes));
  }
}

std::size_t TextSource::append_decoded(const std::string_view bytes) {
  // UTF-8 and Windows-1252 agree on ASCII, so the first other byte selects the encoding.
  std::size_t ascii_count = 0;
  while (!decoder_ && ascii_count < bytes.size() && (bytes[ascii_count] & 0x80) == 0) ++ascii_count;
  std::u32string codes(bytes.data(), bytes.data() + ascii_count);
  if (ascii_count > 0) {
    append_codes(codes);
    return ascii_count;
  }
  if (std::string_view trial = bytes; !decoder_) {
    decoder_.reset(open_decoder("UTF-8"));
    if (!bytes.starts_with("\xEF\xBB\xBF") && !decode(decoder_.get(), trial, codes))
      decoder_.reset(open_decoder("WINDOWS-1252"));
  }
  std::string_view rest = bytes;
  const bool is_text = decode(decoder_.get(), rest, codes);
  append_codes(codes);
  if (!is_text) throw_encoding_error("these bytes are no text of the file's encoding");
  return bytes.size() - rest.size();
}

void TextSource::append_codes(std::u32string_view codes) {
  std::size_t size = text_.size();
  text_.resize(size + codes.size());
  original_text_.resize(text_.size());
  non_ascii_codes_.resize(text_.size());
  for (const char32_t code : codes) {
    const char character = normalise_code(code);
    if (character == ignored_character) continue;
    original_text_[size] = code < 0x80 ? static_cast<char>(code) : non_ascii;
    non_ascii_codes_[size] = code;
    text_[size++] = character;
  }
  text_.resize(size);
  original_text_.resize(size);
}

inline char TextSource::normalise_code(char32_t code) {
  if (code == '\x1B' || code == '\x0F' || escape_filter_.is_in_sequence()) {
    if (escape_filter_.classify_character(code) == EscapeFilter::Result::malformed)
      throw_encoding_error("a terminal escape sequence is incomplete");
    has_escape_sequences_ = true;
    return ignored_character;
  }
  if (std::exchange(after_return_, code == '\r') && code == '\n') return ignored_character;
  code = to_basic_form(code);
  if (code < 0x80) is_line_foreign_ = code == '\n' ? std::nullopt : std::optional(false);
  char ascii = normalise_ascii(static_cast<char>(code));
  if (!is_plain(code)) {
    auto& [cached_code, cached_ascii] = ascii_cache_[code % ascii_cache_.size()];
    if (std::exchange(cached_code, code) != code) cached_ascii = map_to_ascii(code);
    ascii = cached_ascii;
    if (ascii == end) throw_encoding_error("there is a control character");
    if (ascii == foreign && !is_line_foreign_) is_line_foreign_ = true;
  }
  return ascii;
}

std::string_view TextSource::peek_whole_line() {
  for (std::size_t size = 1024; size <= 16 << 20; size *= 2) {
    if (const std::string_view line = peek_line(size); line.size() < size) return line;
  }
  return {};
}

void TextSource::replace_next(std::size_t size, std::string_view replacement) {
  next_ += size - replacement.size();
  std::ranges::copy(replacement, &text_[next_]);
  std::ranges::copy(replacement, &original_text_[next_]);
}

std::string normalise_utf8(std::string_view text) {
  std::string result(text);
  if (std::ranges::all_of(text, is_plain<char>)) {
    std::ranges::transform(result, result.begin(), normalise_ascii);
    return result;
  }
  thread_local const Decoder decoder(open_decoder("UTF-8"), iconv_close);
  std::u32string codes;
  decode(decoder.get(), text, codes);
  result.clear();
  for (char32_t code : codes) {
    code = to_basic_form(code);
    const char ascii =
        is_plain(code) ? normalise_ascii(static_cast<char>(code)) : map_to_ascii(code);
    if (ascii != ignored_character)
      result += ascii == TextSource::end ? TextSource::foreign : ascii;
  }
  return result;
}

std::string quote_excerpt(std::string_view text) {
  std::string shown(text.substr(0, 40));
  std::ranges::replace_if(
      shown,
      [](char character) { return character == TextSource::foreign || !is_plain(character); }, '?');
  return format_text("'{}{}'", shown, text.size() > shown.size() ? "..." : "");
}

}  // namespace nqueens::io
