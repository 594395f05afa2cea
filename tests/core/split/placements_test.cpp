#include "core/split/join/placements.hpp"

#include "tests/core/split/reference.hpp"

namespace nqueens::test {

TEST_CASE("a quarter's placements are its non-attacking pairings, by cell") {
  std::mt19937 random(7);
  core::PlacementLister lister;
  for (const auto& [n, k] : {std::pair{4, 2}, {11, 2}, {14, 4}, {21, 5}, {32, 10}}) {
    const Stratum stratum(n, k, Stratum::Symmetry::ignored);
    const Terms terms = make_random_terms(stratum, 6, 1, random);
    const core::SquareClass squares(stratum, Colour::black, even, terms.even_rows,
                                    terms.cells[odd]);
    const std::vector<core::Placement>& placements = lister.list_placements(squares, {});
    CHECK(std::ranges::is_sorted(placements, {}, &core::Placement::cell));

    std::vector<std::size_t> placement_counts(squares.cells.size());
    for (const core::Placement& placement : placements) {
      ++placement_counts.at(placement.cell);
      std::array<std::uint32_t, 3> lines{};
      for (int index = 0; index < std::ssize(squares.rows); ++index) {
        const int column = 2 * placement.get_column(index) + 1;
        lines[0] |= 1U << column / 2;
        lines[1] |= 1U << (squares.rows[index] + column) / 2;
        lines[2] |= 1U << (column - squares.rows[index] + n - 1) / 2;
      }
      REQUIRE(lines ==
              std::array{squares.cells[placement.cell], placement.rising, placement.falling});
    }
    for (std::size_t cell = 0; cell < placement_counts.size(); ++cell) {
      CHECK(placement_counts[cell] ==
            count_pairings(squares.rows, get_board_lines(odd, squares.cells[cell])));
    }
  }
}

TEST_CASE("the placements of all prefixes are those of the quarter in the requested cells") {
  const Stratum stratum(16, 4, Stratum::Symmetry::ignored);
  core::SquareClass squares(stratum, Colour::black, odd, 0x59, {0, stratum.axes[even].size()});
  core::PlacementLister lister;
  std::vector<std::uint64_t> expected;
  for (const core::Placement& placement : lister.list_placements(squares, {})) {
    if (placement.cell >= 30) expected.push_back(placement.columns);
  }
  REQUIRE_FALSE(expected.empty());

  squares.first_requested_cell = 30;
  lister.select_class(squares);
  std::vector<std::uint64_t> actual;
  for (int column = 0; column < 8; ++column) {
    const auto& placements = lister.list_placements(core::Prefix{}.append_queen(column), {});
    CHECK(std::ranges::is_sorted(placements, {}, &core::Placement::cell));
    for (const core::Placement& placement : placements) actual.push_back(placement.columns);
  }
  CHECK(std::ranges::is_permutation(actual, expected));
}

TEST_CASE("sparse placements are also sorted by cell") {
  const Stratum stratum(28, 7, Stratum::Symmetry::ignored);
  const core::SquareClass squares(stratum, Colour::white, even, 0x2A55,
                                  {0, stratum.axes[even].size()});
  core::PlacementLister lister;
  lister.select_class(squares);
  const auto& placements = lister.list_placements(
      core::Prefix{}.append_queen(0).append_queen(13).append_queen(3).append_queen(11).append_queen(
          7),
      {});
  REQUIRE(placements.size() > 12);
  REQUIRE(placements.size() < 100);
  CHECK(std::ranges::is_sorted(placements, {}, &core::Placement::cell));
  for (const core::Placement& placement : placements) {
    LineSet columns = 0;
    for (int row = 0; row < 7; ++row) columns |= 1U << placement.get_column(row);
    CHECK(columns == squares.cells[placement.cell]);
  }
}

}  // namespace nqueens::test
