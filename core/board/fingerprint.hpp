#pragma once

#include <array>
#include <bit>
#include <random>

#include "core/uint128.hpp"
#include "nqueens/solutions.hpp"

namespace nqueens::core {

/// A randomised hash of a multiset of boards, whose memory use is independent of their number. Each
/// square gets a random value below 2^57. The fingerprint is the product, over all boards, of (a
/// random offset + the sum of the values of the board's queens) modulo the prime 2^61 - 1. As
/// polynomials, these products differ for different multisets. So, by the Schwartz-Zippel lemma,
/// two trials both miss a difference among N boards with probability at most (N / 2^57)^2.
class Fingerprint {
 public:
  /// One value for each of the two independent trials.
  using Trials = std::array<std::uint64_t, 2>;

  /// Creates the fingerprint of the empty multiset, with new random values. Only copies of the same
  /// object are comparable.
  explicit Fingerprint(int n) : square_values_(static_cast<std::size_t>(n) * n) {
    std::random_device device;
    std::uniform_int_distribution<std::uint64_t> distribution(0, (std::uint64_t{1} << 57) - 1);
    offsets_ = {distribution(device), distribution(device)};
    for (Trials& square : square_values_) square = {distribution(device), distribution(device)};
  }

  /// Returns the factors to pass to `multiply_by_factors()` to add `board` to the multiset. They
  /// also serve as a hash of `board`. Each sum has at most 65 terms below 2^57, so it cannot
  /// overflow.
  [[nodiscard]] Trials compute_factors(Solution board) const {
    using Sums = std::uint64_t __attribute__((vector_size(sizeof(Trials))));
    auto sums = std::bit_cast<Sums>(offsets_);
    const Trials* row = square_values_.data();
#pragma GCC unroll 4
    for (const std::uint8_t column : board) {
      sums += std::bit_cast<Sums>(row[column]);
      row += board.size();
    }
    return {reduce_modulo_prime(sums[0]), reduce_modulo_prime(sums[1])};
  }

  void multiply_by_factors(Trials factors) {
    for (const int trial : {0, 1})
      products_[trial] = reduce_modulo_prime(Uint128{products_[trial]} * factors[trial]);
  }

  friend bool operator==(const Fingerprint&, const Fingerprint&) = default;

 private:
  /// Returns `value` modulo the prime. `value` must be less than the square of the prime.
  static std::uint64_t reduce_modulo_prime(Uint128 value) {
    constexpr std::uint64_t prime = (std::uint64_t{1} << 61) - 1;
    const auto folded = static_cast<std::uint64_t>((value & prime) + (value >> 61));
    return folded >= prime ? folded - prime : folded;
  }

  Trials offsets_{};
  std::vector<Trials> square_values_;
  Trials products_{1, 1};
};

}  // namespace nqueens::core
