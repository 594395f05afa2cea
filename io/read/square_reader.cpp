#include "core/format_text.hpp"
#include "io/read/shape_reader.hpp"

namespace nqueens::io {
namespace {

/// Reads sets of squares: pairs of row and column, facts, or chess squares.
class SquareReader final : public ShapeReader {
 public:
  using ShapeReader::ShapeReader;

  void add_row(const Row& row) override {
    const Cells cells = trim_blanks(row.cells);
    if (cells.empty() || (cells.size() == 1 && cell::is_empty_mark(cells[0])))
      return;  // Such as None.
    if (cells.size() != 2 || std::min(cells[0], cells[1]) < 0) throw_mixed_shapes("squares", row);
    const bool is_transposed = request.by_column && row.notation == Notation::cells;
    const Square square{cells[is_transposed ? 1 : 0], cells[is_transposed ? 0 : 1]};
    if (!request.is_problem && (row.role == Role::none ? row.heading : row.role) == Role::blocks)
      return;
    if (!request.is_problem && !belongs_to_board(row, square)) end_board(0);
    if (square_count_++ == 0) {
      first_row_ = row;
      board_.start(0, row.line, row.stated_n);
    }
    // Facts and chess squares have their own index bases, so notations cannot be mixed.
    if (std::max(row.notation, Notation::named) != std::max(first_row_.notation, Notation::named))
      throw_mixed_shapes("squares", row);
    max_coordinate_ = std::max({max_coordinate_, square.row, square.column});
    min_coordinates_ = {std::min(min_coordinates_.row, square.row),
                        std::min(min_coordinates_.column, square.column)};
    // More queens than rows already prove the board invalid.
    if (request.is_problem || std::ssize(board_.queens) <= max_coordinate_ + 1)
      (row.role == Role::blocks ? board_.blocked : board_.queens).push_back(square);
  }

  void end_board(int problem_n) override {
    if (square_count_ == 0) return;
    int n = request.is_problem         ? problem_n
            : first_row_.stated_n != 0 ? first_row_.stated_n
                                       : request.n;
    const bool is_chess = first_row_.notation == Notation::chess;
    if (is_chess || (!base_ && std::min(min_coordinates_.row, min_coordinates_.column) == 0))
      base_ = is_chess ? 1 : 0;
    request.is_problem ? resolve_problem_size(n) : check_plausible_board(n);
    const int base = board_.base = base_.emplace(base_.value_or(1));
    n = board_.n = n != 0 ? n : std::clamp(max_coordinate_ + 1 - base, 1, max_huge_n);
    board_.move_squares([&](Square square) {
      if (std::min(square.row, square.column) < base ||
          std::max(square.row, square.column) >= n + base)
        board_.error_message = format_text("has a square outside {} to {}", base, base + n - 1);
      // Chess counts its ranks from the bottom.
      return Square{is_chess ? n - square.row : square.row - base, square.column - base};
    });
    form = is_chess ? "squares as in chess" : format_text("pairs of row and column from {}", base);
    is_first_board_ = false;
    square_count_ = max_coordinate_ = 0;
    min_coordinates_ = {max_huge_n, max_huge_n};
    emit_board(board_);
  }

 private:
  // Outside brackets, a board ends at a title, or when it is full and a square falls on it again.
  [[nodiscard]] bool belongs_to_board(const Row& row, Square square) const {
    if (row.group != first_row_.group || row.group != 0) return row.group == first_row_.group;
    const int side = max_coordinate_ + 1 -
                     base_.value_or(std::min({min_coordinates_.row, min_coordinates_.column, 1}));
    const bool is_full = square_count_ >= side && square_count_ > 1;
    return !row.follows_title &&
           (!is_full || std::max(square.row, square.column) > max_coordinate_);
  }

  // Rejects pairs that may be something other than a board, which must not be reported as invalid.
  void check_plausible_board(int n) const {
    const bool is_plain = first_row_.notation == Notation::cells;
    if (n != 1 && (max_coordinate_ > 1 || square_count_ > 1 || !first_row_.is_bracketed) &&
        is_plain && (square_count_ < 3 || 2 * square_count_ < max_coordinate_))
      throw_parse_error(board_.line,
                        "these pairs are too few to be a board; put // before other figures");
    if (is_plain && !first_row_.is_bracketed && square_count_ > 3 && is_first_board_ &&
        board_.queens[0] == Square{max_coordinate_, max_coordinate_} && board_.queens[1].row <= 1)
      throw_parse_error(board_.line, "this is either a queen or the size; for that, write 'n = {}'",
                        max_coordinate_);
    if (min_coordinates_.row + min_coordinates_.column == 1 && max_coordinate_ == square_count_ &&
        !request.base)
      throw_parse_error(board_.line,
                        "rows and columns seem to count differently; start both at 0, or at 1");
  }

  void resolve_problem_size(int& n) {
    // A first line such as "8 2" may give the size and the number of squares.
    std::vector<Square>& squares = first_row_.role == Role::blocks ? board_.blocked : board_.queens;
    if (first_row_.notation == Notation::cells && !first_row_.is_bracketed &&
        first_row_.group == 0 && first_row_.stated_n == 0 && (n == max_coordinate_ || n == 0) &&
        max_coordinate_ > 3 &&
        std::ranges::equal(trim_blanks(first_row_.cells),
                           std::array<std::int64_t, 2>{max_coordinate_, square_count_ - 1})) {
      if (base_ != 0 && (n != 0 || square_count_ == max_coordinate_))
        throw_parse_error(
            board_.line,
            "this is a size and a count, or the first of {} {}; write 'n = {}' for a size",
            square_count_, first_row_.role == Role::blocks ? "blocks" : "queens", max_coordinate_);
      n = std::exchange(max_coordinate_, 0);
      squares.erase(squares.begin());
      for (const Square square : squares)
        max_coordinate_ = std::max({max_coordinate_, square.row, square.column});
    }
    if (!base_ && n > max_coordinate_ && first_row_.notation != Notation::fact)
      throw_parse_error(board_.line,
                        "its squares could count from 0 or from 1; add --base 0 or --base 1");
    if (n == 0 && (std::ssize(board_.queens) != max_coordinate_ + 1 - base_.value_or(1) ||
                   board_.queens.size() < 4))
      throw_parse_error(board_.line,
                        "squares do not show their board's size; give N, or a line like 'n = 8'");
  }

  std::optional<int> base_ = request.base;
  bool is_first_board_ = true;

  // The state of the current board.
  Row first_row_;
  std::int64_t square_count_ = 0;
  Square min_coordinates_{max_huge_n, max_huge_n};
  int max_coordinate_ = 0;
  ParsedBoard board_;
};

}  // namespace

std::unique_ptr<ShapeReader> make_square_reader(const ShapeContext& context) {
  return std::make_unique<SquareReader>(context);
}

}  // namespace nqueens::io
