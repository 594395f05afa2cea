#include "tests/support/helpers.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

void check_published_counts(int n, const Options& options) {
  INFO("n = ", n, " by ", options.engine, " on ", options.simd, ", threads ", options.threads);
  CHECK(count(n, options) == published_counts[n].total);
  CHECK(count({.n = n, .unique = true}, options) == published_counts[n].fundamental);
}

}  // namespace

TEST_CASE("every engine gives the published counts, large boards first") {
  for (const Engine engine : engines()) {
    for (int n = 10; n >= 1; --n) check_published_counts(n, {.engine = engine});
  }
}

TEST_CASE("every SIMD target gives the published counts") {
  for (const Simd simd : simd_targets()) {
    const int max_board_size = is_sanitized ? 14 : 17;
    for (int n = 1; n <= max_board_size - 3; ++n)
      check_published_counts(n, {.engine = Engine::dfs, .simd = simd});
    for (int n = 1; n <= max_board_size; ++n)
      check_published_counts(n, {.engine = Engine::split, .simd = simd});
  }
}

TEST_CASE("no solution is lost on 1 to 16 threads") {
  for (const Engine engine : {Engine::split, Engine::dfs}) {
    for (int thread_count = 1; thread_count <= 16; thread_count += is_sanitized ? 5 : 1) {
      for (const int n : {6, 12, 6, 13})
        check_published_counts(n, {.threads = thread_count, .engine = engine});
    }
  }
}

TEST_CASE("the report has the engine, SIMD target and thread count used") {
  for (const Simd simd : simd_targets()) {
    const CountReport report =
        count_with_report({.n = 8}, {.threads = 3, .engine = Engine::dfs, .simd = simd});
    CHECK(report.engine == Engine::dfs);
    CHECK(report.simd == simd);
    CHECK(report.threads == 3);
  }
  CHECK(count_with_report({.n = 8}).simd == simd_targets().front());
  CHECK_FALSE(count_with_report({.n = 8}, {.engine = Engine::line_flags}).simd);
  CHECK(count_with_report({.n = 13}, {.threads = 100}).threads == 16);
}

TEST_CASE("a classic engine with a limit reports the node count of a sequential search") {
  for (const auto& [limit, expected_nodes] : {std::pair{1, 261}, {20'000, 856'188}}) {
    CHECK(count_with_report(make_limited_problem(limit, {12}), {.engine = Engine::line_flags})
              .nodes == expected_nodes);
  }
  for (const std::uint64_t limit : {1, 2, 77, 351, 352}) {
    std::stop_source stop_source;
    std::uint64_t solution_count = 0;
    const auto count_solution = [&](Solution) {
      if (++solution_count == limit) stop_source.request_stop();
    };
    const core::NodeCount expected =
        core::search_column_list(core::Board(9), count_solution, stop_source.get_token());
    int thread_count = 0;
    for (const Engine engine :
         {Engine::board_scan, Engine::line_flags, Engine::attack_map, Engine::column_list}) {
      CHECK(count_with_report(make_limited_problem(limit, {9}),
                              {.threads = ++thread_count, .engine = engine})
                .nodes == expected);
    }
  }
}

TEST_CASE("counts at n = 17 to 19 match the published values, including one above 2^32" *
          doctest::test_suite("slow")) {
  for (const int n : {18, 19}) check_published_counts(n, {});
  check_published_counts(17, {.engine = Engine::split_scalar});
}

}  // namespace nqueens::test
