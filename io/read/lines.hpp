#pragma once

// Classifies lines by their words.

#include "io/read/row.hpp"

namespace nqueens::io {

/// Returns the length of the label of `line`, or std::nullopt if `line` is a title, header, rule or
/// statistic. A damaged board counts as data. `width` is the previous row's cell count, or 0.
std::optional<std::size_t> find_data_offset(std::string_view line, std::size_t width);

/// Returns the role that `name` implies: Role::none for neutral words such as "squares", and
/// Role::unknown if any word is unknown.
Role parse_role(std::string_view name);

/// Returns `line` with each date, time, size such as 8x8 and ordinal such as #1 replaced by
/// letters.
std::string mask_dates(std::string_view line);

}  // namespace nqueens::io
