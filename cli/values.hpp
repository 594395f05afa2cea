#pragma once

// Parsers for option values. Invalid text throws std::invalid_argument, with a message that the
// caller prefixes with the option's name.

#include <charconv>
#include <cmath>
#include <set>

#include "cli/request.hpp"
#include "core/parse_number.hpp"

namespace nqueens::cli {

using Text = std::string_view;

/// Parses an integer in [`min_value`, `max_value`]. The error message starts with
/// `error_prefix`. CLI11's own conversion would read 010 as octal and accept 0x8.
template <class Number>
Number parse_integer(Text text, Number min_value, Number max_value, Text error_prefix = "") {
  const std::optional<Number> value = parse_number<Number>(text);
  if (value && *value >= min_value && *value <= max_value) return *value;
  throw_invalid_argument("{}must be an integer from {} to {}, not '{}'", error_prefix, min_value,
                         max_value, text);
}

inline double parse_seconds(Text text) {
  if (const double seconds = parse_number<double>(text).value_or(0);
      seconds > 0 && seconds <= max_timeout_seconds)
    return seconds;
  throw_invalid_argument(
      "must be a number of seconds above 0 and up to {:.0f}, such as 0.5, not '{}'",
      max_timeout_seconds, text);
}

inline std::string parse_file_name(Text text) {
  if (text.empty()) throw_invalid_argument("must be a non-empty file path, not ''");
  return std::string(text);
}

/// Splits `text` at the first `separator`. `expected_syntax` describes the syntax in the error
/// message.
inline std::pair<Text, Text> split_text_at_separator(Text separator, Text text,
                                                     Text expected_syntax) {
  const std::size_t separator_index = text.find(separator);
  if (separator_index == Text::npos)
    throw_invalid_argument("must be {}, not '{}'", expected_syntax, text);
  return {text.substr(0, separator_index), text.substr(separator_index + separator.size())};
}

/// Parses a range such as "14..18" within [1, `max_value`], and returns its first and last value.
inline std::pair<int, int> parse_integer_range(Text text, int max_value) {
  const auto [first_text, last_text] = split_text_at_separator("..", text, "a range");
  const int first = parse_integer(first_text, 1, max_value, "the start of the range ");
  return {first, parse_integer(last_text, first, max_value, "the end of the range ")};
}

/// Parses "I/K", where I is an index or a list of ranges as merge prints them, such as "0-3,7".
/// Stores the lowest index in `shard` and the others in `extra_indices`.
void parse_shards(Text text, auto& shard, std::vector<int>& extra_indices) {
  const auto [range_list, count_text] =
      split_text_at_separator("/", text, "I/K, such as 0/16 or 0-3,7/16");
  const int count = parse_integer(count_text, 1, max_shards, "the K of I/K ");
  std::set<int> indices;
  for (std::size_t begin = 0; begin <= range_list.size();) {
    const Text range = range_list.substr(begin, range_list.find(',', begin) - begin);
    begin += range.size() + 1;
    const std::size_t dash_index = range.find('-', 1);
    const int first = parse_integer(range.substr(0, dash_index), 0, count - 1, "the I of I/K ");
    const int last = dash_index == Text::npos
                         ? first
                         : parse_integer(range.substr(dash_index + 1), first, count - 1,
                                         "the end of a range of I ");
    for (int index = first; index <= last; ++index) indices.insert(index);
  }
  shard = Shard{*indices.begin(), count};
  extra_indices.assign(std::next(indices.begin()), indices.end());
}

/// Parses the 1-based "R,C" into a 0-based Square.
inline Square parse_square(Text text) {
  const auto [row, column] = split_text_at_separator(",", text, "R,C, such as 1,2");
  return {parse_integer(row, 1, max_constrained_n, "the row ") - 1,
          parse_integer(column, 1, max_constrained_n, "the column ") - 1};
}

inline ReportFormat parse_report_format(Text text) try {
  return parse_heatmap_format(text);
} catch (const std::invalid_argument&) {
  throw_invalid_argument("must be text, csv, json or svg, not '{}'", text);
}

inline std::uint64_t parse_row_set(Text text) {
  const std::size_t prefix_length = text.starts_with("0x") || text.starts_with("0X") ? 2 : 0;
  if (const auto rows = parse_number<std::uint64_t>(text.substr(prefix_length), 16)) return *rows;
  throw_invalid_argument("must be a hexadecimal mask, not '{}'", text);
}

/// Parses a size such as "512M", "1.5 GiB" or "2gb" into bytes. Every unit is a power of 1024.
inline std::uint64_t parse_memory_size(Text text) {
  double bytes = 0;
  const char* const end = text.data() + text.size();
  const auto [parse_end, error] =
      std::from_chars(text.data(), end, bytes, std::chars_format::fixed);
  std::string unit(parse_end + (parse_end != end && *parse_end == ' ' ? 1 : 0), end);
  for (char& character : unit) character = static_cast<char>(character | ' ');  // Lower case.
  const std::size_t power = Text("kmgt").find(unit[0]) + 1;
  const Text suffix = Text(unit).substr(power > 0 ? 1 : 0);
  const bool is_known_unit = suffix.empty() || suffix == "b" || (power > 0 && suffix == "ib");
  if (error != std::errc() || !std::isfinite(bytes) || !is_known_unit)
    throw_invalid_argument("must be a size such as 512M or 8G, not '{}'", text);
  bytes *= std::pow(1024, power);
  if (bytes < least_listing_memory)
    throw_invalid_argument("must be at least {}M, not '{}'", least_listing_memory >> 20, text);
  return static_cast<std::uint64_t>(std::min(bytes, 0x1p63));
}

}  // namespace nqueens::cli
