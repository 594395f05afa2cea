#pragma once

// The bitmask representation of a board of size up to `max_n`.

#include <array>
#include <cstdint>

#include "nqueens/problem.hpp"

namespace nqueens::core {

/// A set of columns: bit c represents column c.
using Mask = std::uint64_t;

constexpr Mask make_bit(int index) { return Mask{1} << index; }

/// Returns a mask with bits 0 to `count` - 1 set. `count` must be from 0 to 64.
constexpr Mask make_low_mask(int count) { return count == 0 ? 0 : ~Mask{0} >> (64 - count); }

/// Returns `n` if it is from 1 to `max_size`, and otherwise throws std::invalid_argument.
/// `condition` is inserted after the upper limit in the error message.
int validate_board_size(int n, int max_size = max_n, std::string_view condition = "");

/// The open squares, on which a queen may be placed. A full problem, a symmetry class and a single
/// task are each represented as a `Board`, so a search needs no other input.
class Board {
 public:
  /// Creates a board with every square open. Throws if `validate_board_size()` rejects `n`.
  explicit Board(int n);

  /// Returns a board with no open square.
  static Board make_closed_board(int n) {
    Board board(n);
    board.open_columns_ = {};
    return board;
  }

  [[nodiscard]] int get_board_size() const { return n_; }
  [[nodiscard]] Mask get_open_columns(int row) const { return open_columns_[row]; }
  [[nodiscard]] bool is_open(int row, int column) const {
    return (open_columns_[row] & make_bit(column)) != 0;
  }

  /// Returns whether every square is open, in which case the eight symmetries and the published
  /// counts apply.
  [[nodiscard]] bool is_unconstrained() const { return *this == Board(n_); }

  friend bool operator==(const Board&, const Board&) = default;

  void close_squares(int row, Mask columns) { open_columns_[row] &= ~columns; }
  void reopen_squares(int row, Mask columns) { open_columns_[row] |= columns; }

  /// Restricts the board to the solutions with a queen at (`row`, `column`), by closing every other
  /// square that this queen attacks.
  void place_queen(int row, int column);

 private:
  int n_;
  std::array<Mask, max_n> open_columns_{};
};

}  // namespace nqueens::core
