// Converts JsonNode trees to rows.

#include "io/read/json.hpp"

#include "core/format_text.hpp"
#include "io/read/lines.hpp"

namespace nqueens::io {
namespace {

using JsonType = JsonNode::Type;

// Returns whether `value` is one cell: a number, a Boolean, null, one character or a short number
// in a string.
bool is_json_cell(const JsonNode& value) {
  if (value.type != JsonType::string) return !value.is_container();
  return value.get_text().size() < (is_digits(value.get_text()) ? 4 : 2);
}

bool is_cell_array(const JsonNode& value) {
  if (value.type != JsonType::array || !value.get_packed_elements<JsonSquare>().empty())
    return false;
  bool has_only_cells = true;
  for (const JsonNode& element : value) has_only_cells = has_only_cells && is_json_cell(element);
  return has_only_cells;
}

bool has_short_keys(SquareSyntax syntax) {
  return syntax == SquareSyntax::r_c || syntax == SquareSyntax::x_y;
}

// Returns whether the packed squares of `array` have keys that any points could have, as those of a
// plot do, and cannot be the queens of a board.
bool is_other_point_array(const JsonNode& array) {
  const std::span<const JsonSquare> points = array.get_packed_elements<JsonSquare>();
  if (!std::ranges::all_of(points, has_short_keys, &JsonSquare::syntax)) return false;
  const auto is_outside_board = [&](const JsonSquare& point) {
    return std::max(point.square.row, point.square.column) > std::ssize(points);
  };
  return points.size() < 4 || points.size() != array.element_count ||
         std::ranges::any_of(points, is_outside_board);
}

// Returns whether `member` is the result of a search. Null means that there is no solution, whereas
// a number, a Boolean or a word only describes another member.
bool is_solution_member(const JsonNode& member) {
  if (member.key == "solutions" && member.type == JsonType::array)
    return member.element_count > 0 || member.has_streamed_elements;
  if (member.key != "solution") return false;
  if (member.type == JsonType::string)
    return !is_json_cell(member) && (std::ranges::any_of(member.get_text(), is_digit) ||
                                     !has_non_mark_letter(member.get_text()));
  return member.is_container() || member.type == JsonType::null;
}

int convert_json_cell(const JsonNode& value) {
  if (value.type == JsonType::null) return cell::dot;
  if (value.type != JsonType::string)
    return value.number == -1 ? cell::minus_one : get_whole_number(value);
  if (value.get_text().empty() || value.get_text() == " ") return cell::dot;
  if (is_digits(value.get_text())) return parse_saturated(value.get_text());
  if (!cell::is_mark(value.get_text()[0])) throw_unexpected_cell(value.line, value.get_text());
  return cell::cell_by_mark[value.get_text()[0]];
}

[[noreturn]] void throw_mixed_array(std::uint64_t line) {
  throw_parse_error(line, "an array mixes cells and lists");
}

}  // namespace

int get_whole_number(const JsonNode& value) {
  if (value.is_digit_string()) return parse_saturated(value.get_text());
  if (value.type != JsonType::number && value.type != JsonType::boolean)
    throw_parse_error(value.line, "expected a whole number for the key {}",
                      quote_excerpt(value.key));
  const auto number = static_cast<int>(std::clamp<double>(value.number, 0, max_huge_n + 1));
  if (number != value.number && number <= max_huge_n)
    throw_parse_error(value.line, "expected a whole number, not '{}'", value.number);
  return number;
}

std::optional<SquareMembers> find_square_members(const JsonNode& object, bool is_problem) {
  const bool has_two_members = object.element_count == 2;
  if (is_problem && !has_two_members) return std::nullopt;
  for (const JsonNode& row : object) {
    const JsonNode* column = nullptr;
    SquareSyntax syntax = SquareSyntax::row_column;
    if (const std::string_view key = row.key; key == "row") {
      column = object.find_member("col");
      if (column == nullptr) column = object.find_member("column");
    } else if (has_two_members && (key == "r" || key == "x")) {
      column = object.find_member(key == "r" ? "c" : "y");
      syntax = key == "r" ? SquareSyntax::r_c : SquareSyntax::x_y;
    }
    if (column != nullptr) return SquareMembers{row, *column, syntax};
  }
  return std::nullopt;
}

void JsonReader::add_value(const JsonNode& value, ScanContext context) {
  switch (value.type) {
    case JsonType::object: return add_object(value, context);
    case JsonType::array: return add_array(value, context);
    case JsonType::string: return add_string(value, context);
    default: throw_mixed_array(value.line);
  }
}

void JsonReader::add_array(const JsonNode& array, ScanContext context) {
  const std::span<const int> numbers = array.get_packed_elements<int>();
  if (!is_cell_array(array)) {
    if (!numbers.empty()) throw_mixed_array(array.line);
    context.group = ++boards_.group_count;
    if (is_problem_ || context.role != Role::unknown || !is_other_point_array(array)) {
      for (const JsonSquare& square : array.get_packed_elements<JsonSquare>())
        add_square(square, context);
    }
    for (const JsonNode& element : array) add_value(element, context);
    return;
  }
  // Under an unknown key, up to three numbers are statistics.
  if (context.role == Role::unknown && !is_problem_ && context.group == 0 &&
      array.element_count < 4)
    return;
  reset_row(array.line, context);
  row_.is_bracketed = true;
  row_.cells.assign_range(numbers);
  for (const JsonNode& element : array) row_.cells.push_back(convert_json_cell(element));
  // A single long number, as in [2413], may be a list of digits.
  if (array.element_count == 1 && row_.cells[0] >= 1000)
    row_.lone_number =
        format_text("{:.0f}", numbers.empty() ? (*array.begin()).number : numbers[0]);
  boards_.add_row(row_);
}

void JsonReader::add_string(const JsonNode& string, ScanContext context) {
  const std::string& text = string.get_text();
  if (context.role == Role::unknown && !is_problem_)
    return boards_.add_skipped_string(text, string.line);
  const bool is_grid_row = !text.empty() && std::ranges::all_of(text, [](char mark) {
    return cell::cell_by_mark[mark] < 0;
  });
  if (!is_grid_row) {
    TextSource source(text, string.line);
    return scan_text(source, boards_, context);
  }
  reset_row(string.line, context);
  row_.is_bracketed = true;
  for (const char mark : text) row_.cells.push_back(cell::cell_by_mark[mark]);
  boards_.add_row(row_);
}

void JsonReader::add_object(const JsonNode& object, ScanContext context) {
  // Short keys denote any point in a member's value, as in "position": {"x": 10, "y": 20}.
  const bool accepts_short_keys = context.role != Role::unknown && object.key.empty();
  if (const auto members = find_square_members(object, is_problem_);
      members && (accepts_short_keys || !has_short_keys(members->syntax))) {
    const Square square{get_whole_number(members->row), get_whole_number(members->column)};
    return add_square({square, object.line, members->syntax}, context);
  }
  const auto is_size = [](const JsonNode& member) {
    return member.key == "n" || member.key == "size";
  };
  const JsonNode* solution = nullptr;
  for (const JsonNode& member : object) {
    if (is_size(member)) boards_.set_stated_size(get_whole_number(member), member.line);
    if (!is_problem_ && is_solution_member(member)) solution = &member;
  }
  context.group = ++boards_.group_count;
  for (const JsonNode& member : object) {
    if (member.type == JsonType::null || is_size(member)) continue;
    if (solution == nullptr || !try_ignore_member(member, *solution))
      add_member(object, member, context);
  }
}

bool JsonReader::try_ignore_member(const JsonNode& member, const JsonNode& solution) {
  constexpr std::size_t max_named_keys = 8;
  if (member.key.starts_with("solution")) return false;
  const bool depends_on_key =
      member.type == JsonType::string || !member.get_packed_elements<JsonSquare>().empty();
  const bool is_other_data =
      solution.type != JsonType::null &&
      (is_cell_array(member) || (depends_on_key && get_key_role(member.key) == Role::unknown));
  if (!is_other_data && member.key != "queens" && member.key != "board") return false;
  if (member.element_count >= 4 && boards_.ignored_keys.size() < max_named_keys)
    boards_.ignored_keys.insert(quote_excerpt(member.key));
  return true;
}

void JsonReader::add_member(const JsonNode& object, const JsonNode& member, ScanContext context) {
  const std::string_view key = member.key;
  const Role key_role = key == "value" && !is_problem_ ? Role::none : get_key_role(member.key);
  const Role role = is_problem_ ? combine_roles(context.role, key_role) : key_role;
  if (!is_problem_ &&
      (role == Role::blocks || key == "costs" || key == "statistics" || key == "stats"))
    return;
  if (member.type == JsonType::string && pattern::descriptive_name.find(key)) return;
  // MiniZinc repeats the solution in each section of its output.
  if (key == "output" && member.type == JsonType::object && member.element_count > 0 &&
      object.find_member("sections") != nullptr)
    return add_value(*member.begin(), {0, Role::none, true});
  // A number under this key is an index, or a board's digits.
  if (member.type == JsonType::number && key == "solution" && !is_problem_)
    return boards_.add_skipped_string(format_text("{:.0f}", member.number), member.line);
  if (member.type == JsonType::number && !key.empty() && is_digit(key.back())) {
    if (const Match variable = pattern::indexed_key.find(key)) {
      Square square{parse_saturated(variable[1]), get_whole_number(member)};
      if (pattern::column_first.find(key)) std::swap(square.row, square.column);
      return add_square({square, member.line, SquareSyntax::variable}, context);
    }
  }
  if (member.is_container() ||
      (member.type == JsonType::string && (role != Role::unknown || !is_problem_)))
    return add_value(member, {0, role, true});
  if (is_problem_ && !pattern::descriptive_name.find(key))
    throw_parse_error(member.line, "the key {} is not known; a board has n, queens and blocked",
                      quote_excerpt(key));
}

void JsonReader::add_square(const JsonSquare& square, ScanContext context) {
  reset_row(square.line, context);
  row_.cells = {square.square.row, square.square.column};
  row_.is_bracketed = square.syntax == SquareSyntax::pair;
  if (square.syntax == SquareSyntax::row_column || square.syntax == SquareSyntax::r_c)
    row_.notation = Notation::named;
  boards_.add_row(row_);
}

void JsonReader::reset_row(std::uint64_t line, ScanContext context) {
  row_.cells.clear();
  row_ = {
      .cells = std::move(row_.cells), .line = line, .group = context.group, .role = context.role};
}

Role JsonReader::get_key_role(const std::string& key) {
  constexpr std::size_t max_cached_keys = 256;
  if (const auto cached = key_roles_.find(key); cached != key_roles_.end()) return cached->second;
  const Role role = parse_role(key);
  if (key_roles_.size() < max_cached_keys) key_roles_.emplace(key, role);
  return role;
}

}  // namespace nqueens::io
