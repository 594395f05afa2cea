#pragma once

// Bit sets of the rows, or the columns, of one parity. A line is a row or a column. A row parity
// and a column parity together select one of the four classes of squares.

#include <bit>
#include <cstdint>
#include <vector>

namespace nqueens::core {

/// The maximum board size for the colour split. For n <= `max_split_n`, one colour's diagonals of
/// one direction fit in 32 bits, and the lines of one parity in 16 bits.
inline constexpr int max_split_n = 32;

/// Lines of one parity: bit i stands for line 2i + parity.
using LineSet = std::uint32_t;

enum Parity { even = 0, odd = 1 };

constexpr Parity flip_parity(Parity parity) { return parity == even ? odd : even; }
constexpr int get_line_count(int n, Parity parity) { return (n + 1 - parity) / 2; }
constexpr LineSet get_all_lines(int n, Parity parity) {
  return (1U << get_line_count(n, parity)) - 1;
}

/// Returns `lines` with the order of its `get_line_count(n, parity)` bits reversed.
LineSet reverse_lines(int n, Parity parity, LineSet lines);

/// Returns `lines` rotated right by `shift` bits, as a ring of n / 2 bits. Requires an even `n`.
constexpr LineSet rotate_lines(int n, LineSet lines, int shift) {
  return (lines << n / 2 | lines) >> shift & get_all_lines(n, even);
}

/// Returns the least mask among all rotations and reversals of `lines`, as a ring of n / 2 bits.
LineSet get_bracelet(int n, LineSet lines);

/// Returns the sum, over `lines`, of the square of twice the distance from the board's centre.
int compute_moment(int n, Parity parity, LineSet lines);

/// Returns the board indices of the lines, sorted by distance from the centre and then by index.
std::vector<int> sort_lines_by_centre_distance(int n, Parity parity, LineSet lines);
std::vector<int> sort_lines_by_centre_distance(int n, std::vector<int> line_indices);

/// Returns every set of `size` lines of `parity`, in increasing order of the masks.
std::vector<LineSet> list_sets_of_size(int n, Parity parity, int size);

/// The indices of a square's two diagonals. Each direction is numbered among the diagonals of the
/// square's colour.
struct Diagonals {
  int rising;
  int falling;
};

/// Returns the diagonals of the first square of `row` whose column has `parity`. Both indices
/// increase by 1 with each further column of that parity.
constexpr Diagonals get_first_diagonals(int n, int row, Parity parity) {
  return {(row + parity) / 2, (parity - row + n - 1) / 2};
}

}  // namespace nqueens::core
