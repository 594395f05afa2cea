#pragma once

// The constants and sizes of the binary solution format, which docs/formats.md defines.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace nqueens::io::binary {

inline constexpr std::string_view magic = "\x89NQS\r\n\x1a\n";
inline constexpr int latest_version = 2;
inline constexpr int unique_flag = 1;
inline constexpr int any_order_flag = 2;

/// Returns the version to write in a header: the oldest one that defines all bits of `flags`.
constexpr int get_min_version(std::uint64_t flags) { return (flags & any_order_flag) != 0 ? 2 : 1; }

/// Returns the number of bits that store one column index: enough for n - 1, and at least 1.
constexpr int get_column_bits(int n) {
  return std::max(1, std::bit_width(static_cast<unsigned>(n - 1)));
}

/// Returns the size of one solution in bytes.
constexpr std::size_t get_record_size(int n) {
  return (static_cast<std::size_t>(n) * get_column_bits(n) + 7) / 8;
}

}  // namespace nqueens::io::binary
