#pragma once

// Defines `throw_invalid_argument()`, which throws std::invalid_argument with a formatted message.

#include <format>
#include <stdexcept>

#include "core/format_text.hpp"

namespace nqueens {

/// Throws std::invalid_argument with the message `format_text(format_string, values...)`.
template <class... Values>
[[noreturn]] void throw_invalid_argument(std::format_string<const Values&...> format_string,
                                         const Values&... values) {
  throw std::invalid_argument(format_text(format_string, values...));
}

}  // namespace nqueens
