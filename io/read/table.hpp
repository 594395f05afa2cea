#pragma once

#include "io/read/row.hpp"
#include "io/read/table_fields.hpp"

namespace nqueens::io {

/// A table with a header. It reduces each record to the columns that hold the board.
class Table {
 public:
  /// Returns the table that `line` would head, or std::nullopt if `line` cannot be a header.
  static std::optional<Table> parse_header(TableLine line, std::uint64_t line_number);

  /// Returns whether the names identify the board's columns, as row1, row2, row3 or row, col do.
  [[nodiscard]] bool has_board_names() const { return kind_ != Kind::unnamed; }
  [[nodiscard]] bool has_square_names() const { return kind_ == Kind::squares; }
  /// Returns whether a record of plain numbers is a board without any change.
  [[nodiscard]] bool has_plain_records() const { return has_plain_records_; }
  [[nodiscard]] const std::string& get_header() const { return header_; }
  /// Returns the columns that were ignored in the last record, in quotes.
  [[nodiscard]] std::vector<std::string> list_ignored_columns() const;

  /// If the next line of `text` is a record, replaces it by the cells of its board. Returns true if
  /// the line must then be a board.
  bool project_record(TextSource& text, bool is_problem);

  /// Applies the order of the names "row" and "column" to `row`, if it is a pair, and sets its
  /// Row::may_have_other_columns.
  void annotate_row(Row& row) const;

 private:
  enum class Kind {
    /// A column for each row of the board, such as row1, row2, row3 or a, b, c, d.
    series,
    /// Two columns for the coordinates of a square.
    squares,
    /// Other names. One cell may hold the whole board.
    unnamed
  };

  Table(std::string_view header, char delimiter, std::span<const std::string_view> names,
        std::uint64_t line_number);

  void find_square_columns();
  bool find_series_columns(std::uint64_t line_number);
  void find_board_cell(std::uint64_t line_number);
  void select_columns(std::vector<std::size_t> indices);
  /// Selects all columns but a leading index and, if four are left, the statistics.
  void select_unnamed_columns();

  // These functions examine `fields_`, the fields of `line`.
  /// Returns whether the first field of aligned output lies to the left of the first name.
  [[nodiscard]] bool is_left_of_header(std::string_view line) const;
  /// Sets `has_unnamed_index_` from the first record.
  void detect_unnamed_index(std::string_view line);
  [[nodiscard]] bool is_record(std::string_view line) const;
  [[nodiscard]] bool has_only_numbers() const;
  /// Returns whether the fields, which are no record, would pass for a board with other columns.
  [[nodiscard]] bool could_be_misread(bool is_first_record) const;
  /// Sets `projection_` to the fields of the board's columns, separated by commas.
  void join_board_fields(TableLine record);
  /// Returns whether the record sums up the others, as in "Mean,2,2,2,2", or is a word and at most
  /// one value, as in "Boards,92,,,".
  [[nodiscard]] bool is_summary() const;
  void check_record(std::uint64_t line_number, bool is_problem) const;

  std::string header_;
  std::vector<std::string> names_;
  /// A space stands for any run of spaces.
  char delimiter_ = ' ';
  Kind kind_ = Kind::unnamed;
  /// The indices of the board's columns, in the order of the board's rows.
  std::vector<std::size_t> board_columns_;
  std::vector<std::size_t> ignored_columns_;
  bool has_plain_records_ = true;
  bool has_board_cell_ = false;
  bool has_seen_record_ = false;
  /// Whether each record starts with an index that has no name, as pandas and R write it.
  bool has_unnamed_index_ = false;
  /// Whether the names say which coordinate is the row. The names x and y do not.
  bool has_oriented_squares_ = false;
  bool is_column_first_ = false;

  // Buffers for the current record.
  std::vector<std::string_view> fields_;
  std::string projection_;
};

}  // namespace nqueens::io
