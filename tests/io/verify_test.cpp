#include <numeric>
#include <sstream>

#include "tests/support/constraints.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

using MessageCases = std::vector<std::pair<std::string, std::string>>;

Verdict verify_text(const std::string& text, const Verification& verification = {}) {
  std::istringstream input(text);
  return verify(input, verification);
}

std::string concatenate_lines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line;
  return text;
}

std::string encode_utf16(std::u16string_view text) {
  std::string bytes = "\xFF\xFE";
  for (const char16_t code_unit : text)
    bytes.append({static_cast<char>(code_unit), static_cast<char>(code_unit >> 8)});
  return bytes;
}

}  // namespace

TEST_CASE("every format that list writes is valid and complete") {
  for (const Format format : formats()) {
    for (const int n : {1, 2, 4, 5, 8, 10}) {
      CAPTURE(format);
      const Verdict verdict =
          verify_text(write_solutions_to_string({n}, {.format = format, .colour = n == 5}),
                      {true, n == 2 ? n : 0});
      CHECK(verdict.fault == "");
      CHECK(verdict.is_valid);
      CHECK(verdict.n == n);
      CHECK(verdict.boards == published_counts[n].total);
    }
  }
  CHECK(verify_text(write_solutions_to_string({10}, {Format::csv, true}), {true}).is_valid);
  CHECK(verify_text(read_file(NQUEENS_FIXTURES "/unique-8.v1.nqs")).boards == 12);
}

TEST_CASE("the output of find is valid for random sizes and constraints") {
  std::mt19937 rng(6);
  for (int trial = 0; trial < 12; ++trial) {
    const int n = 4 + static_cast<int>(rng() % (trial % 2 == 0 ? 300 : 60));
    const Problem problem =
        n > max_n || n < 12 ? Problem{n} : make_random_problem(rng, n, trial % 2, 0);
    for (const Format format : formats()) {
      std::string bytes;
      REQUIRE(
          write_one_solution(problem, {format}, [&](std::string_view chunk) { bytes += chunk; }));
      const Verdict verdict = verify_text(bytes);
      REQUIRE(verdict.fault == "");
      REQUIRE(verdict.boards == 1);
      REQUIRE(verdict.n == n);
    }
  }
}

TEST_CASE("common encodings, separators and paste artifacts are accepted") {
  for (const std::string& text : std::vector<std::string>{
           "\uFEFF2 4 1 3\r\n\r\n3 1 4 2",
           "2;4;1;3;;\r3;1;4;2;;\r",
           "1\t3\t0\t2\n2\t0\t3\t1\n",
           "[[1, 3, 0, 2], [2, 0, 3, 1]]",
           "[\n [\n  2,\n  4,\n  1,\n  3\n ],\n [3,1,4,2]\n]",
           "(2, 4, 1, 3)\n(3, 1, 4, 2)",
           "2413\n3142\n",
           "```csv\n2.0,4.0,1.0,3.0\n3e+00,1.000e+00,0.4e1,2\n```\n",
           "\"2\",\"4\",\"1\",\"3\"\n\"3\",\"1\",\"4\",\"2\"",
           "# two boards\nSolution 1: 2 4 1 3\nSolution #2:\n3 1 4 2 // the last",
           encode_utf16(u"2 4 1 3\r\n3 1 4 2\r\n"),
           ". q . .\n. . . q\nq . . .\n. . q .\n. . q .\nq . . .\n. . . q\n. q . .",
           "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n\n0,0,1,0\n1,0,0,0\n0,0,0,1\n0,1,0,0",
           ".Q.....QQ.....Q.\n..Q.Q......Q.Q..\n",
           R"([['.','Q','.','.'],['.','.','.','Q'],['Q','.','.','.'],['.','.','Q','.']]
              ['..Q.', 'Q...', '...Q', '.Q..'])",
           R"([
               [".Q..",  // Solution 1
                "...Q", "Q...", "..Q."],

               ["..Q.",  // Solution 2
                "Q...", "...Q", ".Q.."]
              ])",
           "Output: [[“.Q..”,”…Q”,“Q…\",“..Q.”],[“..Q.”,“Q…”,“…Q”,“.Q..”]]",
           "[[“.Q…”,“…Q”,“Q…”,“…Q.”],[“…Q.”,“Q…”,“…Q”,“.Q…”]]",
           "[[\x93.Q..\x94,\x93\x85Q\x94,'Q\x85','..Q.'],['..Q.','Q...','...Q','.Q..']]",
           "1q2/3q/q3/2q1 w - - 0 1\r\n2Q1/Q3/3Q/1Q2 w - - 0 1\r\n"}) {
    CAPTURE(text);
    const Verdict verdict = verify_text(text, {true});
    CHECK(verdict.fault == "");
    CHECK(verdict.boards == 2);
  }
}

TEST_CASE("a board on the line of a Markdown code fence is read") {
  CHECK(verify_text("```text\n2 4 1 3\n```\n```3 1 4 2```\n").boards == 2);
  CHECK_FALSE(verify_text("2 4 1 3\n```1 1 1 1```\n").is_valid);
}

TEST_CASE("a line number is not parsed as a column") {
  CHECK_FALSE(verify_text("1. 3 5 2 4\n").is_valid);
  CHECK(verify_text("[1. 3. 0. 2.]").is_valid);
  CHECK(verify_text("1. 3. 0. 2.").is_valid);
}

TEST_CASE("a binary file's n must match even if it has no board") {
  CHECK(
      verify_text(write_solutions_to_string({8}, {.format = Format::binary, .limit = 0}), {true, 3})
          .fault == "it is for n = 8, not 3");
}

TEST_CASE("verify accepts a stream with exceptions enabled") {
  std::istringstream input("2 4 1 3\n");
  input.exceptions(std::ios::failbit | std::ios::badbit);
  CHECK(verify(input).boards == 1);
}

TEST_CASE("the first invalid board is reported with its line number") {
  for (const auto& [text, expected_message] : MessageCases{
           {"1 2 3 4",
            "line 1: board 1 has queens that attack each other: row 1, column 1 and row 2, "
            "column 2"},
           {"2 4 1 3\n\n4 3 2 1\n1 1 1 1",
            "line 3: board 2 has queens that attack each other: row 1, column 4 and row 2, "
            "column 3"},
           {"2 4 1 2", "row 1, column 2 and row 4, column 2"},
           {".Q.Q\n....\nQ...\n..Q.", "row 1, column 2 and row 1, column 4"},
           {".Q..\n....\nQ...\n..Q.", "no queen in row 2"},
           {R"([[".Q..","...Q","Q..."],["..Q."]])", "has 3 rows of 4"},
           {"1Q2/3Q/Q3", "has 3 rows of 4"},
           {"2 4 1 3\n3 1 2", "board 2 has queens that attack"},
           {"2 4 1 3\n2 0 3 1", "line 1 has no 0, so columns count from 1"},
           {"2 4 1 5", "outside 1 to 4 in row 4"}}) {
    const Verdict verdict = verify_text(text);
    CAPTURE(verdict.fault);
    CHECK_FALSE(verdict.is_valid);
    CHECK(verdict.fault.contains(expected_message));
  }
  CHECK(verify_text("\n1 3 4 2").attackers == std::vector<Square>{{1, 2}, {2, 3}});
  CHECK(verify_text("\n1 3 4 2").line == 2);
}

TEST_CASE("verdicts on random boards match the reference check") {
  std::mt19937 rng(7);
  int valid_count = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<int> columns(4 + trial % 3);
    std::ranges::iota(columns, 0);
    std::shuffle(columns.begin(), columns.end(), rng);
    std::string text;
    for (const int column : columns) text += std::to_string(column + trial % 2) + ' ';
    const bool is_valid = is_valid_solution({static_cast<int>(columns.size())}, columns);
    REQUIRE(verify_text(text).is_valid == is_valid);
    valid_count += is_valid ? 1 : 0;
  }
  CHECK(valid_count > 20);
}

TEST_CASE("unparsable input is rejected with a specific message") {
  for (const auto& [text, expected_message] :
       MessageCases{{"2,4,1,3\n#N/A,1,4,2", "line 2"},
                    {"2 4.5 1 3", "not '4.5'"},
                    {"hello", "no board"},
                    {"2 4 1 3\n3 -1 4 2", "line 2: expected a column's number"},
                    {"2\n4\n1\n3\n", "one line"},
                    {" Q\n   Q\nQ\n  Q\n", "empty squares"},
                    {"[[2,4,1,3],[3,1", "cut short"},
                    {R"([[".Q..","...Q","Q...","..Q."])", "cut short"},
                    {"2 4 1 3]", "never opened"},
                    {std::string(100'000, '['), "limit of 8"},
                    {"2 100000001", "past the limit"},
                    {"Q100000000/", "past the limit"},
                    {std::string(9000, 'a'), "line 1"},
                    {"Q.....\n…Q…\n", "unclear which ellipsis"},
                    {"<svg></svg>", "not a picture that nqueens drew"},
                    {"letting n = 4", "no solutions to verify"}}) {
    check_throws([&text = text] { return verify_text(text); }, expected_message);
  }
  check_throws([] { return verify_text("", {true}); }, "specify n");
}

TEST_CASE("a truncated or corrupt binary or SVG file is never complete") {
  const std::string binary = write_solutions_to_string({6}, {Format::binary});
  const auto is_accepted = [](const std::string& bytes) {
    try {
      return verify_text(bytes, {true}).is_valid;
    } catch (const std::invalid_argument&) {
      return false;
    }
  };
  for (std::size_t offset = 0; offset < binary.size(); ++offset) {
    std::string altered_bytes = binary;
    altered_bytes[offset] ^= 0x10;
    CHECK_FALSE(is_accepted(altered_bytes));
    CHECK_FALSE(is_accepted(binary.substr(0, offset)));
  }
  CHECK_FALSE(is_accepted(binary + '\n'));
  check_throws([&] { return verify_text(std::string(binary).replace(8, 1, "\3")); }, "version 3");

  const std::string svg = write_solutions_to_string({4}, {Format::svg});
  CHECK_FALSE(is_accepted(svg.substr(0, svg.size() - 3)));
  CHECK_FALSE(is_accepted(std::string(svg).replace(svg.rfind("x=\"1\""), 5, "x=\"0\"")));
}

TEST_CASE("completeness holds in any order, and fails for a missing or duplicate solution") {
  std::mt19937 rng(8);
  for (const int n : {8, 13}) {
    std::vector<std::string> lines;
    std::istringstream input(write_solutions_to_string({n}));
    for (std::string line; std::getline(input, line);) lines.push_back(line + '\n');
    std::shuffle(lines.begin(), lines.end(), rng);
    CHECK(verify_text(concatenate_lines(lines), {true}).is_valid);

    const std::string missing_line = std::exchange(lines.back(), lines[lines.size() - 3]);
    CHECK(verify_text(concatenate_lines(lines)).is_valid);
    CHECK(verify_text(concatenate_lines(lines), {true}).fault ==
          (n == 8 ? "line 92: board 92 repeats board 90"
                  : "the file repeats some solutions, and lacks as many others"));
    CHECK_FALSE(verify_text(concatenate_lines(lines) + missing_line, {true}).is_valid);
    lines.pop_back();
    CHECK(verify_text(concatenate_lines(lines), {true}).fault + '\n' ==
          (n == 8 ? "the file has 91 of the 92 solutions; it lacks " + missing_line
                  : "the file has 73711 of the 73712 solutions\n"));
  }
  CHECK(verify_text(write_solutions_to_string({24}, {.limit = 2}), {true})
            .fault.contains("2 of more than"));
}

}  // namespace nqueens::test
