#pragma once

// Escapes arbitrary bytes, such as a label, so that each output format treats them as text.

#include <string>
#include <string_view>

namespace nqueens::cli {

/// Replaces invalid UTF-8, control characters, U+FFFE and U+FFFF in `text` with U+FFFD.
std::string replace_unprintable(std::string_view text);

/// Returns `text` as a CSV field that a spreadsheet does not evaluate as a formula.
std::string escape_csv_field(std::string_view text);

/// Returns `text` as the character data of an XML element.
std::string escape_xml_text(std::string_view text);

}  // namespace nqueens::cli
