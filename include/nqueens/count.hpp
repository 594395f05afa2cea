#pragma once

// The 128-bit integer type of solution counts, and its conversions to and from text.

#if __cplusplus < 202002L
#error "nqueens needs C++20: compile with -std=c++20"
#endif

#include <compare>
#include <cstdint>
#include <format>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

#pragma GCC visibility push(default)
namespace nqueens {

/// An exact, unsigned number of solutions; 0 by default. It is 128 bits wide because Q(29) exceeds
/// 2^64. All operations take constant time.
class Count {
 public:
  constexpr Count() = default;
  constexpr Count(std::uint64_t value) : low_(value) {}  // NOLINT(google-explicit-constructor)
  /// Constructs the value `high` * 2^64 + `low`.
  constexpr Count(std::uint64_t high, std::uint64_t low) : high_(high), low_(low) {}

  /// Return the upper and the lower 64 bits of the value.
  [[nodiscard]] constexpr std::uint64_t high() const { return high_; }
  [[nodiscard]] constexpr std::uint64_t low() const { return low_; }

  /// Returns the value. Throws std::overflow_error if it needs more than 64 bits.
  [[nodiscard]] std::uint64_t to_uint64() const;

  /// Returns the nearest double.
  [[nodiscard]] double to_double() const;
  explicit operator double() const { return to_double(); }

  /// Checked arithmetic. Throws std::overflow_error if the result is negative or needs more than
  /// 128 bits, and std::domain_error if the divisor is 0. A quotient is rounded down.
  Count& operator+=(Count other);
  Count& operator-=(Count other);
  Count& operator*=(Count other);
  Count& operator/=(Count other);
  Count& operator%=(Count other);
  friend Count operator+(Count left, Count right) { return left += right; }
  friend Count operator-(Count left, Count right) { return left -= right; }
  friend Count operator*(Count left, Count right) { return left *= right; }
  friend Count operator/(Count left, Count right) { return left /= right; }
  friend Count operator%(Count left, Count right) { return left %= right; }

  friend constexpr std::strong_ordering operator<=>(Count, Count) = default;

 private:
  std::uint64_t high_ = 0;
  std::uint64_t low_ = 0;
};

/// Returns the decimal digits of `count`.
[[nodiscard]] std::string to_string(Count count);
/// Writes the decimal digits of `count` to `stream`, and returns `stream`.
std::ostream& operator<<(std::ostream& stream, Count count);

/// Parses `digits` as a decimal integer, without sign, spaces or separators. Throws
/// std::invalid_argument for any other text, or if the value needs more than 128 bits.
[[nodiscard]] Count parse_count(std::string_view digits);

}  // namespace nqueens
#pragma GCC visibility pop

template <>
struct std::hash<nqueens::Count> {
  std::size_t operator()(nqueens::Count count) const noexcept {
    return std::hash<std::uint64_t>()(count.low() ^ count.high() * 0x9E3779B97F4A7C15);
  }
};

/// Formats a Count as the string of its decimal digits, with the format specifications of a string.
/// nqueens/fmt.hpp has the equivalent for {fmt}.
template <>
struct std::formatter<nqueens::Count> : std::formatter<std::string> {
  template <class Context>
  auto format(nqueens::Count count, Context& context) const {
    return std::formatter<std::string>::format(nqueens::to_string(count), context);
  }
};
