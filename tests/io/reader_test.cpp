// The reader's rules for marks, skipped lines, NumPy files and escape sequences.

#include <format>

#include "tests/support/reading.hpp"

namespace nqueens::test {
namespace {

// Returns the grid of the 4 x 4 board 2 4 1 3.
std::string draw_grid(std::string_view queen, std::string_view empty_square,
                      std::string_view separator) {
  std::string text;
  for (const int queen_column : {1, 3, 0, 2}) {
    for (int column = 0; column < 4; ++column)
      text += std::format("{}{}", column == queen_column ? queen : empty_square,
                          column < 3 ? separator : "\n");
  }
  return text;
}

std::string make_npy(char major_version, const std::string& header, const std::string& data) {
  std::string bytes = std::string("\x93NUMPY") + major_version + '\0';
  for (int index = 0; index < (major_version == 1 ? 2 : 4); ++index)
    bytes += static_cast<char>(header.size() >> (8 * index));
  return bytes + header + data;
}

}  // namespace

TEST_CASE("of two marks in a solution, the rare one is the queen") {
  for (const auto& [queen, empty_square] : VerdictCases{{"■", "□"},
                                                        {"□", "■"},
                                                        {"O", "."},
                                                        {"o", "-"},
                                                        {"•", "·"},
                                                        {"●", "○"},
                                                        {"⬛", "⬜"},
                                                        {"O", "_"},
                                                        {"0", "."}}) {
    for (const char* separator : {"", " ", ","})
      check_columns({draw_grid(queen, empty_square, separator)}, "2 4 1 3\n");
  }
  CHECK(describe_file_verdict({read_board_fixture("filled-square.txt")}, {}, true) == "valid");
  check_columns({draw_grid("O", "", ","), draw_grid("●", "", "\t")}, "2 4 1 3\n");
  CHECK(convert_text(read_board_fixture("letter-o.txt")) == "2 6 3 7 4 1 5\n");
  check_verdicts({{"O...\n.O..\n..O.\n...O\n", "invalid"},
                  {draw_grid("Q", ".", "") + draw_grid("O", ".", ""), "refused: line 5"}});
}

TEST_CASE("two marks in a problem are both empty only as the colours of a chessboard") {
  check_problem_errors(
      {{read_board_fixture("filled-square-given.txt"), "line 3: the grid has both □ and ■"},
       {read_board_fixture("letter-o-given.txt"), "line 4: the grid has both . and O"},
       {"····\n·•··\n····\n····\n", "both · and •"},
       {"O...\n....\n....\n....\n", "both O and ."},
       {"Q...\n....\n..-.\n....\n", "both . and -"},
       {",,,\n,,O,\n,,,\n,,,\n", "both a blank and O"},
       {".O..............", "both O and ."},
       {R"(["....", "..o.", "....", "...."])", "both . and o"},
       {".o.\n...\n...\n", "both . and o"}});
  CHECK(parse_problem("□♛□■\n■□■□\n□■□■\n■□■□\n").queens == std::vector<Square>{{0, 1}});
}

TEST_CASE("squares and circles of one colour are different marks") {
  check_columns({draw_grid("●", "■", ""), draw_grid("○", "□", " ")}, "2 4 1 3\n");
  check_problem_errors({{"■■■■\n■■■■\n■●■■\n■■■■\n", "both ■ and ●"}});
}

TEST_CASE("a grid of unknown symbols is not skipped as titles") {
  check_problem_errors({{"n = 4\n░░░░\n░█░░\n░░░░\n░░░░\n", "line 2: this may be a grid"}});
  check_verdicts({{draw_grid("Q", ".", "") + "\n" + draw_grid("♚", "░", " "), "refused: line 6"},
                  {"八个皇后\n四个皇后\n2 4 1 3\n", "valid"}});
}

TEST_CASE("skipped marks are rejected if they could be a grid of the file") {
  check_verdicts(
      {{".#.....##.....#.\n#...#...#...#... wrong\n", "refused: line 2"},
       {R"({"solutions":[[".Q..","...Q","Q...","..Q."]],"layout":["Q...","Q...","Q...","Q..."]})",
        "refused"},
       {R"({"solution":[1,3,0,2],"picture":[".Q..","...Q","Q...","..Q."]})", "valid"},
       {"**** Solutions ****\n" + draw_grid("Q", ".", ""), "valid"}});
}

TEST_CASE("a statistic with as many digits as a board is ignored") {
  check_verdicts({{"2413\n3142\nIterations: 2000\n", "valid"},
                  {"Solution 1: 2413\nSearch nodes = 1324\n", "valid"},
                  {"Solution: 2 4 1 3\nConflicts per row: 0 0 0 0\n", "refused: line 2"}},
                 {4});
  check_verdicts({{"Seed: 12345678\n15863724\n", "valid"}});
}

TEST_CASE("a line that could hold a board is never skipped") {
  check_verdicts({{read_board_fixture("digits-remark.txt"), "refused: line 2"},
                  {"2143 (by hand)\n2413\n", "refused: line 1"},
                  {"2413\nthen 3144 was tried\n", "refused: line 2"},
                  {"2413\nRun 2: 3144\n", "refused: line 2"},
                  {"Run 1: 2413\nRun 2: 2143\n", "invalid: line 2"},
                  {"2 4 1 3\n3 1 4 4 (by hand)\n", "refused: line 2"},
                  {"2 4 1 3\nthen we tried 3-1-4-4\n", "refused: line 2"},
                  {"1 2\n2 4\n3 1\n4 3\n4 4 (by hand)\n", "refused: line 5"},
                  {"0100000110000010\n0100010010000010 (by hand)\n", "refused: line 2"},
                  {"1Q2/3Q/Q3/2Q1\nQ3/3Q/Q3/2Q1 (by hand)\n", "line 2"},
                  {read_board_fixture("elision.txt"), "refused: line 3: these dots"},
                  {"2 4 1 3\n…\n", "refused: line 2: these dots"},
                  {"Seed: 1342\n2 4 1 3\nNodes: 1122\n", "valid"},
                  {"Seed: 12345\n2413\nFound in 2026\n", "valid"}});
  CHECK(convert_text(read_board_fixture("digits-label.txt")) ==
        "2 7 5 8 1 4 6 3\n2 8 6 1 3 5 7 4\n3 1 7 5 8 2 4 6\n");
}

TEST_CASE("a board with a repeated column is invalid if n is known") {
  check_verdicts({{read_board_fixture("repeat-after-label.txt"), "invalid: line 1"}}, {7});
  check_verdicts({{read_board_fixture("repeat-one-a-line.txt"), "invalid: line 1"},
                  {"best: 2 4 6 1 3 3\n", "invalid: line 1"},
                  {"Run 1: 246133\n", "invalid: line 1"},
                  {R"({"state": [2, 4, 6, 1, 3, 3]})", "invalid: line 1"},
                  {"times: 20 41 6 1 3 3\n", "refused: line 1"}},
                 {6});
  check_verdicts({{"n = 4\nFinal state: [1, 1, 0, 2]\n", "invalid: line 2"},
                  {read_board_fixture("repeat-after-label.txt"), "refused: line 1"}});
}

TEST_CASE("a problem may have one column on each line") {
  CHECK(count(parse_problem(read_board_fixture("given-one-a-line.txt"), {.n = 8})) == 3);
  CHECK(parse_problem("n = 4\n_\n4\n_\n_\n").queens == std::vector<Square>{{1, 3}});
  CHECK(parse_problem("-1\n0\n-1\n-1\n", {.n = 4}).queens == std::vector<Square>{{1, 0}});
}

TEST_CASE("marks that look alike are different marks") {
  for (const auto& [rare, common] :
       {std::pair("O", "o"), {"o", "O"}, {"⬜", "□"}, {"◼", "■"}, {"⚫", "●"}, {"∙", "·"}}) {
    check_columns({draw_grid(rare, common, " "), draw_grid(rare, common, "")}, "2 4 1 3\n");
    check_problem_errors({{draw_grid(rare, common, " "), "only one can be an empty square"}});
  }
  // An editor capitalises the start of each line.
  check_columns({". o . .\n. . . o\nO . . .\n. . o .\n",
                 ",a,b,c,d\n1,o,O,o,o\n2,o,o,o,O\n3,O,o,o,o\n4,o,o,O,o\n",
                 "O Q o o\nO o o Q\nQ o o o\nO o Q o\n", R"(["oOoo", "oooO", "Oooo", "ooOo"])",
                 R"(["·O··", "···O", "O···", "··O·"])"},
                "2 4 1 3\n");
  check_problem_errors({{R"({"board": ["oOoo", "oooo", "oooo", "oooo"]})", "both O and o"}});
}

TEST_CASE("a grid whose queens differ only in colour is rejected") {
  const std::string grid = draw_grid("\033[31m●\033[0m", "●", " ");
  check_verdicts({{grid, "colours are ignored"}});
  check_problem_errors({{grid, "colours are ignored"}});
}

TEST_CASE("a list with one column on each line may have an empty column beside it") {
  check_verdicts({{"2,\n4,\n1,\n3,\n", "valid"}, {"2,\n4,\n1,\n1,\n", "attack"}}, {4});
  check_verdicts({{",2\n,4\n,1\n,3\n", "valid"},
                  {";1;\n;3;\n;0;\n;2;\n", "valid"},
                  {",2\n,4\n,1\n,1\n", "attack"}},
                 {4});
  CHECK(count(parse_problem(",0\n,0\n,0\n,4\n,2\n,0\n,0\n,0\n", {.n = 8})) == 2);
  check_verdicts({{"2,\n4,\n6,\n1,\n3,\n3\n", "invalid"}}, {6});
}

TEST_CASE("a possible board in a label with a number, a name or a JSON string is not dropped") {
  check_verdicts(
      {{"2413\nSolution found after 12 steps: 1234\n", "could hold a board"},
       {"2413\nboard_1234\n", "could hold a board"},
       {"2413\nSearch steps: 1234\n", "valid"},
       {"Log: out_1231.txt\n2413\n", "valid"},
       {"{\"solution\": \"2413\"}\n{\"solution\": 1234}\n", "could hold a board"},
       {R"([{"board": [".Q..", "...Q", "Q...", "..Q."]}, {"state": ["Q . . ."]}])",
        "could hold a board"},
       {"{\"solution\": [2, 4, 1, 3]}\n{\"state\": \"1 2 3 4\"}\n", "could hold a board"}});
}

TEST_CASE("the fast paths for LeetCode's form and FEN agree with the general reader") {
  std::mt19937 rng(51);
  constexpr std::string_view alphabet = ".Qx1/\",[] \n";
  for (const Format format : {Format::leetcode, Format::fen}) {
    const std::string original_text = write_solutions_to_string({8}, {format});
    for (int trial = 0; trial < 150; ++trial) {
      std::string text = original_text;
      text[text.size() / 2 + rng() % (text.size() / 2)] = alphabet[rng() % alphabet.size()];
      // A tab after a bracket, or a space before FEN, disables the fast path.
      std::string padded_text;
      for (const char character : text) {
        padded_text += character;
        if (format == Format::leetcode && padded_text.ends_with("],[")) padded_text += '\t';
        if (format == Format::fen && character == '\n') padded_text += ' ';
      }
      CHECK(describe_file_verdict({text}, {}, true) ==
            describe_file_verdict({padded_text}, {}, true));
    }
  }
}

TEST_CASE("a NumPy file follows the specification") {
  for (const char* name : {"fortran-order.npy", "long-header.npy"})
    CHECK(convert_text(read_board_fixture(name)) == "2 4 6 1 3 5\n3 6 2 5 1 4\n");
  const std::string header = "{'descr': '|u1', 'fortran_order': False, 'shape': (4,)}";
  check_columns(
      {make_npy(1, header, "\2\4\1\3"), make_npy(3, header + std::string(70'000, ' '), "\2\4\1\3"),
       make_npy(2, R"({ "shape" : ( 1 ,4 ), "descr":">i2","fortran_order":True })",
                std::string("\0\2\0\4\0\1\0\3", 8))},
      "2 4 1 3\n");
  check_verdicts(
      {{make_npy(4, header, "\2\4\1\3"), "version 4.0"},
       {make_npy(1, header, "\2\4\1"), "cut short"},
       {make_npy(1, header, "\2\4\1\3\3"), "after the end"},
       {make_npy(1, "{'descr': '<f8', 'fortran_order': False, 'shape': (4,)}", ""), "integer type"},
       {make_npy(1, "{'descr': '<i8', 'fortran_order': True, 'shape': (9999999999999999999, 8)}",
                 ""),
        "too large"}});
}

TEST_CASE("escape sequences are skipped by the syntax of ECMA-48") {
  CHECK(describe_file_verdict({read_board_fixture("coloured.txt")}, {}, true) == "valid");
  check_columns({"\033[?25l\033[2J\033[1;1H2 4 1 3\033[0 q", "\033]0;1 1 1 1\a2 4 1 3",
                 "\0337\033=2 4 1 3\0338", "\033]8;;file:a\033\\2 4\033]8;;\033\\ 1 3",
                 "\033P1$r\033\\2 4 1 3\033[m\017"},
                "2 4 1 3\n");
  check_verdicts(
      {{"2 4 1 3\n\033]0;title\n1 1 1 1\n", "line 2: a terminal escape sequence is incomplete"}});
}

}  // namespace nqueens::test
