#include "io/read/layout.hpp"

#include <map>
#include <ranges>
#include <set>

namespace nqueens::io {
namespace {

// Returns whether `row` is a 1 with blank cells beside it.
bool is_padded_one(const Row& row) {
  return !row.is_bracketed && row.cells.size() > 1 &&
         std::ranges::equal(trim_blanks(row.cells), std::array{1});
}

// Returns whether `rows` are single numbers in the same column of a wider table. The ones of a grid
// would lie in different columns.
bool is_padded_column(std::span<const Row> rows) {
  std::set<std::ptrdiff_t> columns;
  bool has_other_number = false;
  for (const Row& row : rows) {
    const Cells cells = trim_blanks(row.cells);
    if (cells.empty()) continue;
    if (!row.is_lone() && !is_padded_one(row)) return false;
    columns.insert(cells.data() - row.cells.data());
    has_other_number |= row.is_lone() && row.cells.size() > 1;
  }
  return has_other_number && columns.size() == 1;
}

}  // namespace

Layout::Layout(std::span<const Row> rows, const ReadRequest& request) : request_(request) {
  if (is_problem_column(rows)) {
    shape = Shape::lists;
    has_column_per_line = true;
    return;
  }
  has_padded_numbers_ = !request.is_problem && is_padded_column(rows);
  if (has_padded_numbers_) {
    shape = infer_shape_without_cells(rows);
    return;
  }
  if (detect_marks_among_blanks(rows)) return;
  std::vector<Cells> sample;
  const Row* first = nullptr;
  for (const Row& row : rows) {
    if (trim_blanks(row.cells).empty() || row.is_lone() || is_rule(row)) continue;
    if (sample.empty()) first = &row;
    sample.push_back(trim_blanks(row.cells));
  }
  if (first == nullptr) shape = infer_shape_without_cells(rows);
  if (first != nullptr && first->notation == Notation::cells) {
    find_numbering(sample);
    shape = infer_shape(sample, first->cells.size(), rows);
  }
  if (shape == Shape::grids) classify_marks(sample);
  if (shape != Shape::lists || first == nullptr) return;
  has_dashes_as_squares_ = request.is_problem && has_cell(first->cells, cell::dash);
  if (!request.is_problem && !first->is_bracketed) check_not_wrapped(sample, first->line);
}

bool Layout::strip_decoration(Row& row) {
  if (has_padded_numbers_ && is_padded_one(row)) row.lone_number = "1";
  if (row.lone_number.size() >= 4) split_digits(row);
  const Cells cells = trim_blanks(row.cells);
  if (cells.empty() || row.is_lone() || row.notation != Notation::cells) return true;
  consecutive_rule_count_ = is_rule(row) ? consecutive_rule_count_ + 1 : 0;
  if (consecutive_rule_count_ == cells.size() && shape == Shape::grids)
    throw_parse_error(row.line, "these are rules, or a board without queens; put // before them");
  if (consecutive_rule_count_ > 0 || std::exchange(has_header_, false) ||
      (shape == Shape::grids && cells.size() > 2 && is_identity_permutation(cells)))
    return false;
  if (row_number_count > 0 && cells[0] >= 0) {
    const bool has_both = row_number_count == 2 && has_same_ends(cells);
    row.cells = {cells.data() + 1, has_both ? &cells.back() : &Cells(row.cells).back() + 1};
  }
  if (folds_capital_o_) std::ranges::replace(row.cells, cell::capital_o, cell::letter_o);
  if (shape == Shape::grids && has_cell(row.cells, cell::ellipsis)) expand_ellipses(row);
  return true;
}

bool Layout::could_be_grid(Cells cells) {
  return has_grid_marks(cells) ||
         (cells.size() > 3 && !has_number_above_one(cells.subspan(1, cells.size() - 2)) &&
          (cells.back() <= 1 || has_same_ends(cells)));
}

bool Layout::is_problem_column(std::span<const Row> rows) const {
  if (!request_.is_problem || rows.size() < 4) return false;
  return std::max(request_.n, rows[0].stated_n) != 0 &&
         std::ranges::all_of(rows, [](const Row& row) {
           return trim_blanks(row.cells).size() == 1 && !has_grid_marks(row.cells);
         });
}

bool Layout::is_rule(const Row& row) const {
  const Cells cells = trim_blanks(row.cells);
  const bool is_underline = cells[0] == cell::underscore && !row.is_bracketed;
  const bool is_heavy =
      !request_.is_problem && (cells[0] == cell::star || cells[0] == cell::hash || is_underline);
  return (is_heavy || (cells[0] == cell::dash && !has_dashes_as_squares_)) && cells.size() > 2 &&
         std::ranges::count(cells, cells[0]) == std::ssize(cells);
}

int Layout::count_numbered_rows(Sample rows, int step) {
  int row = 0;
  while (row < std::ssize(rows) && rows[row][0] == std::max(0, rows[0][0] + step * row)) ++row;
  return row;
}

void Layout::find_numbering(std::vector<Cells>& sample) {
  if (sample.size() > 1 && sample[0].size() > 2 && is_identity_permutation(sample[0])) {
    const bool is_wider = sample[1].size() == sample[0].size() + 1 && !is_permutation(sample[1]);
    if (is_wider && (sample[1][0] == 0 || sample[1][0] == 1)) row_number_count = 1;
    has_header_ = row_number_count == 1 || could_be_grid(sample[1]) || request_.has_header;
    if (has_header_) sample.erase(sample.begin());
  }
  const Cells top = sample[0];
  const bool is_grid = std::ranges::any_of(sample, has_grid_marks) || could_be_grid(top);
  if (is_grid &&
      (count_numbered_rows(sample, 1) >= 3 || (top[0] > 1 && count_numbered_rows(sample, -1) >= 3)))
    row_number_count = has_same_ends(top) && has_same_ends(sample[2]) ? 2 : 1;
  if (!is_grid && top.size() > 4 && top[0] <= 1 && !is_permutation(top) &&
      is_permutation(top.subspan(1)) &&
      count_numbered_rows(sample, 1) >= std::max<std::ptrdiff_t>(2, std::ssize(sample)))
    row_number_count = 1;
  for (Cells& cells : sample) {
    if (row_number_count > 0 && cells[0] >= 0 && cells.size() > 2)
      cells = cells.subspan(1, cells.size() - row_number_count);
  }
}

Shape Layout::infer_shape(Sample sample, std::size_t width, std::span<const Row> rows) const {
  const Cells top = sample[0];
  // As the only row of a problem, ",,4,2,," is a list with free rows.
  const bool is_padded = request_.is_problem && sample.size() == 1 && width > 3;
  if (top.size() == 2 && std::min(top[0], top[1]) >= 0 && !is_padded) return Shape::squares;
  if (std::ranges::any_of(sample, has_grid_marks) && could_be_grid(top)) return Shape::grids;
  if (has_number_above_one(top) || has_cell(top, cell::minus_one)) return Shape::lists;
  if (std::ranges::any_of(sample, has_number_above_one) && width == top.size()) return Shape::lists;
  // A single row of zeros and ones is a list too, unless it is a whole grid.
  const auto is_as_wide = [&](const Row& row) { return row.cells.size() == width; };
  const bool has_more = std::ranges::count_if(rows, is_as_wide) > (has_header_ ? 2 : 1);
  const bool is_flat = get_flat_grid_size(top) != 0 && request_.n != std::ssize(top);
  return sample.size() > 1 || has_more || is_flat ? Shape::grids : Shape::lists;
}

bool Layout::detect_marks_among_blanks(std::span<const Row> rows) {
  int mark = cell::blank;
  std::size_t mark_count = 0;
  std::size_t blank_count = 0;
  for (const Row& row : rows) {
    for (const int value : row.cells) {
      if (mark == cell::blank) mark = value;
      if (value != cell::blank && value != mark) return false;
      ++(value == cell::blank ? blank_count : mark_count);
    }
  }
  if (!cell::is_empty_mark(mark) || rows.size() < 4 || 3 * mark_count > blank_count) return false;
  shape = Shape::grids;
  has_blank_squares = true;
  // In a problem, the mark could be a queen or a block, so the grid reader rejects it.
  if (!request_.is_problem) queen = mark;
  return true;
}

Shape Layout::infer_shape_without_cells(std::span<const Row> rows) {
  const int n = std::max(request_.n, rows.empty() ? 0 : rows[0].stated_n);
  const int max_value = std::max(n, 999);
  const auto is_short = [&](const Row& row) {
    return (row.is_lone() || is_padded_one(row)) && trim_blanks(row.cells)[0] <= max_value;
  };
  const auto numbers = std::ranges::count_if(rows, is_short);
  has_column_per_line = !request_.is_problem && n > 3 && numbers >= std::min(n, 16);
  has_digit_lists = !has_column_per_line;
  const bool is_blank = rows.size() > 1 && std::ranges::none_of(rows, &Row::is_lone);
  return request_.is_problem && is_blank ? Shape::grids : Shape::lists;
}

void Layout::classify_marks(Sample sample) {
  const auto any_has = [&](auto... marks) {
    return std::ranges::any_of(sample,
                               [&](Cells cells) { return (has_cell(cells, marks) || ...); });
  };
  std::map<int, std::size_t> empty_mark_counts;
  for (const Cells cells : sample) {
    for (const int mark : cells) {
      if (mark == 0 || cell::is_empty_mark(mark)) ++empty_mark_counts[mark];
    }
  }
  // Solutions have no blocked squares, so a block's mark can stand for the queen.
  const bool has_queen = request_.is_problem || any_has(cell::queen, 1);
  // O and o are one mark in solutions that have a third mark.
  folds_capital_o_ =
      !request_.is_problem && empty_mark_counts.contains(cell::letter_o) &&
      empty_mark_counts.contains(cell::capital_o) &&
      (has_queen || empty_mark_counts.size() > 2 || any_has(cell::cross, cell::star, cell::hash));
  if (folds_capital_o_)
    empty_mark_counts[cell::letter_o] += empty_mark_counts.extract(cell::capital_o).mapped();
  has_blank_squares = empty_mark_counts.empty() && !any_has(cell::ellipsis);
  has_dashes_as_squares_ =
      request_.is_problem && empty_mark_counts.size() == empty_mark_counts.count(cell::dash);
  if (!sample.empty() && has_cell(sample[0], 0)) bit_row_width_ = sample[0].size();
  for (const Cells cells : sample) {
    const auto block = std::ranges::find_if(cells, cell::is_block);
    if (!has_queen && queen == cell::queen && block != cells.end()) queen = *block;
    max_grid_width_ = std::min(max_grid_width_,
                               std::ssize(cells) + 2 * std::ranges::count(cells, cell::ellipsis));
  }
  if (has_queen || queen != cell::queen || empty_mark_counts.size() != 2) return;
  // Of two marks, the queen is the one on at most a quarter of the squares.
  const auto [rare, common] =
      std::ranges::minmax(empty_mark_counts | std::views::transform([](const auto& entry) {
                            return std::pair(entry.second, entry.first);
                          }));
  if (3 * rare.first <= common.first) queen = rare.second;
}

void Layout::check_not_wrapped(Sample sample, std::uint64_t line) {
  for (std::vector<int> joined; const Cells cells : sample) {
    joined.append_range(cells);
    if (!is_permutation(joined)) continue;
    if (joined.size() == cells.size()) return;
    throw_parse_error(line, "a board of {} columns is wrapped; put it on one line", joined.size());
  }
}

void Layout::split_digits(Row& row) const {
  std::vector<int> digits(row.lone_number.begin(), row.lone_number.end());
  for (int& digit : digits) digit -= '0';
  if (row.is_labelled && (!has_number_above_one(digits) || is_identity_permutation(digits))) return;
  const int n = request_.n != 0 || row.stated_n != std::ssize(digits) ? request_.n : row.stated_n;
  const bool is_list = n != 0 ? n == std::ssize(digits) && std::ranges::max(digits) <= n
                              : is_permutation(digits) || (request_.is_problem && digits[0] == 0);
  if (digits.size() == bit_row_width_ ? !has_number_above_one(digits) : has_digit_lists && is_list)
    std::tie(row.cells, row.lone_number) = std::pair(digits, "");
}

void Layout::expand_ellipses(Row& row) const {
  const std::ptrdiff_t ellipses = std::ranges::count(row.cells, cell::ellipsis);
  const std::ptrdiff_t long_ellipsis_count =
      max_grid_width_ - std::ssize(trim_blanks(row.cells)) - ellipses;
  std::ptrdiff_t ellipsis_index = 0;
  for (const int cell : std::exchange(row.cells, {})) {
    const int dots = cell != cell::ellipsis ? 0 : ellipsis_index++ < long_ellipsis_count ? 3 : 2;
    row.cells.insert(row.cells.end(), std::max(dots, 1), dots > 0 ? cell::dot : cell);
    const bool is_between =
        dots == 0 && cell != cell::dot && ellipsis_index > 0 && ellipsis_index < ellipses;
    if (long_ellipsis_count < (is_between && long_ellipsis_count != 0 ? ellipses : 0) ||
        long_ellipsis_count > ellipses)
      throw_parse_error(row.line,
                        "it is unclear which ellipsis stands for how many dots; write them out");
  }
}

}  // namespace nqueens::io
