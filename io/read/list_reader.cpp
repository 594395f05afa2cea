#include "core/format_text.hpp"
#include "io/read/shape_reader.hpp"

namespace nqueens::io {
namespace {

// Returns the size of a permutation that starts or ends `cells` and leaves few of them out, or 0.
std::size_t find_embedded_permutation(Cells cells) {
  constexpr std::size_t max_other_columns = 8;
  const std::size_t min_size =
      std::max(4UZ, cells.size() - std::min(cells.size() / 2, max_other_columns));
  for (std::size_t size = min_size; size < cells.size(); ++size) {
    if (is_permutation(cells.first(size)) || is_permutation(cells.last(size))) return size;
  }
  return 0;
}

/// Reads lists of columns, which have a whole board in each row.
class ListReader final : public ShapeReader {
 public:
  using ShapeReader::ShapeReader;

  void add_row(const Row& row) override {
    if (trim_blanks(row.cells).empty() && !row.is_bracketed &&
        (!request.is_problem || first_line_ != 0))
      return;
    const auto is_dot = [](int mark) { return mark == cell::dot || mark == cell::ellipsis; };
    if (!request.is_problem && !row.cells.empty() && std::ranges::all_of(row.cells, is_dot))
      throw_parse_error(
          row.line, "these dots may stand for omitted boards; remove them, or put // before them");
    if (row.notation != Notation::cells || (row.cells.size() == 2 && !request.is_problem) ||
        has_grid_marks(row.cells))
      throw_mixed_shapes("lists of columns", row);
    if (row.role == Role::blocks) throw_parse_error(row.line, "give blocked squares as pairs");
    if (may_be_header_)
      throw_parse_error(first_line_,
                        "this is a header, or a board with a diagonal of queens; try --header");
    const Cells cells =
        request.is_problem ? extract_problem_cells(row) : extract_solution_cells(row);
    if (first_line_ == 0) {
      first_line_ = row.line;
      form = format_text("{} of {} from {}{}", request.is_problem ? "a list" : "lists",
                         request.by_column ? "rows" : "columns", *base_,
                         layout.row_number_count > 0 ? ", with numbered lines" : "");
      may_be_header_ = !request.is_problem && !row.is_bracketed && is_identity_permutation(cells);
    }
    board_.start(static_cast<int>(cells.size()), row.line, row.stated_n);
    board_.base = *base_;
    board_.add_list(cells, request);
    if (!board_.error_message.empty() && !cells.empty() && !request.base && !request.is_problem)
      board_.error_message += format_text("; line {} has {} 0, so columns count from {}",
                                          first_line_, *base_ == 0 ? "a" : "no", *base_);
    if (!may_be_header_) emit_board(board_);
  }

  void end_board(int /*n*/) override {
    if (std::exchange(may_be_header_, false)) emit_board(board_);
  }

 private:
  Cells extract_solution_cells(const Row& row) {
    // Blanks at the ends are cells too, if the columns need them.
    Cells cells = trim_blanks(row.cells);
    if (!cells.empty() && std::ranges::max(cells) > std::ssize(cells)) cells = row.cells;
    const auto invalid_index =
        std::ranges::find_if(cells, [](int cell) { return cell < 0; }) - cells.begin();
    if (invalid_index < std::ssize(cells))
      throw_parse_error(row.line, "expected a column's number, but cell {} is empty, a mark or -1",
                        invalid_index + 1);
    if (row.may_have_other_columns) reject_other_columns(cells, row);
    // A solution has a queen in the leftmost column, so the first board shows the base.
    if (!base_) base_ = has_cell(cells, 0) ? 0 : 1;
    const auto size = static_cast<int>(cells.size());
    if ((row.role != Role::unknown && size == board_.n) || size == 0 || is_permutation(cells))
      return cells;
    // A list of n columns with a repeat is what a failed search prints.
    if (size > 1 && size == std::max(request.n, row.stated_n) && std::ranges::max(cells) <= size &&
        std::ranges::min(cells) >= *base_)
      return cells;
    // Numbers that may be something other than a board must not be reported as invalid.
    const bool has_many_repeats = size >= 8 && 2 * std::ranges::max(cells) <= size;
    const bool is_sparse = size >= 4 && std::ranges::count(cells, 0) == size - 1;
    if (row.role == Role::unknown || size == 1 ||
        (size != request.n && (first_line_ != 0 || has_many_repeats || is_sparse)))
      throw_parse_error(
          row.line,
          "these numbers may be no board; give each board a line, and put // before figures");
    return cells;
  }

  // Rejects a record that is no board as a whole, but has one beside further columns.
  void reject_other_columns(Cells cells, const Row& row) const {
    if (std::ssize(cells) == std::max(request.n, row.stated_n) || is_permutation(cells)) return;
    if (const std::size_t size = find_embedded_permutation(cells); size != 0)
      throw_parse_error(row.line,
                        "the board may be only {} of these {} columns; name its columns row1, row2 "
                        "and so on, or specify n = {}",
                        size, cells.size(), cells.size());
  }

  // A free row has a mark, a blank or -1; or 0, if the columns count from 1.
  Cells extract_problem_cells(const Row& row) {
    const Cells filled = trim_blanks(row.cells);
    const auto zeros = std::ranges::count(filled, 0);
    const bool has_minus_one = has_cell(filled, cell::minus_one);
    const bool has_free_marks =
        std::ranges::any_of(filled, cell::is_empty_mark) || has_minus_one || zeros > 1;
    const Cells cells =
        has_free_marks || (is_permutation(filled) && filled.size() > 3) ? filled : row.cells;
    if (cells.size() == 1 && cells[0] > 1) throw_parse_error(row.line, "a lone number is no board");
    const bool has_n = has_cell(cells, static_cast<int>(cells.size()));
    if (!base_ && zeros == 1 && !has_n && !has_minus_one)
      throw_parse_error(row.line,
                        "its 0 is the first column or a free row; add --base 0 or --base 1");
    if (!base_) base_ = has_minus_one && !has_n ? 0 : 1;
    return cells;
  }

  std::optional<int> base_ = request.base;
  std::uint64_t first_line_ = 0;
  /// Whether the first row is the identity permutation, which may be a header if more rows follow.
  bool may_be_header_ = false;
  ParsedBoard board_;
};

}  // namespace

std::unique_ptr<ShapeReader> make_list_reader(const ShapeContext& context) {
  return std::make_unique<ListReader>(context);
}

}  // namespace nqueens::io
