#include <sstream>

#include "tests/support/constraints.hpp"

namespace nqueens::test {
namespace {

Problem parse_problem_text(const std::string& text) {
  std::istringstream input(text);
  return read_problem(input);
}

}  // namespace

TEST_CASE("a given queen is parsed in every notation") {
  for (const char* text :
       {".Q..\n....\n....\n....\n", "_ Q _ _\r\n_ _ _ _\r\n\r\n_ _ _ _\r\n_ _ _ _",
        "\xEF\xBB\xBF. q . .\n. . . .\n. . . .\n. . . .\n", "0 1 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0",
        ".Q..............", R"([".Q..", "....", "....", "...."])", "1Q2/4/4/4",
        "1Q2/4/4/4 w - - 0 1\n", "letting n = 4\nletting init = [[0, 1]]",
        "language ESSENCE' 1.0\n$ a\n% b\nletting init be [ [0,\n 1], ] letting  n be  4"}) {
    CAPTURE(text);
    const Problem problem = parse_problem_text(text);
    CHECK(problem.n == 4);
    CHECK(problem.queens == std::vector<Square>{{0, 1}});
    CHECK(problem.blocked.empty());
  }
}

TEST_CASE("blocked squares are parsed in every notation") {
  for (const char* text : {"..*.\n....\n....\n...*", ". . x .\n. . . .\n. . . .\n. . . X",
                           "# my board\n..#.\n....\n....\n...#",
                           "letting n = 4\nletting blocks = [[1,3],\n[4,4],\n]"}) {
    CAPTURE(text);
    CHECK(parse_problem_text(text).blocked == std::vector<Square>{{0, 2}, {3, 3}});
  }
  CHECK(parse_problem_text("#...\n####\n....\n....").blocked.size() == 5);
}

TEST_CASE("a blocked square is parsed before a comment and in Windows-1252") {
  for (const char* text : {"# . // corner\n. .\n", "\xD7\xB7\n\xB7\xB7\n"}) {
    CHECK(parse_problem_text(text).blocked == std::vector<Square>{{0, 0}});
  }
}

TEST_CASE("a comment may start with # followed by //") {
  CHECK(parse_problem_text("# // a corner\n# .\n. .\n").blocked == std::vector<Square>{{0, 0}});
}

TEST_CASE("a malformed or ambiguous board file is rejected with a specific message") {
  for (const auto& [text, expected_message] : std::vector<std::pair<std::string, std::string>>{
           {"", "no board"},
           {"....\n....\n...\n....", "line 3: a row has 3 squares"},
           {"....\n....\n....", "3 rows of 4"},
           {"...\n...\n...\n...", "line 4: unexpected input after"},
           {"..K.\n", "not '..k.'"},
           {"1k2/4/4/4", "line 1"},
           {"4/4/5/4", "rank 3"},
           {"1000001/", "line 1"},
           {"letting n = 1000001", "from 1 to 1000000, not 1000001"},
           {"letting n = 99999999999999999999", "past the limit"},
           {"letting init = []", "no 'letting n'"},
           {"letting n = 4 letting n = 5", "twice"},
           {"letting n = 4\nletting init = [[4, 0]]", "line 2: [4, 0] is off the board"},
           {"letting n = 4\nletting blocks = [[0, 1]]", "'blocks' counts from 1"},
           {"letting n = 4 letting walls = [[1, 0]]", "n, init, blocks"},
           {"letting n = 4 letting init = [[[0, 1]]]", "expected a pair"},
           {"letting n = 4 letting init = [[0, 1]", "the end of the file"},
           {std::string("\0\5\26\7", 4), "control"}}) {
    check_throws([&text = text] { return parse_problem_text(text); }, expected_message);
  }
}

TEST_CASE("random problems round-trip through a grid and a .param file") {
  std::mt19937 rng(5);
  for (int trial = 0; trial < 40; ++trial) {
    const int n = 1 + static_cast<int>(rng() % max_n);
    Problem problem = make_random_problem(rng, n, 1, 30);
    std::erase(problem.blocked, problem.queens[0]);
    const Square queen = problem.queens[0];

    std::string grid;
    for (int row = 0; row < n; ++row) grid += std::string(n, '.') + '\n';
    grid[queen.row * (n + 1) + queen.column] = 'Q';
    std::ostringstream param;
    param << "letting n = " << n << " letting init = [[" << queen.row << ',' << queen.column
          << "]] letting blocks = [";
    for (const auto [row, column] : problem.blocked) {
      grid[row * (n + 1) + column] = "*x#"[rng() % 3];
      param << '[' << row + 1 << ',' << column + 1 << "],\n";
    }
    for (const std::string& text : {grid, param.str() + ']'}) {
      const Problem parsed = parse_problem_text(text);
      REQUIRE(parsed.n == n);
      REQUIRE(parsed.queens == problem.queens);
      REQUIRE(parsed.blocked == problem.blocked);
    }
  }
}

}  // namespace nqueens::test
