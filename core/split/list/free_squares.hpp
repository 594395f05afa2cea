#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/board/board.hpp"

namespace nqueens::core {

/// The rows and columns without a given queen, renumbered as a smaller board. Its solutions have
/// the same lexicographic order as the corresponding solutions of the full board.
class FreeSquares {
 public:
  /// The forced queens of `board` must be placed, and every row must have an open square.
  explicit FreeSquares(const Board& board);

  /// Returns the number of free rows.
  [[nodiscard]] int get_free_row_count() const { return static_cast<int>(rows_.size()); }
  /// Returns the full board's row for the free row `index`.
  [[nodiscard]] int get_row(int index) const { return rows_[index]; }

  /// Converts the concatenated solutions in `columns` from full-board coordinates to indices among
  /// the free rows and columns. Overwrites `scratch`.
  void shrink_solutions(std::vector<std::uint8_t>& columns,
                        std::vector<std::uint8_t>& scratch) const;
  /// Performs the inverse conversion of shrink_solutions().
  void expand_solutions(std::vector<std::uint8_t>& columns,
                        std::vector<std::uint8_t>& scratch) const;

 private:
  /// Consecutive free rows: [`full_begin`, `full_end`) on the full board, and from `free_begin` on
  /// the smaller one.
  struct RowRange {
    std::size_t full_begin;
    std::size_t free_begin;
    std::size_t full_end;
  };

  /// Calls `callback` with `row_ranges_`. Most subproblems of an ordered list have a single
  /// RowRange, which is passed by value so that it stays in registers.
  void visit_row_ranges(const auto& callback) const {
    row_ranges_.size() == 1 ? callback(std::array{row_ranges_[0]})
                            : callback(std::span(row_ranges_));
  }

  std::size_t n_;
  std::vector<int> rows_;
  std::vector<RowRange> row_ranges_;
  /// For each row, the column of its given queen, or 0 if the row is free.
  std::array<std::uint8_t, max_n> given_column_by_row_{};
  /// The columns of the given queens, in increasing order.
  std::vector<std::int8_t> given_columns_;
};

}  // namespace nqueens::core
