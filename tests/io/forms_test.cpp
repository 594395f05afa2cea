// Parsing of handwritten and third-party board formats. Each case represents a kind of file.

#include "tests/support/reading.hpp"

namespace nqueens::test {

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases take two lines.
TEST_CASE("one board is parsed in each notation") {
  check_columns(
      {read_board_fixture("pairs.txt"), read_board_fixture("tuples.txt"),
       "row,col\n1,2\n2,4\n3,6\n4,1\n5,3\n6,5\n", "col;row\n2;1\n4;2\n6;3\n1;4\n3;5\n5;6\n",
       "1,2 2,4 3,6 4,1 5,3 6,5", "b6 d5 f4 a3 c2 e1", "{0: 1, 1: 3, 2: 5, 3: 0, 4: 2, 5: 4}",
       "6 5\n\n1 2\n\n5 3\n\n2 4\n\n4 1\n\n3 6\n"},
      "2 4 6 1 3 5\n");
  CHECK(describe_file_verdict({read_board_fixture("squares.txt")}) == "valid");
  check_columns(
      {read_board_fixture("facts.txt"),
       read_board_fixture("floats.txt"),
       read_board_fixture("braces.txt"),
       read_board_fixture("crosses.txt"),
       read_board_fixture("framed.txt"),
       ",Q,,\n,,,Q\nQ,,,\n,,Q,\n",
       "\t1\t\t\n\t\t\t1\n1\t\t\t\n\t\t1\t\n",
       "  a b c d\n4 . Q . . 4\n3 . . . Q 3\n2 Q . . . 2\n1 . . Q . 1\n  a b c d\n",
       "   1 2 3 4\n1 | . Q . . |\n2 | . . . Q |\n3 | Q . . . |\n4 | . . Q . |\n",
       ",0,1,2,3\n0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0\n",
       "| a | b | c | d |\n|---|---|---|---|\n| | Q | | |\n| | | | Q |\n| Q | | | |\n| | | Q | |\n",
       "[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]\n",
       "4 0 1 0 0 4\n3 0 0 0 1 3\n2 1 0 0 0 2\n1 0 0 1 0 1\n",
       "12:30:45 found\n?- queens(4, Qs).\nQs = [2, 4, 1, 3].\n",
       "id,solution\n7,\"2 4 1 3\"\n",
       "id,solution\n7,2413\n",
       "-Q--\n---Q\nQ---\n--Q-\n",
       " _ _ _ _\n|_|Q|_|_|\n|_|_|_|Q|\n|Q|_|_|_|\n|_|_|Q|_|\n",
       "________\n.Q..\n...Q\nQ...\n..Q.\n____\n",
       "O X O O\nO O O X\nX O O O\nO O X O\n",
       "0100\n0001\n1000\n0010\n",
       R"(["0100","0001","1000","0010"])",
       "[0 1 0 0; 0 0 0 1; 1 0 0 0; 0 0 1 0]",
       "[[' ','Q',' ',' '],[' ',' ',' ','Q'],['Q',' ',' ',' '],[' ',' ','Q',' ']]",
       "0.0,1.0,0.0,0.0\n0.0,0.0,0.0,1.0\n1.0,0.0,0.0,0.0\n0.0,0.0,1.0,0.0\n",
       "0.000e+00 1.000e+00 0.000e+00 0.000e+00\n0 0 0 1\n1 0 0 0\n0 0 1 0\n",
       "⬜👑⬜⬛\n⬛⬜⬛👑\n👑⬛⬜⬛\n⬛⬜👑⬜\n",
       "Row 1: .Q..\nRow 2: ...Q\nRow 3: Q...\nRow 4: ..Q.\n",
       "Queen 1: row 1, column 2\nQueen 2: row 2, column 4\nQueen 3: row 3, column 1\nQueen 4: row "
       "4, column 3\n",
       R"([{"row":0,"col":1},{"row":1,"col":3},{"col":0,"row":2},{"row":3,"col":2}])",
       R"({"n":4,"solution":[2,4,1,3],"engine":"construction","seconds":1e-05})",
       "[np.int64(1), np.int64(3), np.int64(0), np.int64(2)]",
       "[1] 2 4 1 3",
       "02 04 01 03",
       "Found a solution [2, 4, 1, 3] in 3 steps",
       "N = 4\nTime: 0.01 s\nNodes : 27\nqueens = [2, 4, 1, 3];\n",
       "Position\n1Q2/3Q/Q3/2Q1 w\n",
       "num(1). num(2). queen(1,2). queen(2,4).\nqueen(3,1). queen(4,3)."},
      "2 4 1 3\n");
}

TEST_CASE("all squares of a grid may be on one line") {
  check_columns({"0100000110000010", "0 1 0 0 0 0 0 1 1 0 0 0 0 0 1 0", ".Q.....QQ.....Q.",
                 ".Q.. ...Q Q... ..Q.", "'.Q..','...Q','Q...','..Q.'", "0100 0001 1000 0010",
                 "[0100] [0001] [1000] [0010]", "|.Q..|...Q|Q...|..Q.|"},
                "2 4 1 3\n");
  CHECK(describe_file_verdict({"Q;;;"}).ends_with("state n = 1"));
  CHECK(describe_file_verdict({"Q;;;"}, {1}) == "valid");
  CHECK(parse_problem("0 0 0 10 0 0 0 0 0 0 0 0 0 0 0").n == 15);
}

TEST_CASE("the JSON of a search is read as its solution, not as its problem") {
  check_columns(
      {R"({"n":4,"queens":[[1,2]],"blocked":[[2,2],[1,1]],"solution":[2,4,1,3],"nodes":7})",
       R"({"n":4,"queens":[[1,2],[2,4],[3,1],[4,3]]})"},
      "2 4 1 3\n");
  CHECK(describe_file_verdict({R"({"n":4,"queens":[[1,2],[2,4],[3,1],[4,3]],"solution":null})"}) !=
        "valid");
}

TEST_CASE("several boards are parsed among titles, headers and statistics") {
  check_columns({read_board_fixture("assignments.txt"),
                 read_board_fixture("numbered.txt"),
                 read_board_fixture("indexed.csv"),
                 read_board_fixture("titled.csv"),
                 read_board_fixture("report.txt"),
                 read_board_fixture("array.txt"),
                 "1. 2 4 1 3\n2. 3 1 4 2\n",
                 "1) 2413\n2) 3142\n",
                 "1\t2\t4\t1\t3\n2\t3\t1\t4\t2\n",
                 "solution,a,b,c,d\n7,2,4,1,3\n9,3,1,4,2\n",
                 "q1,q2,q3,q4\n2,4,1,3\n3,1,4,2\n",
                 "   0  1  2  3\n0  1  3  0  2\n1  2  0  3  1\n",
                 "sep=;\n2;4;1;3\n;;;\n3;1;4;2\n",
                 "四皇后\n2 4 1 3\nפתרון שני\n3 1 4 2\n",
                 "8x8? No: 4 x 4 board\n2026-12-28\n2 4 1 3\n*****\n3 1 4 2\n2 solutions\n",
                 "Solution 1 of 2\n.Q..\n...Q\nQ...\n..Q.\n--------\nSolution 2 of "
                 "2\n..Q.\nQ...\n...Q\n.Q..\n",
                 "Answer: 1\nq(1,2) q(2,4) q(3,1) q(4,3)\nAnswer: 2\nq(1,3) q(2,1) q(3,4) "
                 "q(4,2)\nSATISFIABLE\n\nModels : 2\n",
                 "1 2\n2 4\n3 1\n4 3\n1 3\n2 1\n3 4\n4 2\n",
                 "[[(0,1),(1,3),(2,0),(3,2)],[(0,2),(1,0),(2,3),(3,1)]]",
                 "0,\"[1, 3, 0, 2]\"\n1,\"[2, 0, 3, 1]\"\n",
                 "% MiniZinc\n[2,4,1,3] % first\n[3,1,4,2]\n",
                 "Input: n = 4\nOutput: "
                 "[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"]]\n"},
                "2 4 1 3\n3 1 4 2\n");
  CHECK(convert_text("0,1,2,3\n1,3,0,2\n", {}, {.has_header = true}) == "2 4 1 3\n");

  std::istringstream input(read_board_fixture("report.txt"));
  const ReadReport report = Verifier({}).add(input);
  CHECK(report.form == "lists of columns from 1");
  CHECK(report.lines_left_out == 2);
}

// NOLINTEND(bugprone-suspicious-missing-comma)

TEST_CASE("malformed or ambiguous input is never valid") {
  for (const auto& [text, expected_message] : std::vector<std::pair<std::string, std::string>>{
           {read_board_fixture("side-by-side.txt"),
            "refused: line 1: 4 rows of 8 squares are no board"},
           {read_board_fixture("wrapped.txt"), "refused: line 1: a board of 12 columns is wrapped"},
           {read_board_fixture("label-only.txt"), "refused: the input contains no board"},
           {read_board_fixture("attack-in-pairs.txt"), "row 2, column 4 and row 3, column 3"},
           {read_board_fixture("bad-second.txt"), "refused: line 3"},
           {read_board_fixture("gap.csv"), "cell 3 is empty"},
           {read_board_fixture("run-together.json"),
            "invalid: line 1: board 1 has 8 rows of 4 squares"},
           {read_board_fixture("empty-board.json"), "invalid: line 1: board 1 has no rows"},
           {"2 4 1 3\n3 1 four two\n", "line 2"},
           {"2,4,1,3\nthree,one,four,two\n", "line 2"},
           {"2 4 1 3\nnan nan nan nan\n", "line 2"},
           {"2413\n3l42\n", "line 2"},
           {"2 4 1 3\nSolution 3 1 4 4\n", "line 2"},
           {"2 4 1 3\n3-1-4-2\n", "line 2"},
           {"2 4 1 3\n3 1 4 4: ok\n", "line 2"},
           {"2 4 1 3\nSolution 2: 3144\n", "line 2"},
           {"1 2 4 1 3\n", "invalid"},
           {"0,1,2,3\n1,3,0,2\n", "--header"},
           {".Q..\n...Q\nQ...\n..Q.\n\n..K.\n", "line 6"},
           {".Q..\n...Q\nSolution 2\nQ...\n..Q.\n", "has 2 rows of 4"},
           {"1Q2/3Q/Q3/2Q1\n2Q1/K3/3Q/1Q2\n", "line 2"},
           {"n = 5\n1 2\n2 4\n3 1\n4 3\n", "no queen in row 5"},
           {"1 2\n2 4\n3 1\n4 3\n4 3\n", "line 5"},
           {"1 1", "too few"},
           {"4 4\n1 2\n2 4\n3 1\n4 3\n", "refused: line 1: this is either a queen or the"},
           {".Q..\n...Q\nQ...\n..Q.\n...\n", "refused: line 5"},
           {"######\n#.Q..#\n#...Q#\n#Q...#\n#..Q.#\n######\n", "with no frame"},
           {"-Q--\n---Q\nQ---\n--Q-\n\n----\n----\n----\n----\n",
            "refused: line 9: these are rules"},
           {"_Q__\n___Q\nQ___\n__Q_\n\n____\n____\n____\n____\n",
            "refused: line 9: these are rules"},
           {"_Q__\n____\nQ___\n__Q_\n", "invalid"},
           {",4,6,1,3,5", "cell 1 is empty"},
           {"[Solution 1: 1, 2, 4, 1, 3]", "line 1"},
           {R"({"n":4,"solution":null})", "no board"},
           {"// nothing yet\n", "no board"}}) {
    const std::string description = text + " gave " + describe_file_verdict({text});
    CAPTURE(description);
    CHECK(describe_file_verdict({text}).contains(expected_message));
  }
}

TEST_CASE("a one-character mutation that is still valid yields the same boards") {
  std::mt19937 rng(170);
  const std::string alphabet = "0123456789qkxe.,;:-#[]() ";
  for (const Format format : {Format::columns, Format::csv, Format::jsonl, Format::board,
                              Format::leetcode, Format::fen}) {
    const std::string original_text = write_solutions_to_string({6}, {format});
    for (int trial = 0; trial < 400; ++trial) {
      std::string text = original_text;
      text[rng() % text.size()] = alphabet[rng() % alphabet.size()];
      CAPTURE(text);
      if (describe_file_verdict({text}, {6}) == "valid")
        CHECK(convert_text(text) == write_solutions_to_string({6}));
    }
  }
}

TEST_CASE("an SVG file is parsed as XML") {
  const std::string svg = write_solutions_to_string({4}, {Format::svg});
  const std::size_t queen_offset = svg.rfind("<use xlink:href=\"#queen\"");
  const std::string commented_svg =
      std::string(svg).insert(svg.find('\n', queen_offset), "-->").insert(queen_offset, "<!--");
  CHECK(describe_file_verdict({commented_svg}).contains("has no queen in row 4"));
  CHECK(describe_file_verdict({"<?xml version=\"1.0\"?>\n<!-- a > b -->" + svg}, {}, true) ==
        "valid");
  std::string concatenated_shards;
  for (int index = 0; index < 3; ++index)
    concatenated_shards +=
        write_solutions_to_string({.n = 9, .shard = Shard{index, 3}}, {Format::svg});
  CHECK(describe_file_verdict({concatenated_shards}, {}, true) == "valid");
  const std::string svg_with_declaration = "<?xml version=\"1.0\"?>\n" + svg;
  CHECK(describe_file_verdict({svg_with_declaration + svg_with_declaration}) == "valid");
}

TEST_CASE("problem files are parsed in each notation") {
  for (const auto& [name, expected_count] :
       std::vector<std::pair<std::string, int>>{{"partial.txt", 2},
                                                {"partial.dzn", 2},
                                                {"instance.lp", 2},
                                                {"side-to-move.fen", 1},
                                                {"blank-cells.csv", 6},
                                                {"blank-cells.tsv", 18}}) {
    const std::string text = read_board_fixture(name);
    CAPTURE(text);
    CHECK(count(parse_problem(text)) == expected_count);
  }
  for (const char* text :
       {"_ _ 4 _ _", ",,4,,", "[-1, -1, 3, -1, -1]", "0,0,4,0,0,", "n = 5\nd3",
        "size(5). queen(3,4).", "My puzzle\n-----\n-----\n---Q-\n-----\n-----\n"}) {
    CAPTURE(text);
    CHECK(parse_problem(text).n == 5);
    CHECK(parse_problem(text).queens == std::vector<Square>{{2, 3}});
  }
  CHECK(parse_problem("2 4 1 3").queens.size() == 4);
  CHECK(parse_problem("1 3 0 2", {.base = 0}).queens.size() == 4);
  CHECK(parse_problem("1 3 0 2", {.base = 1}).queens.size() == 3);
  CHECK(parse_problem("(2, 3)", {.n = 5, .base = 0}).queens == std::vector<Square>{{2, 3}});
  for (const char* text :
       {"#const n = 4. queen(1,2). block(4,1).", "n = 4\nqueens = [(1,2)]\nblocked = [(4,1)]",
        "n = 4\nQueens:\n1 2\nBlocked:\n4 1\n", R"({"n":4,"queens":[[1,2]],"blocked":[[4,1]]})"}) {
    CAPTURE(text);
    CHECK(parse_problem(text).queens == std::vector<Square>{{0, 1}});
    CHECK(parse_problem(text).blocked == std::vector<Square>{{3, 0}});
  }
  const Problem diagonal_problem = parse_problem("n = 4\nnumdiags = 2\ndiags = [[1, 1], [5, 0]]");
  CHECK(diagonal_problem.blocked == std::vector<Square>{{0, 1}, {1, 0}, {2, 0}, {3, 1}});

  for (const auto& [text, expected_message] : std::vector<std::pair<std::string, std::string>>{
           {"1 3 0 2", "--base 0"},
           {"n = 8\n2 3\n", "--base 0 or --base 1"},
           {"queen(4,4).", "give N"},
           {"\n  Q\n\n\n", "with dots"},
           {"n = 8. wall(4,4).", "unclear whether"},
           {"n = 8\nq = [_, 2, _];", "the file says n = 8"},
           {"n = 4. queen(5,1).", "outside 1 to 4"},
           {",,,\n,Q,,\n", "2 rows of 4"},
           {"n = 4 numdiags = 2 diags = [[1, 1]]", "numdiags is 2"},
           {"n = 4 diags = [[7, 1]]", "no diagonal"}}) {
    check_throws([&text = text] { return parse_problem(text); }, expected_message);
  }
}

TEST_CASE("several files are verified as one list, for any problem") {
  const auto write_shard = [](int index) {
    return write_solutions_to_string({.n = 8, .shard = Shard{index, 2}}, {Format::binary});
  };
  CHECK(describe_file_verdict({write_shard(1), write_shard(0)}, {}, true) == "valid");
  CHECK(describe_file_verdict({write_shard(0), write_shard(0)}, {}, true)
            .ends_with("repeats board 1"));
  CHECK(describe_file_verdict({"1 3 0 2"}, {}, true).ends_with("it lacks 2 0 3 1"));

  const Problem problem{.n = 8, .queens = {{3, 3}}, .blocked = {{0, 0}}};
  CHECK(describe_file_verdict({write_solutions_to_string(problem)}, problem, true) == "valid");
  CHECK(describe_file_verdict({write_solutions_to_string(problem, {.limit = 1})}, problem, true)
            .contains("has 1 of the"));
  CHECK(describe_file_verdict({"2 4 1 3"}, {.queens = {{0, 2}}})
            .ends_with("lacks the given queen in row 1, column 3"));
  CHECK(describe_file_verdict({"2 4 1 3"}, {.blocked = {{0, 1}}})
            .ends_with("blocked square in row 1, column 2"));

  Problem large_problem{.n = 100};
  const std::vector<int> solution = find(make_seeded_problem(large_problem, 1)).value();
  for (int row = 14; row < large_problem.n; ++row)
    large_problem.queens.push_back({row, solution[row]});
  CHECK(describe_file_verdict({write_solutions_to_string(large_problem)}, large_problem, true) ==
        "valid");
  CHECK(describe_file_verdict({write_solutions_to_string(large_problem, {.limit = 1})},
                              large_problem, true)
            .contains("it lacks"));

  CHECK(describe_file_verdict({write_solutions_to_string({8, true})}, {.unique = true}, true) ==
        "valid");
  CHECK(describe_file_verdict({"3 1 4 2"}, {.unique = true}, true) == "valid");
  CHECK(describe_file_verdict({write_solutions_to_string({4})}, {.unique = true})
            .ends_with("repeats board 1, up to rotation and reflection"));
}

TEST_CASE("a long list of fundamental solutions is verified in any order" *
          doctest::test_suite("slow")) {
  const std::string list = write_unordered_solutions_to_string({14, true});
  CHECK(describe_file_verdict({list}, {.unique = true}, true) == "valid");
  CHECK(describe_file_verdict({list}, {.unique = true}).starts_with("refused"));
}

TEST_CASE("convert goes from every format to every other") {
  for (const Format input_format : formats()) {
    for (const Format output_format : formats()) {
      const std::string bytes =
          convert_text(write_solutions_to_string({7}, {input_format}), {output_format});
      CHECK((output_format == Format::binary
                 ? convert_text(bytes) == write_solutions_to_string({7})
                 : bytes == write_solutions_to_string({7}, {output_format})));
    }
  }
  CHECK(convert_text("1 1 2", {Format::board}) == "Q..\nQ..\n.Q.\n");
  CHECK(convert_text("[]", {Format::leetcode}) == "[]\n");
  check_throws([] { return convert_text(".Q.\n...\nQ..\n"); }, "no queen in row 2");
  check_throws([] { return convert_text("2 2 2 2", {Format::binary}); }, "two queens in a column");
}

}  // namespace nqueens::test
