#include "core/split/list/reflections.hpp"

namespace nqueens::core {
namespace {

Reflections exclude_reflection_if(Reflections reflection, bool is_excluded) {
  return is_excluded ? all_reflections ^ reflection : all_reflections;
}

bool is_mirror_symmetric(const Stratum& stratum, int even_cell) {
  const LineSet set = stratum.axes[even].sets[even_cell];
  return set == reverse_lines(stratum.n, even, set);
}

}  // namespace

Reflections get_row_reflections(const Stratum& stratum, int even_rows_cell, int odd_rows_cell) {
  if (!stratum.board.is_unconstrained) return 0;
  return exclude_reflection_if(reverse_rows, stratum.n % 2 == 1
                                                 ? is_mirror_symmetric(stratum, even_rows_cell)
                                                 : odd_rows_cell >= even_rows_cell);
}

Reflections get_column_reflections(const Stratum& stratum, int even_rows_cell, Parity parity,
                                   int cell) {
  if (!stratum.board.is_unconstrained) return 0;
  const Reflections order_reflections = exclude_reflection_if(transpose, cell >= even_rows_cell);
  if (stratum.n % 2 == 0) return order_reflections;
  if (parity == odd) return all_reflections;
  return order_reflections &
         exclude_reflection_if(reverse_columns, is_mirror_symmetric(stratum, cell));
}

}  // namespace nqueens::core
