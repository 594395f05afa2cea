#include "core/estimate/proposal_distribution.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/large/marginal_probabilities.hpp"

namespace nqueens::core {
namespace {

// The factors are clamped to [`min_proposal_factor`, 1 / `min_proposal_factor`], which keeps them
// finite even if some line has probability 0.
constexpr float min_proposal_factor = 1e-9F;

// Returns the stage that ends before step `end`. `free_probabilities` holds each line's probability
// of being unoccupied at that point.
ProposalDistribution::Stage make_proposal_stage(int end,
                                                const std::vector<float>& free_probabilities,
                                                const std::vector<float>& factors) {
  ProposalDistribution::Stage stage{end, std::vector<float>(free_probabilities.size())};
  for (int line = 0; line < std::ssize(free_probabilities); ++line) {
    if (free_probabilities[line] == factors[line]) continue;
    stage.ln_factors[line] = std::log(free_probabilities[line] / factors[line]);
    if (stage.nonzero_blocks.empty() || stage.nonzero_blocks.back() != line / 32)
      stage.nonzero_blocks.push_back(line / 32);
  }
  return stage;
}

// Sets `open_columns` and `sampling_weights` of `proposal.steps[step]`. A square's weight is the
// product of `factors[line] / free_probabilities[line]` over its column and two diagonals.
// `sampling_weights` holds the mean weight of each word's open squares, scaled to at most 2^16.
void compute_word_weights(ProposalDistribution& proposal, int step,
                          const MarginalProbabilities& probabilities,
                          const std::vector<float>& factors,
                          const std::vector<float>& free_probabilities) {
  std::vector<double> sums(proposal.words_per_row);
  ProposalDistribution::Step& row = proposal.steps[step];
  row.open_columns.resize(proposal.words_per_row);
  for (int column = 0; column < proposal.n; ++column) {
    if (!probabilities.is_open(step, column)) continue;
    double weight = 1;
    for (int direction = 0; direction < 3; ++direction) {
      const int line = probabilities.get_first_line_index(step, direction) + column;
      weight *= factors[line] / free_probabilities[line];
    }
    sums[column / 64] += weight;
    row.open_columns[column / 64] |= make_bit(column % 64);
  }
  for (int word = 0; word < proposal.words_per_row; ++word)
    sums[word] /= std::max(1, std::popcount(row.open_columns[word]));
  const double max_mean = std::max<double>(std::ranges::max(sums), min_proposal_factor);
  for (const double mean : sums)
    row.sampling_weights.push_back(
        static_cast<std::uint32_t>(std::max(mean / max_mean, 1. / 64) * 65536));
}

double estimate_unattacked_square_count(int step, int n, const MarginalProbabilities& probabilities,
                                        const std::vector<float>& free_probabilities) {
  double square_count = 0;
  for (int column = 0; column < n; ++column) {
    if (probabilities.is_open(step, column))
      square_count += free_probabilities[column] *
                      free_probabilities[probabilities.get_first_line_index(step, 1) + column] *
                      free_probabilities[probabilities.get_first_line_index(step, 2) + column];
  }
  return square_count;
}

}  // namespace

ProposalDistribution::ProposalDistribution(const LargeBoard& board)
    : n(board.get_board_size()), free_columns(board.get_free_lines()[1]) {
  for (const int row : board.get_free_lines()[0]) steps.push_back({row});
  MarginalProbabilities probabilities(board);
  probabilities.fit_factors();
  std::vector<float> factors;
  for (const double factor : probabilities.get_factors())
    factors.push_back(static_cast<float>(
        std::clamp<double>(factor, min_proposal_factor, 1 / min_proposal_factor)));
  std::vector<float> free_probabilities = factors;
  for (const int column : free_columns) free_probabilities[column] = min_proposal_factor;

  // Few random boards can be extended through the last rows, where almost every square is attacked.
  // The search therefore becomes exhaustive once a row's expected number of unattacked squares
  // falls to about `exhaustive_threshold`. A higher threshold costs more time than its lower
  // variance saves.
  constexpr double exhaustive_threshold = 2.7;
  // The boards' weights diverge faster as fewer rows remain, so each stage divides the number of
  // remaining rows by about `stage_ratio`.
  constexpr double stage_ratio = 1.15;
  const int row_count = board.get_free_row_count();
  for (int step = row_count - 1; step >= 0; --step) {
    compute_word_weights(*this, step, probabilities, factors, free_probabilities);
    const std::vector<double>& row = probabilities.normalize_row(step);
    for (int direction = 0; direction < 3; ++direction) {
      float* const lines = &free_probabilities[probabilities.get_first_line_index(step, direction)];
      std::ranges::transform(
          row, std::span(lines, row.size()), lines,
          [](double probability, float sum) { return static_cast<float>(probability) + sum; });
    }
    const int remaining_rows = row_count - step;
    const bool is_stage_end =
        stages.empty()
            ? remaining_rows == 32 || 3 * remaining_rows >= 2 * row_count ||
                  estimate_unattacked_square_count(step, n, probabilities, free_probabilities) >=
                      exhaustive_threshold
            : step > 0 && remaining_rows >= stage_ratio * (row_count - stages.back().end);
    if (is_stage_end) stages.push_back(make_proposal_stage(step, free_probabilities, factors));
  }
  std::ranges::reverse(stages);
}

}  // namespace nqueens::core
