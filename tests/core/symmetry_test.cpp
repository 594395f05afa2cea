#include "core/board/symmetry.hpp"

#include <algorithm>
#include <set>

#include "core/dfs/orbits.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

Columns get_min_image(Columns solution) {
  const std::size_t n = solution.size();
  std::set<Columns> images;
  for (int rotation = 0; rotation < 4; ++rotation) {
    images.insert(solution);
    images.emplace(solution.rbegin(), solution.rend());
    Columns rotated(n);
    for (std::size_t row = 0; row < n; ++row) {
      rotated[solution[row]] = static_cast<std::uint8_t>(n - 1 - row);
    }
    solution = rotated;
  }
  return *images.begin();
}

}  // namespace

TEST_CASE("a solution is fundamental if it is the minimum of its eight images") {
  for (const int n : {1, 4, 5, 6, 7, 9}) {
    for (const Solution solution : Solutions(n, list_reference_solutions(core::Board(n)))) {
      const Columns columns(solution.begin(), solution.end());
      CHECK(core::is_fundamental(solution) == (get_min_image(columns) == columns));
    }
  }
}

TEST_CASE("the weighted regions add up to the total") {
  for (int n = 1; n <= 13; ++n) {
    std::uint64_t total = 0;
    for (const core::WeightedBoard& region : core::make_counting_regions(n)) {
      total +=
          region.weight * list_reference_solutions(region.board, core::search_bitmasks).size() / n;
    }
    CHECK(total == published_counts[n].total);
  }
}

TEST_CASE("a total that contradicts the symmetric counts is an error") {
  CHECK(core::convert_to_count(core::count_symmetry_classes(92, 4, 0)) == 12);
  CHECK_THROWS_AS(core::count_symmetry_classes(90, 4, 0), Mismatch);
}

}  // namespace nqueens::test
