#pragma once

// The boards of a file in any form; docs/reading.md has the rules.

#include <functional>
#include <span>
#include <utility>

#include "core/format_text.hpp"
#include "nqueens/reading.hpp"

namespace nqueens::io {

struct ParsedBoard;

/// Thrown by ReadRequest::on_board to stop reading.
struct StopReading {};

struct ReadRequest : Reading {
  /// Whether the input is one board with given queens and blocked squares, and not solutions.
  bool is_problem = false;
  std::function<void(ParsedBoard&)> on_board{};
  /// An optional fast path. Receives consecutive boards of the previous board's size, with a column
  /// below 128 for each row. Returns the number of leading boards that it accepts; the others go to
  /// `on_board`.
  std::function<std::size_t(std::span<const std::uint8_t> columns)> accept_batch{};
  /// Called periodically with the number of bytes read. It may throw to stop reading.
  std::function<void(std::uint64_t)> on_read{};
};

/// A parsed board, which need not be a solution.
struct ParsedBoard {
  int n = 0;
  std::uint64_t line = 0;
  /// The number of the first column.
  int base = 1;
  /// The last size that was stated before it, or 0.
  int stated_n = 0;
  /// All are on the board if `error_message` is empty. At most n + 1 need be stored.
  std::vector<Square> queens{};
  /// Filled only for a problem, so that the memory for solutions is linear in n.
  std::vector<Square> blocked{};
  /// Why the board is malformed, as text that follows the word "board", or empty.
  std::string error_message{};

  void start(int side, std::uint64_t first_line, int stated = 0) {
    std::tie(n, line, stated_n) = std::tuple(side, first_line, stated);
    queens.clear();
    blocked.clear();
    error_message.clear();
  }

  /// Adds a queen for each element of `columns`. In a problem, a column below `base` is a free row.
  void add_list(std::span<const int> columns, const ReadRequest& request);

  /// Stores at most n + 1 queens, which suffice to find an attack.
  void add_queen(Square square) {
    if (std::ssize(queens) <= n) queens.push_back(square);
  }

  void move_squares(const auto& move) {
    for (Square& square : queens) square = move(square);
    for (Square& square : blocked) square = move(square);
  }

  void expect_rows(std::int64_t rows) {
    if (rows != n) error_message = format_text("has {} rows of {} squares", rows, n);
    if (n == 0) error_message = "has no rows";
  }
};

struct ReadResult : ReadReport {
  /// The n that the file states last, whether or not it has a board; 0 if it states none.
  int stated_n = 0;
};

/// Passes each board of `input` to `request`. Throws std::invalid_argument for unreadable input.
ReadResult read_boards(std::istream& input, const ReadRequest& request);

/// Throws std::invalid_argument. `line` is 0 for input that has no lines.
template <class... Values>
[[noreturn]] void throw_parse_error(std::uint64_t line, std::format_string<const Values&...> cause,
                                    const Values&... values) {
  const std::string location = line == 0 ? "" : format_text("line {}: ", line);
  throw std::invalid_argument(location + format_text(cause, values...));
}

/// Returns `n`, or throws if it is out of range for `request`.
int check_size(int n, const ReadRequest& request, std::uint64_t line);

class ByteSource;
class TextSource;

// The forms that have readers of their own.
void read_binary(ByteSource& bytes, const ReadRequest& request, ReadResult& result);
void read_npy(ByteSource& bytes, const ReadRequest& request, ReadResult& result);
void read_svg(ByteSource& bytes, const ReadRequest& request, ReadResult& result);
void read_param(TextSource& text, const ReadRequest& request);
/// Consumes lines of `n` columns exactly as the formats columns, csv and jsonl write them, for as
/// long as `request.accept_batch` accepts them. Returns the number of lines.
std::uint64_t read_plain_lines(TextSource& text, int n, int base, const ReadRequest& request);
/// Consumes a FEN piece placement, whose runs may have any length, and stores it in `board`.
void read_fen(TextSource& text, int stated_n, ParsedBoard& board);
/// If the next line is FEN with one queen in each of `n` ranks and no run above 99, consumes it,
/// stores it in `board` and returns true.
bool try_read_fen_line(TextSource& text, int n, ParsedBoard& board);
/// If `text` starts with an array of `n` strings that each have one Q and `n` - 1 dots, consumes
/// it, stores it in `board` and returns true.
bool try_read_leetcode_board(TextSource& text, int n, ParsedBoard& board);

}  // namespace nqueens::io
