#include "io/read/skipped_lines.hpp"

#include "io/read/lines.hpp"

namespace nqueens::io {

void SkippedLines::add_line(std::string_view line, std::uint64_t line_number) {
  for (const std::string_view marks : pattern::marks_field.find_all(line)) {
    if (!is_digits(marks)) add_marks(marks, line_number);
  }
  if (std::ranges::count_if(line, is_digit) < 2) return;
  if (pattern::leading_pair.find(line)) add_candidate(Content::pair, 2, line_number);
  if (!pattern::digit_run.find(line) && !pattern::number_run.find(line)) return;
  const std::string masked_line = mask_dates(line);
  for (const std::string_view digits : pattern::digit_run.find_all(masked_line)) {
    // Within a sentence, a number with a digit that no column has is a statistic.
    if (digits.data() == masked_line.data() || std::ranges::max(digits) - '0' <= std::ssize(digits))
      add_digits(digits, line_number);
  }
  for (const std::string_view numbers : pattern::number_run.find_all(masked_line))
    add_candidate(Content::number_list, pattern::digits.find_all(numbers).size(), line_number);
}

void SkippedLines::add_digits(std::string_view digits, std::uint64_t line_number) {
  add_candidate(Content::digit_list, digits.size(), line_number);
  // A round number such as 1000 is more likely a statistic than a row of a grid.
  if (std::ranges::max(digits) <= '1' && (digits[0] == '0' || digits.size() >= 16))
    add_candidate(Content::marks, digits.size(), line_number);
}

void SkippedLines::add_marks(std::string_view marks, std::uint64_t line_number) {
  // A run of one mark is a rule.
  if (marks.size() >= 4 && marks.find_first_not_of(marks[0]) != std::string_view::npos)
    add_candidate(Content::marks, marks.size(), line_number);
}

void SkippedLines::reject_symbol_grid(std::string_view line, std::uint64_t line_number) {
  if (!line.contains(TextSource::foreign) || !pattern::symbol_row.find(line)) return;
  const std::size_t symbol_count = pattern::field_character.find_all(line).size();
  if (symbol_count != symbol_count_ || line_number != last_symbol_line_ + 1)
    first_symbol_line_ = line_number;
  symbol_count_ = symbol_count;
  last_symbol_line_ = line_number;
  if (symbol_count >= 4 && line_number - first_symbol_line_ + 1 == symbol_count)
    throw_parse_error(
        first_symbol_line_,
        "this may be a grid with unknown marks; use Q for a queen and . for an empty square");
}

void SkippedLines::add_candidate(Content content, std::size_t size, std::uint64_t line_number) {
  candidates_.try_emplace({content, static_cast<int>(size)}, line_number);
}

bool SkippedLines::could_be_board(Content content, int size, const Layout& layout) const {
  switch (content) {
    case Content::digit_list: return layout.has_digit_lists && board_sizes_.contains(size);
    case Content::number_list: return layout.shape == Shape::lists && board_sizes_.contains(size);
    case Content::pair: return layout.shape == Shape::squares;
    case Content::marks:
      return layout.shape == Shape::grids && std::ranges::any_of(board_sizes_, [&](std::int64_t n) {
               return size == n || size == n * n;
             });
  }
  std::unreachable();
}

void SkippedLines::check_lines(const Layout& layout) const {
  for (const auto& [candidate, line_number] : candidates_) {
    if (could_be_board(candidate.first, candidate.second, layout))
      throw_parse_error(line_number,
                        "this line could hold a board; remove its words, or put // before them");
  }
}

}  // namespace nqueens::io
