#pragma once

// The line format of journals and checkpoint files: space-separated words, and then a checksum.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/parse_number.hpp"
#include "core/split/units/units.hpp"
#include "core/uint128.hpp"
#include "io/journal/line_reader.hpp"

namespace nqueens::io {

using Words = std::vector<std::string_view>;

/// A file's first line. Its CRC-32 is the initial value for the checksum of every other line, so a
/// line from another kind of file or another count fails its checksum.
class Header {
 public:
  static constexpr int latest_version = 3;

  /// `kind` is the file type that follows "nqueens-" in the line: "journal" or "checkpoints".
  Header(std::string_view kind, const core::Units& units, int version = latest_version);

  /// Parses the current line of `reader`, and returns the header and the units that it names.
  /// Throws std::invalid_argument if the line is not a valid header of `kind`. `file_description`
  /// names the file type in error messages.
  static std::pair<Header, core::Units> parse_header_line(const LineReader& reader,
                                                          std::string_view kind,
                                                          std::string_view file_description);

  /// Returns whether the current line is a header with a valid checksum, for any board or version.
  static bool is_intact_header(const LineReader& reader, std::string_view kind);

  /// Returns whether the current line could be a truncated header.
  static bool is_truncated_header(const LineReader& reader, std::string_view kind);

  [[nodiscard]] const std::string& get_line() const { return line_; }
  [[nodiscard]] int get_version() const { return version_; }

  /// Returns `text` followed by a space and its checksum, without a newline.
  [[nodiscard]] std::string append_checksum(std::string_view text) const;

  /// Returns the words of `line` before its checksum, or none if the checksum does not match.
  [[nodiscard]] Words split_verified_line(std::string_view line) const;

 private:
  int version_;
  std::uint32_t checksum_;
  std::string line_;
};

/// Returns a phrase that follows "is" in an error message, and says how the board of `units`
/// differs from `expected_board`, or its symmetry from `expects_half_turn`. If neither differs, it
/// reports that the unit schemes differ.
std::string describe_count_mismatch(const core::Units& units, const core::Board& expected_board,
                                    bool expects_half_turn);

/// Parses `digits` as a decimal integer into `number`. Returns false, and leaves `number`
/// unchanged, if `digits` is malformed or its value exceeds `max_value`.
template <class Number>
bool parse_integer(std::string_view digits, core::Uint128 max_value, Number& number) {
  const std::optional<core::Uint128> value = parse_number<core::Uint128>(digits);
  if (!value || *value > max_value) return false;
  number = static_cast<Number>(*value);
  return true;
}

}  // namespace nqueens::io
