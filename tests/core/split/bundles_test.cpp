#include "core/split/plan/bundles.hpp"

#include "tests/core/split/reference.hpp"

namespace nqueens::test {
namespace {

std::vector<std::size_t> get_bundle_sizes(const Stratum& stratum,
                                          const std::vector<LineSet>& odd_rows,
                                          const core::JoinPlan& heavy) {
  Terms terms{.stratum = &stratum};
  for (const LineSet rows : odd_rows) terms.odd_rows.push_back({rows, 1});
  std::vector<std::size_t> sizes;
  for (const core::Bundle bundle : core::make_bundles(terms, heavy)) sizes.push_back(bundle.size());
  return sizes;
}

}  // namespace

// For n = 16, the bit indices of the odd rows from the centre outwards are 3, 4, 2, 5, 1, 6, 0, 7.
TEST_CASE("a bundle ends where the filter rows change, or at the plan's size") {
  const Stratum stratum(16, 4, Stratum::Symmetry::ignored);
  const std::vector<LineSet> rows{0x3C, 0x1E, 0x5C, 0x3A, 0x2E, 0x36};
  using Sizes = std::vector<std::size_t>;
  CHECK(get_bundle_sizes(stratum, rows, {.depth = 0, .bundle_size = 8}) == Sizes{6});
  CHECK(get_bundle_sizes(stratum, rows, {.depth = 1, .bundle_size = 8}) == Sizes{5, 1});
  CHECK(get_bundle_sizes(stratum, rows, {.depth = 3, .bundle_size = 8}) == Sizes{3, 1, 1, 1});
  CHECK(get_bundle_sizes(stratum, rows, {.depth = 1, .bundle_size = 2}) == Sizes{2, 2, 1, 1});
  CHECK(get_bundle_sizes(stratum, {}, {.depth = 1, .bundle_size = 2}).empty());
}

TEST_CASE("bundles follow the black rows if black is the heavy colour") {
  const Stratum stratum(16, 3, Stratum::Symmetry::ignored);
  REQUIRE(stratum.heavy == Colour::black);
  CHECK(get_bundle_sizes(stratum, {0xC1, 0x07, 0x13}, {.depth = 2, .bundle_size = 8}) ==
        std::vector<std::size_t>{2, 1});
}

}  // namespace nqueens::test
