#include "cli/escaping.hpp"

#include <ranges>

#include "cli/json.hpp"

namespace nqueens::cli {

std::string replace_unprintable(std::string_view text) {
  const auto valid_text =
      Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace))
          .get<std::string>();
  const auto is_continuation = [](char /*previous*/, char byte) { return (byte & 0xc0) == 0x80; };
  std::string printable_text;
  for (const auto bytes : valid_text | std::views::chunk_by(is_continuation)) {
    const std::string_view character(bytes);
    const bool is_control = character < " " || (character > "~" && character < "\u00a0");
    const bool is_invalid_in_xml = character == "\ufffe" || character == "\uffff";
    printable_text += is_control || is_invalid_in_xml ? "\ufffd" : character;
  }
  return printable_text;
}

std::string escape_csv_field(std::string_view text) {
  std::string field = replace_unprintable(text);
  const std::size_t start_index = field.find_first_not_of(' ');
  if (start_index != std::string::npos && std::string_view("=+-@").contains(field[start_index]))
    field.insert(0, "'");
  // In some locales, spreadsheets also split fields at semicolons.
  if (field.find_first_of(",;\"") == std::string::npos) return field;
  std::string quoted_field = "\"";
  for (const char character : field) quoted_field.append(character == '"' ? 2 : 1, character);
  return quoted_field + '"';
}

std::string escape_xml_text(std::string_view text) {
  std::string escaped_text;
  for (const char character : replace_unprintable(text)) {
    switch (character) {
      case '&': escaped_text += "&amp;"; break;
      case '<': escaped_text += "&lt;"; break;
      case '>': escaped_text += "&gt;"; break;
      default: escaped_text += character;
    }
  }
  return escaped_text;
}

}  // namespace nqueens::cli
