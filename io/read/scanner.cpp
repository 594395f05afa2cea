// Splits text into rows. A row ends at its closing bracket, or else at the end of its line.

#include "io/read/assembler.hpp"
#include "io/read/cell_fields.hpp"
#include "io/read/json.hpp"
#include "io/read/lines.hpp"
#include "io/read/row_builder.hpp"
#include "io/read/table_scanner.hpp"

namespace nqueens::io {
namespace {

// The number of characters at the start of a line that are searched for a label or a title.
constexpr std::size_t max_statement_size = 4096;

class Scanner {
 public:
  Scanner(TextSource& text, BoardAssembler& boards, ScanContext context)
      : text_(text), boards_(boards), context_(context) {}

  void scan_lines() {
    for (; text_.peek() != TextSource::end; end_row()) {
      start_line();
      while (text_.peek() != TextSource::end && (text_.peek() != '\n' || !brackets_.empty()))
        scan_token(text_.peek());
      if (!brackets_.empty())
        throw_syntax_error("a bracket is still open, so the file was cut short");
      if (text_.peek() == '\n') text_.read_char();
    }
  }

 private:
  struct Bracket {
    char opening;
    std::uint64_t group;
    bool has_rows = false;
  };

  void start_line() {
    if (context_.is_in_json) return start_statement(true);
    if (tables_.has_plain_records()) boards_.add_plain_lines(text_);
    is_table_record_ = tables_.project_record();
    if (!is_table_record_ && text_.peek_text(2) == "{\"" && (is_json_lines_ || starts_json())) {
      // JSON Lines have no labels.
      is_json_lines_ = true;
      role_ = combine_roles(context_.role, key_);
      is_after_row_ = true;
      return json_reader_.read_value(text_, {0, role_, true});
    }
    start_statement(true);
  }

  bool starts_json() {
    return !context_.is_in_json && text_.peek() != '(' &&
           pattern::json_start.find(text_.peek_text(256));
  }

  // Consumes any size statement, label or title, at the start of a line or after a board.
  void start_statement(bool starts_line) {
    std::string_view line = text_.peek_line(max_statement_size);
    role_ = combine_roles(context_.role, key_);
    is_after_row_ = false;
    if (is_plain_row(line) || pattern::bare_line.find(line)) return;
    // Among squares, a line that is one square phrase has no label.
    if (width_ == 2 && pattern::square_phrase.find(line)[0].size() == line.size()) return;
    if (const Match comment = pattern::comment.find(line))
      line = {line.begin(), comment[0].begin()};
    for (Match size{}; (size = pattern::size_statement.find(line)); starts_line = false) {
      if (!size[1].empty() || !is_problem_)
        boards_.set_stated_size(parse_saturated(size[2]), text_.line());
      if (size[1].empty()) break;
      text_.skip(size[0].size());
      line.remove_prefix(size[0].size());
    }
    if (starts_line && trim_start(line, " \t").empty()) ++boards_.result.lines_left_out;
    if (starts_line &&
        tables_.try_consume_header(line, line.size() == max_statement_size, width_ == 0))
      return void(++boards_.result.lines_left_out);
    const auto start =
        tables_.is_current_header(line) ? std::nullopt : find_data_offset(line, width_);
    if (!start) skip_title(line, starts_line);
    const std::string_view label = trim_start(line.substr(0, start.value_or(0)), " \t");
    text_.skip(start.value_or(line.size()));
    if (const Role role = parse_role(label); role != Role::none) {
      role_ = combine_roles(context_.role, role);
      reset_role();  // A key's role ends with its line.
    }
    boards_.follows_title |= label.starts_with("solution") || label.starts_with("answer");
  }

  void reset_role() { std::tie(boards_.heading, key_) = std::pair(Role::unknown, Role::none); }

  void skip_title(std::string_view line, bool starts_line) {
    if (line.size() == max_statement_size)
      throw_syntax_error("this line is neither a board nor a title");
    if (is_table_record_ && starts_line)
      throw_syntax_error("expected a board in this record of the table, not " +
                         quote_excerpt(line));
    boards_.add_skipped_line(line, text_.line());
    if (width_ == 0) tables_.adopt_title(line.size());
    if (pattern::directive.find(line)) return;
    const Role role = parse_role(line);
    const bool is_like_pair =
        width_ == 2 && role == Role::unknown && pattern::field.find_all(line).size() == 2;
    if (is_problem_ && (!starts_line || is_like_pair || pattern::any_cell.find(line)))
      throw_syntax_error(quote_excerpt(line) +
                         " may be meant as part of the board; correct it, or put // before it");
    // A rule, or the letters around a grid, are no title.
    if (!pattern::title_word.find(line)) return;
    boards_.follows_title = true;
    boards_.heading = title_ = role;
    key_ = is_problem_ && pattern::key_end.find(line) ? role : Role::none;
  }

  void scan_token(char first) {
    if (!row_.is_blank() && (is_digit(first) ? scan_short_number() : scan_spaced_mark())) return;
    if (first == '[' && !brackets_.empty() && row_.is_empty() &&
        boards_.try_add_leetcode_board(text_)) {
      brackets_.back().has_rows = true;
      return end_row();
    }
    if (is_any_of(first, " \"`\n")) return void(text_.read_char());
    if (is_any_of(first, ",;|\t")) return scan_separator(text_.read_char());
    if (is_any_of(first, ")]}")) return scan_closing_bracket();
    if (is_any_of(first, "/%#") && pattern::leading_comment.find(text_.peek_line(128))) {
      // Reject a problem in which only a comment distinguishes blocks from queens.
      const Pattern& opposite_word =
          boards_.heading == Role::blocks ? pattern::queen_word : pattern::block_word;
      if (is_problem_ && opposite_word.find(text_.peek_line(max_statement_size))) reset_role();
      return text_.skip_to_line_end();
    }
    if (row_.is_empty() && first > ' ' && first != '.' && first != '[' &&
        scan_phrase(text_.peek_line(128)))
      return;
    const bool is_between_rows = std::exchange(is_after_row_, false) && brackets_.empty();
    if (is_between_rows && !pattern::next_board.find(text_.peek_line(128)))
      return start_statement(false);
    if (!scan_cells(text_.peek_text(field_lookahead))) scan_other(text_.peek_line(field_lookahead));
  }

  // The fast path for the commonest field after a row's first: consumes a number of up to three
  // digits before a plain delimiter, and returns whether there was one.
  bool scan_short_number() {
    const std::string_view text = text_.peek_text(4);
    int number = 0;
    std::size_t size = 0;
    for (; size < text.size() && is_digit(text[size]); ++size)
      number = 10 * number + (text[size] - '0');
    if (size == text.size() || !is_any_of(text[size], " ,\n])")) return false;
    row_.add_cell(number);
    text_.skip(text[size] == ' ' ? size + 1 : size);
    return true;
  }

  // The same for a grid: consumes a plain mark before a space, and returns whether there was one.
  bool scan_spaced_mark() {
    const std::string_view text = text_.peek_text(2);
    if (text.size() < 2 || text[1] != ' ' || !is_plain_mark(text[0])) return false;
    row_.add_mark(text[0]);
    text_.skip(2);
    return true;
  }

  // Consumes a leading number or run of marks, and returns whether there was one.
  bool scan_cells(std::string_view text) {
    const std::string_view field = get_first_field(text);
    const std::string_view after = text.substr(field.size());
    const bool is_fen = after.starts_with('/') && !after.starts_with("//");
    if (field.empty() || after.starts_with('(') || is_fen) return false;
    const bool is_marks = std::ranges::all_of(field, cell::is_mark);
    // No number is as long as 10000000000, or padded as 0100 is. Beside marks, 1000 is marks too.
    const bool is_bits = is_marks && field.size() > 3 && is_digits(field) &&
                         (field[0] == '0' || field.size() > 10 || row_.has_marks() ||
                          pattern::following_bits.find(after));
    const std::optional<int> value = is_bits ? std::nullopt : parse_cell_value(field);
    if (!value && !is_marks) return false;
    if (value)
      row_.add_value(*value, field);
    else if (field.contains('o'))
      row_.add_marks(restore_capital_o(std::string(field), text_.peek_original_text(field.size())));
    else
      row_.add_marks(field);
    text_.skip(field.size());
    return true;
  }

  void scan_other(std::string_view text) {
    const bool starts_row = row_.is_blank();
    const bool may_be_queens = role_ != Role::blocks && (role_ != Role::unknown || !is_problem_);
    if (brackets_.empty() && starts_row && may_be_queens && pattern::leading_fen.find(text)) {
      boards_.add_fen(text_);
      if (pattern::side_to_move.find(text_.peek_line(128))) text_.skip_to_line_end();
      row_.clear_cells();
      return end_row();
    }
    // The format pretty puts a given queen in brackets, and some programs every square.
    const Pattern& bracketed =
        row_.has_marks() ? pattern::bracketed_square : pattern::bracketed_squares;
    if (text.starts_with("(q)") || (text.starts_with('[') && bracketed.find(text))) {
      row_.add_mark(text[1] == ' ' ? '.' : text[1]);
      return text_.skip(3);
    }
    if (is_any_of(text[0], "([{") && starts_row) return scan_opening_bracket();
    if (const Match call = pattern::call.find(text)) return scan_call(call);
    if (const Match chess = pattern::chess_parts.find(text); chess && starts_row) {
      text_.skip(chess[0].size());
      return add_square({parse_saturated(chess[2]), chess[1][0] - 'a' + 1}, Notation::chess, role_);
    }
    const Match remark = pattern::call_annotation.find(text);
    if (!remark || brackets_.empty() || brackets_.back().opening != '(' || !starts_row)
      throw_unexpected_cell(text_.line(),
                            text.substr(0, std::max<std::size_t>(1, get_first_field(text).size())));
    text_.skip(remark[0].size());
  }

  // Consumes a leading pattern::square_phrase, and returns whether there was one.
  bool scan_phrase(std::string_view text) {
    // In ASP, ":- queen(4,4)." forbids the square. Brackets around one in words are its own.
    const Match phrase = pattern::square_phrase.find(text);
    if (!phrase) return false;
    const Match parts = pattern::phrase_parts.find(phrase[0]);
    Notation notation = phrase[2].empty() ? Notation::cells : Notation::named;
    if (!phrase[1].empty()) notation = Notation::fact;
    Square square{parse_saturated(parts[2]), parse_saturated(parts[3])};
    // "Column 1: 2" names the column first, but col[1] = 2 is a column.
    if (parts[1].starts_with('c') && pattern::column_first.find(phrase[0]))
      std::swap(square.row, square.column);
    const Role role = phrase[1].empty() ? combine_roles(role_, parse_role(parts[1]))
                                        : parse_fact_role(parts[1], text[0] == ':', phrase[3]);
    text_.skip(phrase[0].size());
    add_square(square, notation, role);
    return true;
  }

  Role parse_fact_role(std::string_view name, bool is_forbidden, std::string_view after) {
    if (!is_problem_ && !is_forbidden && name == boards_.fact_name) return Role::queens;
    const Role own = parse_role(name) == Role::none ? Role::unknown : parse_role(name);
    const bool is_in_rule =
        brackets_.empty() ? after.find_first_of(",;|:=") == 0 : brackets_.back().opening == '{';
    if (is_problem_ && (is_forbidden ? own != Role::queens : is_in_rule))
      throw_syntax_error("of the rules of ASP, only a fact and ':- queen(R,C).' can be read");
    if (is_forbidden) return Role::blocks;
    if (is_problem_) return combine_roles(title_, combine_roles(role_, own));
    if (own != Role::blocks && !std::exchange(boards_.fact_name, name).empty())
      throw_syntax_error("there are facts of two names; keep only those of the queens");
    return own;
  }

  // Consumes a call such as size(8), row(1..8) or np.int64(3), or the name in array([...]).
  void scan_call(const Match& call) {
    const auto [name, number] = std::pair(call[1], parse_saturated(call[3]));
    const Match known = pattern::size_fact_name.find(name);
    text_.skip(call[0].size());
    if (call[3].empty()) return void(role_ = combine_roles(role_, parse_role(name)));
    if (name.starts_with("np.")) return row_.add_cell(number);
    is_after_row_ = row_.is_empty();
    if (is_problem_ && (role_ == Role::unknown || !known))
      throw_syntax_error("expected a fact such as queen(1,2), block(1,2) or size(8), not " +
                         quote_excerpt(call[0]));
    if (known && (!known[1].empty() || !call[2].empty()))
      return boards_.set_stated_size(number, text_.line());
    if (is_problem_ && (number < 1 || number > boards_.numbered_line_count + 1))
      throw_syntax_error(
          "facts that number the lines must count up from 1; or say 'n = 8' in their place");
    boards_.numbered_line_count = std::max(boards_.numbered_line_count, number);
  }

  void scan_opening_bracket() {
    if (brackets_.size() == 8) throw_syntax_error("brackets are nested past the limit of 8");
    row_.clear_cells();
    end_row();
    if (!brackets_.empty()) brackets_.back().has_rows = true;
    if (starts_json()) return json_reader_.read_value(text_, {get_group(), role_, true});
    is_after_row_ = false;
    brackets_.push_back({text_.read_char(), ++boards_.group_count});
  }

  void scan_closing_bracket() {
    if (brackets_.empty()) throw_syntax_error("a bracket closes that was never opened");
    if (!brackets_.back().has_rows)
      row_.set_bracketed();
    else if (row_.is_blank())
      row_.clear_cells();
    else
      throw_syntax_error("cells stand beside a list");
    brackets_.pop_back();
    end_row();
    text_.skip(text_.peek_text(2).ends_with('.') ? 2 : 1);
  }

  // In brackets, only a comma has a field of its own.
  void scan_separator(char separator) {
    if (!is_after_row_ && (brackets_.empty() || separator == ',')) row_.add_separator(separator);
  }

  void add_square(Square square, Notation notation, Role role) {
    row_.set_square(square, notation, role);
    if (!brackets_.empty()) brackets_.back().has_rows = true;
    end_row();
  }

  void end_row() {
    Row& row = row_.finish_row();
    tables_.annotate_row(row);
    if (!row_.is_blank() && !row.is_lone()) width_ = row.cells.size();
    row.group = get_group();
    if (row.role == Role::none) row.role = role_;
    if (!row.cells.empty() || row.is_bracketed) boards_.add_row(row);
    row_.reset();
    is_after_row_ = true;
  }

  std::uint64_t get_group() { return brackets_.empty() ? context_.group : brackets_.back().group; }
  [[noreturn]] void throw_syntax_error(std::string_view cause) const {
    throw_parse_error(text_.line(), "{}", cause);
  }

  TextSource& text_;
  BoardAssembler& boards_;
  const ScanContext context_;
  const bool is_problem_ = boards_.request.is_problem;
  std::vector<Bracket> brackets_;
  /// The roles implied by the last title, by the last title that ends in a colon, and by the
  /// current statement.
  Role title_ = Role::none, key_ = Role::none, role_ = Role::none;
  TableScanner tables_{text_, boards_};
  /// Whether the current line is a record of a table, and therefore must be a board.
  bool is_table_record_ = false;
  JsonReader json_reader_{boards_};
  /// Whether a previous line started with a JSON object.
  bool is_json_lines_ = false;
  /// The number of cells in the previous row.
  std::size_t width_ = 0;
  RowBuilder row_{text_};
  /// Whether only punctuation has followed the previous board or square.
  bool is_after_row_ = false;
};

}  // namespace

void scan_text(TextSource& text, BoardAssembler& boards, ScanContext context) {
  Scanner(text, boards, context).scan_lines();
}

}  // namespace nqueens::io
