#pragma once

#include <cstdint>
#include <vector>

#include "core/large/large_board.hpp"

namespace nqueens::core {

/// Approximates, for each square, the probability that a random solution has a queen there. Lines
/// are treated as independent: the probability is the product of one factor for each of the
/// square's four lines. The factors are fitted so that each row and column has one queen in
/// expectation, and a diagonal's factor is the probability that the diagonal is empty.
///
/// An `index` parameter identifies a row by its index among the free rows. The other lines share
/// one numbering: columns, then rising, then falling diagonals, each group starting at a multiple
/// of 64.
class MarginalProbabilities {
 public:
  /// Allocates one byte per square of the free rows. `board` must outlive this object.
  explicit MarginalProbabilities(const LargeBoard& board);

  /// Runs one iteration of fitting the factors, which takes three passes over the squares.
  void refine_factors();

  /// Calls `refine_factors()` 12 times, which makes the factors accurate enough for
  /// `ProposalDistribution`. Convergence is not tested.
  void fit_factors();

  /// Returns true if the change in the factors since the previous call proves that there is no
  /// solution. The factors diverge if even a fractional assignment of queens is infeasible.
  [[nodiscard]] bool has_infeasibility_proof();

  [[nodiscard]] const std::vector<double>& get_factors() const { return factors_; }

  /// Returns the index in `get_factors()` of the column (`direction` 0), rising diagonal (1) or
  /// falling diagonal (2) through column 0 of free row `index`. For column c, add c to the result.
  [[nodiscard]] int get_first_line_index(int index, int direction) const {
    const int row = board_.get_free_lines()[0][index];
    return direction == 0 ? 0 : direction == 1 ? width_ + row : 3 * width_ + n_ - 1 - row;
  }

  [[nodiscard]] bool is_open(int index, int column) const {
    return is_open_[static_cast<std::size_t>(index) * n_ + column] != 0;
  }

  /// Returns the probability of a queen at `column` of free row `index`. The square must be open.
  [[nodiscard]] double get_probability(int index, int column) const {
    return row_factors_[index] * factors_[column] *
           factors_[get_first_line_index(index, 1) + column] *
           factors_[get_first_line_index(index, 2) + column];
  }

  /// Normalises free row `index` and returns its probabilities by column. The next call of
  /// `normalize_row()`, `refine_factors()` or `fit_factors()` overwrites the result.
  const std::vector<double>& normalize_row(int index);

 private:
  void rescale_factors(int direction);

  const LargeBoard& board_;
  int n_ = board_.get_board_size();
  int width_ = (n_ + 63) / 64 * 64;
  std::vector<std::uint8_t> is_open_;
  std::vector<double> row_factors_;
  std::vector<double> factors_;
  std::vector<double> previous_factors_ = factors_;
  std::vector<double> row_probabilities_;
};

}  // namespace nqueens::core
