// The reader's rules for tables with a header.

#include <format>

#include "tests/support/reading.hpp"

namespace nqueens::test {

TEST_CASE("a problem's table may not tell queens from blocks in an ignored column") {
  check_problem_errors({{"name,row,col\nqueen,1,2\nblocked,3,3\n", "in column 'name'"},
                        {"row,col,note\n1,2,\n3,3,forbidden\n", "line 3"}},
                       {.n = 6, .base = 1});
}

TEST_CASE("the numbered columns of a table may have any prefix and suffix") {
  for (const std::string header :
       {"row-1,row-2,row-3,row-4,x", "Queen #1,Queen #2,Queen #3,Queen #4,x",
        "queen_1_col,queen_2_col,queen_3_col,queen_4_col,x", "V.1,V.2,V.3,V.4,x",
        "q(1),q(2),q(3),q(4),x", "1st,2nd,3rd,4th,x", "first,second,third,fourth,clashes"})
    check_columns({header + "\n2,4,1,3,0\n"}, "2 4 1 3\n");
  check_columns({",0,1,2,3,clashes\n0,2,4,1,3,0\n1,3,1,4,2,0\n"}, "2 4 1 3\n3 1 4 2\n");
  check_verdicts({{"1,2,3,4,tabu\n2,4,1,3,tabu\n", "refused"}});
}

TEST_CASE("a table is read by its column names") {
  check_columns({read_board_fixture("score-column-small.csv"),
                 "seed;q0;q1;q2;q3;seconds\n17;1;3;0;2;0,5\n18;2;0;3;1;0,7\n",
                 "row2,row1,row3,row4\n4,2,1,3\n1,3,4,2\n",
                 "a,b,c,d,note\n2,4,1,3,\"fast, it's new\"\n3,1,4,2\n",
                 "|r1|r2|r3|r4|steps|\n|--|--|--|--|--|\n| 2 | 4 | 1 | 3 | 5 |\n|3|1|4|2|0|\n",
                 "id,q1,q2,q3,q4\n1,2,4,1,3\n2,3,1,4,2\nTotal:,2,,,\nDone,,,,\n",
                 "q1 q2 q3 q4 clashes\n2 4 1 3 0\n3 1 4 2 0\n",
                 "trial\tresult\tseconds\n1\t[1, 3, 0, 2]\t0.5\n2\t[2, 0, 3, 1]\t0.5\n",
                 "start,solution\n\"1 1 1 1\",\"2 4 1 3\"\n\"2 2 2 2\",\"3 1 4 2\"\n",
                 "seed,solution,steps\n1000,2413,12\n1001,3142,15\n",
                 "board,row,col\n1,1,2\n1,2,4\n1,3,1\n1,4,3\n2,1,3\n2,2,1\n2,3,4\n2,4,2\n"},
                "2 4 1 3\n3 1 4 2\n");
  CHECK(convert_text(read_board_fixture("score-column.csv")) ==
        "1 3 5 7 2 4 6\n1 4 7 3 6 2 5\n1 5 2 6 3 7 4\n");
  CHECK(convert_text(read_board_fixture("list-cell.csv")) ==
        "1 7 5 8 2 4 6 3\n2 4 6 8 3 1 7 5\n2 5 7 1 3 8 6 4\n");
  CHECK(describe_file_verdict({read_board_fixture("remark-column.csv")}, {}, true) == "valid");
  CHECK(count(parse_problem(read_board_fixture("xy-header.csv"), {.n = 9, .base = 1})) == 5);
  check_verdicts(
      {{"r1,r2,r3,r4,source\n2,4,1,3,tabu\n1,2,3,4,tabu\n", "invalid: line 3"},
       {"r1,r2,r3,r4,source\n2,4,1,3,tabu\n3,one,4,2,tabu\n", "refused: line 3"},
       {"trial,result\n1,\"[1, 3, 0, 2]\"\n2,\n", "line 3: the cell in column 'result' is empty"},
       {"trial,result\n1,\"[1, 3, 0, 2]\"\n2,failed\n", "refused: line 3"},
       {"Queens, by row\n[2, 4, 1, 3], [1, 2, 3, 4]\n", "could be the board"},
       {read_board_fixture("bad-first-row.csv"), "refused: line 2"},
       {"first,last\n\"1 1 1 1\",\"2 4 1 3\"\n", "both column 'first' and column 'last'"},
       {"a1,a2,a3,a4,b1,b2,b3,b4\n1,1,1,1,2,4,1,3\n", "refused: line 1: both"}});
  check_problem_errors(
      {{read_board_fixture("pair-gap.csv"), "line 3: the cell in column 'row' is empty"},
       {"row,col,type\n4,4,wall\n", "the column 'type'"}},
      {.n = 8, .base = 1});

  std::istringstream input(read_board_fixture("list-cell.csv"));
  CHECK(Verifier({}).add(input).form ==
        "lists of columns from 0, ignoring the table's 'trial' and 'seconds'");
}

TEST_CASE("an aligned table may have an unnamed index, and spaces in its names") {
  check_columns(
      {"   q0  q1  q2  q3  score\n0   1   3   0   2      0\n1   2   0   3   1      0\n",
       "   q0  q1  q2  q3  time (s)\n0   1   3   0   2         4\n1   2   0   3   1         4\n",
       "  a b c d fit\n1 2 4 1 3   5\n2 3 1 4 2   5\n",
       "   q0  q1  q2  q3\n0   1   3   0   2\n1   2   0   3   1\n",
       "   q0  q1  q2  q3  score\n    1   3   0   2      4\n    2   0   3   1      4\n",
       " Row 1  Row 2  Row 3  Row 4 my note\n2 4 1 3 dfs\n3 1 4 2 dfs\n",
       "Row 1  Row 2  Row 3  Row 4  score\n2  4  1  3  0\n3  1  4  2  0\n",
       "   run      solution\n0    1  [1, 3, 0, 2]\n1    2  [2, 0, 3, 1]\n"},
      "2 4 1 3\n3 1 4 2\n");
}

TEST_CASE("an unnamed index is not a row of the board") {
  check_columns({"   q1  q2  q3  q4\n0   2   4   1   3\n", "  V1 V2 V3 V4\n1  2  4  1  3\n",
                 "    q1  q2  q3  q4\n17   2   4   1   3\n", "q1,q2,q3,q4\n0,2,4,1,3\n",
                 "q0 q1 q2 q3 score\n1 1 3 0 2 5\n",
                 "\"q1\",\"q2\",\"q3\",\"q4\",\"note\"\n\"1\",2,4,1,3,\"ok\"\n",
                 "   row  col\n0    0    1\n1    1    3\n2    2    0\n3    3    2\n"},
                "2 4 1 3\n");
  CHECK(count(parse_problem("   q1  q2  q3  q4\n0   2   0   0   0\n")) == 1);
}

TEST_CASE("a field is not taken for an unnamed index unless the record has one too many") {
  check_columns({"  q1 q2 q3 q4 clashes\n2 4 1 3 0\n", "q0,q1,q2,q3,note\n1,3,0,2,right, by hand\n",
                 "  id  row  col\n1   1    2\n2   2    4\n3   3    1\n4   4    3\n",
                 "id row col\n1 1 2\n2 2 4\n3 3 1\n4 4 3\nPlaced 4 queens in 12 steps and 0.5 s\n"},
                "2 4 1 3\n");
  check_columns({"row1,row2,row3,row4\n2,4,1,3\nrow1,row2,row3,row4,row5\n1,3,5,2,4\n"},
                "2 4 1 3\n1 3 5 2 4\n");
}

TEST_CASE("a record whose numbers do not match the header's names is rejected") {
  check_verdicts({{"q1 q2 q3 q4 score\n2 4 1 3 0 5\n", "6 fields of this record do not match"},
                  {"q1,q2,q3,q4\n2,4,1,3,0\n", "the header's 4 names"},
                  {"id,q1,q2,q3,q4\n7,2,4,1,3,5\n", "6 fields of this record do not match"},
                  {"id,q1,q2,q3,q4\n1,3,1,4,2\n2,4,1,3\n", "line 3: the 4 fields"},
                  {"  q0 q1 q2 q3 my note\n0  1  3  0  2       5\n", "do not match"}});
}

TEST_CASE("a first record with fewer numbers than the header's series is rejected") {
  check_verdicts({{"r1,r2,r3,r4,r5\n2,4,1,3\n", "do not match the header's 5 names"},
                  {"r1,r2,r3,r4,r5\n2,4,1,3,5\n2,4,1,3\n", "valid"}});
}

TEST_CASE("under unknown names, a table's further columns do not make a board invalid") {
  const std::string header = "first,second,third,fourth,rating\n";
  check_verdicts({{header + "2,4,1,3,9\n", "only 4 of these 5 columns"},
                  {header + "2,4,1,3,5\n3,1,4,2,2\n", "line 3: the board may be only 4"},
                  {"rating;level;eins;zwei;drei;vier\n7;3;1;3;0;2\n", "only 4 of these 6 columns"},
                  {header + "2,4,1,3,5\n", "valid"},
                  {header + "2,2,1,3,5\n", "invalid"}});
  check_verdicts({{header + "3,1,4,2,2\n", "invalid"}}, {5});
}

TEST_CASE("a table's row of totals is not read as a board") {
  check_verdicts({{"note,q0,q1,q2,q3\na,1,3,0,2\nb,2,0,3,1\nTotal,3,3,3,3\n", "refused: line 4"}});
}

TEST_CASE("a quoted cell may contain apostrophes, doubled quotes and the delimiter") {
  check_columns({"note,q0,q1,q2,q3\n\"it's, fine\",1,3,0,2\n",
                 "note,q0,q1,q2,q3\n\"the queens', \"\"best\"\", board\",1,3,0,2\n",
                 "note,q0,q1,q2,q3\n'it's fine',1,3,0,2\n"},
                "2 4 1 3\n");
}

TEST_CASE("a table's header may be longer than a title") {
  constexpr int n = 3000;
  const std::vector<int> columns = *find(Problem{n});
  std::string header = "id";
  std::string record = "7";
  for (int row = 0; row < n; ++row) {
    header += std::format(",q{}", row);
    record += std::format(",{}", columns[row]);
  }
  const std::string table = header + ",score\n" + record + ",0\n";
  check_verdicts({{table, "valid"}, {table + table, "valid"}}, {n});
  CHECK(convert_text(table + table) == convert_text(table) + convert_text(table));
}

}  // namespace nqueens::test
