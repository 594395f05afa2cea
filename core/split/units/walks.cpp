#include "core/split/units/walks.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace nqueens::core {
namespace {

LineSet normalize_shape(LineSet lines) { return lines >> std::countr_zero(lines); }

LineSet get_mirrored_shape(int n, LineSet lines) {
  return normalize_shape(reverse_lines(n, even, lines));
}

bool is_mirror_symmetric(int n, LineSet lines) {
  return normalize_shape(lines) == get_mirrored_shape(n, lines);
}

// Returns the number of lines of the same parity that are outside the span of `lines`.
int count_lines_outside_shape(int n, LineSet lines) {
  return n / 2 - std::bit_width(normalize_shape(lines));
}

// The even and the odd white rows of a ring.
using RingMasks = std::pair<LineSet, LineSet>;

// Returns the lexicographically smallest image of `ring` under the rotations and reflections that
// map even rows to even rows.
RingMasks get_canonical_ring(int n, RingMasks ring) {
  const RingMasks mirror{reverse_lines(n, even, ring.first),
                         rotate_lines(n, reverse_lines(n, odd, ring.second), 1)};
  RingMasks min_ring = ring;
  for (const auto& [even_rows, odd_rows] : {ring, mirror}) {
    for (int shift = 0; shift < n / 2; ++shift)
      min_ring =
          std::min(min_ring, {rotate_lines(n, even_rows, shift), rotate_lines(n, odd_rows, shift)});
  }
  return min_ring;
}

// Returns the weight of `ring`, or 0 if `ring` is not canonical. Swapping the parities gives
// another ring with the same sum, and so does swapping the colours in a balanced stratum. The image
// with the smallest get_canonical_ring() gets the combined weight of all images.
int compute_ring_weight(const Stratum& stratum, RingMasks ring, bool can_swap_parities) {
  const int n = stratum.n;
  std::vector<RingMasks> images{ring};
  if (can_swap_parities) images.emplace_back(ring.second, rotate_lines(n, ring.first, 1));
  for (std::size_t index = 0, end = stratum.is_balanced ? images.size() : 0; index < end; ++index) {
    images.emplace_back(images[index].first ^ get_all_lines(n, even),
                        images[index].second ^ get_all_lines(n, odd));
  }
  for (RingMasks& image : images) image = get_canonical_ring(n, image);
  if (images[0] != std::ranges::min(images)) return 0;
  return 4 / static_cast<int>(std::ranges::count(images, images[0]));
}

}  // namespace

std::array<LineSet, 2> RowRing::get_row_set(int cut) const {
  std::array<LineSet, 2> sets{};
  for (int row = 0; row < n; ++row) {
    if (get_colour(cut % 2 == 0 ? cut + row : cut + n - 1 - row) == Colour::white)
      sets[row % 2] |= 1U << row / 2;
  }
  return sets;
}

bool is_walk_start(const Stratum& stratum, LineSet even_rows) {
  const int n = stratum.n;
  return std::countr_zero(even_rows) == (count_lines_outside_shape(n, even_rows) + 1) / 2 &&
         normalize_shape(even_rows) <= get_mirrored_shape(n, even_rows) &&
         (!stratum.is_balanced ||
          get_bracelet(n, even_rows) <= get_bracelet(n, even_rows ^ get_all_lines(n, even)));
}

int count_walk_cuts(int n, LineSet even_rows) {
  return 2 * count_lines_outside_shape(n, even_rows) + 2;
}

int get_walk_symmetry_factor(const Stratum& stratum, LineSet even_rows) {
  const int n = stratum.n;
  return (is_mirror_symmetric(n, even_rows) ? 2 : 1) *
         (get_bracelet(n, even_rows) == get_bracelet(n, even_rows ^ get_all_lines(n, even)) ? 2
                                                                                            : 1);
}

std::optional<Terms::OddRows> find_canonical_walk(const Stratum& stratum, int even_rows_cell,
                                                  int odd_rows_cell) {
  const int n = stratum.n;
  const LineSet even_rows = stratum.axes[even].sets[even_rows_cell];
  const LineSet odd_rows = stratum.axes[odd].sets[odd_rows_cell];
  const CellRange family = stratum.axes[even].families[even_rows_cell];
  if (odd_rows_cell >= family.end) return std::nullopt;

  Terms::OddRows walk{
      .rows = odd_rows,
      .weight = compute_ring_weight(stratum, {even_rows, odd_rows}, odd_rows_cell >= family.begin),
      .last_cut = 2 * std::countr_zero(even_rows)};
  walk.first_cut = walk.last_cut + 1 - count_walk_cuts(n, even_rows);
  if (is_mirror_symmetric(n, even_rows)) {
    // The walk and its reflection have the same even rows, so the one with the smaller mask of odd
    // rows is canonical. If those masks are equal too, only the upper half of the cuts is summed.
    const int odd_slack = count_lines_outside_shape(n, even_rows) % 2;
    const LineSet mirror = rotate_lines(n, reverse_lines(n, odd, odd_rows), 1 - odd_slack);
    if (mirror < odd_rows) return std::nullopt;
    if (mirror == odd_rows) walk.first_cut = odd_slack;
  }
  return walk.weight > 0 ? std::optional(walk) : std::nullopt;
}

}  // namespace nqueens::core
