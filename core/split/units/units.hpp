#pragma once

// A board's count as a numbered list of independent units, as docs/formats.md defines them. A
// unit's value depends only on the board, the scheme and the unit's number. Journals store these
// values, so the definition must never change.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/split/units/terms.hpp"

namespace nqueens::core {

/// One set of even white rows and a group of sets of odd white rows, as cells of the row axes.
struct Unit {
  const Stratum& stratum;
  int even_rows_cell;
  std::span<const int> odd_rows_cells;
};

/// A division of a count into units. `half_turn` counts only the solutions that are invariant under
/// a half turn; core/split/units/half_turn_units.hpp defines its units.
enum class UnitScheme { row_sets, walks, half_turn };

/// Returns the name that journals and partial sums use, such as "colour-split-1".
std::string get_scheme_name(UnitScheme scheme);

/// Returns whether `board` supports UnitScheme::walks: it must be empty, with an even n.
bool can_use_walks(const Board& board);

/// Returns the scheme that a new count of `board` uses. `is_half_turn` selects the count of the
/// solutions that are invariant under a half turn.
UnitScheme get_fastest_scheme(const Board& board, bool is_half_turn = false);

/// The units of one board under one scheme, numbered from 0 to size() - 1.
class Units {
 public:
  /// Requires n from 1 to `max_split_n`, and that the forced queens of `board` are placed.
  /// UnitScheme::walks also requires `can_use_walks(board)`. UnitScheme::half_turn instead
  /// requires an empty board with n up to `half_turn::max_board_size`.
  explicit Units(const Board& board, UnitScheme scheme = UnitScheme::row_sets);
  explicit Units(int n, UnitScheme scheme = UnitScheme::row_sets) : Units(Board(n), scheme) {}

  /// Returns the maximum number of sets of odd rows in one unit of `stratum`.
  static int get_group_size(const Stratum& stratum);

  [[nodiscard]] const Board& get_board() const { return board_; }
  [[nodiscard]] UnitScheme get_scheme() const { return scheme_; }
  [[nodiscard]] bool is_half_turn() const { return scheme_ == UnitScheme::half_turn; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// The returned Unit and Terms point into this object, which must outlive them. These and the
  /// following functions require strata, which UnitScheme::half_turn does not have.
  [[nodiscard]] Unit operator[](std::uint64_t unit) const;
  [[nodiscard]] Terms get_terms(std::uint64_t unit) const;

  /// Returns the number of the first unit that has the same group of odd rows as `unit`.
  [[nodiscard]] std::uint64_t get_group_start(std::uint64_t unit) const;

  /// The units of one stratum, ordered by group of odd rows and then by set of even rows.
  struct StratumUnits {
    Stratum stratum;
    /// The cells of the odd axis in the order that forms the groups.
    std::vector<int> odd_rows_cells;
    /// The cells of the even axis that satisfy is_canonical_even_rows(), in decreasing order.
    std::vector<int> even_rows_cells;
    std::uint64_t first_unit;
  };
  [[nodiscard]] const std::vector<StratumUnits>& get_strata() const { return strata_; }

 private:
  [[nodiscard]] const StratumUnits& find_stratum(std::uint64_t unit) const;

  Board board_;
  UnitScheme scheme_;
  std::vector<StratumUnits> strata_;
  std::uint64_t size_ = 0;
};

/// The terms of one row set: the solutions whose white queens are in exactly the given rows.
class RowSetSum {
 public:
  /// Bit r of `rows` is set if row r is white. The bits from `n` upwards must be 0.
  RowSetSum(int n, std::uint64_t rows);

  /// Returns the terms on slice `index` of `count` slices of the even column axis. The result
  /// points into this object.
  [[nodiscard]] Terms get_slice_terms(int index, int count) const;

 private:
  std::array<LineSet, 2> rows_;
  Stratum stratum_;
};

}  // namespace nqueens::core
