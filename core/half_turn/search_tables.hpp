#pragma once

// The lookup tables of the batch counter. The *squares* of a row are those of one colour, and the
// square in column c has the index c / 2.

#include <array>
#include <span>
#include <vector>

#include "core/board/board.hpp"
#include "core/split/units/free_lines.hpp"
#include "core/split/units/half_turn_units.hpp"

namespace nqueens::core::half_turn {

/// A set of squares of one row: bit i represents the square with index i.
using SquareSet = std::uint32_t;

/// A table that vectors look up, indexed by square or by key. It is padded to whole vectors.
struct alignas(64) LookupTable : std::array<std::uint32_t, 32> {};

/// The tables of one row in the top half of the board.
struct RowTables {
  /// The open squares that are neither on a main diagonal nor in the central column.
  SquareSet open_squares = 0;
  /// The squares to the left of the centre.
  SquareSet left_squares = 0;
  /// By pair of columns: the row's squares in them.
  std::array<SquareSet, max_board_size / 2> squares_of_pair{};
  /// By square: the pairs of columns other than that of the square.
  LookupTable other_pairs{};
  /// By other row, and by square of this row: the squares of the other row that neither a queen on
  /// that square nor its image attacks.
  std::vector<LookupTable> safe_squares{};
};

/// Returns the tables for the squares of `colour`, by row.
std::vector<RowTables> make_row_tables(const Board& board, Colour colour);

/// The weight of one colour's placement, indexed by the key of the PairSet of columns that it
/// leaves free.
using FreeKeyWeights = std::array<std::uint32_t, key_count>;

/// For a search of `rows` in that order, sets `tables[i][key]` to the squares of `rows[i]` from
/// which a placement with a non-zero weight may be reachable, if `key` is that of the free pairs.
void find_useful_squares(int n, std::span<const RowTables* const> rows,
                         const FreeKeyWeights& weights, std::span<LookupTable> tables);

}  // namespace nqueens::core::half_turn
