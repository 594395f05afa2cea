#include "core/format_text.hpp"
#include "io/read/shape_reader.hpp"

namespace nqueens::io {
namespace {

/// Reads grids, which have a mark for each square.
class GridReader final : public ShapeReader {
 public:
  using ShapeReader::ShapeReader;

  void add_row(const Row& row) override {
    if (row.notation != Notation::cells || has_number_above_one(row.cells) ||
        has_cell(row.cells, cell::minus_one))
      throw_mixed_shapes("grids", row);
    // Where marks stand for the empty squares, blanks are only padding.
    const bool keeps_blanks = layout.has_blank_squares && request.n != 1;
    const Cells cells = keeps_blanks ? row.cells : trim_blanks(row.cells);
    const bool keeps_row =
        row.is_bracketed || (keeps_blanks && (row_count_ > 0 || request.is_problem));
    if (trim_blanks(cells).empty() && !keeps_row) return;
    if (row.group != group_ || row.follows_title) end_board(0);
    if (row_count_ == 0) start_board(row, cells);
    if (std::ssize(cells) != board_.n)
      throw_parse_error(row.line, "a row has {} squares, but its board is {} wide", cells.size(),
                        board_.n);
    check_empty_marks(cells, row.line);
    if (row_count_ < board_.n) add_squares(cells, row.role);
    const bool is_flat = flat_grid_size_ != 0 && first_row_queen_count_ > 1 && !request.is_problem;
    if (++row_count_ >= board_.n ? group_ == 0 || cells.empty() : is_flat) end_board(0);
  }

  void end_board(int /*n*/) override {
    if (row_count_ == 0) return;
    if (row_count_ == 1 && flat_grid_size_ != 0) {
      row_count_ = board_.n = flat_grid_size_;
      board_.move_squares(
          [n = board_.n](Square square) { return Square{square.column / n, square.column % n}; });
    } else if (2 * first_row_queen_count_ > board_.n && layout.queen != cell::queen &&
               board_.n > 3) {
      throw_parse_error(board_.line, "it is unclear which mark is the queen; use Q for a queen");
    } else if (!is_plausible_board()) {
      throw_parse_error(
          board_.line,
          "{} rows of {} squares are no board; put each board below the last, with no frame and "
          "with dots for empty squares, or state n = 1",
          row_count_, board_.n);
    }
    board_.expect_rows(std::exchange(row_count_, 0));
    emit_board(board_);
  }

 private:
  void start_board(const Row& row, Cells cells) {
    if (board_.line == 0) form = request.is_problem ? "a grid" : "grids";
    if (board_.line == 0 && layout.queen != cell::queen)
      form += format_text(" with {} for a queen", cell::get_name(layout.queen));
    board_.start(static_cast<int>(cells.size()), row.line, row.stated_n);
    group_ = row.group;
    empty_marks_ = {};
    flat_grid_size_ = get_flat_grid_size(cells);
    first_row_queen_count_ =
        std::ranges::count_if(cells, [this](int cell) { return is_queen(cell); });
    may_be_framed_ = !cells.empty() && cell::is_block(cells[0]) && cells[0] == cells.back();
  }

  void add_squares(Cells cells, Role role) {
    for (int column = 0; column < board_.n; ++column) {
      if (cells[column] == empty_marks_[0]) continue;
      const auto [cell, square] =
          std::pair(cells[column], Square{static_cast<int>(row_count_), column});
      // Under a name such as "blocked", a 1 marks a block.
      if (request.is_problem && (cell::is_block(cell) || (cell == 1 && role == Role::blocks))) {
        board_.blocked.push_back(square);
      } else if (is_queen(cell)) {
        board_.add_queen(square);
      }
    }
  }

  // A grid has one mark for its empty squares, or one for each colour of a chessboard.
  void check_empty_marks(Cells cells, std::uint64_t line) {
    if (empty_marks_[0] && empty_marks_[0] == empty_marks_[1] &&
        std::ranges::count(cells, *empty_marks_[0]) + std::ranges::count(cells, layout.queen) ==
            board_.n)
      return;
    // Without queens, a first row of 16 squares may still be a row of a larger board.
    const bool is_flat = row_count_ == 0 && flat_grid_size_ != 0 && first_row_queen_count_ > 1;
    const int row_length = is_flat ? flat_grid_size_ : board_.n;
    auto colour = static_cast<std::size_t>(row_count_ % 2);
    for (int column = 0; const int mark : cells) {
      std::optional<int>& expected_mark = empty_marks_[board_.n < 4 ? 0 : colour];
      if (expected_mark != mark && mark != layout.queen &&
          (mark == 0 || mark == cell::blank || cell::is_empty_mark(mark))) {
        if (expected_mark) throw_mixed_marks(line, *expected_mark, mark);
        expected_mark = mark;
      }
      // In a grid on one line, the next row starts with the opposite colour of this row's start.
      const bool is_row_end = ++column == row_length;
      if (is_row_end) column = 0;
      if (!is_row_end || row_length % 2 != 0) colour ^= 1;
    }
  }

  [[noreturn]] static void throw_mixed_marks(std::uint64_t line, int first_mark, int second_mark) {
    throw_parse_error(line,
                      "the grid has both {} and {}, and only one can be an empty square; use Q for "
                      "a queen and x for a blocked square",
                      cell::get_name(first_mark), cell::get_name(second_mark));
  }

  [[nodiscard]] bool is_queen(int cell) const {
    return cell == layout.queen || cell == cell::queen || cell == 1;
  }

  // Returns false if the rows may be something other than a board, which must not be reported as
  // invalid.
  [[nodiscard]] bool is_plausible_board() const {
    const bool has_blanks = layout.has_blank_squares && request.n != 1;
    if (request.is_problem) return group_ != 0 || board_.n > 1 || board_.line == 1 || !has_blanks;
    return group_ != 0 || row_count_ == board_.n ||
           (first_row_queen_count_ == 1 && !has_blanks && !may_be_framed_);
  }

  // The state of the current board.
  std::uint64_t group_ = 0;
  std::int64_t row_count_ = 0, first_row_queen_count_ = 0;
  int flat_grid_size_ = 0;
  bool may_be_framed_ = false;
  /// The mark of the empty squares of each colour.
  std::array<std::optional<int>, 2> empty_marks_;
  ParsedBoard board_;
};

}  // namespace

std::unique_ptr<ShapeReader> make_grid_reader(const ShapeContext& context) {
  return std::make_unique<GridReader>(context);
}

}  // namespace nqueens::io
