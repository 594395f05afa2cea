#include "io/read/table.hpp"

#include <map>
#include <ranges>

#include "core/format_text.hpp"

namespace nqueens::io {
namespace {

bool is_number_field(std::string_view field) { return parse_number<double>(field).has_value(); }

}  // namespace

std::optional<Table> Table::parse_header(TableLine line, std::uint64_t line_number) {
  if (std::ranges::none_of(line.text, is_letter)) return std::nullopt;
  const std::size_t offset = line.text.find_first_of(",;\t|");
  const char delimiter = offset == std::string_view::npos ? ' ' : line.text[offset];
  std::vector<std::string_view> names;
  split_table_fields(line, delimiter, names);
  while (!names.empty() && names.back().empty()) names.pop_back();
  if (names.size() < 2) return std::nullopt;
  Table table(line.text, delimiter, names, line_number);
  if (delimiter == ' ' && trim_start(line.text, " ").contains("  ")) {
    // The names of aligned output may contain single spaces, as "row 1" and "time (s)" do.
    Table aligned(line.text, delimiter, pattern::aligned_name.find_all(line.text), line_number);
    if (aligned.has_board_names() && aligned.board_columns_.size() >= table.board_columns_.size())
      return aligned;
  } else if (delimiter == ' ' && !table.has_board_names()) {
    return std::nullopt;  // Words between single spaces are a title.
  }
  if (!table.has_board_names()) table.select_unnamed_columns();
  return table;
}

Table::Table(std::string_view header, char delimiter, std::span<const std::string_view> names,
             std::uint64_t line_number)
    : header_(header), names_(names.begin(), names.end()), delimiter_(delimiter) {
  if (!find_series_columns(line_number)) find_square_columns();
}

void Table::select_unnamed_columns() {
  const bool has_index = pattern::index_name.find(names_[0]) && delimiter_ != ' ';
  std::vector indices(std::from_range, std::views::iota(has_index ? 1UZ : 0UZ, names_.size()));
  const auto is_statistic = [&](std::size_t index) {
    return static_cast<bool>(pattern::statistic_name.find(names_[index]));
  };
  if (std::ranges::count_if(indices, std::not_fn(is_statistic)) >= 4)
    std::erase_if(indices, is_statistic);
  if (indices.size() < names_.size()) select_columns(std::move(indices));
}

void Table::find_square_columns() {
  std::vector<std::size_t> indices;
  std::string initials;
  for (std::size_t index = 0; index < names_.size(); ++index) {
    if (const Match name = pattern::coordinate_name.find(names_[index])) {
      indices.push_back(index);
      initials += name[1][0];
      continue;
    }
    // A sentence may mention rows and columns.
    if (delimiter_ == ' ' && !pattern::index_name.find(names_[index])) return;
    if (std::ranges::any_of(names_[index], is_digit)) return;
  }
  has_oriented_squares_ = initials == "rc" || initials == "cr";
  if (!has_oriented_squares_ && initials != "xy" && initials != "yx") return;
  kind_ = Kind::squares;
  is_column_first_ = initials == "cr";
  select_columns(std::move(indices));
}

bool Table::find_series_columns(std::uint64_t line_number) {
  // Maps a name with # for its number to pairs of that number and the name's index. The key of the
  // letters a, b, c and so on is empty.
  std::map<std::string, std::vector<std::pair<int, std::size_t>>> series_by_key;
  for (std::size_t index = 0; index < names_.size(); ++index) {
    const std::string& name = names_[index];
    // Between spaces, row(1) is a fact.
    if (delimiter_ == ' ' && name.contains('(')) continue;
    if (const Match parts = pattern::numbered_name.find(name)) {
      series_by_key[format_text("{}#{}", parts[1], parts[3])].emplace_back(
          parse_saturated(parts[2]), index);
    } else if (names_[0].empty() && index > 0 && name == std::to_string(index - 1)) {
      // pandas numbers the columns from 0, and leaves the index column unnamed.
      series_by_key["index"].emplace_back(parse_saturated(name), index);
    } else if (name.size() == 1 && name[0] == 'a' + std::ssize(series_by_key[""])) {
      series_by_key[""].emplace_back(name[0] - 'a', index);
    }
  }
  for (auto& [key, series] : series_by_key) {
    std::ranges::sort(series);
    std::vector<int> numbers;
    std::vector<std::size_t> indices;
    for (const auto& [number, index] : series) {
      numbers.push_back(number);
      indices.push_back(index);
    }
    const std::size_t min_size = key.empty() || series.size() < names_.size() ? 4 : 2;
    if (series.size() < min_size || !is_permutation(numbers)) continue;
    if (kind_ == Kind::series)
      throw_parse_error(
          line_number,
          "both the columns from {} and those from {} could be the board; remove one set",
          quote_excerpt(names_[board_columns_[0]]), quote_excerpt(names_[indices[0]]));
    kind_ = Kind::series;
    select_columns(std::move(indices));
  }
  return kind_ == Kind::series;
}

void Table::find_board_cell(std::uint64_t line_number) {
  std::vector<std::size_t> named_columns;
  std::vector<std::size_t> list_columns;
  for (std::size_t index = 0; index < names_.size(); ++index) {
    if (fields_[index].size() < 4) continue;
    if (pattern::board_name.find(names_[index])) named_columns.push_back(index);
    if (pattern::list_cell.find(fields_[index])) list_columns.push_back(index);
  }
  // Names with spaces may be a title, which cannot select among several boards on a line.
  const bool may_be_title = header_.contains(' ') && list_columns.size() > 1;
  const bool is_named =
      !may_be_title && named_columns.size() == 1 &&
      (list_columns.empty() || std::ranges::contains(list_columns, named_columns[0]));
  const std::vector<std::size_t>& candidates = is_named ? named_columns : list_columns;
  if (candidates.size() > 1)
    throw_parse_error(line_number,
                      "both column {} and column {} could be the board; name one 'solution'",
                      quote_excerpt(names_[candidates[0]]), quote_excerpt(names_[candidates[1]]));
  has_board_cell_ = !candidates.empty();
  if (has_board_cell_) select_columns(candidates);
}

void Table::select_columns(std::vector<std::size_t> indices) {
  board_columns_ = std::move(indices);
  std::vector<bool> is_board_column(names_.size());
  for (const std::size_t index : board_columns_) is_board_column[index] = true;
  ignored_columns_.assign_range(
      std::views::iota(0UZ, names_.size()) |
      std::views::filter([&](std::size_t index) { return !is_board_column[index]; }));
  has_plain_records_ = ignored_columns_.empty() && std::ranges::is_sorted(board_columns_);
}

bool Table::is_summary() const {
  if (kind_ != Kind::series || fields_[0].empty() || !is_letter(fields_[0][0])) return false;
  if (pattern::summary_name.find(fields_[0])) return true;
  const auto empty_count = std::ranges::count_if(fields_, &std::string_view::empty);
  return std::ssize(fields_) - empty_count <= 2 && pattern::leading_word.find(fields_[0]);
}

bool Table::is_left_of_header(std::string_view line) const {
  const std::size_t header_indent = header_.find_first_not_of(' ');
  return delimiter_ == ' ' && header_indent >= 2 &&
         std::cmp_less(fields_[0].end() - line.begin(), header_indent);
}

void Table::detect_unnamed_index(std::string_view line) {
  has_seen_record_ = true;
  // The row numbers of a grid are left to Layout.
  if (fields_.size() != names_.size() + 1 ||
      (has_plain_records_ && has_board_names() && !has_only_numbers()))
    return;
  const bool is_first_number = fields_[0] == "0" || fields_[0] == "1";
  // Two texts at the end are more likely one cell with an unquoted delimiter.
  has_unnamed_index_ = is_left_of_header(line) || (has_board_names() && is_first_number &&
                                                   is_number_field(fields_[names_.size() - 1]));
  if (has_unnamed_index_ && has_board_names()) has_plain_records_ = false;
}

bool Table::is_record(std::string_view line) const {
  if (fields_.size() == names_.size()) {
    // If the second field ends with the first name, then the first field is an index, and some name
    // has been split at a space.
    return !is_left_of_header(line) || has_plain_records_ ||
           std::cmp_not_equal(fields_[1].end() - line.begin(),
                              header_.find(names_[0]) + names_[0].size());
  }
  if (!has_board_names() && !has_board_cell_) return false;
  // Ignored columns at the end may be missing, or may contain an unquoted delimiter.
  const std::size_t end_column = std::ranges::max(board_columns_) + 1;
  if (fields_.size() < std::max(2UZ, end_column) || end_column == names_.size()) return false;
  if (delimiter_ == ' ') return fields_.size() == board_columns_.size() && has_only_numbers();
  return fields_.size() < names_.size() || !is_number_field(fields_[end_column]);
}

bool Table::has_only_numbers() const { return std::ranges::all_of(fields_, is_number_field); }

bool Table::could_be_misread(bool is_first_record) const {
  if (!has_board_names() || !is_number_field(fields_[0])) return false;
  const std::size_t number_count = std::ranges::count_if(fields_, is_number_field);
  if (!has_plain_records_)
    return number_count > board_columns_.size() ||
           (number_count == board_columns_.size() && kind_ == Kind::series);
  if (!has_seen_record_ && kind_ == Kind::series && number_count >= 4 && has_only_numbers())
    return true;
  // Later plain records may be boards of other sizes, and a grid may have numbers at both ends.
  const auto is_bit = [](std::string_view field) { return field == "0" || field == "1"; };
  return is_first_record && number_count > names_.size() &&
         !std::ranges::all_of(std::span(fields_).subspan(1, names_.size()), is_bit);
}

void Table::check_record(std::uint64_t line_number, bool is_problem) const {
  for (const std::size_t index : board_columns_) {
    if (fields_[index].empty() && (has_square_names() || has_board_cell_))
      throw_parse_error(line_number,
                        "the cell in column {} is empty; fill it in or remove the line",
                        quote_excerpt(names_[index]));
  }
  // Any other column of a problem could change the meaning of its squares.
  if (!is_problem) return;
  for (const std::size_t index : ignored_columns_) {
    const std::string_view field = index < fields_.size() ? fields_[index] : "";
    if (pattern::queen_word.find(field) || pattern::block_word.find(field))
      throw_parse_error(
          line_number,
          "{} in column {} may tell queens from blocks; list each kind under a title of its own",
          quote_excerpt(field), quote_excerpt(names_[index]));
    if (!pattern::index_name.find(names_[index]) && !pattern::descriptive_name.find(names_[index]))
      throw_parse_error(
          line_number,
          "the column {} may be meant as part of the board; remove it, or name it 'comment'",
          quote_excerpt(names_[index]));
  }
}

bool Table::project_record(TextSource& text, bool is_problem) {
  if (has_plain_records_ && has_seen_record_ && kind_ == Kind::series && is_digit(text.peek()))
    return false;
  const std::string_view line = text.peek_whole_line();
  if (line == header_ || trim_start(line, "=-+ ").empty()) return false;
  if (!is_digit(line[0]) &&
      (pattern::leading_comment.find(line) || pattern::ignorable_line.find(line)))
    return false;
  const TableLine record{line, text.peek_original_text(line.size())};
  split_table_fields(record, delimiter_, fields_);
  while (fields_.size() > names_.size() && fields_.back().empty()) fields_.pop_back();
  if (is_summary() || std::ranges::all_of(fields_, &std::string_view::empty)) return false;
  const bool is_first_record = !has_seen_record_ && fields_.size() >= names_.size();
  if (is_first_record) detect_unnamed_index(line);
  if (has_unnamed_index_ ? fields_.size() != names_.size() + 1 : !is_record(line)) {
    if (!could_be_misread(is_first_record)) return false;
    throw_parse_error(text.line(),
                      "the {} fields of this record do not match the header's {} names; give each "
                      "column one name and one value",
                      fields_.size(), names_.size());
  }
  if (has_unnamed_index_) fields_.erase(fields_.begin());
  if (kind_ == Kind::unnamed && !has_board_cell_) find_board_cell(text.line());
  check_record(text.line(), is_problem);
  if (has_plain_records_) return has_board_names() && !line.contains(' ');
  join_board_fields(record);
  text.replace_next(line.size(), projection_);
  return true;
}

void Table::join_board_fields(TableLine record) {
  projection_.resize(record.text.size() + 1);
  auto output = projection_.begin();
  const bool has_letter_o = record.text.contains('o');
  for (const std::size_t index : board_columns_) {
    const std::string_view field = fields_[index];
    if (has_letter_o) {
      const std::size_t offset = field.begin() - record.text.begin();
      output =
          std::ranges::copy(
              restore_capital_o(std::string(field), record.original_text.substr(offset)), output)
              .out;
    } else {
      for (const char character : field) *output++ = character;
    }
    *output++ = ',';
  }
  projection_.erase(output - 1, projection_.end());
}

std::vector<std::string> Table::list_ignored_columns() const {
  std::vector<std::string> ignored_names;
  for (const std::size_t index : ignored_columns_) {
    if (!names_[index].empty()) ignored_names.push_back(quote_excerpt(names_[index]));
  }
  return ignored_names;
}

void Table::annotate_row(Row& row) const {
  row.may_have_other_columns = !has_board_names() && !has_board_cell_ &&
                               row.cells.size() == names_.size() - ignored_columns_.size();
  if (!has_oriented_squares_ || row.notation != Notation::cells ||
      trim_blanks(row.cells).size() != 2)
    return;
  row.notation = Notation::named;
  if (is_column_first_) std::ranges::reverse(row.cells);
}

}  // namespace nqueens::io
