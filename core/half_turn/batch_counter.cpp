#include <algorithm>
#include <bit>

#include "core/half_turn/counter.hpp"
#include "core/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/half_turn/batch_counter.cpp"
#include <hwy/foreach_target.h>

#include "core/half_turn/placement_search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {
namespace {

// Counts the placements of the colour with fewer rows in a table, by their free columns. Each
// placement of the other colour then adds the entry for the columns that it occupies.
class BatchCounter final : public half_turn::Counter {
 public:
  explicit BatchCounter(const Board& board)
      : n_(board.get_board_size()),
        searches_{{{board, Colour::white}, {board, Colour::black}}},
        light_counts_(std::size_t{1} << n_ / 2) {}

  Uint128 count_row_set(const half_turn::RowSet& row_set, const std::stop_token& stop) override {
    using half_turn::PairSet;
    const auto all_pairs = static_cast<PairSet>(light_counts_.size() - 1);
    const int key_shift = half_turn::get_key_shift(n_);
    const std::array rows{row_set.white_rows, all_pairs ^ row_set.white_rows};
    // The columns that black leaves free are white's.
    std::array<half_turn::FreeKeyWeights, 2> weights{};
    for (PairSet key = 0; key <= all_pairs >> key_shift; ++key)
      weights[0][key ^ all_pairs >> key_shift] = weights[1][key] = row_set.weights[key];
    const int light = std::popcount(rows[0]) <= std::popcount(rows[1]) ? 0 : 1;
    const int heavy = 1 - light;

    std::ranges::fill(light_counts_, 0);
    std::uint32_t* const counts = light_counts_.data();
    searches_[light].visit_placements(
        rows[light], weights[light],
        [&](std::span<const PairSet> batch) {
          for (const PairSet free_pairs : batch)
            counts[free_pairs] += weights[light][free_pairs >> key_shift];
        },
        stop);
    Uint128 total = 0;
    searches_[heavy].visit_placements(
        rows[heavy], weights[heavy],
        [&](std::span<const PairSet> batch) {
          std::uint64_t sum = 0;
          for (const PairSet free_pairs : batch) sum += counts[all_pairs ^ free_pairs];
          total += sum;
        },
        stop);
    for (const PairSet colour_rows : rows) total *= n_ % 2 == 1 && colour_rows != 0 ? 2 : 1;
    return total;
  }

 private:
  int n_;
  /// Indexed by Colour.
  std::array<PlacementSearch, 2> searches_;
  /// By set of free columns: the weighted number of light placements. The light colour has at most
  /// 12 rows, and 4 * 12! fits 32 bits. An odd board has fewer: at most 2^10 * 6! * 5! placements.
  std::vector<std::uint32_t> light_counts_;
};

std::unique_ptr<half_turn::Counter> make_half_turn_counter_on_target(const Board& board) {
  return std::make_unique<BatchCounter>(board);
}

}  // namespace
}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core {

std::unique_ptr<half_turn::Counter> half_turn::make_batch_counter(const Board& board, Simd simd) {
  return NQUEENS_DISPATCH(make_half_turn_counter_on_target, simd)(board);
}

}  // namespace nqueens::core
#endif
