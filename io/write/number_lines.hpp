#pragma once

// The SIMD encoder for the formats that write a solution as a line of delimited numbers.

#include <algorithm>

#include "nqueens/search.hpp"

namespace nqueens::io {

/// The layout of a line that lists the `n` columns of a solution, numbered from `base`.
struct NumberLine {
  int n;
  int base;
  /// Must be less than '0' in ASCII, because the encoder inserts it by a bytewise maximum.
  char delimiter;

  /// Returns the size of a line in bytes, including its newline.
  [[nodiscard]] std::size_t get_byte_count() const { return 2 * n + std::max(0, n + base - 10); }
};

/// Returns an Encoding::encode_batch for `line`, or an empty function if `simd` is a scalar or
/// emulated target.
Encoder make_number_line_encoder(NumberLine line, Simd simd);

}  // namespace nqueens::io
