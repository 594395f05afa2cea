#include "core/split/list/square_counter.hpp"

#include <algorithm>
#include <bit>
#include <mdspan>
#include <ranges>
#include <utility>

namespace nqueens::core {

// A term's rows restrict only `reverse_rows`, and its columns only the other two reflections, so
// the two contributions to the number of images are independent.
void SquareCounter::set_term_reflections(const std::vector<Reflections>& reflections) {
  column_shifts_.resize(reflections.size());
  std::ranges::transform(reflections, column_shifts_.begin(), [](Reflections reflection_set) {
    return static_cast<std::uint8_t>(((reflection_set & reverse_columns) != 0 ? 1 : 0) +
                                     ((reflection_set & transpose) != 0 ? 1 : 0));
  });
  counts_.assign(reflections.size(), HalfCounts{});
  heavy_count_ = 0;
}

void SquareCounter::close_list(ClassList& list) {
  const std::mdspan squares(square_counts_.data(), n_, n_);
  for (const auto& [placement, solution_count] :
       std::views::zip(list.bytes, list.solution_counts)) {
    if (solution_count == 0) continue;
    for (const int row : list.rows)
      squares[row, placement.columns_by_row[row / 2]] += solution_count;
  }
}

void SquareCounter::begin_heavy_join(const ListedRowSet& row_set, JoinedChunks heavy) {
  heavy_ = heavy;
  row_shift_ = (row_set.allowed_by_rows & reverse_rows) != 0 ? 1 : 0;
  if (std::exchange(heavy_count_, 0) > 0) std::ranges::fill(counts_, HalfCounts{});
}

void SquareCounter::add_heavy_halves(const Halves& halves) {
  if (heavy_halves_.size() < heavy_count_ + halves.hits.count)
    heavy_halves_.resize(heavy_count_ + halves.hits.count);
  HeavyHalf* const new_halves = &heavy_halves_[heavy_count_];
  HalfCounts* const counts = counts_.data();
  halves.for_each_half([=](std::size_t index, Half half, std::size_t term) {
    new_halves[index] = {half, static_cast<std::uint32_t>(term)};
    ++counts[term].heavy;
  });
  heavy_count_ += halves.hits.count;
}

void SquareCounter::add_light_halves(const Halves& halves) {
  HalfCounts* const counts = counts_.data();
  const std::uint8_t* const column_shifts = column_shifts_.data();
  std::uint64_t* const tiled_counts = halves.chunks.tiled.solution_counts;
  std::uint64_t* const probed_counts = halves.chunks.probed.solution_counts;
  halves.for_each_half(
      [=, row_shift = row_shift_](std::size_t /*index*/, Half half, std::size_t term) {
        const std::uint64_t solution_count = std::uint64_t{counts[term].heavy}
                                             << (column_shifts[term] + row_shift);
        ++counts[term].light;
        tiled_counts[half % half_stride] += solution_count;
        probed_counts[half / half_stride] += solution_count;
      });
}

void SquareCounter::end_heavy_join() {
  const JoinedChunks heavy = heavy_;
  const int row_shift = row_shift_;
  std::uint64_t total = 0;
  for (const auto [half, term] : std::span(heavy_halves_).first(heavy_count_)) {
    const std::uint64_t solution_count = std::uint64_t{counts_[term].light}
                                         << (column_shifts_[term] + row_shift);
    heavy.tiled.solution_counts[half % half_stride] += solution_count;
    heavy.probed.solution_counts[half / half_stride] += solution_count;
    total += solution_count;
  }
  solution_count_ += total;
}

}  // namespace nqueens::core
