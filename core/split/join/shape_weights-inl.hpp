// Computes the weights of one heavy shape from the light colour's matrices along a walk.
#if defined(NQUEENS_JOIN_SHAPE_WEIGHTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_JOIN_SHAPE_WEIGHTS_INL
#undef NQUEENS_JOIN_SHAPE_WEIGHTS_INL
#else
#define NQUEENS_JOIN_SHAPE_WEIGHTS_INL
#endif

#include <algorithm>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/split/join/column_shapes.hpp"
#include "core/split/join/matrix-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

class ShapeWeights {
 public:
  /// Writes the weights to `digits`, in digits of `weight_bits` bits. A heavy entry's weight is the
  /// sum of factor * light count over all its terms and all `matrices`. Throws std::overflow_error
  /// if a light count, summed over `matrices`, exceeds `max_count`.
  void compute_weights(const ShapeTerms& terms, std::span<const PairCounts> matrices,
                       int weight_bits, WeightDigits& digits) {
    counts_.assign(matrices[0].values.begin(), matrices[0].values.end());
    for (const PairCounts& matrix : matrices.subspan(1)) add_counts(matrix.values, counts_.data());
    for (const PairCounts& matrix : matrices) {
      for (const std::uint32_t entry : matrix.carries) {
        counts_[entry] += 1U << PairCounts::entry_bits;
        if (counts_[entry] > max_count) {
          throw std::overflow_error("a count of half solutions, " + std::to_string(counts_[entry]) +
                                    ", exceeds the limit of " + std::to_string(max_count));
        }
      }
    }
    sums_.resize(terms.heavy.get_entry_count());
    add_terms<1>(terms.terms_by_factor[0], counts_.data(), sums_.data());
    add_terms<2>(terms.terms_by_factor[1], counts_.data(), sums_.data());
    bool is_lowest_digit = true;
    digits.rebuild_digits(sums_.size(), terms.heavy.stride, weight_bits, 1,
                          [&](std::int16_t* weights) {
                            const std::uint32_t bits =
                                extract_digit(sums_.data(), sums_.size(), weight_bits, weights);
                            if (std::exchange(is_lowest_digit, false) && bits >> weight_bits != 0)
                              digits.multi_digit_cells = find_nonzero_cells(terms.heavy.stride);
                            return bits;
                          });
  }

 private:
  /// Keeps `sums_` within 32 bits: a heavy entry has at most 17 terms, with factors of at most 2.
  static constexpr std::uint32_t max_count = UINT32_MAX / (17 * 2);

  static HWY_NOINLINE void add_counts(std::span<const std::uint16_t> source,
                                      std::uint32_t* destination) {
    for (const std::uint16_t count : source) *destination++ += count;
  }

  template <int Factor>
  static HWY_NOINLINE void add_terms(std::span<const ShapeTerms::Term> terms,
                                     const std::uint32_t* counts, std::uint32_t* sums) {
#pragma GCC unroll 4
    for (const auto [heavy, light] : terms) sums[heavy] += Factor * counts[light];
  }

  // Shifts the lowest `digit_bits` bits out of each of `sums` into `weights`. Returns the bitwise
  // OR of the sums before the shift.
  static HWY_NOINLINE std::uint32_t extract_digit(std::uint32_t* HWY_RESTRICT sums,
                                                  std::size_t size, int digit_bits,
                                                  std::int16_t* HWY_RESTRICT weights) {
    std::uint32_t bits = 0;
    for (std::size_t index = 0; index < size; ++index) {
      bits |= sums[index];
      weights[index] = static_cast<std::int16_t>(sums[index] & ((1U << digit_bits) - 1));
      sums[index] >>= digit_bits;
    }
    return bits;
  }

  // Returns the smallest range of tile cells that contains every nonzero entry of `sums_`.
  [[nodiscard]] CellRange find_nonzero_cells(std::size_t stride) const {
    std::vector<std::uint32_t> bits(stride);
    for (std::size_t row = 0; row < sums_.size(); row += stride)
      std::ranges::transform(bits, std::span(&sums_[row], stride), bits.begin(), std::bit_or());
    const auto is_nonzero = [](std::uint32_t word) { return word != 0; };
    return {static_cast<int>(std::ranges::find_if(bits, is_nonzero) - bits.begin()),
            static_cast<int>(bits.rend() -
                             std::ranges::find_if(bits.rbegin(), bits.rend(), is_nonzero))};
  }

  /// Indexed by light entry: the count summed over the matrices.
  std::vector<std::uint32_t> counts_;
  /// Indexed by heavy entry: the weight. All zeros between calls of compute_weights().
  std::vector<std::uint32_t> sums_;
};

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
