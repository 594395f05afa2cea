#pragma once

#include <cstdint>
#include <vector>

#include "core/large/large_board.hpp"

namespace nqueens::core {

/// The proposal distribution and resampling schedule with which `Population` samples partial
/// boards. They affect the variance of the estimate, but never bias it.
///
/// A partial board is a bitset of the occupied lines, numbered as in `MarginalProbabilities`.
struct ProposalDistribution {
  explicit ProposalDistribution(const LargeBoard& board);

  [[nodiscard]] int get_rising_bit(int row, int column) const {
    return 64 * words_per_row + row + column;
  }
  [[nodiscard]] int get_falling_bit(int row, int column) const {
    return 64 * 3 * words_per_row + n - 1 - row + column;
  }

  /// The parameters for sampling the queen of one free row.
  struct Step {
    int row = 0;
    /// The bitset of the columns that the constraints leave open in `row`.
    std::vector<Mask> open_columns{};
    /// For each word of `open_columns`, the relative sampling weight of its squares, from 1 to
    /// 2^16.
    std::vector<std::uint32_t> sampling_weights{};
  };

  /// A range of consecutive steps, after which the boards are resampled.
  struct Stage {
    /// The index in `steps` one past the last step of the stage.
    int end = 0;
    /// For each line: the logarithm of the factor by which the line, if unoccupied, is expected to
    /// multiply the number of completions of a board.
    std::vector<float> ln_factors{};
    /// The indices of the 32-element blocks of `ln_factors` that contain a non-zero value.
    std::vector<int> nonzero_blocks{};
  };

  int n;
  int words_per_row = (n + 63) / 64;
  int words_per_board = 5 * words_per_row;
  std::vector<int> free_columns;
  std::vector<Step> steps;
  /// At most 32 rows remain after the last stage, and their completions are counted exactly.
  std::vector<Stage> stages;
};

}  // namespace nqueens::core
