#include "core/board/attacks.hpp"
#include "core/board/board.hpp"
#include "core/invalid_argument.hpp"

namespace nqueens {
namespace {

int validate_board_dimensions(int n, int max_board_size, std::size_t column_count) {
  core::validate_board_size(n, max_board_size);
  if (column_count % n != 0)
    throw_invalid_argument("the column count {} is not a multiple of n = {}", column_count, n);
  return n;
}

}  // namespace

Solutions::Solutions(int n, std::vector<std::uint8_t> columns)
    : n_(validate_board_dimensions(n, max_byte_n, columns.size())), columns_(std::move(columns)) {}

Boards::Boards(int n, std::span<const int> columns)
    : n_(validate_board_dimensions(n, max_huge_n, columns.size())), int_columns_(columns) {}

Boards::Boards(int n, std::span<const std::uint8_t> columns)
    : n_(validate_board_dimensions(n, max_huge_n, columns.size())), byte_columns_(columns) {}

bool is_solution(std::span<const int> columns) {
  if (columns.empty() || columns.size() > max_huge_n) return false;
  const auto n = static_cast<int>(columns.size());
  std::vector<Square> queens(n);
  for (int row = 0; row < n; ++row) {
    if (columns[row] < 0 || columns[row] >= n) return false;
    queens[row] = {row, columns[row]};
  }
  return core::AttackFinder().find_attack(n, queens).empty();
}

bool is_solution(Solution columns) {
  const bool is_small = !columns.empty() && columns.size() <= core::max_small_n &&
                        std::ranges::max(columns) < core::max_small_n;
  return is_small ? core::is_small_solution(columns)
                  : is_solution(std::vector<int>(columns.begin(), columns.end()));
}

}  // namespace nqueens
