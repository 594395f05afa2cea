#include <algorithm>

#include "api/request.hpp"
#include "parallel/list/listings.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {

TEST_CASE("every listing engine lists exactly the permutations without a shared diagonal") {
  for (int n = 1; n <= 8; ++n) {
    Columns expected;
    Columns columns{0, 1, 2, 3, 4, 5, 6, 7};
    columns.resize(n);
    do {
      bool has_attack = false;
      for (int row = 0; row < n; ++row) {
        for (int earlier_row = 0; earlier_row < row; ++earlier_row) {
          has_attack =
              has_attack || std::abs(columns[row] - columns[earlier_row]) == row - earlier_row;
        }
      }
      if (!has_attack) expected.append_range(columns);
    } while (std::ranges::next_permutation(columns).found);
    for (const Engine engine : get_listing_engines()) {
      INFO("n = ", n, " by ", engine);
      CHECK(solve(n, {.engine = engine}).columns() == expected);
    }
  }
}

TEST_CASE("the list is the same for every thread count and SIMD target") {
  for (const bool is_unique : {false, true}) {
    const Problem problem{.n = 12, .unique = is_unique};
    const Solutions expected = solve(problem, {.threads = 1, .engine = Engine::line_flags});
    REQUIRE(expected.size() ==
            (is_unique ? published_counts[12].fundamental : published_counts[12].total));
    for (const Simd simd : simd_targets()) CHECK(solve(problem, {.simd = simd}) == expected);
    for (int thread_count = 1; thread_count <= 16; ++thread_count) {
      CHECK(solve(problem, {.threads = thread_count}) == expected);
      CHECK(solve(6, {.threads = thread_count}).size() == 4);
    }
  }
}

TEST_CASE("every listing engine lists the same fundamental solutions") {
  for (int n = 1; n <= 9; ++n) {
    const Solutions expected = solve({.n = n, .unique = true});
    CHECK(expected.size() == published_counts[n].fundamental);
    for (const Engine engine : get_listing_engines()) {
      CHECK(solve({.n = n, .unique = true}, {.engine = engine}) == expected);
    }
  }
}

TEST_CASE("the first solutions are the published ones") {
  for (int n = 1; n < static_cast<int>(first_solutions.size()); ++n) {
    const std::string expected(first_solutions[n]);
    CHECK(write_solutions_to_string({.n = n}, {.limit = 1}) ==
          (expected.empty() ? "" : expected + '\n'));
  }
}

TEST_CASE("the first row's columns occur as in OEIS A059963") {
  std::vector<int> column_counts(11);
  CHECK(for_each(11, [&](Solution solution) { ++column_counts[solution[0]]; }));
  CHECK(column_counts == std::vector{96, 219, 209, 295, 346, 350, 346, 295, 209, 219, 96});
}

TEST_CASE("a task that overflows its batch is listed in several batches") {
  for (const Engine engine : {Engine::dfs, Engine::line_flags}) {
    Columns actual;
    const auto append_batch = [&](const Solutions& batch, std::string_view /*bytes*/) {
      CHECK(batch.size() <= 3);
      actual.append_range(batch.columns());
      return true;
    };
    parallel::list_sorted_solutions(
        api::validate_request(api::Operation::list, {.n = 9}, {.engine = engine}), {}, append_batch,
        parallel::TaskLimits{{1e9, 1e9}, 3});
    CHECK(actual == list_reference_solutions(core::Board(9)));
  }
}

TEST_CASE("a visitor that returns false is not called again") {
  for (const int thread_count : {1, 2, 16}) {
    int call_count = 0;
    CHECK_FALSE(
        for_each(20, [&](Solution) { return ++call_count < 20; }, {.threads = thread_count}));
    CHECK(call_count == 20);
  }
}

TEST_CASE("a limit gives exactly the first solutions") {
  const std::string full_text = write_solutions_to_string({.n = 12});
  const std::size_t line_length = full_text.find('\n') + 1;
  for (const std::uint64_t limit : {0, 1, 20, 5000, 14199, 14200, 14201}) {
    CHECK(write_solutions_to_string({.n = 12}, {.limit = limit}, {.threads = 8}) ==
          full_text.substr(0, limit * line_length));
  }
}

TEST_CASE("solve rejects results that exceed the memory limit") {
  for (const int n : {22, 32, 64}) CHECK_THROWS_AS((void)solve(n), std::length_error);
  CHECK_THROWS_AS((void)solve_n_queens(21), std::length_error);
  CHECK_THROWS_AS((void)solve(8, {.memory_limit = 735}), std::length_error);
  CHECK(solve(8, {.memory_limit = 736}).size() == 92);
  CHECK(solve(14, {.memory_limit = 14 * published_counts[14].total}).size() ==
        published_counts[14].total);
}

TEST_CASE("solve_n_queens returns the LeetCode 51 format") {
  using Boards = std::vector<std::vector<std::string>>;
  CHECK(solve_n_queens(4) ==
        Boards{{".Q..", "...Q", "Q...", "..Q."}, {"..Q.", "Q...", "...Q", ".Q.."}});
  CHECK(solve_n_queens(1) == Boards{{"Q"}});
  CHECK(solve_n_queens(3).empty());
  CHECK(solve_n_queens(9).size() == 352);
}

}  // namespace nqueens::test
