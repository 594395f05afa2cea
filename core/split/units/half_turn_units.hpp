#pragma once

// The units of a count of the solutions that are invariant under a half turn, as docs/formats.md
// defines them. Journals store their values, so the definition must never change.

#include <array>
#include <cstdint>
#include <vector>

namespace nqueens::core::half_turn {

/// The largest board size. A thread's table then takes 64 MiB.
inline constexpr int max_board_size = 48;

/// A set of pairs of mirrored lines: bit i represents the lines i and n - 1 - i, for i < n / 2.
using PairSet = std::uint32_t;

/// The *key* of a PairSet is its bits for the `max_key_bits` most central pairs.
inline constexpr int max_key_bits = 4;
inline constexpr int key_count = 1 << max_key_bits;

/// Returns the number of low bits of a PairSet that are not in its key.
constexpr int get_key_shift(int n) { return n / 2 > max_key_bits ? n / 2 - max_key_bits : 0; }

/// The solutions whose white queens are in exactly the rows `white_rows`. Each one counts
/// `weights[key]` times, where `key` is that of the columns of its white queens.
struct RowSet {
  PairSet white_rows;
  std::array<std::uint8_t, key_count> weights;
};

/// Returns the number of units for the board size `n`, which must be from 1 to `max_board_size`.
std::uint64_t count_units(int n);

/// Returns the row sets whose weighted counts add up to the value of `unit`.
std::vector<RowSet> list_row_sets(int n, std::uint64_t unit);

/// Returns an integer that is roughly proportional to the time that `unit` takes. Stored shards
/// depend on it.
std::uint64_t compute_unit_load(int n, std::uint64_t unit);

}  // namespace nqueens::core::half_turn
