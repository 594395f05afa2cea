#pragma once

#include <mdspan>
#include <vector>

#include "core/board/constraints.hpp"

namespace nqueens::io {

/// A lookup table of a problem's given queens and blocked squares, for the picture formats.
class ConstraintTable {
 public:
  explicit ConstraintTable(const Problem& problem) : n_(problem.n), flags_(n_ * n_) {
    core::check_squares(problem);
    const std::mdspan squares(flags_.data(), n_, n_);
    for (const auto [row, column] : problem.queens) squares[row, column].is_given = true;
    for (const auto [row, column] : problem.blocked) squares[row, column].is_blocked = true;
  }

  [[nodiscard]] bool has_given_queen(int row, int column) const {
    return get_flags(row, column).is_given;
  }
  [[nodiscard]] bool is_blocked(int row, int column) const {
    return get_flags(row, column).is_blocked;
  }

 private:
  struct SquareFlags {
    bool is_given = false;
    bool is_blocked = false;
  };

  [[nodiscard]] SquareFlags get_flags(int row, int column) const {
    return std::mdspan(flags_.data(), n_, n_)[row, column];
  }

  std::size_t n_;
  std::vector<SquareFlags> flags_;
};

}  // namespace nqueens::io
