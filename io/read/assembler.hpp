#pragma once

#include "io/read/lone_numbers.hpp"
#include "io/read/shape_reader.hpp"
#include "io/read/skipped_lines.hpp"

namespace nqueens::io {

/// Builds boards from rows. The first rows determine the layout, which all later rows must share.
class BoardAssembler {
 public:
  /// `file_text` is the source of the rows, and must outlive the assembler.
  BoardAssembler(const TextSource& file_text, const ReadRequest& read_request,
                 ReadResult& read_result)
      : request(read_request), result(read_result), file_text_(file_text) {}

  void set_stated_size(int n, std::uint64_t line);

  /// May move from `row`.
  void add_row(Row& row);

  void add_fen(TextSource& text);

  /// The fast path at the start of a line: consumes any lines that hold nothing but a board in the
  /// form of the previous one.
  void add_plain_lines(TextSource& text);

  /// The fast path at an opening bracket: consumes a board in LeetCode's form that has the size of
  /// the previous one. Returns whether there was one.
  bool try_add_leetcode_board(TextSource& text);

  /// Records a line that is no board by its syntax, such as a title or a statistic.
  void add_skipped_line(std::string_view text, std::uint64_t line);

  /// Records a JSON value that is skipped, such as a string under an unknown key.
  void add_skipped_string(std::string text, std::uint64_t line);

  void finish_input();

  const ReadRequest& request;
  ReadResult& result;
  // Scanner state that is shared with the scanners of JSON strings.
  Role heading = Role::none;
  bool follows_title = false;
  std::uint64_t group_count = 0;
  /// The name of the facts that place queens in solutions.
  std::string fact_name;
  /// The board size implied by facts such as num(1), num(2).
  int numbered_line_count = 0;
  /// The names of the table columns that were ignored, in quotes.
  std::vector<std::string> ignored_columns;
  /// The first JSON keys whose lists were ignored beside a solution, in quotes.
  std::set<std::string> ignored_keys;

 private:
  // Infers the layout from `sample_` and dispatches those rows, unless that is already done.
  void infer_layout();

  void add_fen_lines(TextSource& text);

  void dispatch_row(Row& row);

  void add_problem_column(Row& row);

  void dispatch_lone_number(const Row& row);

  // Determines whether `row` holds queens or blocks. A title decides that only for squares.
  void resolve_role(Row& row) const;

  void emit_board(ParsedBoard& board);

  void finish_problem();

  const TextSource& file_text_;
  bool has_empty_list_ = false;
  /// Buffers the first rows until the layout is inferred.
  std::vector<Row> sample_;
  std::optional<Layout> layout_;
  std::unique_ptr<ShapeReader> reader_;
  SkippedLines skipped_lines_;
  /// Reused for the boards that no ShapeReader builds.
  ParsedBoard board_buffer_;
  bool is_last_board_fen_ = false;
  /// Collects the numbers on lines of their own, in a problem or in a list with one column per
  /// line.
  Row collected_numbers_;
  LoneNumbers lone_numbers_{request};
  /// The metadata of the previous board. `square_count_` is the number of its squares.
  ParsedBoard last_board_;
  std::int64_t square_count_ = 0;
};

/// The context of nested text or JSON: its Row::group, and the role that its key implies.
struct ScanContext {
  std::uint64_t group = 0;
  Role role = Role::none;
  bool is_in_json = false;
};

/// Splits `text` into rows and passes them to `boards`. Titles and labels are skipped.
void scan_text(TextSource& text, BoardAssembler& boards, ScanContext context = {});

}  // namespace nqueens::io
