#include "io/read/lines.hpp"

namespace nqueens::io {
namespace {

bool has_word(std::string_view text) { return static_cast<bool>(pattern::word.find(text)); }

// Returns whether `line`, which has more than cells, is more likely a damaged board than prose.
bool is_damaged_board(std::string_view line, std::size_t width) {
  if (!has_word(line)) return static_cast<bool>(pattern::cell_character.find(line));
  const std::size_t fields = pattern::field.find_all(line).size();
  const std::size_t cells = std::max(pattern::number_field.find_all(line).size(),
                                     pattern::marks_field.find_all(line).size());
  if (pattern::cell_run.find(line) || (cells > 2 && 3 * cells > 2 * fields)) return true;
  const bool is_half_cells = width > 3 && 2 * cells >= width && !pattern::leading_word.find(line);
  return fields == width && width > 1 && (!is_any_of(' ', line) || is_half_cells);
}

// Returns whether `body` is up to three numbers after `label`, as in "Models: 2".
bool is_statistic(std::string_view label, std::string_view body) {
  const Match figures = pattern::figures.find(body);
  if (!figures || !has_word(label)) return false;
  // One number may be a board with its digits run together, but not after "Solutions".
  return parse_role(label) == Role::unknown ||
         (figures[1].empty() && figures[3].empty() &&
          (figures[2].size() < 4 || !pattern::board_label.find(label)));
}

// Finds the first text in `line` that is certainly part of a board.
Match find_structure(std::string_view line) { return pattern::structure.find(line); }

}  // namespace

std::string mask_dates(std::string_view line) {
  std::string words(line);
  for (const std::string_view date : pattern::date.find_all(line))
    std::fill_n(&words[date.begin() - line.begin()], date.size(), 'w');
  return words;
}

std::optional<std::size_t> find_data_offset(std::string_view line, std::size_t width) {
  if (pattern::ignorable_line.find(line)) return {};
  const std::size_t number_size = pattern::line_tag.find(line)[0].size();
  if (pattern::only_cells.find(line.substr(number_size))) return number_size;

  const std::string words = mask_dates(line);
  const Match structure = find_structure(words);
  const std::size_t start = structure ? structure[0].data() - words.data()
                                      : std::max(number_size, words.find_last_of(":=>") + 1);
  const std::string_view label = std::string_view(words).substr(0, start);
  const std::string_view body = std::string_view(words).substr(start);
  const bool has_index = !structure && is_any_of('[', label);
  if ((has_index || pattern::cells_in_label.find(label)) && is_damaged_board(label, 0)) return 0;
  if (is_statistic(label, body)) return std::nullopt;
  const bool is_data =
      structure || is_damaged_board(body, start == 0 ? width : 0) || pattern::data_body.find(body);
  return is_data ? std::optional(start) : std::nullopt;
}

Role parse_role(std::string_view name) {
  const Match words = pattern::known_words.find(name);
  if (!words) return Role::unknown;
  return combine_roles(words[1].empty() ? Role::none : Role::queens,
                       words[2].empty() ? Role::none : Role::blocks);
}

}  // namespace nqueens::io
