// The matrix of the light colour's counts, and its conversion to the heavy colour's weights.
#if defined(NQUEENS_JOIN_MATRIX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_MATRIX_INL
#undef NQUEENS_JOIN_MATRIX_INL
#else
#define NQUEENS_JOIN_MATRIX_INL
#endif

#include <algorithm>
#include <array>
#include <climits>
#include <span>
#include <utility>
#include <vector>

#include "core/split/join/cell_sums-inl.hpp"
#include "core/split/units/terms.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// The weights for one heavy join, split into one matrix per digit.
struct WeightDigits {
  /// Rebuilds `nonzero_digits` with matrices of `size` entries and row length `stride`. Calls
  /// `extract_lowest_digit(weights)` once per digit. The callback must shift the lowest
  /// `digit_bits` bits out of every count and write them to `weights`, multiplied by a factor of at
  /// most `max_factor`. It must return the bitwise OR of the counts before the shift.
  template <class ExtractDigit>
  void rebuild_digits(std::size_t size, std::size_t stride, int digit_bits, int max_factor,
                      const ExtractDigit& extract_lowest_digit) {
    nonzero_digits.clear();
    for (int shift = 0;; shift += digit_bits) {
      if (buffers.size() == nonzero_digits.size()) buffers.emplace_back();
      std::vector<std::int16_t>& buffer = buffers[nonzero_digits.size()];
      buffer.resize(std::max(buffer.size(), size + Weights::read_padding));
      const std::uint32_t bits = extract_lowest_digit(buffer.data());
      if (const auto upper_bound = static_cast<int>(bits & ((1U << digit_bits) - 1));
          upper_bound != 0)
        nonzero_digits.push_back({{buffer.data(), stride, upper_bound * max_factor}, shift});
      if (bits >> digit_bits == 0) return;
    }
  }

  /// Returns whether the tiles from `first_tile` to `last_tile` may need more than the digit
  /// `nonzero_digits[0]`.
  [[nodiscard]] bool has_multiple_digits(const Tile& first_tile, const Tile& last_tile) const {
    return nonzero_digits.size() > 1 && first_tile.cells[0] < multi_digit_cells.end &&
           last_tile.last_cell >= multi_digit_cells.begin;
  }

  /// The digits whose matrices are not all zeros, the least significant first.
  std::vector<WeightDigit> nonzero_digits;
  /// The tile cells whose weights may have nonzero digits above the lowest.
  CellRange multi_digit_cells{0, INT_MAX};
  std::vector<std::vector<std::int16_t>> buffers;
};

/// The light colour's counts for one row set. Rows are the cells of the light probes and the heavy
/// tiles; columns are the cells of the light tiles and the heavy probes. The weight matrix is
/// therefore the transpose.
class CountMatrix {
 public:
  /// Zeroes the matrix, with a row for each symmetry factor in `row_factors` and a column for each
  /// in `column_factors`, plus padding.
  void reset_counts(std::span<const std::uint8_t> row_factors,
                    std::span<const std::uint8_t> column_factors) {
    for (auto [factors, padded_factors] :
         {std::pair{row_factors, &row_factors_}, {column_factors, &column_factors_}}) {
      padded_factors->assign(factors.begin(), factors.end());
      // Pad to an odd multiple of `block_size`: a row length divisible by a large power of two
      // causes cache conflicts.
      padded_factors->resize(hwy::RoundUpTo(factors.size(), block_size) | block_size);
    }
    counts_.reset_counts(row_factors_.size(), column_factors_.size());
  }

  [[nodiscard]] PairCounts& get_counts() { return counts_; }

  /// Converts the counts to weights in `digits`, and leaves the counts zero. A weight is a digit of
  /// a count times the minimum of its row factor and its column factor.
  void convert_to_weights(WeightDigits& digits, int digit_bits) {
    digits.rebuild_digits(counts_.values.size(), row_factors_.size(), digit_bits, Terms::max_factor,
                          [&](std::int16_t* weights) {
                            const std::uint32_t bits = extract_digit(digit_bits, weights);
                            const std::vector<std::uint32_t> carries =
                                std::exchange(counts_.carries, {});
                            for (const std::uint32_t entry : carries)
                              counts_.add_count(entry, 1U << (PairCounts::entry_bits - digit_bits));
                            return bits | (carries.empty() ? 0 : 1U << PairCounts::entry_bits);
                          });
  }

 private:
  static constexpr std::size_t block_size = 8;

  // Shifts the lowest digit out of every count and writes it, scaled and transposed, to `weights`.
  // Returns the bitwise OR of the counts before the shift.
  HWY_NOINLINE std::uint32_t extract_digit(int digit_bits, std::int16_t* weights) {
    const std::size_t row_count = row_factors_.size();
    const std::size_t column_count = column_factors_.size();
    const auto digit_mask = static_cast<std::int16_t>((1 << digit_bits) - 1);
    std::uint32_t combined_bits = 0;
#if NQUEENS_PORTABLE
    for (std::size_t row = 0; row < row_count; ++row) {
      for (std::size_t column = 0; column < column_count; ++column) {
        std::uint16_t& count = counts_.values[row * column_count + column];
        combined_bits |= count;
        weights[column * row_count + row] = static_cast<std::int16_t>(
            (count & digit_mask) * std::min(row_factors_[row], column_factors_[column]));
        count >>= digit_bits;
      }
    }
#else
    using Tag = hn::FixedTag<std::int16_t, block_size>;
    const Tag tag;
    const std::int16_t* const column_factors = column_factors_.data();
    auto bits = hn::Zero(tag);
    for (std::size_t first_row = 0; first_row < row_count; first_row += block_size) {
      const auto block_row_factors = hn::LoadU(tag, &row_factors_[first_row]);
      auto* const counts =
          reinterpret_cast<std::int16_t*>(&counts_.values[first_row * column_count]);
      for (std::size_t first_column = 0; first_column < column_count; first_column += block_size) {
        std::array<hn::Vec<Tag>, block_size> digits{};
#pragma GCC unroll 8
        for (std::size_t row = 0; row < block_size; ++row) {
          const auto count = hn::LoadU(tag, counts + row * column_count + first_column);
          digits[row] = hn::And(count, hn::Set(tag, digit_mask));
          hn::StoreU(hn::ShiftRightSame(count, digit_bits), tag,
                     counts + row * column_count + first_column);
          bits = hn::Or(bits, count);
        }
        transpose_lanes(tag, digits);
#pragma GCC unroll 8
        for (std::size_t column = 0; column < block_size; ++column) {
          const auto factors =
              hn::Min(block_row_factors, hn::Set(tag, column_factors[first_column + column]));
          hn::StoreU(hn::Mul(digits[column], factors), tag,
                     weights + (first_column + column) * row_count + first_row);
        }
      }
    }
    std::array<std::int16_t, block_size> lanes{};
    hn::StoreU(bits, tag, lanes.data());
    for (const std::int16_t lane : lanes) combined_bits |= lane;
#endif
    return combined_bits;
  }

  PairCounts counts_;
  std::vector<std::int16_t> row_factors_;
  std::vector<std::int16_t> column_factors_;
};

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
