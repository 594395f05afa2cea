#include "tests/core/split/reference.hpp"

namespace nqueens::test {

TEST_CASE("an axis has each set once, in ascending order of moment") {
  const Stratum stratum(8, 3, Stratum::Symmetry::used);
  CHECK(stratum.axes[even].sets == std::vector<LineSet>{0b1110, 0b0111, 0b1101, 0b1011});
  CHECK(stratum.axes[even].moments == std::vector{35, 59, 75, 83});
  CHECK(stratum.axes[odd].sets == std::vector<LineSet>{0b0111, 0b1110, 0b1011, 0b1101});
  CHECK(Stratum(8, 2, Stratum::Symmetry::used).axes[even].sets ==
        std::vector<LineSet>{0b0011, 0b1100, 0b0101, 0b1010, 0b0110, 0b1001});
}

TEST_CASE("the moment bound prunes some cells, and only empty ones") {
  int pruned_count = 0;
  for (const auto& [n, k] : {std::pair{9, 3}, {9, 1}, {10, 4}, {10, 1}, {11, 1}, {11, 4}}) {
    const Stratum stratum(n, k, Stratum::Symmetry::ignored);
    const auto& [even_axis, odd_axis] = stratum.axes;
    Terms terms{.stratum = &stratum};
    terms.factors = {Columns(even_axis.size(), 1), Columns(odd_axis.size(), 1)};
    for (const LineSet even_rows : even_axis.sets) {
      for (const LineSet odd_rows : odd_axis.sets) {
        terms.even_rows = even_rows;
        terms.odd_rows = {{odd_rows, 1}};
        for (int y1 = 0; y1 < even_axis.size(); ++y1) {
          const int required_moment =
              stratum.get_required_moment(even_rows, odd_rows) - even_axis.moments[y1];
          const auto empty_cell_count =
              std::ranges::lower_bound(odd_axis.moments, required_moment) -
              odd_axis.moments.begin();
          terms.cells = {core::CellRange{y1, y1 + 1}, {0, static_cast<int>(empty_cell_count)}};
          pruned_count += terms.cells[odd].end;
          REQUIRE(sum_terms_by_backtracking(terms) == 0);
        }
      }
    }
  }
  CHECK(pruned_count > 1000);
}

}  // namespace nqueens::test
