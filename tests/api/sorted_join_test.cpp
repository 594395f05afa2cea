// Tests listing in lexicographic order by the joins.

#include <numeric>

#include "api/request.hpp"
#include "parallel/list/listings.hpp"
#include "parallel/list/ordered_list.hpp"
#include "tests/support/constraints.hpp"
#include "tests/support/helpers.hpp"

namespace nqueens::test {
namespace {

constexpr std::uint64_t min_listing_budget = least_listing_memory;

// Returns an order-dependent hash of the list. Each solution is encoded as one byte.
std::uint64_t compute_list_digest(const Problem& problem, const Options& options,
                                  std::uint64_t limit = no_limit) {
  const auto hash_solutions = [](const Solutions& batch, std::string& bytes) {
    const auto* const columns = reinterpret_cast<const char*>(batch.columns().data());
    const std::size_t n = batch.n();
    for (std::size_t index = 0, size = batch.size(); index < size; ++index) {
      bytes += static_cast<char>(std::hash<std::string_view>()({columns + index * n, n}));
    }
  };
  std::string hashes;
  stream(problem, hash_solutions, [&](std::string_view chunk) { hashes += chunk; }, limit, options);
  return std::hash<std::string>()(hashes);
}

}  // namespace

TEST_CASE("the joins list what backtracking does, on every thread count and SIMD target") {
  for (int n = 1; n <= (is_sanitized ? 11 : 14); ++n) {
    for (const bool is_unique : {false, true}) {
      const Solutions expected = solve({n, is_unique}, {.engine = Engine::dfs});
      int thread_count = 0;
      for (const Simd simd : simd_targets()) {
        INFO("n = ", n, ", unique = ", is_unique, ", ", simd);
        CHECK((solve({n, is_unique},
                     {.threads = ++thread_count, .engine = Engine::split, .simd = simd}) ==
               expected));
      }
    }
  }
}

TEST_CASE("the joins and backtracking have the same shard boundaries") {
  for (const int n : {1, 4, 9, 10}) {
    for (const bool is_unique : {false, true}) {
      for (const Shard shard : {Shard{0, 1}, {0, 2}, {1, 2}, {1, 3}, {2, 7}, {6, 7}, {400, 999}}) {
        const Problem problem{.n = n, .unique = is_unique, .shard = shard};
        CHECK(solve(problem, {.engine = Engine::split}) == solve(problem, {.engine = Engine::dfs}));
      }
    }
  }
}

TEST_CASE("the minimum memory limit gives the same list" * doctest::test_suite("slow")) {
  for (const Problem& problem :
       {Problem{15}, Problem{16, true}, Problem{.n = 16, .shard = Shard{1, 3}}}) {
    const std::uint64_t expected = compute_list_digest(problem, {.engine = Engine::dfs});
    CHECK(compute_list_digest(problem, {}) == expected);
    CHECK(compute_list_digest(problem, {.threads = 16, .memory_limit = min_listing_budget}) ==
          expected);
    CHECK(compute_list_digest(
              problem, {.engine = Engine::split, .memory_limit = min_listing_budget}) == expected);
  }
  for (const std::uint64_t limit : {1, 50'000, 1'200'000}) {
    const std::uint64_t expected = compute_list_digest({15}, {.engine = Engine::dfs}, limit);
    CHECK(compute_list_digest({15}, {}, limit) == expected);
    CHECK(compute_list_digest({15}, {.engine = Engine::split}, limit) == expected);
  }
}

TEST_CASE("a list that exceeds its memory budget takes several passes" *
          doctest::test_suite("slow")) {
  const Problem problem{15};
  const auto count_passes = [&](std::uint64_t memory_limit) {
    const Options options{.engine = Engine::split, .memory_limit = memory_limit};
    const core::CheckedRequest request =
        api::validate_request(api::Operation::list, problem, options);
    parallel::Job job(options);
    const parallel::TaskLimits limits{{1e6, 1024}, 4096};
    const Encoder no_encoder;
    const parallel::BatchConsumer discard_batch = [](const Solutions&, std::string_view) {
      return true;
    };
    parallel::OrderedList list{
        {job.get_thread_count(), limits, parallel::get_listing_budget(options), limits},
        request,
        no_encoder,
        discard_batch,
        job};
    return parallel::list_range_by_sorting(list, {{request.board}}, {});
  };
  CHECK(count_passes(min_listing_budget) > 1);
  CHECK(count_passes(64 * min_listing_budget) == 1);
}

TEST_CASE("the joins list boards with constraints as backtracking does, on every SIMD target") {
  std::mt19937 rng(30);
  int solvable_count = 0;
  for (int trial = 0; trial < (is_sanitized ? 12 : 60); ++trial) {
    const int n = 4 + trial % (is_sanitized ? 8 : 11);
    Problem problem = make_random_problem(rng, n, trial % 3, trial % 4 * n / 2 + 1);
    if (trial % 5 == 1) problem.shard = {1, 3};
    if (trial % 5 == 2) problem.skip = 3;
    const Columns expected = solve(problem, {.engine = Engine::dfs_scalar}).columns();
    solvable_count += expected.empty() ? 0 : 1;
    for (const Simd simd : simd_targets()) {
      INFO("trial ", trial, " on ", simd);
      const Options join_options{.threads = 1 + trial % 2, .engine = Engine::split, .simd = simd};
      CHECK((solve(problem, join_options).columns() == expected));
      Problem unordered_problem = problem;
      unordered_problem.any_order = !problem.shard;
      CHECK((sort_solutions(n, solve(unordered_problem, join_options).columns()) == expected));
    }
  }
  CHECK(solvable_count > (is_sanitized ? 3 : 25));
}

TEST_CASE("constrained and limited lists up to n = 32 are independent of the memory budget" *
          doctest::test_suite("slow")) {
  std::vector<Problem> problems{{.n = 16, .blocked = {{8, 8}}},
                                {.n = 21, .limit = 1'500'000},
                                {.n = 22, .unique = true, .limit = 100'000}};
  std::mt19937 rng(32);
  for (const int n : {25, 28, 31, 32}) {
    const std::vector<int> columns = find({.n = n, .seed = 1}).value();
    std::vector<int> rows(n);
    std::ranges::iota(rows, 0);
    std::shuffle(rows.begin(), rows.end(), rng);
    problems.push_back({n});
    for (const int row : std::span(rows).subspan(n / 4 + 10))
      problems.back().queens.push_back({row, columns[row]});
  }
  for (const Problem& problem : problems) {
    INFO("n = ", problem.n);
    const std::size_t expected = compute_list_digest(problem, {.engine = Engine::dfs});
    CHECK(compute_list_digest(problem, {}) == expected);
    CHECK(compute_list_digest(problem, {.engine = Engine::split,
                                        .memory_limit = (problem.n == 16 ? 1 : 8) *
                                                        min_listing_budget}) == expected);
  }
  // Backtracking lists the first solutions and the joins list the others. `skip` may end in either
  // range.
  for (const std::uint64_t skip : {5, 60'000}) {
    const Problem problem{.n = 16, .blocked = {{8, 8}}, .skip = skip, .limit = 9'000'000};
    CHECK(compute_list_digest(problem, {}) ==
          compute_list_digest(problem, {.engine = Engine::dfs}));
  }
}

TEST_CASE("the progress of a list by the joins is monotonic and reaches 1 once" *
          doctest::test_suite("slow")) {
  std::vector<double> fractions;
  const Options options{
      .threads = 1,
      .progress = [&](const Progress& progress) { fractions.push_back(progress.fraction); },
      .memory_limit = 2 * min_listing_budget};
  for (const bool is_any_order : {false, true}) {
    fractions.clear();
    write_solutions(
        {.n = is_any_order ? 17 : 16, .any_order = is_any_order}, {}, [](std::string_view) {},
        options);
    CHECK(std::ranges::is_sorted(fractions));
    CHECK(std::ranges::count(fractions, 1.0) == 1);
    CHECK(std::ranges::any_of(fractions,
                              [](double fraction) { return fraction > 0.05 && fraction < 0.99; }));
  }
}

}  // namespace nqueens::test
