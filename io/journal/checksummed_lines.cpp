#include "io/journal/checksummed_lines.hpp"

#include <zlib.h>

#include <algorithm>
#include <charconv>

#include "core/board/constraints.hpp"
#include "core/format_text.hpp"
#include "core/split/units/half_turn_units.hpp"

namespace nqueens::io {
namespace {

constexpr std::string_view open_key = "open=";
// The length of a line's checksum suffix: a space and eight hexadecimal digits.
constexpr std::size_t checksum_size = 9;

// Returns the CRC-32 of `text`, continued from the initial value `initial_crc`.
std::uint32_t compute_line_checksum(std::uint32_t initial_crc, std::string_view text) {
  return static_cast<std::uint32_t>(
      crc32_z(initial_crc, reinterpret_cast<const Bytef*>(text.data()), text.size()));
}

std::string format_checksummed_line(std::uint32_t initial_crc, std::string_view text) {
  return format_text("{} {:08x}", text, compute_line_checksum(initial_crc, text));
}

Words split_checksummed_line(std::uint32_t initial_crc, std::string_view line) {
  std::string_view text = line.substr(0, line.size() - std::min(line.size(), checksum_size));
  Words words;
  if (format_checksummed_line(initial_crc, text) != line) return words;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(' ');
    words.push_back(text.substr(0, end));
  }
  return words;
}

// Closes the squares of `board` that are missing from the row masks in `word`, the header's
// `open=` field. Malformed masks give a board with a different header line, which
// Header::parse_header_line() rejects.
void apply_open_masks(std::string_view word, core::Board& board) {
  word.remove_prefix(std::min(open_key.size(), word.size()));
  for (int row = 0; row < board.get_board_size(); ++row) {
    core::Mask open_mask = 0;
    const char* const end =
        std::from_chars(word.data(), word.data() + word.size(), open_mask, 16).ptr;
    board.close_squares(row, ~open_mask);
    word.remove_prefix(std::min<std::size_t>(end - word.data() + 1, word.size()));
  }
}

}  // namespace

Header::Header(std::string_view kind, const core::Units& units, int version) : version_(version) {
  const core::Board& board = units.get_board();
  std::string text =
      format_text("nqueens-{} {} n={} units={}:{}", kind, version, board.get_board_size(),
                  get_scheme_name(units.get_scheme()), units.size());
  if (!board.is_unconstrained()) {
    text += format_text(" {}", open_key);
    for (int row = 0; row < board.get_board_size(); ++row)
      text += format_text("{}{:x}", row == 0 ? "" : ",", board.get_open_columns(row));
  }
  checksum_ = compute_line_checksum(0, text);
  line_ = format_checksummed_line(0, text);
}

std::pair<Header, core::Units> Header::parse_header_line(const LineReader& reader,
                                                         std::string_view kind,
                                                         std::string_view file_description) {
  const std::string magic = format_text("nqueens-{} ", kind);
  if (!reader.text.starts_with(magic))
    reader.throw_file_error(format_text("is not a {}", file_description));
  const std::string_view suffix = reader.text.substr(magic.size());
  int version = 0;
  if (parse_integer(suffix.substr(0, suffix.find(' ')), INT32_MAX, version) &&
      version > latest_version) {
    reader.throw_file_error(
        format_text("is a {} of version {}, and this release reads up to version {}",
                    file_description, version, latest_version));
  }
  const Words words = split_checksummed_line(0, reader.text);
  const auto has_scheme = [&](core::UnitScheme scheme) {
    return version == 3 && words.size() >= 4 &&
           words[3].starts_with("units=" + get_scheme_name(scheme));
  };
  const bool is_half_turn = words.size() == 4 && has_scheme(core::UnitScheme::half_turn);
  const int max_size = is_half_turn ? core::half_turn::max_board_size : core::max_split_n;
  int n = 0;
  if (words.size() < 4 || !words[2].starts_with("n=") ||
      !parse_integer(words[2].substr(2), max_size, n) || n == 0) {
    reader.throw_file_error("is corrupt in its header, line 1");
  }
  core::Board board(n);
  if (words.size() > 4) apply_open_masks(words[4], board);
  board = core::place_forced_queens(board);
  // Version 1 is for empty boards, version 2 for constrained boards, and version 3 for any board
  // and unit scheme.
  const bool has_walks = can_use_walks(board) && has_scheme(core::UnitScheme::walks);
  core::Units units(board, is_half_turn ? core::UnitScheme::half_turn
                           : has_walks  ? core::UnitScheme::walks
                                        : core::UnitScheme::row_sets);
  Header header(kind, units, version == 3 ? 3 : board.is_unconstrained() ? 1 : 2);
  if (reader.text != header.get_line())
    reader.throw_file_error(format_text(
        "has a unit scheme that this release does not support; the expected header is '{}'",
        header.get_line()));
  return {std::move(header), std::move(units)};
}

bool Header::is_intact_header(const LineReader& reader, std::string_view kind) {
  return reader.text.starts_with(format_text("nqueens-{} ", kind)) &&
         !split_checksummed_line(0, reader.text).empty();
}

bool Header::is_truncated_header(const LineReader& reader, std::string_view kind) {
  if (reader.has_newline) return false;
  for (int version = 1; version <= latest_version; ++version) {
    const std::string prefix = format_text("nqueens-{} {} n=", kind, version);
    if (prefix.starts_with(reader.text)) return true;
    const int header_word_count = version == 1 ? 5 : 6;
    if (reader.text.starts_with(prefix))
      return std::ranges::count(reader.text, ' ') < header_word_count &&
             split_checksummed_line(0, reader.text).empty();
  }
  return false;
}

std::string describe_count_mismatch(const core::Units& units, const core::Board& expected_board,
                                    bool expects_half_turn) {
  if (units.is_half_turn() != expects_half_turn)
    return expects_half_turn ? "for all solutions, not for those with the symmetry half-turn"
                             : "for the solutions with the symmetry half-turn, not for all";
  const core::Board& actual_board = units.get_board();
  if (actual_board == expected_board) {
    return format_text(
        "with the units {}, which never add up with the other units of this count; leave out the "
        "files of one kind, and count the rest with --done and a journal of the kind that you keep",
        get_scheme_name(units.get_scheme()));
  }
  if (actual_board.get_board_size() != expected_board.get_board_size())
    return format_text("for n = {}, not for n = {}", actual_board.get_board_size(),
                       expected_board.get_board_size());
  if (actual_board.is_unconstrained()) return "for the empty board, not for one with constraints";
  return expected_board.is_unconstrained()
             ? "for a board with constraints, not for the empty one"
             : "for a board with other given queens or blocked squares";
}

std::string Header::append_checksum(std::string_view text) const {
  return format_checksummed_line(checksum_, text);
}

Words Header::split_verified_line(std::string_view line) const {
  return split_checksummed_line(checksum_, line);
}

}  // namespace nqueens::io
