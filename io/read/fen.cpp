// Reads the piece placement field of FEN.

#include "io/read/text_source.hpp"

namespace nqueens::io {
namespace {

// Adds the queens of the rank at the start of `text` to `board`, and returns the rank's width.
int read_fen_rank(TextSource& text, int row, ParsedBoard& board) {
  constexpr std::size_t max_run_digits = 12;
  for (int width = 0;;) {
    if (std::max(row + 1, width) > max_huge_n)
      throw_parse_error(board.line, "FEN is past the limit of n = {}", max_huge_n);
    const char first = text.peek();
    if (first == 'q') {
      board.add_queen({row, width++});
      text.skip(1);
    } else if (first >= '1' && first <= '9') {
      const std::string_view next = text.peek_text(max_run_digits);
      const std::string_view digits(next.begin(), std::ranges::find_if_not(next, is_digit));
      width += parse_saturated(digits);
      text.skip(digits.size());
    } else {
      return width;
    }
  }
}

}  // namespace

void read_fen(TextSource& text, int stated_n, ParsedBoard& board) {
  board.start(max_huge_n, text.line(), stated_n);
  int row_count = 0;
  for (;; text.skip(1)) {
    const int width = read_fen_rank(text, row_count++, board);
    if (row_count == 1) board.n = width;
    if (width != board.n || width == 0)
      throw_parse_error(board.line, "rank {} has {} squares, but the top one has {}", row_count,
                        width, board.n);
    if (text.peek() != '/' || text.peek_text(2) == "//") break;
  }
  board.expect_rows(row_count);
  if (is_letter(text.peek()) || (!board.error_message.empty() && board.queens.empty()))
    throw_parse_error(board.line, "this is neither FEN nor any other form of a board");
}

bool try_read_fen_line(TextSource& text, int n, ParsedBoard& board) {
  const std::string_view window = text.peek_text(1024);
  const std::size_t line_size = window.find('\n');
  if (line_size == std::string_view::npos) return false;
  // The line feed terminates every scan.
  const char* cursor = window.data();
  const auto read_short_run = [&cursor] {
    if (*cursor < '1' || *cursor > '9') return 0;
    const int first_digit = *cursor++ - '0';
    return is_digit(*cursor) ? 10 * first_digit + (*cursor++ - '0') : first_digit;
  };
  if (n < 4 || std::cmp_greater(n, line_size)) return false;
  board.start(n, text.line());
  board.queens.resize(n);
  for (int row = 0; row < n; ++row) {
    if (row > 0 && *cursor++ != '/') return false;
    const int column = read_short_run();
    if (*cursor++ != 'q' || column + 1 + read_short_run() != n) return false;
    board.queens[row] = {row, column};
  }
  if (*cursor != '\n' && !pattern::side_to_move.find({cursor, &window[line_size]})) return false;
  text.skip(line_size + 1, 1);
  return true;
}

}  // namespace nqueens::io
