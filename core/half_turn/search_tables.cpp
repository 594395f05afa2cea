#include "core/half_turn/search_tables.hpp"

#include <algorithm>

namespace nqueens::core::half_turn {
namespace {

// Returns the square in `column` of `row`, or no square if it is off the board or not of `colour`.
SquareSet find_square(int n, Colour colour, int row, int column) {
  const bool has_colour = ((row + column) % 2 == 0) == (colour == Colour::white);
  return column >= 0 && column < n && has_colour ? 1U << column / 2 : 0;
}

// Returns the squares of `row` that `queen` attacks from another
// row.
SquareSet find_attacked_squares(int n, Colour colour, int row, Square queen) {
  SquareSet squares = 0;
  for (const int slope : {-1, 0, 1})
    squares |= find_square(n, colour, row, queen.column + slope * (row - queen.row));
  return squares;
}

RowTables make_tables_of_row(const Board& board, Colour colour, int row) {
  const int n = board.get_board_size();
  RowTables tables{.safe_squares = std::vector<LookupTable>(n / 2)};
  for (int column = 0; column < n; ++column) {
    const SquareSet square = find_square(n, colour, row, column);
    const int pair = std::min(column, n - 1 - column);
    if (square == 0 || pair == row || pair == n / 2 || !board.is_open(row, column)) continue;
    tables.open_squares |= square;
    tables.left_squares |= column == pair ? square : 0;
    tables.squares_of_pair[pair] |= square;
    tables.other_pairs[column / 2] = ~(1U << pair);
    for (int other_row = 0; other_row < n / 2; ++other_row) {
      tables.safe_squares[other_row][column / 2] =
          ~(find_attacked_squares(n, colour, other_row, {row, column}) |
            find_attacked_squares(n, colour, other_row, {n - 1 - row, n - 1 - column}));
    }
  }
  return tables;
}

}  // namespace

std::vector<RowTables> make_row_tables(const Board& board, Colour colour) {
  std::vector<RowTables> tables;
  tables.reserve(board.get_board_size() / 2);
  for (int row = 0; row < board.get_board_size() / 2; ++row)
    tables.push_back(make_tables_of_row(board, colour, row));
  return tables;
}

void find_useful_squares(int n, std::span<const RowTables* const> rows,
                         const FreeKeyWeights& weights, std::span<LookupTable> tables) {
  const int key_shift = get_key_shift(n);
  // By key: non-zero if the rows after the current one can complete a useful placement.
  FreeKeyWeights is_useful = weights;
  for (std::size_t index = rows.size(); index-- > 0;) {
    for (int key = 0; key < key_count; ++key) {
      SquareSet squares = is_useful[key] != 0 ? rows[index]->open_squares : 0;
      for (int bit = 0; bit < n / 2 - key_shift; ++bit) {
        const SquareSet key_squares = rows[index]->squares_of_pair[key_shift + bit];
        const bool is_pair_useful = (key >> bit & 1) != 0 && is_useful[key ^ 1 << bit] != 0;
        squares = is_pair_useful ? squares | key_squares : squares & ~key_squares;
      }
      tables[index][key] = squares;
    }
    std::ranges::copy_n(tables[index].begin(), key_count, is_useful.begin());
  }
}

}  // namespace nqueens::core::half_turn
