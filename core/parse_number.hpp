#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <system_error>

namespace nqueens {

/// Parses all of `text` as a `Number`. Returns std::nullopt if `text` is malformed, has trailing
/// characters or is out of range. `format` is an optional base or std::chars_format, which is
/// passed to std::from_chars.
template <class Number>
std::optional<Number> parse_number(std::string_view text, auto... format) {
  Number value{};
  const char* const end = text.data() + text.size();
  const auto [parse_end, error] = std::from_chars(text.data(), end, value, format...);
  if (error != std::errc() || parse_end != end) return std::nullopt;
  return value;
}

}  // namespace nqueens
