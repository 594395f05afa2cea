#include "io/read/table_scanner.hpp"

namespace nqueens::io {

bool TableScanner::project_record() {
  if (!table_ || !table_->project_record(text_, boards_.request.is_problem)) return false;
  if (boards_.ignored_columns.empty() && !table_->has_plain_records())
    boards_.ignored_columns = table_->list_ignored_columns();
  return true;
}

bool TableScanner::try_consume_header(std::string_view line, bool is_truncated,
                                      bool can_start_table) {
  if (is_current_header(line)) {
    if (table_->has_board_names()) text_.skip(line.size());
    return table_->has_board_names();
  }
  const bool may_repeat_header = is_truncated && table_ && table_->get_header().starts_with(line);
  // In a problem, "a1 a2" is two squares.
  if ((!can_start_table && !may_repeat_header) ||
      (boards_.request.is_problem && pattern::leading_chess_square.find(line)))
    return false;
  std::optional<Table> table =
      parse_header(is_truncated ? line.find_last_of(",;\t| ") + 1 : line.size());
  if (!table || !table->has_board_names()) return false;
  if (is_truncated) table = parse_header(text_.peek_whole_line().size());
  if (!table || !table->has_board_names())
    throw_parse_error(text_.line(),
                      "this header is longer than 16 MiB, or its names form no series");
  if (!is_current_header(table->get_header())) table_ = std::move(table);
  text_.skip(table_->get_header().size());
  return true;
}

void TableScanner::adopt_title(std::size_t size) {
  if (table_ && table_->has_board_names()) return;
  if (std::optional<Table> table = parse_header(size); table && !table->has_board_names())
    table_ = std::move(table);
}

std::optional<Table> TableScanner::parse_header(std::size_t size) {
  return Table::parse_header({text_.peek_text(size), text_.peek_original_text(size)}, text_.line());
}

}  // namespace nqueens::io
