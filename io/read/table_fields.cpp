#include "io/read/table_fields.hpp"

#include <algorithm>

#include "io/read/text_source.hpp"

namespace nqueens::io {
namespace {

std::string_view trim_field(std::string_view field) {
  const auto is_padding = [](char character) { return character == ' ' || character == '"'; };
  while (!field.empty() && is_padding(field.front())) field.remove_prefix(1);
  while (!field.empty() && is_padding(field.back())) field.remove_suffix(1);
  return field;
}

// Returns the length of the first field of `text`, whose text before normalisation is `original`.
std::size_t measure_table_field(std::string_view text, std::string_view original, char delimiter) {
  const bool is_quoted = text.starts_with('"');
  const bool is_bracketed = text.starts_with('[') || text.starts_with('(');
  if (!is_quoted && !is_bracketed) {
    return std::ranges::find_if(text, [=](char character) { return character == delimiter; }) -
           text.begin();
  }
  // Only a quote of the opening kind counts. A doubled quote toggles the depth twice.
  const auto is_quote = [&](std::size_t index) {
    return is_quoted && text[index] == '"' && original[index] == original[0];
  };
  int depth = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char character = text[index];
    if (is_quote(index)) depth = 1 - depth;
    if (is_bracketed) depth += is_any_of(character, "[(") ? 1 : is_any_of(character, "])") ? -1 : 0;
    if (character != delimiter) continue;
    // Single and typographic quotes may be apostrophes, so one before the delimiter always closes.
    if (depth <= 0 || (original[0] != '"' && index > 1 && is_quote(index - 1) && text[1] != '['))
      return index;
  }
  return text.size();
}

}  // namespace

void split_table_fields(TableLine line, char delimiter, std::vector<std::string_view>& fields) {
  fields.clear();
  std::string_view text = trim_start(line.text, " ");
  if (delimiter == '|' && text.starts_with('|')) text.remove_prefix(1);
  for (;;) {
    text = trim_start(text, " ");
    const std::size_t length = measure_table_field(
        text, line.original_text.substr(line.text.size() - text.size()), delimiter);
    fields.push_back(trim_field(text.substr(0, length)));
    if (length == text.size()) return;
    text.remove_prefix(length + 1);
  }
}

}  // namespace nqueens::io
