#include <format>

#include "tests/support/helpers.hpp"

namespace nqueens::test {

TEST_CASE("boards in memory are verified, with optional per-board results") {
  CHECK(verify(solve(9), {.complete = true}).is_valid);
  CHECK(verify(solve({.n = 9, .skip = 1}), {.complete = true}).fault.contains("351 of the 352"));
  CHECK(verify(Boards(50, find(50).value())).is_valid);
  const std::vector columns{1, 3, 0, 2, 1, 3, 0, 258, 0, 1, 2, 3, 2, 0, 3, 1, 1, -1, 0, 2};
  std::array<bool, 5> is_valid{};
  Verifier verifier({});
  verifier.add({4, columns}, is_valid);
  CHECK(is_valid == std::array{true, false, false, true, false});
  CHECK(verifier.verdict().fault == "board 2 has a queen off its edge");
  check_throws([&] { return Boards(3, columns); }, "is not a multiple of n = 3");
}

TEST_CASE("writing boards in memory matches writing their problem") {
  for (const Format format : formats()) {
    std::string bytes;
    write_solutions(solve(7), {format}, [&](std::string_view chunk) { bytes += chunk; });
    CHECK(bytes.substr(16) == write_solutions_to_string({7}, {format}).substr(16));
  }
  const std::vector out_of_range_columns{1, 3, 0, 2, 0, 1, 2, 4};
  check_throws(
      [&] {
        return write_solutions(Boards(4, out_of_range_columns), {},
                               [](std::string_view /*bytes*/) { FAIL("it wrote"); });
      },
      "column index 4 is out of range");
}

TEST_CASE("the npy header has the number of solutions") {
  for (const Problem& problem : std::vector<Problem>{{9, true},
                                                     {.n = 9, .shard = Shard{1, 3}},
                                                     {.n = 9, .skip = 300, .limit = 60},
                                                     {.n = 9, .skip = 400},
                                                     {.n = 9, .limit = 0},
                                                     {.n = 14, .limit = 500},
                                                     {.n = 21, .limit = 1}}) {
    const Solutions expected = solve(problem);
    const std::string bytes = write_solutions_to_string(problem, {Format::npy});
    CHECK(bytes.find(std::format("({}, {})", expected.size(), problem.n)) < 128);
    CHECK(std::ranges::equal(bytes.substr(128), expected.columns()));
  }
}

TEST_CASE("solve accepts n above max_n up to max_byte_n") {
  for (const int n : {200, 300}) {
    const std::vector<int> columns = find(n).value();
    Problem problem{n};
    for (int row = 3; row < n; ++row) problem.queens.push_back({row, columns[row]});
    std::vector<int> all_columns;
    for_each(problem, [&](std::span<const int> solution) { all_columns.append_range(solution); });
    CHECK(all_columns.size() == count(problem).low() * n);
    if (n <= max_byte_n) CHECK(std::ranges::equal(solve(problem).columns(), all_columns));
    if (n > max_byte_n) check_throws([&] { return solve(problem); }, "does not fit in a byte");
  }
}

TEST_CASE("every operation enforces Options::timeout") {
  const Options timeout_options{.timeout = std::chrono::milliseconds(10)};
  CHECK_THROWS_AS(static_cast<void>(count(23, timeout_options)), TimedOut);
  CHECK_THROWS_AS(static_cast<void>(heatmap({21}, timeout_options)), TimedOut);
  CHECK_THROWS_AS(static_cast<void>(sample({21}, {}, timeout_options)), TimedOut);
  CHECK_THROWS_AS(static_cast<void>(estimate({50}, {}, timeout_options)), TimedOut);
  CHECK_THROWS_AS(static_cast<void>(project({24}, 5, timeout_options)), TimedOut);
  CHECK_THROWS_AS(write_solutions_to_string({19}, {}, timeout_options), TimedOut);
  Verifier verifier({}, false, timeout_options);
  check_throws<TimedOut>(
      [&] {
        while (true) verifier.add(solve(4));
      },
      "time ran out");
}

}  // namespace nqueens::test
