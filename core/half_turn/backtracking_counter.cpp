// The reference for the batch counter. It uses neither a reflection nor the keys to prune.

#include <bit>
#include <vector>

#include "core/half_turn/counter.hpp"

namespace nqueens::core::half_turn {
namespace {

class BacktrackingCounter final : public Counter {
 public:
  explicit BacktrackingCounter(const Board& board) : board_(board) {}

  Uint128 count_row_set(const RowSet& row_set, const std::stop_token& stop) override {
    const auto all_pairs = static_cast<PairSet>(make_low_mask(n_ / 2));
    // A queen on a main diagonal would attack its image. On an odd board, a queen is in the centre.
    const Lines start{n_ % 2 == 1 ? make_bit(n_ / 2) : 0, Uint128{1} << (n_ - 1),
                      Uint128{1} << (n_ - 1)};
    white_counts_.assign(all_pairs + 1, 0);
    place_queens(row_set.white_rows, 0, start, stop,
                 [&](PairSet columns) { ++white_counts_[columns]; });
    Uint128 total = 0;
    place_queens(all_pairs ^ row_set.white_rows, 1, start, stop, [&](PairSet columns) {
      const PairSet white_columns = all_pairs ^ columns;
      total += white_counts_[white_columns] * row_set.weights[white_columns >> get_key_shift(n_)];
    });
    return total;
  }

 private:
  /// The occupied lines of the whole board.
  struct Lines {
    Mask columns;
    Uint128 rising;
    Uint128 falling;
  };

  // Calls `visit(columns)` for each way to add a queen and its image to each of `rows`, on squares
  // where row + column has the parity `colour`.
  void place_queens(PairSet rows, int colour, const Lines& lines, const std::stop_token& stop,
                    const auto& visit) const {
    if (rows == 0) return visit(static_cast<PairSet>(lines.columns & make_low_mask(n_ / 2)));
    if (stop.stop_requested()) throw Stopped();
    const int row = std::bit_width(rows) - 1;
    const int last = n_ - 1;
    const auto attacked =
        static_cast<Mask>(lines.columns | lines.rising >> row | lines.falling >> (last - row));
    const Mask squares = board_.get_open_columns(row) & Mask{0x5555555555555555}
                                                            << (row + colour) % 2;
    for (Mask safe = squares & ~attacked; safe != 0; safe &= safe - 1) {
      const int column = std::countr_zero(safe);
      const auto add_image = [&](int diagonal) {
        return Uint128{1} << diagonal | Uint128{1} << (2 * last - diagonal);
      };
      place_queens(
          rows ^ 1U << row, colour,
          {lines.columns | make_bit(column) | make_bit(last - column),
           lines.rising | add_image(row + column), lines.falling | add_image(last - row + column)},
          stop, visit);
    }
  }

  Board board_;
  int n_ = board_.get_board_size();
  /// By set of columns: the number of white placements.
  std::vector<std::uint64_t> white_counts_;
};

}  // namespace

std::unique_ptr<Counter> make_backtracking_counter(const Board& board) {
  return std::make_unique<BacktrackingCounter>(board);
}

}  // namespace nqueens::core::half_turn
