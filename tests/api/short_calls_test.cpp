// Compares the trial searches with independent engines, and tests the options on short calls.

#include "api/short_calls.hpp"

#include <ranges>
#include <set>
#include <thread>

#include "core/dfs/batch.hpp"
#include "parallel/search/fail_first_rounds.hpp"
#include "tests/support/constraints.hpp"

namespace nqueens::test {
namespace {

// Returns empty boards, and random boards that cover the scalar and the batch trial search.
std::vector<Problem> make_short_problems() {
  std::mt19937 rng(42);
  std::vector<Problem> problems;
  for (int n = 1; n <= 9; ++n) {
    problems.push_back({.n = n});
    problems.push_back({.n = n, .unique = true});
    for (int index = 0; index < 12; ++index)
      problems.push_back(make_random_problem(rng, n, index % 4, index / 4 * 10));
  }
  return problems;
}

// Returns a problem whose first `free_row_count` rows have no given queen.
Problem make_completion_problem(int n, int free_row_count) {
  Problem problem{.n = n};
  const std::vector<int> solution = find(n).value();
  for (int row = free_row_count; row < n; ++row) problem.queens.push_back({row, solution[row]});
  return problem;
}

}  // namespace

TEST_CASE("short counts, lists and heat maps equal those of a scalar engine") {
  const Options reference{.threads = 1, .engine = Engine::column_list};
  std::vector<Simd> targets = simd_targets();
  targets.push_back(Simd::automatic);
  for (const Problem& problem : make_short_problems()) {
    CAPTURE(problem.n);
    const Solutions expected = solve(problem, reference);
    const Heatmap expected_heatmap = heatmap(problem, reference);
    Problem sliced_problem = make_limited_problem(3, problem);
    sliced_problem.skip = 2;
    CHECK(api::try_solve(sliced_problem, {}) == solve(sliced_problem, reference));
    CHECK(api::try_count(make_limited_problem(2, problem), {}) ==
          Count(std::min<std::size_t>(2, expected.size())));
    for (const Simd simd : targets) {
      CHECK(api::try_count(problem, {.simd = simd}) == Count(expected.size()));
      CHECK(api::try_solve(problem, {.simd = simd}) == expected);
      CHECK(api::try_heatmap(problem, {.simd = simd}).value().counts == expected_heatmap.counts);
    }
  }
}

TEST_CASE("short calls complete boards with up to 64 rows") {
  for (const int n : {32, 33, 64}) {
    for (const int free_row_count : {0, 4, 12}) {
      const Problem problem = make_completion_problem(n, free_row_count);
      const Solutions expected = solve(problem, {.engine = Engine::fail_first});
      CHECK(api::try_solve(problem, {}) == expected);
      CHECK(api::try_count(problem, {}) == Count(expected.size()));
    }
  }
}

TEST_CASE("a short sample draws every solution and no other board") {
  for (const Problem& problem : make_short_problems()) {
    const Solutions expected = solve(problem, {.engine = Engine::column_list});
    const Solutions samples = api::try_sample(problem, {.count = 4096, .seed = 1}, {}).value();
    CHECK(samples.size() == (expected.empty() ? 0 : 4096));
    CHECK(std::ranges::equal(std::set(samples.begin(), samples.end()), expected));
  }
}

TEST_CASE("a short find returns the solution of the full search") {
  std::vector<Problem> problems = make_short_problems();
  std::erase_if(problems, [](const Problem& problem) { return problem.unique; });
  problems.push_back({.n = 40, .queens = {{3, 5}}});
  problems.push_back({.n = 500, .queens = {{3, 5}}});
  const Options options;
  for (const Problem& unseeded_problem : problems) {
    for (const auto seed : {std::optional<std::uint64_t>(), {7}}) {
      const Problem problem = make_seeded_problem(unseeded_problem, seed);
      CAPTURE(problem.n);
      parallel::Job job(options);
      const FindReport expected = parallel::find_one_solution(problem, job);
      const FindReport report = api::try_find(problem, options).value();
      CHECK(report.columns == expected.columns);
      CHECK(report.method == expected.method);
      if (report.columns) CHECK(is_valid_solution(problem, *report.columns));
    }
  }
}

TEST_CASE("a search that exceeds the trial's limits returns no partial result") {
  const Problem problem{.n = 14, .blocked = {{0, 0}}};
  CHECK_FALSE(api::try_count(problem, {}));
  CHECK_FALSE(api::try_solve(problem, {}));
  CHECK_FALSE(api::try_sample(problem, {}, {}));
  CHECK_FALSE(api::try_heatmap(problem, {}));
  CHECK(count(problem) == count(problem, {.engine = Engine::split}));
  CHECK(api::try_count(make_limited_problem(2, problem), {}) == Count(2));
  CHECK_FALSE(api::try_sample({.n = 8}, {.count = 1'000'000}, {}));
  CHECK_FALSE(api::try_find({.n = max_huge_n}, {}));
  CHECK_FALSE(api::try_count({.n = 8}, {.engine = Engine::split}));
}

TEST_CASE("the batch search exceeds the same step limit on every SIMD target") {
  const auto exceeds_limit = [](Simd simd, int max_steps) {
    const auto search = core::make_batch_search(9, simd);
    search->set_step_limit(max_steps);
    const std::uint64_t solution_count = search->count_solutions(core::Board(9), {});
    if (!search->has_exceeded_step_limit()) CHECK(solution_count == 352);
    return search->has_exceeded_step_limit();
  };
  const int step_count = *std::ranges::partition_point(
      std::views::iota(0, 1 << 16), std::bind_front(exceeds_limit, Simd::portable));
  for (const Simd simd : simd_targets()) {
    CHECK(exceeds_limit(simd, step_count - 1));
    CHECK_FALSE(exceeds_limit(simd, step_count));
  }
}

TEST_CASE("a short count has a complete report") {
  const CountReport report = count_with_report({.n = 8, .unique = true}, {.label = "short"});
  CHECK(report.count == 12);
  CHECK(report.engine == Engine::dfs);
  CHECK(report.simd == simd_targets().front());
  CHECK(report.threads == 1);
  CHECK(report.core_seconds > 0);
  CHECK(report.checks.published);
  CHECK(report.classes.value().of_eight == 11);
  REQUIRE(report.provenance.size() == 1);
  CHECK(report.provenance[0].label == "short");
}

TEST_CASE("short calls report completion on the caller's thread, and check their options") {
  const Problem problem{.n = 8, .queens = {{0, 0}, {3, 5}, {6, 1}}};
  const std::vector<std::function<void(const Options&)>> calls{
      [&](const Options& options) { (void)count(problem, options); },
      [&](const Options& options) { (void)solve(problem, options); },
      [&](const Options& options) { (void)find(problem, options); },
      [&](const Options& options) { (void)sample(problem, {}, options); },
      [&](const Options& options) { (void)heatmap(problem, options); }};
  std::stop_source stop_source;
  stop_source.request_stop();
  for (const auto& call : calls) {
    std::vector<double> fractions;
    call({.progress = [&, caller_id = std::this_thread::get_id()](const Progress& progress) {
      CHECK(std::this_thread::get_id() == caller_id);
      fractions.push_back(progress.fraction);
    }});
    CHECK(std::ranges::count(fractions, 1.0) == 1);
    CHECK_THROWS_AS(call({.stop = stop_source.get_token()}), Stopped);
    check_throws([&] { call({.threads = -1}); }, "threads");
    check_throws([&] { call({.timeout = std::chrono::seconds(0)}); }, "timeout");
  }
  CHECK_THROWS_AS((void)solve(8, {.memory_limit = 100}), std::length_error);
  CHECK_THROWS_AS((void)sample(problem, {.count = 20}, {.memory_limit = 100}), std::length_error);
}

TEST_CASE("the timeout covers the visitor of a short listing") {
  const auto visit_slowly = [](Solution /*solution*/) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  };
  CHECK_THROWS_AS(for_each(8, visit_slowly, {.timeout = std::chrono::milliseconds(10)}), TimedOut);
}

}  // namespace nqueens::test
