#include "core/dfs/tree_size.hpp"

#include <bit>
#include <cstdlib>
#include <random>
#include <vector>

#include "core/dfs/estimate.hpp"

namespace nqueens::core {
namespace {

// Estimates the step and solution counts of the tree at `root` down to `max_depth`, sampling at
// most `max_path_count` nodes per depth. `Node::candidate_mask` is the bit mask of the squares to
// try next. `Node::place_queen(depth, bit_index)` updates the node to the child for one bit of
// `candidate_mask`, and returns false if the search would prune that child.
template <class Node>
TreeSize sample_search_tree(const Node& root, int max_depth, std::uint64_t max_path_count) {
  std::mt19937_64 generator(1);
  TreeSize size{.solution_count = 1};
  std::vector<Node> nodes{root};
  std::vector<Node> children;
  for (int depth = 0; depth < max_depth; ++depth) {
    std::uint64_t child_count = 0;
    for (const Node& node : nodes) child_count += std::popcount(node.candidate_mask);
    if (child_count == 0) return {size.step_count, 0};
    size.solution_count *= static_cast<double>(child_count) / static_cast<double>(nodes.size());
    size.step_count += size.solution_count;

    // Selects `sample_count` of the `child_count` children uniformly at random, by selection
    // sampling.
    const std::uint64_t sample_count = std::min(child_count, max_path_count);
    std::uint64_t remaining_count = sample_count;
    children.clear();
    for (const Node& node : nodes) {
      for (Mask remaining = node.candidate_mask; remaining != 0; remaining &= remaining - 1) {
        if (generator() % child_count-- >= remaining_count) continue;
        --remaining_count;
        if (!children.emplace_back(node).place_queen(depth, std::countr_zero(remaining)))
          children.pop_back();
      }
    }
    size.solution_count *= static_cast<double>(children.size()) / static_cast<double>(sample_count);
    nodes.swap(children);
  }
  return size;
}

// A node for `sample_search_tree()` with the pruning rules of `sweep_level()`: each of the next two
// rows must have a free square, and each unused column must be open in a later row.
struct BatchNode {
  const Board* board;
  const std::array<Mask, max_n + 1>* open_columns_from_row;
  Mask candidate_mask = board->get_open_columns(0);
  Mask columns = 0;
  Mask rightward = 0;
  Mask leftward = 0;

  bool place_queen(int row, int column) {
    const int n = board->get_board_size();
    columns |= make_bit(column);
    rightward = (rightward | make_bit(column)) << 1;
    leftward = (leftward | make_bit(column)) >> 1;
    if (row + 1 == n) return true;
    candidate_mask = board->get_open_columns(row + 1) & ~(columns | rightward | leftward);
    const bool has_lookahead = row + 2 == n || (board->get_open_columns(row + 2) &
                                                ~(columns | rightward << 1 | leftward >> 1)) != 0;
    return candidate_mask != 0 && has_lookahead &&
           ((*open_columns_from_row)[0] & ~(*open_columns_from_row)[row + 1] & ~columns) == 0;
  }
};

// A node for `sample_search_tree()` that, like `FailFirstSearch`, stores the open squares by row
// and by column, and fills the line with the fewest open squares next.
struct FailFirstNode {
  int n;
  std::array<std::array<Mask, max_n>, 2> open{};
  std::array<Mask, 2> filled{};
  int axis = 0;
  int line = 0;
  Mask candidate_mask = 0;

  explicit FailFirstNode(const Board& board) : n(board.get_board_size()) {
    for (int row = 0; row < n; ++row) {
      open[0][row] = board.get_open_columns(row);
      for (Mask remaining = board.get_open_columns(row); remaining != 0; remaining &= remaining - 1)
        open[1][std::countr_zero(remaining)] |= make_bit(row);
    }
    choose_line();
  }

  bool place_queen(int depth, int crossing) {
    const std::array square{axis == 0 ? line : crossing, axis == 0 ? crossing : line};
    for (const int current_axis : {0, 1}) {
      filled[current_axis] |= make_bit(square[current_axis]);
      const Mask queen = make_bit(square[1 - current_axis]);
      for (int other_line = 0; other_line < n; ++other_line) {
        const int distance = std::abs(other_line - square[current_axis]);
        open[current_axis][other_line] &= ~(queen | queen << distance | queen >> distance);
      }
    }
    choose_line();
    return depth + 1 == n || candidate_mask != 0;
  }

  void choose_line() {
    int min_key = INT32_MAX;
    for (const int current_axis : {0, 1}) {
      for (Mask remaining = make_low_mask(n) & ~filled[current_axis]; remaining != 0;
           remaining &= remaining - 1) {
        const int candidate = std::countr_zero(remaining);
        const int key =
            std::popcount(open[current_axis][candidate]) << 8 | std::abs(2 * candidate - n + 1);
        if (key >= min_key) continue;
        min_key = key;
        axis = current_axis;
        line = candidate;
      }
    }
    candidate_mask = open[axis][line];
  }
};

}  // namespace

TreeSize sample_batch_tree(const Board& board) {
  std::array<Mask, max_n + 1> open_columns_from_row{};
  for (int row = board.get_board_size() - 1; row >= 0; --row)
    open_columns_from_row[row] = open_columns_from_row[row + 1] | board.get_open_columns(row);
  return sample_search_tree(BatchNode{&board, &open_columns_from_row}, board.get_board_size(), 512);
}

TreeSize sample_fail_first_tree(const Board& board, std::uint64_t max_path_count) {
  return sample_search_tree(FailFirstNode(board), board.get_board_size(), max_path_count);
}

double estimate_board_solutions(const Board& board, bool unique) {
  return board.is_unconstrained() ? estimate_solution_count(board.get_board_size(), unique)
                                  : sample_fail_first_tree(board).solution_count;
}

}  // namespace nqueens::core
