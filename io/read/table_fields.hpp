#pragma once

// Splits a line of a table into fields.

#include <string_view>
#include <vector>

namespace nqueens::io {

/// A line of a table.
struct TableLine {
  /// The normalised text, in which every kind of quote is ".
  std::string_view text;
  /// The result of TextSource::peek_original_text(), which tells apostrophes from quotes. It is at
  /// least as long as `text`.
  std::string_view original_text;
};

/// Replaces `fields` by the fields of `line`, without their quotes and padding. A field that starts
/// with a quote or a bracket may contain `delimiter`. A space stands for any run of spaces.
void split_table_fields(TableLine line, char delimiter, std::vector<std::string_view>& fields);

}  // namespace nqueens::io
