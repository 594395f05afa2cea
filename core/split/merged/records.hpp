#pragma once

// The records that the merged join's planner passes to its kernels; docs/gpu.md explains the
// method. GPU kernels include this header, so it has only plain structs and constexpr functions.

#include <cstdint>

namespace nqueens::core::merged {

/// The number of rows that are counted by bit vectors. A shorter suffix is padded to this size.
inline constexpr int suffix_size = 3;

/// The limit on a bundle's slots.
inline constexpr int max_slot_count = 16;

/// The limit on a bundle's slots times its local columns, which is its number of bit vectors.
inline constexpr int max_square_count = 128;

/// The limit on the levels of a lattice, which is the number of queens in one class of squares.
inline constexpr int max_level_count = 16;

/// The squares of one row in the columns of one parity.
struct alignas(8) Row {
  /// Bit c is set if a queen may stand in column c of that parity.
  std::uint32_t open_columns;
  /// The diagonals of column 0, modulo 32. Both increase by 1 with each column.
  std::uint8_t rising;
  std::uint8_t falling;
  /// 1, or 0 for a padding row, whose queen attacks nothing and is attacked by nothing.
  std::uint8_t queen_count;

  friend constexpr bool operator==(const Row&, const Row&) = default;
};

/// Returns a row that stands in for a missing one. It is open only in the padding column `index`.
constexpr Row make_padding_row(int index = 0) {
  return {.open_columns = 1U << index, .rising = 0, .falling = 0, .queen_count = 0};
}

/// An edge of a lattice of column sets: the set at index `parent` of the previous level, plus
/// `column`.
struct alignas(4) Link {
  std::uint16_t parent;
  std::uint16_t column;
};

/// A node of a trie of rows: the node at index `parent` of the previous level, plus `row`.
struct Node {
  Row row;
  int parent;
};

/// A set of prefix columns. Its *local columns* are, in this order: the null column, in which every
/// square is blocked; the free columns; and a padding column for each padding row of the suffix.
struct alignas(16) Prefix {
  /// The columns that are not in the set, in increasing order, 4 bits each.
  std::uint64_t free_columns;
  int item_count;
};

/// Three suffix columns that complete a Prefix to a probe cell. Byte 3 of each field has half of
/// that cell's index.
struct alignas(8) Item {
  /// Bytes 0 to 2: the local columns.
  std::uint32_t columns;
  /// Bytes 0 to 2: for each column, the distance between the other two, or 0 if one is padding.
  std::uint32_t distances;

  [[nodiscard]] constexpr int get_probe_cell() const {
    return static_cast<int>(columns >> 24 | distances >> 24 << 8);
  }
};

/// A distance between rows that equals no distance between columns.
inline constexpr int no_distance = 127;

/// A set of probe rows, which has a matrix of its own.
struct alignas(16) Member {
  /// For each suffix row: the distance between the other two, or `no_distance`, in each of bytes 0
  /// to 2; and in byte 3 the index of its slot's first square.
  std::uint32_t rows[suffix_size];  // NOLINT(modernize-avoid-c-arrays): kernels index it.
  std::uint32_t matrix;
};

/// Members with the same prefix rows, which therefore share their lists of states.
struct Bundle {
  /// The last prefix row.
  Node node;
  int first_member;
  int member_count;
  /// The distinct suffix rows of the members.
  int slot_count;
  Row slots[max_slot_count];  // NOLINT(modernize-avoid-c-arrays): kernels index it.
};

/// The matrices of one row set, whose dot product counts `weight` times.
struct alignas(8) Product {
  std::uint16_t white_matrix;
  std::uint16_t black_matrix;
  std::uint32_t weight;
};

}  // namespace nqueens::core::merged
