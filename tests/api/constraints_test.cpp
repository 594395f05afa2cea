#include "tests/support/constraints.hpp"
#include "core/board/symmetry.hpp"

#include "api/request.hpp"

namespace nqueens::test {

TEST_CASE("constraints keep exactly the solutions that meet them, on every engine") {
  std::mt19937 rng(1);
  int solvable_count = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const int n = 1 + trial % 10;
    const Problem problem = make_random_problem(rng, n, trial % 3, 5 * (trial % 7));
    Columns expected;
    for (const Solution solution : solve(n)) {
      if (is_valid_solution(problem, solution)) expected.append_range(solution);
    }
    solvable_count += expected.empty() ? 0 : 1;
    for (const Engine engine : get_listing_engines()) {
      CAPTURE(trial);
      CAPTURE(engine);
      const Options options{.threads = 1 + trial % 4, .engine = engine};
      REQUIRE(solve(problem, options).columns() == expected);
      REQUIRE(count(problem, options) == expected.size() / n);
    }
    const auto result = find(problem);
    REQUIRE(result.has_value() == !expected.empty());
    if (result) REQUIRE(is_valid_solution(problem, *result));
  }
  CHECK(solvable_count > 15);
}

TEST_CASE("published completion problems have their published counts") {
  // Nauck's completion problem of 1850, and the sample of CSES's "Chessboard and Queens".
  CHECK(count({.n = 8, .queens = {{3, 3}, {4, 1}}}) == 2);
  CHECK(count({.n = 8, .blocked = {{2, 2}, {5, 5}, {5, 6}, {6, 3}}}) == 65);
}

TEST_CASE("given queens that attack each other or occupy a blocked square leave no solution") {
  for (const int n : {8, 20, 30, 64}) {
    for (const Square second_queen : {Square{n - 1, 3}, {2, 1}, {n - 2, 0}, {n - 3, 3}}) {
      const Problem problem{.n = n, .queens = {{n - 1, 1}, second_queen}};
      CHECK(count(problem) == 0);
      CHECK(count(problem, {.engine = Engine::dfs}) == 0);
      CHECK(write_solutions_to_string(problem).empty());
      CHECK_FALSE(find(problem));
    }
    CHECK(count({.n = n, .queens = {{n - 1, 1}}, .blocked = {{n - 1, 1}}}) == 0);
  }
  CHECK(count({.n = 8, .queens = {{0, 0}, {0, 0}}}) == 4);
}

TEST_CASE("a contradiction in the last rows of an open board is found immediately") {
  Problem problem{.n = 30};
  for (int column = 2; column < 30; ++column) {
    for (const int row : {28, 29}) problem.blocked.push_back({row, column});
  }
  CHECK(count(problem) == 0);
  CHECK(write_solutions_to_string(problem).empty());
}

TEST_CASE("large blocked boards give the same lists on both SIMD engines and every target") {
  std::mt19937 rng(2);
  for (const auto& [n, extra_open_count] : {std::pair{22, 6}, {33, 3}, {63, 2}, {64, 2}}) {
    const Problem problem = make_planted_problem(rng, n, extra_open_count);
    const Solutions expected = solve(problem, {.engine = Engine::dfs_scalar});
    REQUIRE_FALSE(expected.empty());
    for (const Simd simd : simd_targets()) {
      for (const Engine engine : {Engine::fail_first, Engine::dfs}) {
        CHECK(solve(problem, {.engine = engine, .simd = simd}) == expected);
      }
    }
  }
}

TEST_CASE("few constraints select the joins or dfs, and many select fail-first") {
  std::mt19937 rng(9);
  CHECK(api::validate_request(api::Operation::count, {.n = 14, .queens = {{6, 6}}}, {}).engine ==
        Engine::dfs);
  CHECK(count_with_report(make_planted_problem(rng, 28, 5)).engine == Engine::fail_first);
  CHECK(api::validate_request(api::Operation::count, {.n = 19, .blocked = {{9, 9}}}, {}).engine ==
        Engine::split);
}

TEST_CASE("shards of a constrained list concatenate to the full list") {
  for (const Engine engine : {Engine::fail_first, Engine::dfs}) {
    Problem problem{.n = 10, .queens = {{4, 2}}};
    const std::string expected = write_solutions_to_string(problem);
    std::string concatenated;
    for (int index = 0; index < 3; ++index) {
      problem.shard = {index, 3};
      concatenated += write_solutions_to_string(problem, {}, {.engine = engine});
    }
    CHECK(concatenated == expected);
  }
}

TEST_CASE("find gives one answer for every thread count and SIMD target") {
  std::mt19937 rng(3);
  std::vector problems{make_planted_problem(rng, 36, 7), make_planted_problem(rng, 64, 30)};
  if (!is_sanitized) problems.push_back({.n = 64, .queens = {{31, 31}}});
  for (const Problem& problem : problems) {
    const auto expected = find(problem, {.threads = 1});
    REQUIRE(is_valid_solution(problem, expected.value()));
    for (const int thread_count : {2, 3, 16})
      CHECK(find(problem, {.threads = thread_count}) == expected);
    for (const Simd simd : simd_targets()) CHECK(find(problem, {.simd = simd}) == expected);
  }
}

TEST_CASE("find constructs a solution for every n that has one") {
  for (int n = 1; n <= 200; ++n) {
    const auto result = find(n);
    REQUIRE(result.has_value() == (n != 2 && n != 3));
    if (result) REQUIRE(is_valid_solution({.n = n}, *result));
  }
}

TEST_CASE("invalid problems with constraints are rejected with a specific message") {
  const std::vector<Square> one_square{{0, 1}};
  check_throws([&] { return count({.n = 8, .unique = true, .queens = one_square}); }, "unique");
  check_throws([&] { return solve({.n = 8, .unique = true, .blocked = one_square}); }, "unique");
  check_throws([&] { return count({.n = 8, .queens = one_square}, {.check = true}); }, "modulo 8");
  check_throws([] { return count({.n = 8, .blocked = {{0, 8}}}); },
               "column 8 is outside the board");
  check_throws([] { return find({.n = 8, .queens = {{-1, 0}}}); }, "row -1");
  check_throws([&] { return count({.n = 66, .queens = one_square}); }, "at most 64, not 65");
  check_throws([] { return find(max_huge_n + 1); }, "100000000");
  check_throws<std::length_error>(
      [&] { return solve({.n = 20, .queens = one_square}, {.memory_limit = 1000}); },
      "memory limit");
}

TEST_CASE("a fundamental solution is found on a board of any size") {
  for (const int n : {1, 4, 9, 40, 64}) {
    for (const std::optional<std::uint64_t> seed : {std::optional<std::uint64_t>(), {7}}) {
      const std::vector<int> result = find({.n = n, .unique = true, .seed = seed}).value();
      CHECK(is_solution(result));
      CHECK(core::is_fundamental(std::vector<std::uint8_t>(result.begin(), result.end())));
    }
  }
  const std::vector<int> large_solution = find({.n = 100'000, .unique = true}).value();
  CHECK(is_solution(large_solution));
  CHECK(large_solution.front() <= std::min(large_solution.back(), 99'999 - large_solution.back()));
  CHECK_FALSE(find({.n = 3, .unique = true}));
}

}  // namespace nqueens::test
