#pragma once

// Classifies the fields of normalised text, and converts them to cells.

#include "io/read/row.hpp"

namespace nqueens::io {

/// The number of characters that are searched for the end of a field.
inline constexpr std::size_t field_lookahead = 512;

/// Returns the prefix of `text` before the first delimiter. A field that fills `field_lookahead` is
/// split, into parts too long to be numbers.
inline std::string_view get_first_field(std::string_view text) {
  static constexpr auto is_delimiter = [] {
    std::array<bool, 128> table{};
    for (const char delimiter : std::string_view("([{)]},;|\t:= \"`\n/")) table[delimiter] = true;
    return table;
  }();
  const std::size_t size =
      std::ranges::find_if(text, [](char character) { return is_delimiter[character]; }) -
      text.begin();
  return text.substr(0, size == field_lookahead ? field_lookahead / 2 : size);
}

/// Returns the cell for a whole number, a Boolean or a missing value. NumPy and spreadsheets write
/// 12 as 12.0 or 1.2e+01.
inline std::optional<int> parse_cell_value(std::string_view field) {
  if (is_digits(field)) return parse_saturated(field);
  if (field == "-1") return cell::minus_one;
  if (field == "true" || field == "false") return field == "true" ? 1 : 0;
  if (field == "none" || field == "null" || field == "nan" || field == "na") return cell::dot;
  const std::optional<double> value =
      is_digit(field[0]) ? parse_number<double>(field) : std::nullopt;
  if (!value || *value != std::floor(*value)) return std::nullopt;
  return static_cast<int>(std::min<double>(*value, max_huge_n + 1));
}

/// Returns whether `character` is a queen, a dot or a symbol.
inline bool is_plain_mark(char character) {
  return is_any_of(character, "q.") || is_symbol(character);
}

/// Returns whether `line` has only spaces and plain marks, or only spaces and digits. Grids and
/// pairs have many short lines, for which this is faster than pattern::bare_line.
inline bool is_plain_row(std::string_view line) {
  return std::ranges::all_of(line, [](char mark) { return mark == ' ' || is_plain_mark(mark); }) ||
         std::ranges::all_of(line, [](char digit) { return digit == ' ' || is_digit(digit); });
}

}  // namespace nqueens::io
