#include <format>
#include <set>
#include <unordered_set>

#include "nqueens/fmt.hpp"
#include "tests/support/constraints.hpp"

namespace nqueens::test {

TEST_CASE("Count supports parsing, arithmetic, conversion, hashing and formatting") {
  const Count large_count = parse_count("28898919943828158328");
  CHECK(large_count == Count(1, 10452175870118606712U));
  CHECK(large_count - Count(1, 0) == 10452175870118606712U);
  CHECK(large_count / 1000 * 1000 + large_count % 1000 == large_count);
  CHECK(large_count % 1000 == 328);
  CHECK(static_cast<double>(large_count) == 28898919943828158328.0);
  CHECK(std::unordered_set<Count>{large_count, large_count, large_count.low()}.size() == 2);
  CHECK(fmt::format("{:>22}", large_count) == "  28898919943828158328");
  CHECK(std::format("{:>22}", large_count) == "  28898919943828158328");
  CHECK_THROWS_AS(Count(1) - 2, std::overflow_error);
  CHECK_THROWS_AS(large_count * large_count, std::overflow_error);
  CHECK_THROWS_AS(large_count / 0, std::domain_error);
  for (const char* text : {"", "-1", "1 ", "1e3", "340282366920938463463374607431768211456"}) {
    CHECK_THROWS_AS(static_cast<void>(parse_count(text)), std::invalid_argument);
  }
}

TEST_CASE("solutions compare, and are a random-access range") {
  static_assert(std::ranges::random_access_range<Solutions> &&
                std::ranges::contiguous_range<Solution>);
  const Solutions solutions = solve(8);
  const Solutions copy = solve(8);
  CHECK((solutions[5] == copy[5] && solutions[5] < copy[6]));
  CHECK(std::ranges::is_sorted(solutions));
  CHECK(std::ranges::lower_bound(solutions, copy[40]) - solutions.begin() == 40);
  CHECK((*(solutions.end() - 1) == solutions.begin()[91]));
  CHECK(std::set<Solution>(solutions.begin(), solutions.end()).size() == 92);

  int visit_count = 0;
  const std::function<bool(Solution)> typed_visitor = [&](Solution solution) {
    return solution == solutions[visit_count++];
  };
  CHECK(for_each({.n = 8}, typed_visitor));
  CHECK(for_each({.n = 8},
                 [](std::span<const std::uint8_t> solution) { return solution.size() == 8; }));
  CHECK_THROWS_AS(for_each({.n = 8}, std::function<bool(Solution)>()), std::invalid_argument);
}

TEST_CASE("is_solution agrees with the pairwise reference check") {
  std::mt19937 rng(200);
  for (int trial = 0; trial < 2000; ++trial) {
    const int n = 4 + trial % 40;
    std::vector<int> columns = find(n).value();
    if (trial % 3 == 1) std::swap(columns[rng() % n], columns[rng() % n]);
    if (trial % 3 == 2) columns[rng() % n] = static_cast<int>(rng() % 256);
    CHECK(is_solution(columns) == is_valid_solution({n}, columns));
    CHECK(is_solution(Columns(columns.begin(), columns.end())) == is_valid_solution({n}, columns));
  }
  CHECK(!is_solution(std::vector<int>()));
  CHECK(!is_solution(std::vector{-1}));
}

}  // namespace nqueens::test
