#include "core/board/matchings.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_map>
#include <utility>

namespace nqueens::core {
namespace {

/// A square's row, column and two diagonals, each as an index among the lines of that direction
/// that have open squares.
using LinesOfSquare = std::array<int, 4>;

// A bipartite matching that assigns each line of one direction a distinct crossing line of another
// direction. The edges are the open squares.
class Matching {
 public:
  Matching(std::vector<std::vector<int>> adjacency, int crossing_count)
      : adjacency_(std::move(adjacency)),
        crossing_by_line_(adjacency_.size()),
        line_by_crossing_(crossing_count, none),
        visit_indices_(crossing_count, none) {}

  /// Computes a matching that covers every line. Returns false if none exists.
  bool match_all_lines(const Poll& poll) {
    for (int line = 0; line < std::ssize(adjacency_); ++line) {
      poll();
      if (!augment_matching(line, line)) return false;
    }
    std::ranges::fill(visit_indices_, none);
    components_.assign(line_by_crossing_.size(), none);
    for (int crossing = 0; crossing < std::ssize(line_by_crossing_); ++crossing) {
      if (visit_indices_[crossing] == none) find_components(crossing);
    }
    return true;
  }

  /// Returns whether some matching that covers every line pairs `line` with `crossing` (Régin,
  /// 1994). Requires that `match_all_lines()` has returned true.
  [[nodiscard]] bool is_pair_feasible(int line, int crossing) const {
    return components_[crossing] == components_[crossing_by_line_[line]];
  }

 private:
  static constexpr int none = -1;

  bool augment_matching(int line, int search_id) {
    const std::vector<int>& crossings = adjacency_[line];
    auto match = std::ranges::find_if(
        crossings, [&](int crossing) { return line_by_crossing_[crossing] == none; });
    if (match == crossings.end()) {
      match = std::ranges::find_if(crossings, [&](int crossing) {
        return std::exchange(visit_indices_[crossing], search_id) != search_id &&
               augment_matching(line_by_crossing_[crossing], search_id);
      });
    }
    if (match == crossings.end()) return false;
    line_by_crossing_[*match] = line;
    crossing_by_line_[line] = *match;
    return true;
  }

  // Finds strongly connected components by Tarjan's algorithm. A matched crossing has an edge to
  // each crossing of its line, and an unmatched crossing has an edge to every crossing. A line can
  // be rematched along an edge if and only if that edge is on a cycle. Returns the low-link value
  // of `crossing`: the smallest visit index reachable from it.
  int find_components(int crossing) {
    int low_link = visit_indices_[crossing] = visit_count_++;
    stack_.push_back(crossing);
    const auto visit_edge = [&](int next) {
      if (visit_indices_[next] == none) low_link = std::min(low_link, find_components(next));
      if (components_[next] == none) low_link = std::min(low_link, visit_indices_[next]);
    };
    if (line_by_crossing_[crossing] != none) {
      std::ranges::for_each(adjacency_[line_by_crossing_[crossing]], visit_edge);
    } else if (first_unmatched_ != none) {
      visit_edge(first_unmatched_);
    } else {
      first_unmatched_ = crossing;
      for (int next = 0; next < std::ssize(line_by_crossing_); ++next) visit_edge(next);
    }
    for (; low_link == visit_indices_[crossing] && components_[crossing] == none;
         stack_.pop_back()) {
      components_[stack_.back()] = crossing;
    }
    return low_link;
  }

  std::vector<std::vector<int>> adjacency_;
  std::vector<int> crossing_by_line_;
  std::vector<int> line_by_crossing_;
  std::vector<int> visit_indices_;
  std::vector<int> components_;
  std::vector<int> stack_;
  int visit_count_ = 0;
  /// The first unmatched crossing that `find_components()` visited. Each other unmatched crossing
  /// has a single edge, to `first_unmatched_`, in place of an edge to every crossing.
  int first_unmatched_ = none;
};

// Returns the indices of the squares in `open_squares` that no matching excludes, or an empty
// vector if a required matching does not exist. Each row needs a queen; if `has_all_rows`, so does
// each column.
std::vector<int> find_matched_squares(const std::vector<Square>& open_squares, bool has_all_rows,
                                      const Poll& poll) {
  std::array<std::unordered_map<int, int>, 4> line_indices;
  std::vector<LinesOfSquare> lines_by_square;
  std::vector<int> candidates;
  for (const auto [row, column] : open_squares) {
    candidates.push_back(static_cast<int>(lines_by_square.size()));
    LinesOfSquare& lines =
        lines_by_square.emplace_back(std::array{row, column, row + column, row - column});
    for (int direction = 0; direction < 4; ++direction) {
      auto& indices = line_indices[direction];
      lines[direction] = indices.try_emplace(lines[direction], indices.size()).first->second;
    }
  }
  for (std::size_t previous_count = 0;
       std::exchange(previous_count, candidates.size()) != candidates.size();) {
    for (int line_direction = 0; line_direction < (has_all_rows ? 2 : 1); ++line_direction) {
      for (int crossing_direction = line_direction + 1; crossing_direction < 4;
           ++crossing_direction) {
        std::vector<std::vector<int>> adjacency(line_indices[line_direction].size());
        for (const int index : candidates)
          adjacency[lines_by_square[index][line_direction]].push_back(
              lines_by_square[index][crossing_direction]);
        Matching matching(std::move(adjacency),
                          static_cast<int>(line_indices[crossing_direction].size()));
        if (!matching.match_all_lines(poll)) return {};
        std::erase_if(candidates, [&](int index) {
          return !matching.is_pair_feasible(lines_by_square[index][line_direction],
                                            lines_by_square[index][crossing_direction]);
        });
      }
    }
  }
  return candidates;
}

}  // namespace

bool has_line_matchings(const std::vector<Square>& open_squares, bool has_all_rows,
                        const Poll& poll) {
  return open_squares.empty() || !find_matched_squares(open_squares, has_all_rows, poll).empty();
}

Board close_unmatched_squares(const Board& board, const Subgrid* subgrid) {
  std::vector<Square> squares;
  std::vector<Square> full_board_squares;
  for (int row = 0; row < board.get_board_size(); ++row) {
    if (board.get_open_columns(row) == 0) return Board::make_closed_board(board.get_board_size());
    for (Mask open_columns = board.get_open_columns(row); open_columns != 0;
         open_columns &= open_columns - 1) {
      squares.push_back({row, std::countr_zero(open_columns)});
      full_board_squares.push_back(
          subgrid != nullptr ? subgrid->convert_to_board_square(squares.back()) : squares.back());
    }
  }
  Board pruned_board = Board::make_closed_board(board.get_board_size());
  for (const int index : find_matched_squares(full_board_squares, true, ignore_poll)) {
    pruned_board.reopen_squares(squares[index].row, make_bit(squares[index].column));
  }
  return pruned_board;
}

}  // namespace nqueens::core
