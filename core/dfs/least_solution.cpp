// For each row from the top, selects the first square that fail-first search can extend to a
// solution.

#include "core/dfs/least_solution.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/board/matchings.hpp"

namespace nqueens::core {
namespace {

using Columns = std::vector<std::uint8_t>;

Board place_top_queen(Board board, int column, const Subgrid& subgrid) {
  board.close_squares(0, ~make_bit(column));
  return close_unmatched_squares(board, &subgrid);
}

Board remove_top_row_and_column(int column, const Board& board) {
  Board reduced_board = Board::make_closed_board(board.get_board_size() - 1);
  const Mask left_columns = make_low_mask(column);
  for (int row = 1; row < board.get_board_size(); ++row) {
    reduced_board.reopen_squares(row - 1, (board.get_open_columns(row) & left_columns) |
                                              (board.get_open_columns(row) >> 1 & ~left_columns));
  }
  return reduced_board;
}

// Returns a solution whose queen in row 0 has the smallest column, or nullopt if there is no
// solution. `incumbent` is any solution of `board`, or empty.
std::optional<Columns> minimize_top_column(const Board& board, const Subgrid& subgrid,
                                           Columns incumbent, const FindAny& find_any) {
  if (incumbent.empty()) incumbent = find_any(board, subgrid).value_or(Columns());
  if (incumbent.empty()) return std::nullopt;
  for (Mask open_columns = board.get_open_columns(0) & make_low_mask(incumbent[0]);
       open_columns != 0; open_columns &= open_columns - 1) {
    if (auto solution =
            find_any(place_top_queen(board, std::countr_zero(open_columns), subgrid), subgrid))
      return solution;
  }
  return incumbent;
}

}  // namespace

// Solves each row on a `Subgrid` of only the unfilled lines. The run time is dominated by
// `find_any` calls that return nullopt, and the cost of each of their steps grows with the number
// of lines.
std::optional<Columns> find_min_solution(const CheckedRequest& request, const FindAny& find_any) {
  Board board = request.board;
  std::vector<int> line_indices(board.get_board_size());
  std::ranges::iota(line_indices, 0);
  RowsAndColumns lines = request.large_board ? request.large_board->get_free_lines()
                                             : RowsAndColumns{line_indices, line_indices};
  Columns unused_columns(line_indices.begin(), line_indices.end());
  Columns min_solution;
  for (Columns incumbent;;) {
    const Subgrid subgrid(lines);
    std::optional<Columns> solution =
        minimize_top_column(board, subgrid, std::move(incumbent), find_any);
    if (!solution) return std::nullopt;
    const std::uint8_t top_column = solution->front();
    min_solution.push_back(unused_columns[top_column]);
    if (board.get_board_size() == 1) return min_solution;

    board = remove_top_row_and_column(top_column, place_top_queen(board, top_column, subgrid));
    lines[0].erase(lines[0].begin());
    lines[1].erase(lines[1].begin() + top_column);
    unused_columns.erase(unused_columns.begin() + top_column);
    incumbent = Columns(solution->begin() + 1, solution->end());
    for (std::uint8_t& column : incumbent) {
      if (column > top_column) --column;
    }
  }
}

}  // namespace nqueens::core
