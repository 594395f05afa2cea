#pragma once

// Generates boards with many kinds of constraints, each determined by a seed.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <random>
#include <string_view>

#include "core/board/constraints.hpp"
#include "core/board/matchings.hpp"
#include "core/board/random.hpp"
#include "core/dfs/tree_size.hpp"
#include "nqueens/search.hpp"

namespace nqueens::bench {

struct SeededBoard {
  std::string_view kind;
  Problem problem;
};

/// Blocks a pattern of squares, and then adds random queens or blocked squares until the search is
/// short enough to benchmark.
class BoardGenerator {
 public:
  explicit BoardGenerator(std::uint64_t seed) : random_(seed), kind_index_(seed % kinds.size()) {}

  SeededBoard generate_board() {
    // Reject boards that the matching filter already proves unsolvable: they would measure nothing.
    do {
      generate_candidate();
    } while (core::close_unmatched_squares(core::make_board(problem_)).get_open_columns(0) == 0);
    return {kinds[kind_index_], problem_};
  }

 private:
  static constexpr auto kinds = std::to_array<std::string_view>(
      {"completion", "large completion", "blocked", "large, blocked", "mixed", "rectangle",
       "diagonals", "band", "stripes", "uneven rows"});

  void generate_candidate() {
    const std::string_view kind = kinds[kind_index_];
    const bool is_large = kind == "large completion" || kind == "large, blocked";
    problem_ = {.n = is_large ? draw_integer(28, 64) : draw_integer(13, 30)};
    block_pattern_squares(kind);
    planted_solution_ = find({.n = problem_.n, .seed = random_()}).value();
    const bool should_add_queens = kind == "completion" || kind == "large completion";
    const bool should_add_blocks =
        kind == "blocked" || kind == "large, blocked" || draw_integer(0, 1) == 0;
    // `max_step_count` corresponds to between 0.5 ms and about 1 s of fail-first search.
    const double max_step_count = std::pow(10, draw_integer(40, 71) / 10.0);
    do {
      if (should_add_queens || !should_add_blocks || kind == "mixed")
        add_queen(draw_integer(0, 1) == 0);
      if (!should_add_queens && (should_add_blocks || kind == "mixed")) add_blocked_squares();
    } while (core::sample_fail_first_tree(core::make_board(problem_)).step_count > max_step_count);
  }

  int draw_integer(int min_value, int max_value) {
    return min_value + core::draw_random_index(max_value - min_value + 1, random_);
  }

  void block_squares_if(const std::function<bool(int row, int column)>& is_blocked) {
    for (int row = 0; row < problem_.n; ++row) {
      for (int column = 0; column < problem_.n; ++column) {
        if (is_blocked(row, column)) problem_.blocked.push_back({row, column});
      }
    }
  }

  void block_pattern_squares(std::string_view kind) {
    const int n = problem_.n;
    if (kind == "rectangle") {
      const int height = draw_integer(n / 4, 2 * n / 3);
      const int width = draw_integer((n - height) / 2, n - height);
      const Square corner{draw_integer(0, n - height), draw_integer(0, n - width)};
      block_squares_if([&](int row, int column) {
        return row >= corner.row && row < corner.row + height && column >= corner.column &&
               column < corner.column + width;
      });
    } else if (kind == "diagonals") {
      std::vector<bool> is_closed(std::size_t{4} * n);
      for (int remaining_count = draw_integer(2, n); remaining_count > 0; --remaining_count)
        is_closed[draw_integer(0, 4 * n - 1)] = true;
      block_squares_if([&](int row, int column) {
        return is_closed[row + column] || is_closed[3 * n + row - column];
      });
    } else if (kind == "band") {
      const int width = draw_integer(n / 2, 3 * n / 4);
      block_squares_if([&](int row, int column) { return std::abs(row - column) > width; });
    } else if (kind == "stripes") {
      const int slope = draw_integer(1, 4);
      const int period = draw_integer(3, 7);
      block_squares_if([&](int row, int column) { return (row + slope * column) % period == 0; });
    } else if (kind == "uneven rows") {
      std::vector<int> blocked_percentages(n);
      for (int& percent : blocked_percentages) percent = draw_integer(0, 85);
      if (draw_integer(0, 1) == 0) std::ranges::sort(blocked_percentages);
      block_squares_if(
          [&](int row, int /*column*/) { return draw_integer(0, 99) < blocked_percentages[row]; });
    }
  }

  // Adds a queen in a random row, starting from the column of `planted_solution_` if `is_planted`,
  // or else from a random column. If that square is closed, it uses the next open column.
  void add_queen(bool is_planted) {
    const core::Board board = core::make_board(problem_);
    const int row = draw_integer(0, problem_.n - 1);
    int column = is_planted ? planted_solution_[row] : draw_integer(0, problem_.n - 1);
    while (board.get_open_columns(row) != 0 && !board.is_open(row, column))
      column = (column + 1) % problem_.n;
    problem_.queens.push_back({row, column});
  }

  void add_blocked_squares() {
    const int n = problem_.n;
    for (int remaining_count = draw_integer(1, n * n / 24); remaining_count > 0; --remaining_count)
      problem_.blocked.push_back({draw_integer(0, n - 1), draw_integer(0, n - 1)});
  }

  std::mt19937_64 random_;
  std::size_t kind_index_;
  Problem problem_;
  std::vector<int> planted_solution_;
};

}  // namespace nqueens::bench
