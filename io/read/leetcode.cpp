// The fast path for LeetCode's form. The JSON reader handles every board that this path declines.

#include "io/read/text_source.hpp"

namespace nqueens::io {

bool try_read_leetcode_board(TextSource& text, int n, ParsedBoard& board) {
  constexpr std::string_view dots = "................................";
  constexpr std::size_t max_row_overhead = 16;  // Quotes, a comma and indentation.
  if (n < 4 || n > std::ssize(dots)) return false;
  const std::string_view window = text.peek_text((n + 1) * (n + max_row_overhead));
  std::size_t offset = 0;
  std::size_t line_count = 0;
  const auto consume_token = [&](char expected) {
    for (; offset < window.size() && (window[offset] == ' ' || window[offset] == '\n'); ++offset)
      line_count += window[offset] == '\n' ? 1 : 0;
    return offset < window.size() && window[offset++] == expected;
  };
  board.start(n, text.line());
  for (int row = 0; row < n; ++row, offset += n + 1) {
    if (!consume_token(row == 0 ? '[' : ',') || !consume_token('"')) return false;
    if (offset + n >= window.size() || window[offset + n] != '"') return false;
    if (row == 0) board.line += line_count;
    const std::string_view squares = window.substr(offset, n);
    const std::size_t column = squares.find('q');
    if (column == std::string_view::npos || !dots.starts_with(squares.substr(0, column)) ||
        !dots.starts_with(squares.substr(column + 1)))
      return false;
    board.queens.push_back({row, static_cast<int>(column)});
  }
  if (!consume_token(']')) return false;
  text.skip(offset, line_count);
  return true;
}

}  // namespace nqueens::io
