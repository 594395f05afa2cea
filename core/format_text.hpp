#pragma once

// Defines `format_text()`, which the library calls instead of `std::format()`. In C++23, every
// translation unit that calls `std::format()` compiles the formatters of all built-in types, which
// takes GCC several seconds at -O3. With `format_text()`, only format_text.cpp compiles them.

#include <format>
#include <string>
#include <string_view>

namespace nqueens {

/// Returns `std::vformat(format_string, values)`.
std::string vformat_text(std::string_view format_string, std::format_args values);

/// Returns `std::format(format_string, values...)`.
template <class... Values>
std::string format_text(std::format_string<const Values&...> format_string,
                        const Values&... values) {
  return vformat_text(format_string.get(), std::make_format_args(values...));
}

}  // namespace nqueens
