// Ambiguous files are rejected. The verdict "invalid" requires an unambiguously parsed board.

#include "tests/support/reading.hpp"

namespace nqueens::test {
namespace {

std::string replace_character(std::string_view text, char target, std::string_view replacement) {
  std::string result;
  for (const char character : text)
    result += character == target ? replacement : std::string_view(&character, 1);
  return result;
}

// Returns `text` unchanged, with a BOM and CRLF, in UTF-16, in upper case, and with blank lines.
std::vector<std::string> make_encoding_variants(const std::string& text) {
  const std::string crlf_text = replace_character(text, '\n', "\r\n");
  std::string utf16 = "\xFF\xFE";
  for (const char character : crlf_text) utf16 += {character, '\0'};
  std::string uppercase_text = text;
  for (char& character : uppercase_text) character = static_cast<char>(std::toupper(character));
  return {text, "\xEF\xBB\xBF" + crlf_text, utf16, uppercase_text, "\n" + text + "\n\n"};
}

std::string format_count_or_error(const std::string& text, const Reading& reading) {
  try {
    return to_string(count(parse_problem(text, reading)));
  } catch (const std::invalid_argument& error) {
    return std::string("refused: ") + error.what();
  }
}

struct ProblemCase {
  std::string text;
  /// The count, or the prefix of the error message.
  std::string expected;
  Reading reading{};
};

void check_problem_cases(const std::vector<ProblemCase>& cases) {
  for (const auto& [text, expected, reading] : cases) {
    for (const std::string& variant : make_encoding_variants(text)) {
      const std::string result = format_count_or_error(variant, reading);
      const bool is_match =
          expected == "refused" ? result.starts_with(expected) : result == expected;
      CHECK_MESSAGE(is_match, variant, " gave ", result);
    }
  }
}

}  // namespace

TEST_CASE("a lone number in a problem file is the board size or the number of listed squares") {
  check_problem_cases({{read_board_fixture("size-as-square.txt"), "68", {.n = 10, .base = 0}},
                       {read_board_fixture("size-as-square.txt"), "68", {.base = 0}},
                       {read_board_fixture("leading-number.txt"), "3", {.n = 8, .base = 0}},
                       {read_board_fixture("size-and-count.txt"), "refused", {.n = 7}},
                       {"8\n2\n0 3\n4 1\n", "3"},
                       {"8\n,,,4,,,,\n", "8"},
                       {"8\n,,,,,,,8\n", "4"},
                       {",,,,,,,8\n8\n", "4"},
                       {",,,,,,,8\n,,,4,,,,\n", "refused"},
                       {"8,,,,,,,\n8,,,,,,,\n", "4"},
                       {",8\n,0,3\n,4,1\n", "3"},
                       {"8,\n0,3\n4,1\n", "3"},
                       {"4\n.Q..\n....\n....\n....\n", "1"},
                       {"5\n.Q..\n....\n....\n....\n", "refused"},
                       {"12\n3 5\n", "refused", {.n = 10, .base = 0}},
                       {"0 3\n41\n", "refused", {.n = 8}},
                       {"8", "92"},
                       {"4,,,,,,,\n", "18"},
                       {"4,,,\n,Q,,\n,,,\n,,,\n,,,\n", "1"},
                       {"8", "refused", {.n = 6}}});
  CHECK(parse_problem(read_board_fixture("size-as-board.txt")).n == 300);
}

TEST_CASE("a problem file may have no constraints, or state its size by facts") {
  check_problem_cases({{read_board_fixture("size-only.dzn"), "4"},
                       {read_board_fixture("no-constraints.json"), "92"},
                       {read_board_fixture("num-facts.lp"), "6"},
                       {"#const n=6.", "4"},
                       {"row(1..5). block(2,4). block(5,1).", "6"},
                       {"n = 8\nqueens = []\n", "92"},
                       {"num(2). num(7). block(2,2).", "refused"}});
}

TEST_CASE("squares are queens or blocks only if the file or an option specifies it") {
  const Reading n8_reading{.n = 8, .base = 1};
  check_problem_cases({{read_board_fixture("asp-constraint.lp"), "34"},
                       {read_board_fixture("titled-blocks.txt"), "78", n8_reading},
                       {read_board_fixture("holes.txt"), "3", {.n = 6, .pairs = Pairs::blocks}},
                       {"Walls\n4 4\n5 2\n", "78", {.n = 8, .base = 1, .pairs = Pairs::blocks}},
                       {"Queens\n4 4\n", "8", {.n = 8, .base = 1, .pairs = Pairs::blocks}},
                       {"Blocked:\na1 a2\nd4\n", "73", n8_reading},
                       {"forbidden: (4,4), (5,2)", "78", n8_reading},
                       {"queens = [(4,4)]\nblocked = None\n", "8", n8_reading},
                       {"queen(4,4).,\n", "8", n8_reading},
                       {",,,4,2,,,\n", "2", n8_reading},
                       {"% a puzzle of 8 rows\n// 1 1\n4 4\n", "8", n8_reading}});
  for (const std::string& text :
       std::vector<std::string>{read_board_fixture("unknown-key.txt"),
                                read_board_fixture("commented-out.txt"),
                                read_board_fixture("bad-first-row.csv"),
                                "Walls\n4 4\n",
                                "Not here:\n4 4\n5 2\n",
                                "avoid = [(4,4), (5,2)]",
                                "no queens: 4 4",
                                "// blocked\n4 4\n",
                                "not queen(4,4).",
                                "-queen(4,4).",
                                ":- not queen(4,4).",
                                ":- queen(4,4), queen(5,2).",
                                "queen(4,4) :- queen(5,2).",
                                "{ queen(4,4); queen(5,2) }.",
                                "queen(4,4) | queen(5,2).",
                                "q[4] != 4",
                                "constraint q[4] != 4;",
                                "!(4,4)",
                                "4 4 // fine\n5 2 maybe\n",
                                "4/4",
                                "- - - - - - - -\n- 4 - - 1 - - -\n",
                                "a :- queen(4,4).",
                                "queen(1 queen(2,4).",
                                "a1 (2,5)",
                                "queens:\n1 1\n# blocked:\n2 5\n",
                                "blocked:\n1 1\n# queens:\n2 5\n",
                                "0 0 0 1e999 0 0 0 0",
                                R"({"queens":[[1,1]],"queens":[[2,5]]})",
                                "avoid: 8/8/8/3Q4/8/8/8/8",
                                "4 4\nfive two\n",
                                R"({"n":8,"walls":[[4,4]]})",
                                R"({"n":8,"queens":[[4,4]],"limit":3})",
                                R"({"n":8,"not":{"queens":[[4,4]]}})",
                                "row,col,blocked\n4,4,1\n",
                                "<instance format=\"XCSP3\"></instance>"}) {
    check_problem_cases({{text, "refused", n8_reading}});
  }
  CHECK(format_count_or_error(read_board_fixture("bad-first-row.csv"), n8_reading)
            .starts_with("refused: line 2"));
}

TEST_CASE("a header or an option can put the column first") {
  const std::vector<Square> expected_queens{{3, 3}, {4, 1}};
  CHECK(parse_problem(read_board_fixture("columns-first.csv"), {.n = 8, .base = 1}).queens ==
        expected_queens);
  CHECK(parse_problem("4 4\n2 5\n", {.n = 8, .base = 1, .by_column = true}).queens ==
        expected_queens);
  CHECK(parse_problem("Column 4: 4\nColumn 2: 5\n", {.n = 8, .base = 1}).queens == expected_queens);
  const std::string list = read_board_fixture("by-column.txt");
  const Problem problem{.queens = {{1, 4}}};
  CHECK(describe_file_verdict({list}, problem, true, {.by_column = true}) == "valid");
  CHECK(describe_file_verdict({list}, problem, true).starts_with("invalid"));
  CHECK(describe_file_verdict({list.substr(14)}, problem, true, {.by_column = true})
            .ends_with("it lacks 1 3 5 7 2 4 6"));
}

TEST_CASE("solver output is parsed, including sizes and totals") {
  const std::string minizinc =
      R"({"type": "solution", "output": {"default": "q = [2, 4, 1, 3];\n", "raw": "q = [2, 4, 1, 3];\n"}, "sections": ["default", "raw"]}
{"type": "solution", "output": {"json": {"q": [3, 1, 4, 2]}}, "sections": ["json"], "time": 31}
{"type": "statistics", "statistics": {"nSolutions": 2}}
{"type": "status", "status": "ALL_SOLUTIONS"})";
  for (const auto& [text, expected_board_count] : std::vector<std::pair<std::string, int>>{
           {read_board_fixture("number-before.txt"), 1},
           {read_board_fixture("total-after.txt"), 3},
           {read_board_fixture("mixed-sizes.txt"), 3},
           {read_board_fixture("solver-json.json"), 2},
           {read_board_fixture("array1d.txt"), 4},
           {read_board_fixture("named-variables.txt"), 1},
           {read_board_fixture("prolog-stop.txt"), 1},
           {read_board_fixture("log-lines.txt"), 1},
           {read_board_fixture("id-column.tsv"), 2},
           {read_board_fixture("booleans.txt"), 1},
           {minizinc, 2},
           {"2\n2 4 1 3\n3 1 4 2\n", 2},
           {"4;;;\n2;4;1;3\n3;1;4;2\n2;;;\n", 2},
           {"4\n2 4 1 3\n5\n1 3 5 2 4\n", 2},
           {"n = 4\n2 4 1 3\nn = 5\n1 3 5 2 4\n", 2},
           {"4\n.Q..\n...Q\nQ...\n..Q.\n1\n", 1},
           {"2413\n3142\n2\n", 2},
           {"n =;4\n2;4;1;3\nSolutions:;1;;\nTime:;0.25s;;\n", 1},
           {"2026-12-28 12:30:45,123 INFO found: 1Q2/3Q/Q3/2Q1\n(1 row)\n", 1},
           {"> 2 4 1 3\n", 1},
           {"[12:30:45] .Q..\n...Q\nQ...\n..Q.\n", 1},
           {"Answer: 1 (Time: 0.001s)\nq(1,2) q(2,4) q(3,1) q(4,3)\nTime : 0.003s (Solving: "
            "0.00s)\n",
            1},
           {"N-Queens (N=4)\n*** Solution 1 ***\n.Q..\n...Q\nQ...\n..Q.\n", 1},
           {"\"[1] 2 4 1 3\"\n\"[1] 3 1 4 2\"\n", 2},
           {".Q..\n...Q\nQ...\n..Q.\n\nQ....\n..Q..\n....Q\n.Q...\n...Q.\n", 2},
           {"x1 = 2\nx2 = 4\nx3 = 1\nx4 = 3\n", 1},
           {"Qs = [2,4,1,3] ;\nQs = [3,1,4,2] ;\nfalse.\n", 2}}) {
    for (const std::string& variant : make_encoding_variants(text)) {
      const std::string result = describe_file_verdict({variant});
      CHECK_MESSAGE(result == "valid", variant, " gave ", result);
      if (result == "valid")
        CHECK_MESSAGE(std::ranges::count(convert_text(variant), '\n') == expected_board_count,
                      variant);
    }
  }
  CHECK(describe_file_verdict({read_board_fixture("one-a-line.txt")}, {7}) == "valid");
  CHECK(describe_file_verdict({read_board_fixture("mixed-sizes.txt")}, {5})
            .ends_with("has n = 7, not 5"));
  CHECK(describe_file_verdict({read_board_fixture("mixed-sizes.txt")}, {}, true)
            .ends_with("has n = 7, not 5"));
  CHECK(describe_file_verdict({read_board_fixture("wrong-size.txt")})
            .ends_with("but the file says n = 8"));
}

TEST_CASE("ambiguous input is rejected, not reported as invalid") {
  for (const std::string& text : std::vector<std::string>{
           read_board_fixture("appended.txt"), read_board_fixture("two-forms.txt"),
           read_board_fixture("data-frame.csv"), read_board_fixture("one-a-line.txt"),
           "2 4 1 3\n17\n", "2413\n#3142\n", "queen(1,2.. queen(2,4). queen(3,1). queen(4,3).",
           "q[=1] = 2\nq[2] = 4\nq[3] = 1\nq[4] = 3", "2 4 1 3\n12 800 31\n", "[1/2,2/4,3/1,4/3]",
           R"([2,4,1,3] [{"row":0,"col":-1},{"row":1,"col":-1}])", "2 4 1 3 ♛\n\xFF\n"}) {
    CHECK_MESSAGE(describe_file_verdict({text}).starts_with("refused"), text, " gave ",
                  describe_file_verdict({text}));
  }
}

TEST_CASE("a file with no board passes only if the problem has no solution") {
  for (const char* text : {"", "\n\n", "[]", "Output: []\n", "UNSATISFIABLE\n", "0\n"}) {
    CAPTURE(text);
    CHECK(describe_file_verdict({text}, {3}) == "valid");
    CHECK(describe_file_verdict({text}, {3}, true) == "valid");
    CHECK(describe_file_verdict({text}, {.n = 4, .queens = {{0, 0}}}) == "valid");
    CHECK(describe_file_verdict({text}, {8}).contains("no board"));
  }
  CHECK(describe_file_verdict({read_board_fixture("empty.txt")}).ends_with("specify n"));
  CHECK(describe_file_verdict({R"({"n":3,"solution":null})"}) == "valid");
  CHECK(describe_file_verdict({write_solutions_to_string({6}), ""}, {6}).starts_with("invalid"));
  CHECK(describe_file_verdict({"", write_solutions_to_string({6})}, {}, true) == "valid");
}

}  // namespace nqueens::test
