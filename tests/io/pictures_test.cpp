#include <sstream>

#include "tests/support/helpers.hpp"

namespace nqueens::test {
namespace {

int count_occurrences(const std::string& text, const std::string& substring) {
  int count = 0;
  for (auto offset = text.find(substring); offset != std::string::npos;
       offset = text.find(substring, offset + 1))
    ++count;
  return count;
}

const Problem constrained_problem_4{.n = 4, .queens = {{0, 1}}, .blocked = {{3, 3}}};

}  // namespace

TEST_CASE("pretty marks given queens and blocked squares, without colour") {
  CHECK(write_solutions_to_string(constrained_problem_4, {Format::pretty}) ==
        "┌────────────┐\n"
        "│ · (♛) ·  · │\n"
        "│ ·  ·  ·  ♛ │\n"
        "│ ♛  ·  ·  · │\n"
        "│ ·  ·  ♛  × │\n"
        "└────────────┘\n");
  CHECK(count_occurrences(write_solutions_to_string(constrained_problem_4,
                                                    {.format = Format::pretty, .colour = true}),
                          "\x1b[0m") == 4);
}

TEST_CASE("svg draws a sheet, and marks given queens and blocked squares") {
  const std::string svg = write_solutions_to_string(constrained_problem_4, {Format::svg});
  CHECK(count_occurrences(svg, R"(<use xlink:href="#given" x="1" y="0"/>)") == 1);
  CHECK(count_occurrences(svg, R"(<use xlink:href="#cross" x="3" y="3"/>)") == 1);
  CHECK(count_occurrences(svg, "#queen") == 3);
  CHECK(count_occurrences(write_solutions_to_string({8, true}, {Format::svg}),
                          R"(class="board")") == 12);
  CHECK(count_occurrences(write_solutions_to_string({8}, {.format = Format::svg, .limit = 5}),
                          R"(class="board")") == 5);
}

TEST_CASE("svg links as SVG 1.1 does, and verify still reads the bare links of release 1.1") {
  const std::string sheet = write_solutions_to_string({8, true}, {Format::svg});
  CHECK(count_occurrences(sheet, R"(xmlns:xlink="http://www.w3.org/1999/xlink")") == 1);
  CHECK(count_occurrences(sheet, " href=") == 0);
  for (const std::string& text : {sheet, read_file(NQUEENS_FIXTURES "/unique-8.bare-href.svg")}) {
    std::istringstream input(text);
    const Verdict verdict = verify(input);
    CHECK(verdict.is_valid);
    CHECK(verdict.boards == 12);
  }
}

TEST_CASE("a picture that would be too large is rejected before anything is written") {
  const auto fail_on_write = [](std::string_view /*bytes*/) { FAIL("something was written"); };
  check_throws([&] { return write_solutions({20}, {Format::svg}, fail_on_write); },
               "at most 10000");
  check_throws([&] { return write_one_solution({1001}, {Format::pretty}, fail_on_write); },
               "up to 1000");
  check_throws([&] { return write_one_solution({10'001}, {Format::board}, fail_on_write); },
               "up to 10000");
}

TEST_CASE("pictures in one page share an id only for the same drawing") {
  const auto get_bare_board_id = [](const Problem& problem) {
    const std::string svg = write_solutions_to_string(problem, {Format::svg});
    const std::size_t start = svg.find("id=\"bare");
    return svg.substr(start, svg.find('>', start) - start);
  };
  CHECK(get_bare_board_id({5}) != get_bare_board_id({6}));
  CHECK(get_bare_board_id({5}) != get_bare_board_id({.n = 5, .blocked = {{0, 0}}}));
}

}  // namespace nqueens::test
