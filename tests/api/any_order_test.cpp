#include <atomic>
#include <sstream>

#include "core/split/list/list_tasks.hpp"
#include "tests/support/constraints.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

struct VisitorError : std::exception {};

Columns collect_visited_solutions(const Problem& problem, const Options& options = {}) {
  const auto append_columns = [](Columns& columns, const Columns& chunk) {
    columns.append_range(chunk);
  };
  const auto visit_block = [&](Columns& columns, const Solutions& block) {
    append_columns(columns, block.columns());
  };
  return reduce(problem, Columns(), visit_block, append_columns, options);
}

Columns list_columns_by_backtracking(const Problem& problem) {
  return solve(problem, {.engine = Engine::dfs}).columns();
}

Columns collect_sharded_solutions(Problem problem, int shard_count) {
  Columns columns;
  for (int index = 0; index < shard_count; ++index) {
    problem.shard = {index, shard_count};
    const Columns shard_columns = collect_visited_solutions(
        problem, {.threads = 1 + index % 3, .memory_limit = index % 2 * least_listing_memory});
    columns.append_range(shard_columns);
  }
  return sort_solutions(problem.n, columns);
}

std::uint64_t count_visited_solutions(const Problem& problem, const Options& options = {}) {
  return reduce(
      problem, std::uint64_t{0},
      [](std::uint64_t& count, const Solutions& block) { count += block.size(); },
      [](std::uint64_t& total, std::uint64_t count) { total += count; }, options);
}

// Returns a checksum of the solutions that is independent of their order.
std::uint64_t compute_unordered_checksum(const Problem& problem, const Options& options) {
  const auto visit_block = [](std::uint64_t& sum, const Solutions& block) {
    const std::string_view bytes(reinterpret_cast<const char*>(block.columns().data()),
                                 block.columns().size());
    for (std::size_t offset = 0; offset < bytes.size(); offset += block.n()) {
      sum += std::hash<std::string_view>()(
          {bytes.data() + offset, static_cast<std::size_t>(block.n())});
    }
  };
  return reduce(
      problem, std::uint64_t{0}, visit_block,
      [](std::uint64_t& total, std::uint64_t sum) { total += sum; }, options);
}

void check_sets_on_every_target(int n) {
  for (const bool is_unique : {false, true}) {
    const Columns expected = list_columns_by_backtracking({n, is_unique});
    for (const Simd simd : simd_targets()) {
      INFO("n = ", n, ", unique = ", is_unique, ", ", simd);
      CHECK((sort_solutions(n, collect_visited_solutions(
                                   {n, is_unique}, {.engine = Engine::split, .simd = simd})) ==
             expected));
    }
  }
}

Verdict verify_bytes(const std::string& bytes, bool should_be_complete) {
  std::istringstream input(bytes);
  return verify(input, {.complete = should_be_complete});
}

}  // namespace

TEST_CASE("the joins visit exactly what backtracking finds") {
  for (int n = 1; n <= (is_sanitized ? 11 : 12); ++n) check_sets_on_every_target(n);
}

TEST_CASE("the joins visit exactly what backtracking finds at n = 13 and 14" *
          doctest::test_suite("slow")) {
  for (const int n : {13, 14}) check_sets_on_every_target(n);
}

TEST_CASE("the joins and backtracking have the same checksum at n = 16" *
          doctest::test_suite("slow")) {
  for (const bool is_unique : {false, true}) {
    const std::uint64_t expected =
        compute_unordered_checksum({16, is_unique}, {.engine = Engine::dfs});
    CHECK(compute_unordered_checksum({16, is_unique}, {}) == expected);
    CHECK(compute_unordered_checksum(
              {16, is_unique}, {.threads = 5, .memory_limit = least_listing_memory}) == expected);
  }
}

TEST_CASE("every engine visits each solution of a constrained board once") {
  std::mt19937 rng(14);
  for (const Engine engine : get_listing_engines()) {
    const Problem problem = make_random_problem(rng, 9, 0, 10);
    CHECK(sort_solutions(9, collect_visited_solutions(problem, {.engine = engine})) ==
          list_columns_by_backtracking(problem));
  }
}

TEST_CASE("shards in any order hold each solution once") {
  std::mt19937 rng(15);
  for (const int n : {1, 2, 6, 9, 10}) {
    for (const Problem& problem :
         {Problem{n}, Problem{n, true}, make_random_problem(rng, n, 0, 5)}) {
      for (const int shard_count : {1, 2, 7})
        CHECK(collect_sharded_solutions(problem, shard_count) ==
              list_columns_by_backtracking(problem));
    }
  }
  const Problem large_problem = make_planted_problem(rng, 36, 4);
  CHECK(collect_sharded_solutions(large_problem, 3) == solve(large_problem).columns());
  check_throws(
      [] {
        return collect_visited_solutions({.n = 8, .shard = Shard{0, 2}}, {.engine = Engine::dfs});
      },
      "needs the engine split");
}

// Shards written by different releases could not be concatenated if these sizes changed.
TEST_CASE("unordered shards have stable sizes") {
  std::vector<std::uint64_t> sizes;
  for (const std::vector<Square>& blocked : {std::vector<Square>{}, {{0, 0}}}) {
    for (int index = 0; index < 3; ++index)
      sizes.push_back(
          count_visited_solutions({.n = 12, .shard = Shard{index, 3}, .blocked = blocked}));
  }
  CHECK(sizes == std::vector<std::uint64_t>{4820, 4516, 4864, 4584, 4561, 4555});
}

TEST_CASE("unordered shards are balanced within 5%" * doctest::test_suite("slow")) {
  for (const auto& [n, shard_count] : {std::pair{16, 4}, {17, 16}}) {
    for (int index = 0; index < shard_count; ++index) {
      const auto size = static_cast<double>(
          count_visited_solutions({.n = n, .shard = Shard{index, shard_count}}));
      CHECK(size * shard_count / static_cast<double>(published_counts[n].total) ==
            doctest::Approx(1).epsilon(0.05).scale(0));
    }
  }
}

TEST_CASE("the first unordered solutions of large boards are valid" * doctest::test_suite("slow")) {
  for (int n = 17; n <= 32; ++n) {
    for (const bool is_unique : {false, true}) {
      const Verdict verdict = verify_bytes(
          write_unordered_solutions_to_string({n, is_unique}, {.limit = 3000}, {.threads = 1}),
          false);
      CHECK(verdict.fault == "");
      CHECK(verdict.boards == 3000);
    }
  }
}

TEST_CASE("every format supports unordered output, limits and shards") {
  for (const Format format : formats()) {
    CAPTURE(format);
    const Options join_options{.engine = Engine::split};
    CHECK(verify_bytes(write_unordered_solutions_to_string({9}, {format}, join_options), true)
              .is_valid);
    CHECK(verify_bytes(write_unordered_solutions_to_string({9}, {format}), true).is_valid);
    CHECK(verify_bytes(write_unordered_solutions_to_string({9}, {.format = format, .limit = 101},
                                                           join_options),
                       false)
              .boards == 101);
  }
  for (const Format format : {Format::columns, Format::board}) {
    std::string concatenated;
    for (int index = 0; index < 3; ++index)
      concatenated +=
          write_unordered_solutions_to_string({.n = 9, .shard = Shard{index, 3}}, {format});
    CHECK(concatenated.size() == write_solutions_to_string({9}, {format}).size());
    CHECK(verify_bytes(concatenated, true).is_valid);
  }
  CHECK(write_unordered_solutions_to_string({20}, {.limit = 0}).empty());
}

TEST_CASE("the binary header records whether the list is ordered") {
  CHECK(write_solutions_to_string({4}, {Format::binary}).substr(8, 3) == std::string("\1\0\0", 3));
  CHECK(write_unordered_solutions_to_string({4}, {Format::binary}).substr(8, 3) ==
        std::string("\2\0\2", 3));
  CHECK(verify_bytes(read_file(NQUEENS_FIXTURES "/any-order-8.v2.nqs"), true).is_valid);
}

TEST_CASE("an unordered visit supports early exit, exceptions and stop requests") {
  for (const Engine engine : {Engine::split, Engine::dfs}) {
    CAPTURE(engine);
    const auto run_visitor = [&](const BlockVisitor& visitor, Options options) {
      options.engine = engine;
      return for_each_block({20}, [&] { return visitor; }, options);
    };
    std::atomic<int> call_count = 0;
    CHECK_FALSE(run_visitor([&](const Solutions&) { return ++call_count < 3; }, {.threads = 1}));
    CHECK(call_count == 3);
    CHECK_THROWS_AS(run_visitor([](const Solutions&) -> bool { throw VisitorError(); }, {}),
                    VisitorError);
    CHECK_THROWS_AS(run_visitor([](const Solutions&) { return true; },
                                {.progress = [](const Progress&) { throw VisitorError(); }}),
                    VisitorError);
    std::stop_source stop_source;
    const auto request_stop = [&](const Solutions&) {
      stop_source.request_stop();
      return true;
    };
    CHECK_THROWS_AS(run_visitor(request_stop, {.stop = stop_source.get_token()}), Stopped);
    check_throws([&] { return run_visitor({}, {}); }, "empty visitor");
  }
  check_throws([] { return for_each_block({8}, {}); }, "make_visitor must be a non-empty function");
  int write_count = 0;
  const auto throw_on_write = [&](std::string_view) { throw(++write_count, VisitorError()); };
  CHECK_THROWS_AS(write_solutions({.n = 20, .any_order = true}, {}, throw_on_write, {.threads = 4}),
                  VisitorError);
  CHECK(write_count == 1);
}

TEST_CASE(
    "a memory limit too low for the joins falls back to backtracking, or is rejected for a shard") {
  const Options small_budget_options{.memory_limit = least_listing_memory};
  check_throws(
      [&] {
        return write_unordered_solutions_to_string({.n = 30, .shard = Shard{0, 2}}, {},
                                                   small_budget_options);
      },
      "but the budget for joins is");
  // Backtracking starts at the lexicographically first solution; the joins do not.
  const auto write_first_solution = [](const Options& options) {
    return write_unordered_solutions_to_string({27}, {.limit = 1}, options);
  };
  const std::string min_solution = write_solutions_to_string({27}, {.limit = 1});
  CHECK(write_first_solution({.threads = 1, .memory_limit = least_listing_memory}) == min_solution);
  CHECK(write_first_solution({.threads = 1}) != min_solution);
}

TEST_CASE("a shard of many has tasks only for its own row sets") {
  const auto count_tasks = [](Shard shard) {
    core::ListTasks tasks(core::Board(22), 1, 24e6, shard);
    int task_count = 0;
    while (tasks.get_next_task(1e12)) ++task_count;
    return task_count;
  };
  CHECK(count_tasks({777, max_shards}) == 0);
  CHECK(10 * count_tasks({7, 100'000}) < count_tasks({}));
  for (const int n : {12, 13}) {
    std::uint64_t solution_count = 0;
    for (int index = 0; index < 29; ++index) {
      solution_count += write_solutions({.n = n, .shard = Shard{index, 29}, .any_order = true}, {},
                                        [](std::string_view) {});
    }
    CHECK(count(n) == solution_count);
  }
}

}  // namespace nqueens::test
