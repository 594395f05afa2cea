#pragma once

#include "io/read/row.hpp"

namespace nqueens::io {

/// Collects the cells of the row at the position of a TextSource. Separators with no field between
/// them become blank cells.
class RowBuilder {
 public:
  /// `text` supplies the line numbers, and must outlive the builder.
  explicit RowBuilder(const TextSource& text) : text_(text) {}

  [[nodiscard]] bool is_empty() const { return row_.cells.empty(); }
  /// Returns whether the row has no cells but blank ones.
  [[nodiscard]] bool is_blank() const { return is_blank_; }
  /// Returns whether a cell of the row came from add_mark() or add_marks().
  [[nodiscard]] bool has_marks() const { return has_marks_; }

  void add_cell(int cell) {
    append_cell(cell);
    is_field_empty_ = is_blank_ = false;
  }

  /// Adds `value`, the cell for `field`, and keeps the digits of the row's first number.
  void add_value(int value, std::string_view field) {
    if (is_blank() && is_digits(field)) row_.lone_number = field;
    add_cell(value);
  }

  void add_mark(char mark) {
    add_cell(cell::cell_by_mark[mark]);
    has_marks_ = true;
  }

  /// Requires `marks` not to be empty.
  void add_marks(std::string_view marks) {
    add_mark(marks.front());
    marks.remove_prefix(1);
    const std::size_t old_size = row_.cells.size();
    row_.cells.resize(old_size + marks.size());
    std::ranges::transform(marks, row_.cells.data() + old_size,
                           [](char mark) { return cell::cell_by_mark[mark]; });
  }

  /// A tab after another separator is padding, and a frame's first bar has no field before it.
  void add_separator(char separator) {
    if (separator == '\t' && is_any_of(last_separator_, ",;|")) return;
    if (is_field_empty_ && (separator != '|' || last_separator_ == '|')) append_cell(cell::blank);
    is_field_empty_ = true;
    last_separator_ = separator;
  }

  /// Replaces the cells by the coordinates of `square`.
  void set_square(Square square, Notation notation, Role role) {
    clear_cells();
    for (const int cell : {square.row, square.column}) add_cell(cell);
    row_.notation = notation;
    row_.role = role;
  }

  /// Marks the row as the whole contents of a pair of brackets.
  void set_bracketed() {
    row_.is_bracketed = true;
    if (is_empty()) row_.line = text_.line();
  }

  void clear_cells() {
    row_.cells.clear();
    is_blank_ = true;
  }

  /// Completes the row, and returns it. The caller may move from it, and must then call reset().
  Row& finish_row() {
    const bool ends_in_blank = is_field_empty_ && is_any_of(last_separator_, ",;\t");
    if (ends_in_blank && !is_empty() && !row_.is_bracketed) append_cell(cell::blank);
    // Among blank cells, a 1 could be a grid's queen. Layout decides that.
    if (trim_blanks(row_.cells).size() != 1 || (row_.is_bracketed && row_.lone_number.size() < 4) ||
        (row_.lone_number == "1" && row_.cells.size() > 1))
      row_.lone_number.clear();
    return row_;
  }

  /// Starts a new row, and keeps the capacity of the cells.
  void reset() {
    clear_cells();
    row_ = {.cells = std::move(row_.cells)};
    last_separator_ = 0;
    is_field_empty_ = true;
    has_marks_ = false;
  }

 private:
  void append_cell(int cell) {
    if (is_empty()) row_.line = text_.line();
    if (row_.cells.size() >= max_huge_n)
      throw_parse_error(text_.line(), "a row is past the limit of {} cells", max_huge_n);
    row_.cells.push_back(cell);
  }

  const TextSource& text_;
  Row row_;
  char last_separator_ = 0;
  bool is_field_empty_ = true;
  bool is_blank_ = true;
  bool has_marks_ = false;
};

}  // namespace nqueens::io
