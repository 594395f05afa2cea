#include <cmath>

#include "tests/support/constraints.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

double compute_z_score(const CountEstimate& result, double ln_count) {
  return std::abs(result.ln_count.value() - ln_count) / result.ln_error;
}

}  // namespace

TEST_CASE("about 95% of estimates lie within two standard errors of the count" *
          doctest::test_suite("slow")) {
  std::mt19937 rng(95);
  std::vector<std::pair<Problem, std::uint64_t>> references{{{.n = 12}, published_counts[12].total},
                                                            {{.n = 22}, published_counts[22].total},
                                                            {{.n = 27}, 234907967154122528}};
  Problem completion{.n = 150};
  const std::vector<int> solution = find(make_seeded_problem(completion, 1)).value();
  for (int row = 0; row < completion.n; ++row) {
    if (row % 6 != 0) completion.queens.push_back({row, solution[row]});
  }
  for (const Problem& problem : {Problem{.n = 18, .queens = {{3, 9}}, .blocked = {{0, 0}, {9, 9}}},
                                 make_random_problem(rng, 20, 0, 45), completion}) {
    references.emplace_back(problem, count(problem).to_uint64());
  }
  int total_covered_count = 0;
  int reliable_count = 0;
  constexpr int seed_count = 100;
  for (const auto& reference : references) {
    int covered_count = 0;
    for (std::uint64_t seed = 0; seed < seed_count; ++seed) {
      const CountEstimate result = estimate(reference.first, {.samples = 50'000, .seed = seed});
      reliable_count += result.is_error_reliable ? 1 : 0;
      covered_count += compute_z_score(result, std::log(reference.second)) <= 2 ? 1 : 0;
    }
    CAPTURE(reference.first.n);
    CHECK(covered_count >= 87);
    total_covered_count += covered_count;
  }
  CHECK(reliable_count >= 570);
  // Of 600 confidence intervals, 570 are expected to contain the true count, with a standard
  // deviation of 5.
  CHECK(total_covered_count >= 553);
  CHECK(total_covered_count <= 587);
}

TEST_CASE("large estimates agree with an empirical formula" * doctest::test_suite("slow")) {
  for (const int n : {64, 65, 200, 513}) {
    const double expected_ln_count = n * std::log(n) - 1.944001 * n + std::log(n) / 2 + 1.85;
    const CountEstimate result = estimate({.n = n}, {.samples = 100'000, .seed = 1});
    CHECK(compute_z_score(result, expected_ln_count) < 4);
    CHECK(result.ln_error < 0.15);
  }
}

TEST_CASE("an estimate is the same on any number of threads, and correct on every target") {
  const Problem problem{.n = 13, .blocked = {{6, 6}}};
  const double ln_count = std::log(count(problem).to_uint64());
  for (const Simd simd : simd_targets()) {
    const CountEstimate one_thread_estimate =
        estimate(problem, {.samples = 20'000, .seed = 3}, {.threads = 1, .simd = simd});
    const CountEstimate two_thread_estimate =
        estimate(problem, {.samples = 20'000, .seed = 3}, {.threads = 2, .simd = simd});
    CHECK(one_thread_estimate.simd == simd);
    CHECK(one_thread_estimate.ln_count == two_thread_estimate.ln_count);
    CHECK(one_thread_estimate.ln_error == two_thread_estimate.ln_error);
    CHECK(compute_z_score(one_thread_estimate, ln_count) < 4);
    CHECK(estimate({.n = 130}, {.samples = 3000}, {.simd = simd}).ln_count.value() ==
          doctest::Approx(384.35).epsilon(0.005));
  }
}

TEST_CASE("an estimate reports an unreliable or missing result, and rejects invalid problems") {
  const CountEstimate small_sample_estimate = estimate({.n = 300}, {.samples = 64});
  CHECK(!small_sample_estimate.is_error_reliable);
  for (const Problem& unsolvable_problem :
       {Problem{.n = 2}, {.n = 3}, {.n = 100, .queens = {{0, 0}, {5, 5}}}}) {
    CHECK(to_string(estimate(unsolvable_problem, {.samples = 100})).starts_with("no estimate"));
  }
  CHECK(estimate({.n = 1}, {.seconds = 0.01}).ln_count == 0);
  CHECK(to_string(CountEstimate{std::log(92.0), 0.02, true}) ==
        "an estimated 9.20e1 solutions, with a standard error of 2.0% (natural logarithm 4.522 +- "
        "0.020)");
  CHECK(to_string(CountEstimate{std::log(999.9), 0.5, false}).starts_with("an estimated 1.0e3 "));
  CHECK(to_string(CountEstimate{5000, 0.5, false}).contains("cannot be trusted"));
  check_throws([] { return estimate({.n = 2049}); }, "2048");
  check_throws([] { return estimate({.n = 8, .unique = true}); }, "unique");
  const Timeout timeout(std::chrono::milliseconds(20));
  CHECK_THROWS_AS(
      static_cast<void>(estimate({.n = 100}, {.seconds = 1000}, {.stop = timeout.token()})),
      Stopped);
}

}  // namespace nqueens::test
