#pragma once

#include <map>
#include <set>

#include "io/read/layout.hpp"

namespace nqueens::io {

/// Ensures that no line is skipped as a title if it could hold a board of the file's shape and
/// size. Both are known only at the end of the file, so the check is deferred.
class SkippedLines {
 public:
  /// Records the boards that `line` could hold.
  void add_line(std::string_view line, std::uint64_t line_number);
  /// Records a number that could be a board without separators, such as 2413.
  void add_digits(std::string_view digits, std::uint64_t line_number);
  /// Records a run of marks that could be a grid, or a row of one.
  void add_marks(std::string_view marks, std::uint64_t line_number);
  /// Throws std::invalid_argument if `line` completes n consecutive lines of n symbols, which are a
  /// grid with unknown marks.
  void reject_symbol_grid(std::string_view line, std::uint64_t line_number);
  void add_board_size(int n) { board_sizes_.insert(n); }

  /// Throws std::invalid_argument if a recorded line could hold a board of `layout`.
  void check_lines(const Layout& layout) const;

 private:
  enum class Content { digit_list, number_list, marks, pair };

  void add_candidate(Content content, std::size_t size, std::uint64_t line_number);
  [[nodiscard]] bool could_be_board(Content content, int size, const Layout& layout) const;

  /// The first line for each kind of content and number of cells.
  std::map<std::pair<Content, int>, std::uint64_t> candidates_;
  std::set<int> board_sizes_;
  /// The current run of lines of equally many symbols: that number, and its first and last line.
  std::size_t symbol_count_ = 0;
  std::uint64_t first_symbol_line_ = 0;
  std::uint64_t last_symbol_line_ = 0;
};

}  // namespace nqueens::io
