#pragma once

// Defines `Subgrid`, which lets the bitmask searches run on at most `max_n` selected rows and
// columns of a larger board.

#include <array>
#include <cstddef>
#include <tuple>
#include <vector>

#include "core/board/board.hpp"

namespace nqueens::core {

/// The row indices (axis 0) and equally many column indices (axis 1) of a board, each in ascending
/// order.
using RowsAndColumns = std::array<std::vector<int>, 2>;

/// The intersections of up to `max_n` rows and columns of a larger board. They fit the masks of a
/// `Board`, but their diagonals cannot be computed by shifts, so attacks are stored in a table.
class Subgrid {
 public:
  explicit Subgrid(RowsAndColumns lines);

  [[nodiscard]] int get_row_count() const { return size_; }

  /// Converts `square` from subgrid coordinates to the coordinates of the larger board.
  [[nodiscard]] Square convert_to_board_square(Square square) const {
    return {lines_[0][square.row], lines_[1][square.column]};
  }

  /// Returns an array with one mask per line of `axis`: the squares of that line attacked by a
  /// queen at the intersection of `line` and `crossing`. Padding allows a full SIMD load from the
  /// last element. `Word` must have 32 bits if `get_row_count()` is at most 32, and 64 bits
  /// otherwise.
  template <class Word>
  [[nodiscard]] const Word* get_attacks(int axis, int line, int crossing) const {
    return &std::get<std::vector<Word>>(attacks_)[get_table_index(axis, line, crossing)];
  }

 private:
  [[nodiscard]] std::size_t get_table_index(std::size_t axis, int line, int crossing) const {
    return ((axis * size_ + line) * size_ + crossing) * size_;
  }

  template <class Word>
  void fill_attack_table(std::vector<Word>& attacks) const;

  RowsAndColumns lines_;
  int size_;
  std::tuple<std::vector<std::uint32_t>, std::vector<std::uint64_t>> attacks_;
};

}  // namespace nqueens::core
