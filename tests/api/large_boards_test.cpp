
#include <format>
#include <numeric>
#include <set>
#include <sstream>

#include "core/join_text.hpp"
#include "core/large/local_search.hpp"
#include "tests/support/constraints.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

Problem make_blocked_problem(int n, const std::function<bool(int, int)>& is_blocked) {
  Problem problem{.n = n};
  for (int square = 0; square < n * n; ++square) {
    if (is_blocked(square / n, square % n)) problem.blocked.push_back({square / n, square % n});
  }
  return problem;
}

Problem make_completion_problem(int n, int free_row_count, std::mt19937& rng) {
  const std::vector<int> solution = find({.n = n, .seed = rng()}).value();
  Problem problem{.n = n};
  for (int row = 0; row < n; ++row) problem.queens.push_back({row, solution[row]});
  std::shuffle(problem.queens.begin(), problem.queens.end(), rng);
  problem.queens.resize(n - free_row_count);
  return problem;
}

std::vector<Square> remove_attacked_squares(std::vector<Square> squares, Square queen) {
  std::erase_if(squares, [=](Square square) {
    return square.row == queen.row || square.column == queen.column ||
           std::abs(square.row - queen.row) == std::abs(square.column - queen.column);
  });
  return squares;
}

// Backtracks by row, removing the squares that each queen attacks from `open_squares`.
void enumerate_reference_completions(const std::vector<Square>& open_squares,
                                     std::vector<int>& columns,
                                     std::vector<std::vector<int>>& solutions) {
  const auto row = static_cast<int>(std::ranges::find(columns, -1) - columns.begin());
  if (row == std::ssize(columns)) return solutions.push_back(columns);
  for (const Square queen : open_squares) {
    if (queen.row != row) continue;
    columns[row] = queen.column;
    enumerate_reference_completions(remove_attacked_squares(open_squares, queen), columns,
                                    solutions);
    columns[row] = -1;
  }
}

std::vector<std::vector<int>> list_completions(const Problem& problem, const Options& options) {
  std::vector<std::vector<int>> solutions;
  const auto append_solution = [&](std::span<const int> columns) {
    solutions.emplace_back(columns.begin(), columns.end());
    return true;
  };
  for_each(problem, append_solution, options);
  return solutions;
}

}  // namespace

TEST_CASE("a board with one given queen or blocked square is solved in few nodes") {
  const int n = is_sanitized ? 33 : 64;
  for (const Problem& problem :
       {Problem{.n = n, .queens = {{n - 16, 23}}}, {.n = n, .blocked = {{0, 23}}}}) {
    const FindReport expected = find_with_report(problem, {.threads = 1});
    CHECK(is_valid_solution(problem, expected.columns.value()));
    CHECK(expected.nodes.value() < 100'000);
    for (const Simd simd : simd_targets()) {
      const FindReport actual = find_with_report(problem, {.threads = 2, .simd = simd});
      CHECK(actual.columns == expected.columns);
      CHECK(actual.nodes == expected.nodes);
    }
    CHECK(count_with_report(make_limited_problem(is_sanitized ? 2 : 1000, problem))
              .has_reached_limit);
  }
}

TEST_CASE("boards that a counting argument excludes are reported unsolvable") {
  for (const int n : is_sanitized ? std::vector{30, 100} : std::vector{30, 40, 64, 100}) {
    CAPTURE(n);
    const int half = n / 2;
    for (const Problem& problem :
         {make_blocked_problem(
              n, [=](int row, int column) { return row >= half && column >= half - 1; }),
          make_blocked_problem(n, [=](int row, int column) { return column < 14 && row >= 13; }),
          make_blocked_problem(n, [](int row, int column) { return (row + column) % 2 == 1; }),
          make_blocked_problem(n, [=](int row, int column) { return row < half && column < half; }),
          make_blocked_problem(
              n, [=](int row, int column) { return std::abs(row - column) >= half - 1; })}) {
      CHECK(!find(problem));
      CHECK(!find(make_seeded_problem(problem, 1)));
      if (n > max_n) continue;
      CHECK(count(problem) == 0);
      CHECK(write_solutions_to_string(problem) == "");
    }
  }
}

TEST_CASE("boards with large blocked regions are solved or proved unsolvable" *
          doctest::test_suite("slow")) {
  const auto get_centre_distance = [](int line) { return std::abs(2 * line - 99); };
  for (const Problem& problem :
       {make_blocked_problem(100,
                             [&](int r, int c) {
                               return std::max(get_centre_distance(r), get_centre_distance(c)) < 50;
                             }),
        make_blocked_problem(100,
                             [&](int r, int c) {
                               return std::min(get_centre_distance(r), get_centre_distance(c)) > 50;
                             }),
        make_blocked_problem(64, [](int r, int c) { return std::max(r, c) < 27; })}) {
    const auto result = find(problem, {.threads = 1});
    CHECK(is_valid_solution(problem, result.value()));
    CHECK(find(problem, {.threads = 3}) == result);
  }
  // The rows can be matched to each kind of line separately, but too few diagonals are open to
  // satisfy all the matchings simultaneously.
  for (const int n : {40, 100}) {
    const FindReport report = find_with_report(
        make_blocked_problem(n, [=](int r, int c) { return 4 * std::abs(r - c) < n; }));
    CHECK(!report.columns);
    CHECK(report.method == "relaxation");
  }
}

TEST_CASE("a large search polls for cancellation during initialization") {
  int poll_count = 0;
  const auto count_poll = [&] { ++poll_count; };
  const core::LargeBoard board({.n = 3 * core::lines_per_poll}, count_poll);
  CHECK(std::exchange(poll_count, 0) >= 3);
  const core::LocalSearch search(board, 1, count_poll);
  CHECK(poll_count >= 3);
}

TEST_CASE("a large board with a few nearly blocked lines is solved or proved unsolvable") {
  constexpr int n = 3000;
  Problem tight_rows_problem{.n = n};
  Problem tight_column_problem{.n = n};
  for (int line = 3; line < n; ++line) {
    for (const int row : {70, 71, 72}) tight_rows_problem.blocked.push_back({row, line});
    tight_column_problem.blocked.push_back({line, 1234});
  }
  CHECK(!find(tight_rows_problem));
  CHECK(is_valid_solution(tight_column_problem, find(tight_column_problem).value()));
  tight_column_problem.queens = {{0, 0}, {1, 2}, {2, 4}};
  CHECK(!find(tight_column_problem));
  CHECK(!find({.n = n, .queens = {{5, 5}, {900, 900}}}));
  CHECK(!find({.n = n, .queens = {{5, 5}}, .blocked = {{5, 5}}}));
}

TEST_CASE("above n = 64, counts and lists agree with a reference search") {
  std::mt19937 rng(17);
  std::size_t max_solution_count = 0;
  for (int trial = 0; trial < (is_sanitized ? 8 : 24); ++trial) {
    CAPTURE(trial);
    Problem problem = make_completion_problem(65 + 5 * trial, trial * 7 % 20, rng);
    problem.blocked = make_random_problem(rng, problem.n, 0, trial % 4 == 1 ? 1 : 0).blocked;
    if (trial % 8 == 1) problem.blocked.clear();
    std::vector<int> columns(problem.n, -1);
    std::vector<Square> open_squares =
        make_blocked_problem(problem.n, [](int, int) { return true; }).blocked;
    for (const Square queen : problem.queens) {
      columns[queen.row] = queen.column;
      open_squares = remove_attacked_squares(open_squares, queen);
    }
    std::vector<std::vector<int>> expected;
    enumerate_reference_completions(open_squares, columns, expected);
    std::erase_if(expected,
                  [&](const auto& solution) { return !is_valid_solution(problem, solution); });
    max_solution_count = std::max(max_solution_count, expected.size());

    std::string text;
    for (const std::vector<int>& solution : expected)
      text += std::format("{}\n", join_text(solution, " "));
    for (const Simd simd : simd_targets()) {
      CHECK(count(problem, {.simd = simd}) == expected.size());
      CHECK(list_completions(problem, {.simd = simd}) == expected);
    }
    CHECK(write_solutions_to_string(problem, {.zero_based = true}) == text);
    CHECK(write_solutions_to_string(problem, {.zero_based = true, .limit = 1}) ==
          text.substr(0, text.find('\n') + 1));
    CHECK(find(problem).has_value() == !expected.empty());
    std::istringstream binary_input(write_solutions_to_string(problem, {.format = Format::binary}));
    CHECK(verify(binary_input).boards == expected.size());
  }
  CHECK(max_solution_count > (is_sanitized ? 1 : 20));
}

TEST_CASE(
    "with 33 to 64 free rows, lists are valid, match counts and contain the planted solution") {
  std::mt19937 rng(33);
  for (const int free_row_count : {33, 47, 64}) {
    Problem problem = make_completion_problem(200, free_row_count, rng);
    const std::vector<int> planted_solution = find(problem).value();
    for (const Square square :
         make_random_problem(rng, 200, 0, 100 - 900 / free_row_count).blocked) {
      if (planted_solution[square.row] != square.column &&
          !std::ranges::contains(problem.queens, square))
        problem.blocked.push_back(square);
    }
    const std::vector<std::vector<int>> solutions = list_completions(problem, {});
    CHECK(std::ranges::count(solutions, planted_solution) == 1);
    CHECK(std::ranges::all_of(
        solutions, [&](const auto& solution) { return is_valid_solution(problem, solution); }));
    for (const Simd simd : simd_targets())
      CHECK(count(problem, {.simd = simd}) == solutions.size());
  }
}

TEST_CASE("find completes a board with any number of free rows") {
  std::mt19937 rng(18);
  for (const int free_row_count : {0, 1, 64, 65, 100, 500, 999}) {
    const Problem problem = make_completion_problem(1000, free_row_count, rng);
    CHECK(is_valid_solution(problem, find(problem).value()));
    CHECK(is_valid_solution(problem, find(make_seeded_problem(problem, 5)).value()));
    CHECK(find(problem, {.threads = 1}) == find(problem, {.threads = 2}));
  }
}

TEST_CASE("a seed gives a random solution for every n that has one") {
  for (int n = 1; n <= 150; ++n) {
    const auto result = find({.n = n, .seed = n});
    CHECK((result ? is_valid_solution({.n = n}, *result) : n == 2 || n == 3));
    CHECK(result == find({.n = n, .seed = n}));
  }
  std::set<std::vector<int>> distinct_solutions;
  for (int seed = 0; seed < 2000; ++seed)
    distinct_solutions.insert(find({.n = 8, .seed = seed}, {.threads = 1}).value());
  CHECK(distinct_solutions.size() == 92);
}

TEST_CASE("a list starts with the lexicographically first solution" * doctest::test_suite("slow")) {
  for (int n = 26; n < std::ssize(first_solutions); ++n) {
    CHECK(write_solutions_to_string({.n = n}, {.limit = 1}) ==
          std::string(first_solutions[n]) + '\n');
  }
  CHECK(write_solutions_to_string({.n = 26}, {.limit = 30}) ==
        write_solutions_to_string({.n = 26}, {.limit = 30}, {.engine = Engine::dfs}));
  CHECK(
      write_solutions_to_string({.n = 27, .unique = true}, {.limit = 9}) ==
      write_solutions_to_string({.n = 27, .unique = true}, {.limit = 9}, {.engine = Engine::dfs}));
  std::mt19937 rng(26);
  for (int trial = 0; trial < 20; ++trial) {
    const Problem problem = make_random_problem(rng, 26, 5, 45);
    CHECK(write_solutions_to_string(problem, {.limit = 1}) ==
          write_solutions_to_string(problem, {.limit = 1}, {.engine = Engine::dfs}));
  }
}

TEST_CASE("a count with a limit is exact below it") {
  std::mt19937 rng(19);
  for (int trial = 0; trial < 40; ++trial) {
    Problem problem = make_random_problem(rng, 4 + trial % 7, trial % 2, trial % 3 * 10);
    problem.unique = trial % 12 == 0;
    const std::uint64_t total = count(problem).to_uint64();
    for (const Engine engine :
         {Engine::automatic, Engine::dfs, Engine::fail_first, Engine::line_flags}) {
      for (const std::uint64_t limit :
           {std::uint64_t{1}, total / 2 + 1, total + 1, std::max<std::uint64_t>(total, 1)}) {
        const CountReport result =
            count_with_report(make_limited_problem(limit, problem), {.engine = engine});
        CHECK(result.count == std::min(total, limit));
        CHECK(result.has_reached_limit == (total >= limit));
      }
    }
  }
  CHECK(count_with_report(make_limited_problem(2, {.n = 64})).has_reached_limit);
  CHECK(count_with_report(make_limited_problem(2, {.n = 22}), {.engine = Engine::dfs})
            .has_reached_limit);
  check_throws([] { return count_with_report(make_limited_problem(0, {.n = 8})); }, "at least 1");
}

TEST_CASE("a count that starts again from a restart's solution stays exact" *
          doctest::test_suite("slow")) {
  std::mt19937 rng(20);
  for (int trial = 0; trial < 6; ++trial) {
    const Problem problem = make_random_problem(rng, 14, 0, 2);
    const std::uint64_t total = count(problem).to_uint64();
    const CountReport result =
        count_with_report(make_limited_problem(total + 1, problem), {.engine = Engine::fail_first});
    CHECK(result.count == total);
    CHECK(!result.has_reached_limit);
  }
}

TEST_CASE("the classic engines report the nodes of the textbook tree") {
  for (const Engine engine :
       {Engine::board_scan, Engine::line_flags, Engine::attack_map, Engine::column_list}) {
    for (const int thread_count : {1, 2}) {
      CHECK(count_with_report(make_limited_problem(no_limit, {.n = 4}),
                              {.threads = thread_count, .engine = engine})
                .nodes == 16);
      CHECK(count_with_report(make_limited_problem(no_limit, {.n = 8}),
                              {.threads = thread_count, .engine = engine})
                .nodes == 2056);
    }
  }
  CHECK(!count_with_report(make_limited_problem(no_limit, {.n = 8})).nodes);
}

TEST_CASE("unsupported operations on large boards are rejected") {
  std::mt19937 rng(21);
  const Problem problem = make_completion_problem(100, 5, rng);
  check_throws([&] { return count(make_completion_problem(100, 65, rng)); }, "at most 64, not 65");
  check_throws([&] { return count(problem, {.engine = Engine::dfs}); }, "must be fail-first");
  check_throws([&] { return heatmap(problem); }, "from 1 to 64");
  check_throws([&] { return sample(problem, {}); }, "from 1 to 64");
  check_throws([&] { return count_with_report(problem, make_journal_options("/nowhere/j")); },
               "up to 32");
  check_throws([] { return find({.n = 1'000'001, .queens = {{0, 0}}}); }, "1000000 with given");
  check_throws([] { return find({.n = 100, .blocked = {{0, 100}}}); }, "outside the board");
}

TEST_CASE("a Timeout stops a call on expiry or when its parent token is stopped") {
  const Timeout timeout(std::chrono::milliseconds(20));
  CHECK_THROWS_AS(static_cast<void>(count(40, {.stop = timeout.token()})), Stopped);
  CHECK(timeout.has_expired());

  std::stop_source stop_source;
  const Timeout long_timeout(std::chrono::hours(1), stop_source.get_token());
  CHECK(count(8, {.stop = long_timeout.token()}) == 92);
  stop_source.request_stop();
  CHECK_THROWS_AS(static_cast<void>(count(40, {.stop = long_timeout.token()})), Stopped);
  CHECK(!long_timeout.has_expired());
  check_throws([] { return Timeout(std::chrono::seconds(0)); }, "above 0");
}

}  // namespace nqueens::test
