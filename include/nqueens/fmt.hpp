#pragma once

// Support for Count in the {fmt} library. No other header includes this one.

#include <fmt/format.h>

#include "nqueens/count.hpp"

/// Formats a Count as the string of its decimal digits, with the format specifications of a string.
template <>
struct fmt::formatter<nqueens::Count> : fmt::formatter<fmt::string_view> {
  template <class Context>
  auto format(nqueens::Count count, Context& context) const {
    return fmt::formatter<fmt::string_view>::format(nqueens::to_string(count), context);
  }
};
