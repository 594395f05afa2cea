#include <charconv>
#include <ostream>

#include "core/format_text.hpp"
#include "core/invalid_argument.hpp"
#include "core/uint128.hpp"

namespace nqueens {

std::uint64_t Count::to_uint64() const {
  if (high_ != 0) throw std::overflow_error(to_string(*this) + " does not fit in 64 bits");
  return low_;
}

Count& Count::operator+=(Count other) {
  const Count sum =
      core::convert_to_count(core::convert_to_uint128(*this) + core::convert_to_uint128(other));
  if (sum < other)
    throw std::overflow_error(format_text("the sum {} + {} does not fit in 128 bits",
                                          to_string(*this), to_string(other)));
  *this = sum;
  return *this;
}

Count& Count::operator-=(Count other) {
  if (*this < other)
    throw std::overflow_error(
        format_text("count subtraction underflows: {} - {}", to_string(*this), to_string(other)));
  *this = core::convert_to_count(core::convert_to_uint128(*this) - core::convert_to_uint128(other));
  return *this;
}

Count& Count::operator*=(Count other) {
  core::Uint128 product = 0;
  if (__builtin_mul_overflow(core::convert_to_uint128(*this), core::convert_to_uint128(other),
                             &product))
    throw std::overflow_error(format_text("the product {} * {} does not fit in 128 bits",
                                          to_string(*this), to_string(other)));
  *this = core::convert_to_count(product);
  return *this;
}

Count& Count::operator/=(Count other) {
  const core::Uint128 divisor = core::convert_to_uint128(other);
  if (divisor == 0)
    throw std::domain_error(format_text("division by zero: {} / 0", to_string(*this)));
  *this = core::convert_to_count(core::convert_to_uint128(*this) / divisor);
  return *this;
}

Count& Count::operator%=(Count other) { return *this -= *this / other * other; }

double Count::to_double() const { return static_cast<double>(core::convert_to_uint128(*this)); }

Count parse_count(std::string_view digits) {
  core::Uint128 value = 0;
  const char* const end = digits.data() + digits.size();
  const auto [parse_end, error] = std::from_chars(digits.data(), end, value);
  const bool is_valid = error == std::errc() && parse_end == end;
  if (!is_valid)
    throw_invalid_argument("a count must be an integer from 0 to 2^128 - 1, not '{}'", digits);
  return core::convert_to_count(value);
}

std::string to_string(Count count) {
  // std::to_string() is several times faster, but has no overload for 128 bits.
  return count.high() == 0 ? std::to_string(count.low())
                           : format_text("{}", core::convert_to_uint128(count));
}

std::ostream& operator<<(std::ostream& stream, Count count) { return stream << to_string(count); }

}  // namespace nqueens
