#include "core/split/units/stratum_sums.hpp"

namespace nqueens::core {

std::vector<Count> sum_units_by_stratum(const Units& units, const FinishedUnits& finished) {
  if (units.is_half_turn()) return {};
  const Board& board = units.get_board();
  const int n = board.get_board_size();
  int given_count = 0;
  for (int row = 1; row < n; row += 2)
    given_count += std::has_single_bit(board.get_open_columns(row))
                       ? std::countr_zero(board.get_open_columns(row)) % 2
                       : 0;
  std::vector<Count> sums(n / 2 + 1);
  for (std::uint64_t unit = 0; unit < units.size(); ++unit)
    sums[given_count + units[unit].stratum.k] += finished.find_accepted_record(unit)->value;
  // On an empty even board, the units of stratum k also count its reflection, stratum n / 2 - k.
  for (int k = n / 2; board.is_unconstrained() && n % 2 == 0 && 4 * k > n; --k)
    sums[k] -= sums[n / 2 - k] = sums[k] / 2;
  return sums;
}

}  // namespace nqueens::core
