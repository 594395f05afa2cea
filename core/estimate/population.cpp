#include "core/estimate/population.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>

#include "core/simd/dispatch.hpp"
#include "core/uint128.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/estimate/population.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr double ln_zero = -std::numeric_limits<double>::infinity();

/// The SplitMix64 pseudorandom number generator (Steele, Lea and Flood, 2014).
struct SplitMix {
  std::uint64_t state;

  HWY_INLINE std::uint64_t operator()() {
    std::uint64_t bits = state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }
};

HWY_INLINE Mask extract_bits(const Mask* board, unsigned first_bit) {
  return board[first_bit / 64] >> first_bit % 64 | board[first_bit / 64 + 1]
                                                       << 1 << (63 - first_bit % 64);
}

// Returns the index of the set bit of `bits` that has `rank` set bits below it.
HWY_INLINE int select_bit(Mask bits, int rank) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
  return std::countr_zero(_pdep_u64(make_bit(rank), bits));
#else
  for (; rank > 0; --rank) bits &= bits - 1;
  return std::countr_zero(bits);
#endif
}

/// Counts exactly the completions of a partial board in the rows after the last stage of
/// `proposal`.
class CompletionCounter {
 public:
  explicit CompletionCounter(const ProposalDistribution& proposal)
      : proposal_(proposal),
        first_step_(proposal.stages.back().end),
        size_(static_cast<int>(proposal.steps.size()) - first_step_),
        column_bits_(std::size_t{3} * proposal.n) {
    for (int row = 0; row < size_; ++row) rows_[row] = proposal.steps[first_step_ + row].row;
    free_words_.resize(proposal.words_per_row);
    for (const int column : proposal.free_columns)
      free_words_[column / 64] |= make_bit(column % 64);
  }

  std::uint64_t count_completions(const Mask* board, const std::stop_token& stop) {
    Rows open_squares{};
    int column_count = 0;
    for (int word = 0; word < proposal_.words_per_row; ++word) {
      for (Mask free_columns = free_words_[word] & ~board[word]; free_columns != 0;
           free_columns &= free_columns - 1, ++column_count) {
        columns_[column_count] = 64 * word + std::countr_zero(free_columns);
        column_bits_[proposal_.n + columns_[column_count]] = std::uint32_t{1} << column_count;
      }
    }
    for (int row = 0; row < size_; ++row) {
      const Mask* const allowed = proposal_.steps[first_step_ + row].open_columns.data();
      const int rising = proposal_.get_rising_bit(rows_[row], 0);
      const int falling = proposal_.get_falling_bit(rows_[row], 0);
      for (int word = 0; word < proposal_.words_per_row; ++word) {
        Mask unattacked_columns =
            allowed[word] & ~(board[word] | extract_bits(board, rising + 64 * word) |
                              extract_bits(board, falling + 64 * word));
        for (; unattacked_columns != 0; unattacked_columns &= unattacked_columns - 1)
          open_squares[row] |=
              column_bits_[proposal_.n + 64 * word + std::countr_zero(unattacked_columns)];
      }
    }
    const std::uint64_t completion_count = count_subtree_completions(
        open_squares, static_cast<std::uint32_t>(make_low_mask(size_)), 0, stop);
    for (int index = 0; index < size_; ++index) column_bits_[proposal_.n + columns_[index]] = 0;
    return completion_count;
  }

 private:
  /// For each remaining row, the mask of its open squares. Bit i represents `columns_[i]`.
  using Rows = std::array<std::uint32_t, 32>;

  // Returns the number of ways to fill the rows in `unfilled`. Fills `row` first, and then always
  // the row with the fewest open squares.
  [[nodiscard]] std::uint64_t count_subtree_completions(const Rows& open_squares,
                                                        std::uint32_t unfilled, int row,
                                                        const std::stop_token& stop) const {
    unfilled ^= std::uint32_t{1} << row;
    if (unfilled == 0) return std::popcount(open_squares[row]);
    if (std::popcount(unfilled) > 12 && stop.stop_requested()) return 0;
    std::uint64_t completion_count = 0;
    Rows child_open;  // NOLINT(*-member-init): only the unfilled rows are used.
    for (std::uint32_t untried = open_squares[row]; untried != 0; untried &= untried - 1) {
      const std::uint32_t* const queen =
          &column_bits_[proposal_.n + columns_[std::countr_zero(untried)]];
      std::uint32_t reachable = 0;
      int min_key = INT32_MAX;
      for (std::uint32_t remaining = unfilled; remaining != 0; remaining &= remaining - 1) {
        const int other_row = std::countr_zero(remaining);
        const int distance = rows_[other_row] - rows_[row];
        reachable |= child_open[other_row] =
            open_squares[other_row] & ~(queen[0] | queen[distance] | queen[-distance]);
        min_key = std::min(min_key, std::popcount(child_open[other_row]) * 32 + other_row);
      }
      if (min_key >= 32 && std::popcount(reachable) == std::popcount(unfilled))
        completion_count += count_subtree_completions(child_open, unfilled, min_key % 32, stop);
    }
    return completion_count;
  }

  const ProposalDistribution& proposal_;
  int first_step_;
  int size_;
  std::array<int, 32> rows_{};
  std::array<int, 32> columns_{};
  std::vector<Mask> free_words_;
  /// Element n + c is the bit of column c in a `Rows` mask, or 0 if c is not free. The n elements
  /// of padding at each end allow diagonal lookups without bounds checks.
  std::vector<std::uint32_t> column_bits_;
};

class PopulationOnTarget final : public Population {
 public:
  explicit PopulationOnTarget(const ProposalDistribution& proposal)
      : proposal_(proposal),
        words_per_board_(proposal.words_per_board),
        completion_counter_(proposal) {}

  [[nodiscard]] Simd get_simd_target() const override { return convert_to_simd_target(HWY_TARGET); }

  double estimate_ln_count(int board_count, std::uint64_t seed,
                           const std::stop_token& stop) override {
    generator_ = {seed};
    // extract_bits() reads one word beyond the last board.
    boards_.assign(board_count * words_per_board_ + 1, 0);
    resampled_boards_.resize(boards_.size());
    ln_completions_.assign(board_count, 0);
    ln_weights_.resize(board_count);
    parents_.resize(board_count);
    double ln_estimate = 0;
    int begin = 0;
    for (const ProposalDistribution::Stage& stage : proposal_.stages) {
      for (int first = 0; first < board_count && !stop.stop_requested(); first += group_size) {
        extend_boards(first, std::min(group_size, board_count - first), begin, stage);
      }
      begin = stage.end;
      ln_estimate += resample_boards();
      if (ln_estimate == ln_zero || stop.stop_requested()) return ln_zero;
    }
    double completion_count = 0;
    for (int index = 0; index < board_count; ++index) {
      if (index == 0 || parents_[index] != parents_[index - 1])
        completion_count =
            static_cast<double>(completion_counter_.count_completions(get_board(index), stop));
      ln_weights_[index] = std::log(completion_count) - ln_completions_[index];
    }
    return ln_estimate + resample_boards();
  }

 private:
  /// The number of boards whose steps are interleaved, so that the CPU can overlap them.
  static constexpr int group_size = 16;

  Mask* get_board(int index) { return &boards_[index * words_per_board_]; }

  void extend_boards(int first, int board_count, int begin,
                     const ProposalDistribution::Stage& stage) {
    for (int index = first; index < first + board_count; ++index)
      ln_weights_[index] = -ln_completions_[index];
    // The product of up to `max_steps` weights cannot overflow a double.
    constexpr int max_steps = 32;
    for (; begin < stage.end; begin += max_steps) {
      std::array<double, group_size> weights{};
      weights.fill(1);
      for (int step = begin; step < std::min(stage.end, begin + max_steps); ++step) {
        for (int index = 0; index < board_count; ++index)
          weights[index] *= place_queen(proposal_.steps[step], get_board(first + index));
      }
      for (int index = 0; index < board_count; ++index)
        ln_weights_[first + index] += std::log(weights[index]);
    }
    for (int index = first; index < first + board_count; ++index)
      ln_weights_[index] += ln_completions_[index] =
          estimate_ln_completions(get_board(index), stage);
  }

  // Places a queen on a random unattacked open square of `step.row`. Returns the reciprocal of that
  // square's sampling probability, or 0 if the row has no such square.
  HWY_INLINE double place_queen(const ProposalDistribution::Step& step, Mask* board) {
    constexpr int max_word_count = 32;
    std::array<Mask, max_word_count> unattacked_columns;    // NOLINT(*-member-init)
    std::array<std::uint32_t, max_word_count> prefix_sums;  // NOLINT(*-member-init)
    const int word_count = proposal_.words_per_row;
    const int rising = proposal_.get_rising_bit(step.row, 0);
    const int falling = proposal_.get_falling_bit(step.row, 0);
    std::uint32_t total_weight = 0;
    for (int word = 0; word < word_count; ++word) {
      unattacked_columns[word] =
          step.open_columns[word] &
          ~(board[word] | extract_bits(board + word, rising) | extract_bits(board + word, falling));
      prefix_sums[word] = total_weight;
      total_weight += std::popcount(unattacked_columns[word]) * step.sampling_weights[word];
    }
    if (total_weight == 0) return 0;
    const auto random_offset =
        static_cast<std::uint32_t>(Uint128{generator_()} * total_weight >> 64);
    int word = 0;
    for (int later_word = 1; later_word < word_count; ++later_word)
      word += prefix_sums[later_word] <= random_offset ? 1 : 0;
    const int column = 64 * word + select_bit(unattacked_columns[word],
                                              static_cast<int>((random_offset - prefix_sums[word]) /
                                                               step.sampling_weights[word]));
    for (const unsigned line : {column, rising + column, falling + column})
      board[line / 64] |= Mask{1} << line % 64;
    return static_cast<double>(total_weight) / step.sampling_weights[word];
  }

  // Returns the logarithm of the expected number of completions of `board`, up to an additive
  // constant.
  static double estimate_ln_completions(const Mask* board,
                                        const ProposalDistribution::Stage& stage) {
#if HWY_TARGET == HWY_SCALAR
    // A one-lane vector would branch on each line. Masks for four lines at a time do not.
    static constexpr auto masks_by_nibble = [] {
      std::array<std::array<std::uint32_t, 4>, 16> masks{};
      for (unsigned index = 0; index < 64; ++index)
        masks[index / 4][index % 4] = (index / 4 >> index % 4 & 1) != 0 ? UINT32_MAX : 0;
      return masks;
    }();
    std::array<float, 4> occupied_sums{};
    for (const int block : stage.nonzero_blocks) {
      const auto used_bits = static_cast<std::uint32_t>(board[block / 2] >> block % 2 * 32);
      const float* const ln_factors = &stage.ln_factors[32 * block];
      std::array<float, 4> sums{};
      for (int offset = 0; offset < 32; offset += 4) {
        const auto& masks = masks_by_nibble[used_bits >> offset & 15];
        for (int lane = 0; lane < 4; ++lane)
          sums[lane] += std::bit_cast<float>(
              std::bit_cast<std::uint32_t>(ln_factors[offset + lane]) & masks[lane]);
      }
      for (std::size_t index = 0; index < sums.size(); ++index) occupied_sums[index] += sums[index];
    }
    return -std::ranges::fold_left(occupied_sums, 0.0F, std::plus());
#else
    const hn::CappedTag<float, 16> tag;
    const hn::RebindToUnsigned<decltype(tag)> bit_tag;
    const auto lane_bits = hn::Shl(hn::Set(bit_tag, 1), hn::Iota(bit_tag, 0));
    auto occupied_sum = hn::Zero(tag);
    for (const int block : stage.nonzero_blocks) {
      const auto used_bits = static_cast<std::uint32_t>(board[block / 2] >> block % 2 * 32);
      auto sum = hn::Zero(tag);
      for (int offset = 0; offset < 32; offset += static_cast<int>(hn::Lanes(tag))) {
        const auto is_used =
            hn::RebindMask(tag, hn::TestBit(hn::Set(bit_tag, used_bits >> offset), lane_bits));
        sum = hn::Add(sum, hn::IfThenElseZero(
                               is_used, hn::LoadU(tag, &stage.ln_factors[32 * block + offset])));
      }
      occupied_sum = hn::Add(occupied_sum, sum);
    }
    return -hn::GetLane(hn::SumOfLanes(tag, occupied_sum));
#endif
  }

  // Resamples `boards_` at equal intervals of their cumulative weight (systematic resampling).
  // Returns the natural logarithm of the mean weight.
  double resample_boards() {
    const double max_ln_weight = std::ranges::max(ln_weights_);
    if (max_ln_weight == ln_zero) return ln_zero;
    std::vector<double>& cumulative_weights = ln_weights_;
    double total_weight = 0;
    for (double& weight : cumulative_weights)
      weight = total_weight += std::exp(weight - max_ln_weight);
    const auto board_count = static_cast<int>(cumulative_weights.size());
    const double mean = total_weight / board_count;
    const double offset = static_cast<double>(generator_() >> 11) * 0x1p-53;
    const std::vector<double> previous_ln_completions = ln_completions_;
    for (int index = 0, parent = 0; index < board_count; ++index) {
      while (cumulative_weights[parent] <= (index + offset) * mean &&
             cumulative_weights[parent] < total_weight)
        ++parent;
      std::copy_n(get_board(parent), words_per_board_,
                  &resampled_boards_[index * words_per_board_]);
      ln_completions_[index] = previous_ln_completions[parent];
      parents_[index] = parent;
    }
    boards_.swap(resampled_boards_);
    return max_ln_weight + std::log(mean);
  }

  const ProposalDistribution& proposal_;
  std::size_t words_per_board_;
  CompletionCounter completion_counter_;
  SplitMix generator_{};
  std::vector<Mask> boards_;
  std::vector<Mask> resampled_boards_;
  /// Indexed by board. `ln_weights_` includes the latest result of `estimate_ln_completions()`,
  /// which is saved in `ln_completions_` so that the next stage can subtract it.
  std::vector<double> ln_completions_;
  std::vector<double> ln_weights_;
  std::vector<int> parents_;
};

std::unique_ptr<Population> make_population_on_target(const ProposalDistribution& proposal) {
  return std::make_unique<PopulationOnTarget>(proposal);
}

}  // namespace
}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core {

std::unique_ptr<Population> make_population(const ProposalDistribution& proposal, Simd simd) {
  return NQUEENS_DISPATCH(make_population_on_target, simd)(proposal);
}

}  // namespace nqueens::core
#endif
