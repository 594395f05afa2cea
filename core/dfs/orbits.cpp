#include "core/dfs/orbits.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <span>
#include <utility>

#include "core/format_text.hpp"
#include "nqueens/options.hpp"

namespace nqueens::core {
namespace {

int get_orbit_size(Symmetry symmetry) { return symmetry == Symmetry::half_turn ? 2 : 4; }

Square rotate_square(int n, Symmetry symmetry, Square square) {
  return symmetry == Symmetry::half_turn ? Square{n - 1 - square.row, n - 1 - square.column}
                                         : Square{square.column, n - 1 - square.row};
}

template <class Visit>
void for_each_orbit_square(int n, Symmetry symmetry, Square square, const Visit& visit) {
  Square image = square;
  do {
    visit(image);
    image = rotate_square(n, symmetry, image);
  } while (image != square);
}

// Returns `board` restricted to the squares whose orbit is entirely open and has no two squares
// that attack each other.
Board restrict_to_valid_orbits(const Board& board, Symmetry symmetry) {
  const int n = board.get_board_size();
  // Every orbit except the centre square's has `get_orbit_size(symmetry)` squares, so a solution
  // requires `n` to be 0 or 1 modulo that size.
  if (n % get_orbit_size(symmetry) > 1) return Board::make_closed_board(n);
  Board restricted = board;
  for (int square_index = 0; square_index < n * n; ++square_index) {
    const Square queen{square_index / n, square_index % n};
    for_each_orbit_square(n, symmetry, queen, [&](Square image) {
      const int row_distance = std::abs(image.row - queen.row);
      const int column_distance = std::abs(image.column - queen.column);
      const bool is_attacking = image != queen && (row_distance == 0 || column_distance == 0 ||
                                                   row_distance == column_distance);
      if (is_attacking || !board.is_open(image.row, image.column))
        restricted.close_squares(queen.row, make_bit(queen.column));
    });
  }
  if (n % 2 == 1) restricted.place_queen(n / 2, n / 2);
  return restricted;
}

// Fills the rows from the centre upwards. The placed queens are always symmetric, so if a square is
// unattacked, its images are too. `Diagonals` has one bit per diagonal that crosses the upper half.
template <class Diagonals>
class OrbitSearch {
 public:
  OrbitSearch(const Board& board, Symmetry symmetry, std::vector<std::uint8_t>* columns,
              const std::stop_token& stop)
      : board_(board),
        symmetry_(symmetry),
        columns_(columns),
        stop_(stop),
        orbits_(static_cast<std::size_t>((n_ + 1) / 2) * n_) {
    for (int row = 0; 2 * row < n_; ++row) {
      for (Mask open_columns = board.get_open_columns(row); open_columns != 0;
           open_columns &= open_columns - 1) {
        Lines& lines = orbits_[row * n_ + std::countr_zero(open_columns)];
        for_each_orbit_square(
            n_, symmetry, {row, std::countr_zero(open_columns)}, [&](Square image) {
              lines = lines | Lines{make_bit(image.row), make_bit(image.column),
                                    make_diagonal_bit(image.row + image.column),
                                    make_diagonal_bit(centre_ - image.row + image.column)};
            });
      }
    }
  }

  std::uint64_t run_search() {
    const Node root{{}, board_.get_open_columns(centre_), centre_, 0, nullptr};
    if (root.free_columns != 0) expand_nodes({&root, 1});
    return solution_count_;
  }

 private:
  /// Bit masks of the rows, columns and diagonals that contain a queen.
  struct Lines {
    Mask rows;
    Mask columns;
    Diagonals rising;
    Diagonals falling;

    Lines operator|(const Lines& other) const {
      return {rows | other.rows, columns | other.columns, rising | other.rising,
              falling | other.falling};
    }
  };

  struct Node {
    Lines lines;
    /// The open, unattacked columns of `row`, the next row to fill.
    Mask free_columns;
    int row;
    /// The column of the queen placed in `parent->row`.
    int column;
    const Node* parent;
  };

  [[nodiscard]] Diagonals make_diagonal_bit(int index) const {
    return index >= 0 && index < centre_ + n_ ? Diagonals{1} << index : 0;
  }

  // Searches the subtrees of `nodes`. Each pass tries the lowest untried column of every node, so
  // that no conditional branch depends on whether a child is pruned.
  void expand_nodes(std::span<const Node> nodes) {
    constexpr std::size_t batch_capacity = 64;
    struct Untried {
      const Node* node;
      Mask columns;
    };
    std::array<Untried, batch_capacity> untried;
    std::array<Node, 2 * batch_capacity> children;
    std::size_t untried_count = 0;
    std::size_t child_count = 0;
    for (const Node& node : nodes) untried[untried_count++] = {&node, node.free_columns};
    while (untried_count > 0 && !stop_.stop_requested()) {
      for (const auto [node, free_columns] :
           std::span(untried).first(std::exchange(untried_count, 0))) {
        child_count +=
            place_orbit(*node, std::countr_zero(free_columns), children[child_count]) ? 1 : 0;
        untried[untried_count] = {node, free_columns & (free_columns - 1)};
        untried_count += (free_columns & (free_columns - 1)) != 0 ? 1 : 0;
      }
      while (child_count >= batch_capacity || (untried_count == 0 && child_count > 0)) {
        const std::size_t size = std::min(child_count, batch_capacity);
        expand_nodes(std::span(children).first(child_count).last(size));
        child_count -= size;
      }
    }
  }

  // Writes to `child` the result of placing the orbit of (`node.row`, `column`), and records it if
  // it is a solution. Returns whether `child` has a free column, which a full board never has.
  bool place_orbit(const Node& node, int column, Node& child) {
    const Lines child_lines = node.lines | orbits_[node.row * n_ + column];
    const Mask unfilled_rows = ~child_lines.rows & (make_bit(node.row) - 1);
    const int row = max_n - 1 - std::countl_zero(unfilled_rows | 1);
    // Both shift counts are below 32. Masking them with 31 lets the compiler emit shorter code.
    const Diagonals attacked =
        child_lines.rising >> (row & 31) | child_lines.falling >> ((centre_ - row) & 31);
    const Mask free_columns =
        board_.get_open_columns(row) & ~(child_lines.columns | static_cast<Mask>(attacked));
    child = {child_lines, free_columns, row, column, &node};
    if (unfilled_rows == 0) record_solution(child);
    return free_columns != 0;
  }

  void record_solution(const Node& leaf) {
    ++solution_count_;
    if (columns_ == nullptr) return;
    std::uint8_t* const solution = &*columns_->insert(columns_->end(), n_, 0);
    for (const Node* node = &leaf; node->parent != nullptr; node = node->parent) {
      for_each_orbit_square(n_, symmetry_, {node->parent->row, node->column}, [&](Square image) {
        solution[image.row] = static_cast<std::uint8_t>(image.column);
      });
    }
  }

  const Board& board_;
  int n_ = board_.get_board_size();
  int centre_ = (n_ - 1) / 2;
  Symmetry symmetry_;
  std::vector<std::uint8_t>* columns_;
  const std::stop_token& stop_;
  /// The lines that the orbit of each square in the upper half occupies, in row-major order.
  std::vector<Lines> orbits_;
  std::uint64_t solution_count_ = 0;
};

}  // namespace

void filter_symmetric_solutions(Symmetry symmetry, int n, std::vector<std::uint8_t>& columns) {
  std::vector<std::uint8_t> selected;
  for (auto iter = columns.begin(); iter != columns.end(); iter += n) {
    if (is_symmetric(symmetry, std::span(iter, n))) selected.insert(selected.end(), iter, iter + n);
  }
  columns = std::move(selected);
}

OrbitTasks::OrbitTasks(const Board& board, Symmetry symmetry, Order order)
    : symmetry_(symmetry), order_(order), stack_{{restrict_to_valid_orbits(board, symmetry)}} {}

std::optional<OrbitTasks::Task> OrbitTasks::get_next_task() {
  // With at most `max_orbit_count` unplaced orbits, a counting task takes milliseconds, and a
  // listing task has at most a few thousand solutions.
  const int max_orbit_count = order_ == Order::from_centre ? 10 : 8;
  while (!stack_.empty()) {
    const Task task = stack_.back();
    stack_.pop_back();
    const int n = task.board.get_board_size();
    Mask undecided_rows = 0;
    bool is_infeasible = false;
    for (int row = 0; row < n / 2; ++row) {
      is_infeasible |= task.board.get_open_columns(row) == 0;
      if (!std::has_single_bit(task.board.get_open_columns(row))) undecided_rows |= make_bit(row);
    }
    if (is_infeasible) return Task{Board::make_closed_board(n), task.work_fraction};
    if (2 * std::popcount(undecided_rows) <= max_orbit_count * get_orbit_size(symmetry_))
      return task;

    const int row = order_ == Order::from_top ? std::countr_zero(undecided_rows)
                                              : max_n - 1 - std::countl_zero(undecided_rows);
    for (int column = n - 1; column >= 0; --column) {
      if (!task.board.is_open(row, column)) continue;
      Task& subtask = stack_.emplace_back(
          Task{task.board, task.work_fraction / std::popcount(task.board.get_open_columns(row))});
      for_each_orbit_square(n, symmetry_, {row, column}, [&](Square image) {
        subtask.board.place_queen(image.row, image.column);
      });
    }
  }
  return std::nullopt;
}

std::uint64_t search_orbits(const Board& board, Symmetry symmetry,
                            std::vector<std::uint8_t>* columns, const std::stop_token& stop) {
  return board.get_board_size() <= 43
             ? OrbitSearch<std::uint64_t>(board, symmetry, columns, stop).run_search()
             : OrbitSearch<Uint128>(board, symmetry, columns, stop).run_search();
}

Uint128 count_symmetry_classes(Uint128 total_count, Uint128 half_turn_count,
                               Uint128 quarter_turn_count) {
  const Uint128 fixed_points = total_count + half_turn_count + 2 * quarter_turn_count;
  if (fixed_points % 8 != 0) {
    throw Mismatch(format_text(
        "MISMATCH: the total and the symmetric counts disagree modulo 8: total {}, "
        "half turn {}, quarter turn {}",
        to_string(convert_to_count(total_count)), to_string(convert_to_count(half_turn_count)),
        to_string(convert_to_count(quarter_turn_count))));
  }
  return fixed_points / 8;
}

}  // namespace nqueens::core
