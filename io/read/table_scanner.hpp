#pragma once

#include "io/read/assembler.hpp"
#include "io/read/table.hpp"

namespace nqueens::io {

/// Finds the table headers in a text, and applies the last one to the lines that follow it. Every
/// function that reads the text requires it to be at the start of a line.
class TableScanner {
 public:
  TableScanner(TextSource& text, BoardAssembler& boards) : text_(text), boards_(boards) {}

  /// Returns whether a line of plain numbers is a board without any change.
  [[nodiscard]] bool has_plain_records() const { return !table_ || table_->has_plain_records(); }

  /// If the next line is a record, replaces it by the cells of its board. Returns true if the line
  /// must then be a board.
  bool project_record();

  /// Consumes the next line if it is a header whose names identify the board's columns. `line` is
  /// that line, or a prefix of it if `is_truncated`. Unless `can_start_table`, only a repeat of the
  /// current header is consumed.
  bool try_consume_header(std::string_view line, bool is_truncated, bool can_start_table);

  [[nodiscard]] bool is_current_header(std::string_view line) const {
    return table_ && line == table_->get_header();
  }

  /// Makes the next line, a title of `size` characters, the current header, if it could be one and
  /// no header has identified the board's columns. Does not consume it.
  void adopt_title(std::size_t size);

  /// Applies the current header, if any, to `row`.
  void annotate_row(Row& row) const {
    if (table_) table_->annotate_row(row);
  }

 private:
  /// Parses the next `size` characters as a header.
  std::optional<Table> parse_header(std::size_t size);

  TextSource& text_;
  BoardAssembler& boards_;
  std::optional<Table> table_;
};

}  // namespace nqueens::io
