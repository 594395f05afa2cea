// Tests invalid arguments, cancellation, progress, exceptions and multithreaded callers.

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <future>

#include "parallel/count/counts.hpp"
#include "parallel/runtime/sync_point.hpp"
#include "tests/support/helpers.hpp"

namespace nqueens::test {
namespace {

struct CallerError : std::exception {};

void ignore_solution(Solution /*solution*/) {}

}  // namespace

TEST_CASE("invalid arguments are rejected before anything is written") {
  const auto check_rejected = [](const Problem& problem, const Options& options) {
    CHECK_THROWS_AS((void)count(problem, options), std::invalid_argument);
    CHECK_THROWS_AS((void)solve(problem, options), std::invalid_argument);
    CHECK_THROWS_AS(for_each(problem, ignore_solution, options), std::invalid_argument);
    const auto sink = [](std::string_view /*bytes*/) { throw CallerError(); };
    for (const std::uint64_t limit : {0, 5}) {
      CHECK_THROWS_AS(
          write_solutions(problem, {.format = Format::binary, .limit = limit}, sink, options),
          std::invalid_argument);
    }
  };
  for (const int n : {0, -1, 65}) check_rejected({.n = n}, {});
  check_rejected({.n = 8}, {.threads = -1});
  check_rejected({.n = 8}, {.threads = max_threads + 1});
  check_rejected({.n = 8}, {.engine = static_cast<Engine>(99)});
  check_rejected({.n = 8},
                 {.simd = simd_targets().front() == Simd::neon ? Simd::avx2 : Simd::neon});
  CHECK_THROWS_AS(Solutions(4, {1, 3, 0}), std::invalid_argument);
}

TEST_CASE("an empty visitor, encoder or sink is an invalid argument") {
  const Encoder encoder = [](const Solutions&, std::string&) {};
  const Sink sink = [](std::string_view) {};
  check_throws([] { return for_each(8, std::function<bool(Solution)>()); }, "visitor");
  check_throws([] { return for_each(8, std::function<void(Solution)>()); }, "visitor");
  check_throws([&] { return stream({8}, {}, sink); }, "encoder");
  check_throws([&] { return stream({8}, encoder, {}); }, "sink");
  check_throws([] { return write_solutions({8}, {}, {}); }, "sink");
  check_throws([] { return write_one_solution({8}, {}, {}); }, "sink");
}

TEST_CASE("progress is reported during a long search for symmetric solutions") {
  const Options options{.progress = [](const Progress&) { throw CallerError(); }};
  parallel::Job job(options);
  CHECK_THROWS_AS(parallel::count_symmetric_solutions(core::Board(40), Symmetry::half_turn, 0, job),
                  CallerError);
}

TEST_CASE("a stopped call throws, on every engine") {
  for (const Engine engine : engines()) {
    CAPTURE(engine);
    std::stop_source stop_source;
    const Options options{.engine = engine,
                          .stop = stop_source.get_token(),
                          .progress = [&](const Progress&) { stop_source.request_stop(); }};
    CHECK_THROWS_AS((void)count(24, options), Stopped);
    CHECK_THROWS_AS((void)count(4, options), Stopped);
  }
}

TEST_CASE("a stopped listing throws, and visits no more") {
  std::stop_source stop_source;
  int call_count = 0;
  const auto visit_solution = [&](Solution) {
    if (++call_count == 5) stop_source.request_stop();
  };
  CHECK_THROWS_AS(for_each(18, visit_solution, {.stop = stop_source.get_token()}), Stopped);
  CHECK(call_count == 5);
  CHECK_THROWS_AS((void)solve(8, {.stop = stop_source.get_token()}), Stopped);
}

TEST_CASE("an exception from any callback reaches the caller") {
  const Options options{.threads = 4, .progress = [](const Progress&) { throw CallerError(); }};
  CHECK_THROWS_AS((void)count(24, options), CallerError);
  CHECK_THROWS_AS(for_each(64, ignore_solution, options), CallerError);
  CHECK_THROWS_AS(for_each(18, [](Solution) { throw CallerError(); }), CallerError);
  CHECK_THROWS_AS(stream(
                      {.n = 18}, [](const Solutions&, std::string&) { throw CallerError(); },
                      [](std::string_view) {}),
                  CallerError);
}

TEST_CASE("progress is monotonic and reaches 1 once") {
  std::vector<double> fractions;
  const auto record_progress = [&](const Progress& progress) {
    fractions.push_back(progress.fraction);
  };
  // Progress reports are throttled, so n increases until a count produces at least four reports.
  for (int n = 12; n <= 16 && fractions.size() < 4; ++n) {
    fractions.clear();
    CHECK(count(n, {.threads = 2, .engine = Engine::dfs_scalar, .progress = record_progress}) ==
          count(n));
  }
  REQUIRE(fractions.size() >= 4);
  CHECK(std::ranges::is_sorted(fractions));
  CHECK(std::ranges::any_of(fractions, [](double value) { return value > 0 && value < 1; }));
  CHECK(std::ranges::count(fractions, 1.0) == 1);
  CHECK(fractions.back() == 1);
}

TEST_CASE("concurrent calls give correct results") {
  std::vector<std::future<bool>> futures;
  for (const Simd simd : simd_targets()) {
    for (int repetition = 0; repetition < 2; ++repetition) {
      futures.push_back(std::async(std::launch::async, [simd] {
        const CountReport report = count_with_report({.n = 13}, {.simd = simd});
        return report.count == 73712 && report.simd == simd && solve(10).size() == 724;
      }));
    }
  }
  for (auto& future : futures) CHECK(future.get());
}

TEST_CASE("calls inside a caller's arena respect its concurrency and Options::threads") {
  for (const auto& [arena_size, requested_threads, call_count] :
       {std::array{2, 0, 2}, {3, 8, 3}, {6, 2, 1}}) {
    std::atomic<int> active_count = 0;
    std::atomic<int> max_active_count = 0;
    const auto visit_solutions = [&](int& /*state*/, const Solutions& /*block*/) {
      const int current_count = ++active_count;
      for (int observed = max_active_count;
           observed < current_count &&
           !max_active_count.compare_exchange_weak(observed, current_count);)
        continue;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      --active_count;
    };
    const auto run_reductions = [&, requested_threads = requested_threads](int /*index*/) {
      for (const Engine engine : {Engine::dfs, Engine::split})
        (void)reduce({12}, 0, visit_solutions, [](int&, int) {},
                     {.threads = requested_threads, .engine = engine});
    };
    parallel::SyncPoint fork;
    parallel::SyncPoint join;
    fork.release();
    tbb::task_arena(arena_size).execute([&, call_count = call_count] {
      tbb::parallel_for(
          0, call_count,
          parallel::ForkJoinBody<decltype(run_reductions)>{fork, join, run_reductions});
    });
    join.acquire();
    CHECK(
        max_active_count <=
        std::min(arena_size, requested_threads == 0 ? arena_size : requested_threads * call_count));
  }
}

TEST_CASE("calls work inside a caller's arena, even once its tasks are cancelled") {
  tbb::task_arena(3).execute([] {
    CHECK(default_threads() <= 3);
    const auto check_solve = [](int /*index*/) { CHECK(solve(10).size() == 724); };
    parallel::SyncPoint fork;
    parallel::SyncPoint join;
    fork.release();
    tbb::parallel_for(0, 6, parallel::ForkJoinBody<decltype(check_solve)>{fork, join, check_solve});
    join.acquire();
    tbb::task_group group;
    group.run_and_wait([&] {
      group.cancel();
      CHECK(count(13) == 73712);
      CHECK(solve(10).size() == 724);
    });
  });
}

}  // namespace nqueens::test
