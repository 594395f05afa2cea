#include "core/large/marginal_probabilities.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace nqueens::core {
namespace {

// The factors are clamped to [`min_line_factor`, 1 / `min_line_factor`], which keeps a product of
// three finite even if some line has probability 0.
constexpr double min_line_factor = 1e-90;

}  // namespace

MarginalProbabilities::MarginalProbabilities(const LargeBoard& board)
    : board_(board),
      is_open_(static_cast<std::size_t>(board.get_free_row_count()) * n_),
      row_factors_(board.get_free_row_count()),
      factors_(std::size_t{5} * width_, 1),
      row_probabilities_(n_) {
  std::uint8_t* open_flags = is_open_.data();
  for (const int row : board.get_free_lines()[0]) {
    for (const int column : board.get_free_lines()[1])
      open_flags[column] = board.is_open({row, column}, board.get_given_diagonals()) ? 1 : 0;
    open_flags += n_;
  }
}

void MarginalProbabilities::fit_factors() {
  for (int iteration = 0; iteration < 12; ++iteration) refine_factors();
}

void MarginalProbabilities::refine_factors() {
  for (int direction = 0; direction < 3; ++direction) rescale_factors(direction);
}

const std::vector<double>& MarginalProbabilities::normalize_row(int index) {
  const std::uint8_t* const open_flags = &is_open_[static_cast<std::size_t>(index) * n_];
  const double* const column_factors = factors_.data();
  const double* const rising_factors = column_factors + get_first_line_index(index, 1);
  const double* const falling_factors = column_factors + get_first_line_index(index, 2);
  double* const row = row_probabilities_.data();
  for (int column = 0, n = n_; column < n; ++column)
    row[column] = open_flags[column] * column_factors[column] * rising_factors[column] *
                  falling_factors[column];
  const double sum = std::reduce(row_probabilities_.begin(), row_probabilities_.end());
  const double factor = row_factors_[index] = sum > 0 ? 1 / sum : 0;
  for (double& probability : row_probabilities_) probability *= factor;
  return row_probabilities_;
}

void MarginalProbabilities::rescale_factors(int direction) {
  std::vector<double> sums(factors_.size());
  for (int index = 0; index < board_.get_free_row_count(); ++index) {
    const std::vector<double>& row = normalize_row(index);
    double* const sum = &sums[get_first_line_index(index, direction)];
    std::ranges::transform(row, std::span(sum, row.size()), sum, std::plus());
  }
  for (std::size_t line = 0; line < sums.size(); ++line) {
    if (sums[line] > 0) {
      factors_[line] = std::clamp(1 / ((direction == 0 ? 0 : 1) + sums[line] / factors_[line]),
                                  min_line_factor, 1 / min_line_factor);
    }
  }
}

// Assign each line a price, non-negative for diagonals, and let a queen cost the sum of the prices
// of its column and its two diagonals. A solution uses each column once and each diagonal at most
// once, so it costs at most the sum of all prices. If the cheapest squares of the rows together
// cost more, there is no solution. The argument holds for any prices, and integer prices make it
// exact. The prices used are the scaled decreases in the logarithms of the factors since the
// previous call.
bool MarginalProbabilities::has_infeasibility_proof() {
  std::vector<std::int64_t> line_costs(factors_.size());
  for (int line = 0; line < std::ssize(line_costs); ++line) {
    const double log_decrease = std::log(previous_factors_[line] / factors_[line]);
    line_costs[line] =
        std::llround(0x1p30 * (line < width_ ? log_decrease : std::max(0.0, log_decrease)));
  }
  previous_factors_ = factors_;
  std::int64_t slack = std::reduce(line_costs.begin() + width_, line_costs.end());
  for (const int column : board_.get_free_lines()[1]) slack += line_costs[column];

  for (int index = 0; index < board_.get_free_row_count(); ++index) {
    const std::int64_t* const rising_costs = &line_costs[get_first_line_index(index, 1)];
    const std::int64_t* const falling_costs = &line_costs[get_first_line_index(index, 2)];
    std::int64_t min_cost = INT64_MAX;
    for (int column = 0; column < n_; ++column) {
      if (is_open(index, column))
        min_cost =
            std::min(min_cost, line_costs[column] + rising_costs[column] + falling_costs[column]);
    }
    if (min_cost == INT64_MAX) return true;
    slack -= min_cost;
  }
  return slack < 0;
}

}  // namespace nqueens::core
