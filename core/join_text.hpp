#pragma once

// Formats a range as a delimited string.

#include <string>
#include <string_view>

#include "core/format_text.hpp"

namespace nqueens {

/// Returns the elements of `range`, each formatted as by "{}", with `separator` between them.
std::string join_text(auto&& range, std::string_view separator) {
  std::string text;
  for (bool is_first = true; const auto& element : range) {
    if (!is_first) text += separator;
    is_first = false;
    text += format_text("{}", element);
  }
  return text;
}

}  // namespace nqueens
