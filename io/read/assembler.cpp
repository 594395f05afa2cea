#include "io/read/assembler.hpp"

#include "core/format_text.hpp"

namespace nqueens::io {
namespace {

// A problem's row such as "4,,,," is a list with free rows, not a padded size, if it is the only
// row, or if the only other row states its length.
void restore_sparse_list(std::span<Row> rows) {
  std::vector<Row*> filled_rows;
  for (Row& row : rows) {
    if (!trim_blanks(row.cells).empty()) filled_rows.push_back(&row);
  }
  if (filled_rows.empty() || filled_rows.size() > 2) return;
  Row& list = *filled_rows.back();
  if (list.cells.size() > 2 && (filled_rows.size() == 1 || filled_rows.front()->lone_number ==
                                                               std::to_string(list.cells.size())))
    list.lone_number.clear();
}

}  // namespace

void BoardAssembler::set_stated_size(int n, std::uint64_t line) {
  if (request.is_problem && result.stated_n != 0 && result.stated_n != n)
    throw_parse_error(line, "it says n = {}, and also n = {}", result.stated_n, n);
  follows_title |= result.stated_n != n;
  result.stated_n = check_size(n, request, line);
}

void BoardAssembler::add_row(Row& row) {
  has_empty_list_ |= row.cells.empty();
  if (row.cells.empty() && (row.group == 0 || request.is_problem)) return;
  // In a problem, ",,4,," is a list with free rows.
  if (request.is_problem && row.cells.size() > 2 && row.cells[0] == cell::blank)
    row.lone_number.clear();
  if (!row.is_lone() && has_cell(row.cells, max_huge_n + 1))
    throw_parse_error(row.line, "a number is past the limit of {}", max_huge_n);
  if (!row.is_labelled) row.follows_title = std::exchange(follows_title, false);
  row.stated_n = result.stated_n;
  row.heading = heading;
  if (reader_) return dispatch_row(row);
  sample_.push_back(std::move(row));
  if (sample_.size() == 64 || sample_.size() * sample_.back().cells.size() > 1 << 20)
    infer_layout();
}

void BoardAssembler::add_fen(TextSource& text) {
  infer_layout();
  if (!request.is_problem) reader_->end_board(0);
  result.form = "FEN";
  read_fen(text, result.stated_n, board_buffer_);
  emit_board(board_buffer_);
  is_last_board_fen_ = true;
}

void BoardAssembler::add_plain_lines(TextSource& text) {
  const int n = last_board_.n;
  if (is_last_board_fen_ && !request.is_problem) return add_fen_lines(text);
  if (n >= 4 && n <= core::max_small_n && layout_->shape == Shape::lists &&
      layout_->row_number_count == 0 && request.accept_batch && !request.by_column &&
      (result.stated_n == 0 || result.stated_n == n))
    lone_numbers_.add_boards(n, read_plain_lines(text, n, last_board_.base, request));
}

bool BoardAssembler::try_add_leetcode_board(TextSource& text) {
  if (request.is_problem || !reader_ || layout_->shape != Shape::grids ||
      !try_read_leetcode_board(text, last_board_.n, board_buffer_))
    return false;
  reader_->end_board(0);
  board_buffer_.stated_n = result.stated_n;
  emit_board(board_buffer_);
  return true;
}

void BoardAssembler::add_skipped_line(std::string_view text, std::uint64_t line) {
  ++result.lines_left_out;
  skipped_lines_.reject_symbol_grid(text, line);
  if (request.is_problem) return;
  const Match number = pattern::labelled_digits.find(text);
  if (!number) return skipped_lines_.add_line(text, line);
  if (const std::string_view label(text.begin(), number[1].begin());
      pattern::statistic_name.find(label)) {
    // In "found after 12 steps: 2413", the name may belong to the label's own number.
    if (std::ranges::any_of(label, is_digit)) skipped_lines_.add_line(text, line);
    return;
  }
  Row row{.cells = {parse_saturated(number[1])},
          .line = line,
          .lone_number = std::string(number[1]),
          .is_labelled = true};
  add_row(row);
}

void BoardAssembler::add_skipped_string(std::string text, std::uint64_t line) {
  skipped_lines_.add_line(text, line);
  std::erase(text, ' ');
  if (std::ranges::all_of(text, cell::is_mark) && !is_digits(text))
    skipped_lines_.add_marks(text, line);
}

void BoardAssembler::finish_input() {
  infer_layout();
  if (request.is_problem) return finish_problem();
  if (!collected_numbers_.cells.empty())
    throw_parse_error(collected_numbers_.line, "too few numbers for a board follow");
  reader_->end_board(0);
  skipped_lines_.check_lines(*layout_);
  const int n = last_board_.n;
  if (lone_numbers_.resolve_pending() && n == 0) result.form = "a list of one column";
  if (result.stated_n != 0 && n != 0 && last_board_.stated_n == 0 && result.stated_n != n)
    throw_parse_error(last_board_.line, "this has n = {}, but then it says n = {}", n,
                      result.stated_n);
}

void BoardAssembler::infer_layout() {
  if (reader_) return;
  if (request.is_problem) restore_sparse_list(sample_);
  const Layout& layout = layout_.emplace(sample_, request);
  const ShapeContext context{layout, request, result.form,
                             [this](ParsedBoard& board) { emit_board(board); }};
  switch (layout.shape) {
    case Shape::lists: reader_ = make_list_reader(context); break;
    case Shape::squares: reader_ = make_square_reader(context); break;
    case Shape::grids: reader_ = make_grid_reader(context); break;
  }
  for (Row& row : std::exchange(sample_, {})) dispatch_row(row);
}

void BoardAssembler::add_fen_lines(TextSource& text) {
  while (try_read_fen_line(text, last_board_.n, board_buffer_)) {
    board_buffer_.stated_n = result.stated_n;
    emit_board(board_buffer_);
    is_last_board_fen_ = true;
  }
}

void BoardAssembler::dispatch_row(Row& row) {
  if (!layout_->strip_decoration(row)) return void(++result.lines_left_out);
  if (row.is_labelled && row.is_lone()) return skipped_lines_.add_digits(row.lone_number, row.line);
  if (row.is_labelled) --result.lines_left_out;
  if (request.is_problem && layout_->has_column_per_line) return add_problem_column(row);
  if (row.is_lone()) return dispatch_lone_number(row);
  if (request.is_problem) resolve_role(row);
  reader_->add_row(row);
}

void BoardAssembler::add_problem_column(Row& row) {
  const Cells cells = trim_blanks(row.cells);
  if (cells.size() != 1)
    throw_parse_error(row.line, "expected one cell on this line, as on the previous ones");
  resolve_role(row);
  if (collected_numbers_.cells.empty()) collected_numbers_ = {.line = row.line, .role = row.role};
  collected_numbers_.cells.push_back(cells[0]);
}

void BoardAssembler::dispatch_lone_number(const Row& row) {
  const auto number = parse_saturated(row.lone_number, UINT64_MAX);
  if (!request.is_problem && !layout_->has_column_per_line) {
    reader_->end_board(0);
    return lone_numbers_.add_number(number, row.line);
  }
  if (number > max_huge_n || row.role == Role::unknown) throw_unexpected_number(number, row.line);
  if (collected_numbers_.cells.empty())
    collected_numbers_ = {.line = row.line, .role = Role::unknown, .stated_n = row.stated_n};
  collected_numbers_.cells.push_back(static_cast<int>(number));
  if (!request.is_problem &&
      std::ssize(collected_numbers_.cells) >= std::max(request.n, row.stated_n))
    reader_->add_row(std::exchange(collected_numbers_, {}));
}

void BoardAssembler::resolve_role(Row& row) const {
  const bool is_set = layout_->shape == Shape::squares;
  const bool is_pair = is_set && row.notation != Notation::fact;
  if (row.role == Role::none && (is_set || row.heading == Role::blocks)) row.role = row.heading;
  if (request.pairs && is_pair && (row.role == Role::none || row.role == Role::unknown))
    row.role = *request.pairs == Pairs::blocks ? Role::blocks : Role::queens;
  if (row.role != Role::unknown) return;
  throw_parse_error(row.line, "it is unclear whether this is queens or blocks; name it so{}",
                    is_pair ? ", or add --pairs queens or --pairs blocks" : "");
}

void BoardAssembler::emit_board(ParsedBoard& board) {
  if (request.is_problem) board.stated_n = std::max(result.stated_n, numbered_line_count);
  if (board.stated_n != 0 && board.stated_n != board.n && board.error_message.empty())
    board.error_message =
        format_text("has n = {}, but the file says n = {}", board.n, board.stated_n);
  if (board.n == 1 && last_board_.n == 1)
    throw_parse_error(board.line,
                      "the boards have one square each; mark a grid's empty squares with dots");
  if (board.queens.empty() && board.blocked.empty() && layout_->shape == Shape::grids &&
      file_text_.has_escape_sequences())
    throw_parse_error(board.line,
                      "this grid has no queen, and colours are ignored; use Q for a queen");
  if (board.n != last_board_.n) skipped_lines_.add_board_size(board.n);
  is_last_board_fen_ = false;
  lone_numbers_.add_boards(board.n, 1);
  last_board_ = {board.n, board.line, board.base, board.stated_n};
  square_count_ = std::ssize(board.queens) + std::ssize(board.blocked);
  request.on_board(board);
}

void BoardAssembler::finish_problem() {
  if (layout_->has_column_per_line) return reader_->add_row(collected_numbers_);
  const bool has_number = !collected_numbers_.cells.empty();
  const int stated = std::max(result.stated_n, numbered_line_count);
  ParsedBoard empty{stated != 0 ? stated : request.n, 1};
  if (empty.n == 0 && has_number) empty.n = collected_numbers_.cells[0];
  reader_->end_board(empty.n);
  if (last_board_.line == 0 && empty.n != 0 && (stated != 0 || has_number || has_empty_list_)) {
    result.form = "an empty board";
    emit_board(empty);
  }
  for (const int number : collected_numbers_.cells) {
    if (number != last_board_.n && number != square_count_)
      throw_unexpected_number(number, collected_numbers_.line);
  }
}

}  // namespace nqueens::io
