#include "core/board/subgrid.hpp"

#include <cstdlib>

namespace nqueens::core {

Subgrid::Subgrid(RowsAndColumns lines)
    : lines_(std::move(lines)), size_(static_cast<int>(lines_[0].size())) {
  size_ <= 32 ? fill_attack_table(std::get<0>(attacks_)) : fill_attack_table(std::get<1>(attacks_));
}

template <class Word>
void Subgrid::fill_attack_table(std::vector<Word>& attacks) const {
  attacks.resize(get_table_index(2, 0, 0) + max_n);
  for (const int axis : {0, 1}) {
    const std::vector<int>& crossings = lines_[1 - axis];
    for (int line = 0; line < get_row_count(); ++line) {
      for (int other_line = 0; other_line < get_row_count(); ++other_line) {
        const int distance = std::abs(lines_[axis][line] - lines_[axis][other_line]);
        int upper = 0;
        for (int lower = 0; lower < get_row_count(); ++lower) {
          attacks[get_table_index(axis, line, lower) + other_line] |= Word{1} << lower;
          while (upper < get_row_count() && crossings[upper] - crossings[lower] < distance) ++upper;
          if (upper == get_row_count() || crossings[upper] - crossings[lower] != distance) continue;
          attacks[get_table_index(axis, line, lower) + other_line] |= Word{1} << upper;
          attacks[get_table_index(axis, line, upper) + other_line] |= Word{1} << lower;
        }
      }
    }
  }
}

}  // namespace nqueens::core
