#pragma once

#include "io/read/row.hpp"

namespace nqueens::io {

enum class Shape { lists, squares, grids };

/// The shape and the decoration of a file's boards, inferred from its first rows.
class Layout {
 public:
  Layout(std::span<const Row> rows, const ReadRequest& request);

  /// Removes row numbers from `row` and expands its digits and ellipses. Returns false if `row` is
  /// a header or a rule.
  bool strip_decoration(Row& row);

  Shape shape = Shape::squares;
  /// The number of row numbers in each row: 0, 1 (at the start) or 2 (at both ends).
  int row_number_count = 0;
  /// Whether a grid's empty squares have no mark, as in a spreadsheet.
  bool has_blank_squares = false;
  /// The cell that stands for a queen in a grid, beside Q and 1.
  int queen = cell::queen;
  /// Whether a number on a line of its own is a whole list, or one column of a list.
  bool has_digit_lists = false, has_column_per_line = false;

 private:
  using Sample = std::span<const Cells>;

  static bool has_same_ends(Cells cells) { return cells.size() > 2 && cells.back() == cells[0]; }

  // Returns whether `cells`, which may have a row number at each end, could be a row of a grid.
  static bool could_be_grid(Cells cells);

  // Returns whether `rows` are a problem's list of columns with one cell on each line.
  [[nodiscard]] bool is_problem_column(std::span<const Row> rows) const;

  [[nodiscard]] bool is_rule(const Row& row) const;

  // Returns the number of leading `rows` whose first cells change by `step`.
  static int count_numbered_rows(Sample rows, int step);

  // Detects row and column numbers, and removes them from `sample`.
  void find_numbering(std::vector<Cells>& sample);

  [[nodiscard]] Shape infer_shape(Sample sample, std::size_t width,
                                  std::span<const Row> rows) const;

  // If `rows` are a grid of blank cells with one sparse mark, such as O, adopts that layout.
  bool detect_marks_among_blanks(std::span<const Row> rows);

  // Infers the shape if `rows` has only lone numbers, rules and blank rows.
  Shape infer_shape_without_cells(std::span<const Row> rows);

  void classify_marks(Sample sample);

  // Rejects a list that is wrapped over lines, which would read as several invalid boards.
  static void check_not_wrapped(Sample sample, std::uint64_t line);

  // Splits the lone number of `row` into digits, if they form a list or a row of the grid.
  void split_digits(Row& row) const;

  // Expands each ellipsis to two dots, or to three while `row` is too short. Throws if the choice
  // affects a mark's column.
  void expand_ellipses(Row& row) const;

  const ReadRequest& request_;
  /// Whether the first non-blank row numbers the columns.
  bool has_header_ = false;
  /// Whether a line of dashes is a row of a problem's grid, and not a rule.
  bool has_dashes_as_squares_ = false;
  /// Whether the rows are single numbers with blank cells beside them, as in "2,".
  bool has_padded_numbers_ = false;
  bool folds_capital_o_ = false;
  /// The width of a grid of zeros and ones, or 0.
  std::size_t bit_row_width_ = 0, consecutive_rule_count_ = 0;
  /// The maximum width that is consistent with all sampled rows.
  std::ptrdiff_t max_grid_width_ = max_huge_n;
};

}  // namespace nqueens::io
