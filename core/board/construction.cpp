// The construction of Hoffman, Loessi and Moore (1969): two lines of knight's moves.

#include "core/board/construction.hpp"

namespace nqueens::core {

std::optional<std::vector<int>> construct_solution(int n) {
  if (n == 2 || n == 3) return std::nullopt;
  // The solution for an even size has no queen on the main diagonal, so an odd `n` extends the
  // solution for `n` - 1 with a queen in the corner.
  std::vector<int> columns(n, n - 1);
  const int even_size = n - n % 2;
  const int first_column = even_size % 6 == 2 ? even_size / 2 - 1 : 1;
  for (int row = 0; row < even_size / 2; ++row) {
    const int column = first_column + 2 * row;
    columns[row] = column < even_size ? column : column - even_size;
    columns[even_size - 1 - row] = even_size - 1 - columns[row];
  }
  return columns;
}

}  // namespace nqueens::core
