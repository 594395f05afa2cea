// The reader's rules for JSON.

#include <format>

#include "tests/support/reading.hpp"

namespace nqueens::test {

TEST_CASE("a typographic quote in the prose of a JSON string does not end the string") {
  check_verdicts({{R"({"solution":[1,3,0,2],"note":"he wrote ”, then left"})", "valid"}});
}

TEST_CASE("a JSON key named solution is the board only if it holds one") {
  check_columns(
      {R"([{"solution": 1, "board": [2, 4, 1, 3]}])", R"({"solutions": [], "board": [2, 4, 1, 3]})",
       R"({"queens": [[1, 2], [2, 4], [3, 1], [4, 3]], "note": "4 4 board"})",
       R"({"solution": true, "queens": [2, 4, 1, 3]})",
       R"({"solution": "found", "board": [2, 4, 1, 3]})",
       R"({"solution": "2413", "queens": [[1, 2]], "seed": "1234"})",
       R"({"solution": "b4 d3 a2 c1", "queens": ["b4"]})",
       R"({"solution": [2, 4, 1, 3], "cpus": "0-3,8-11"})",
       R"({"initial": [1, 1, 1, 1], "solution": [2, 4, 1, 3], "seeds": [1, 2, 3, 4]})",
       R"({"queens": [[1, 2]], "solutions": [[2, 4, 1, 3]], "times": [0.1, 0.2, 0.1, 0.3]})"},
      "2 4 1 3\n");
  check_verdicts(
      {{R"({"solutions": [{"board": [2, 4, 1, 3]}, {"board": [1, 2, 3, 4], "solution": 2}]})",
        "invalid"}});
  std::istringstream input(R"({"solution": [2, 4, 1, 3], "seeds": [1, 2, 3, 4]})");
  CHECK(Verifier({}, false).add(input).form ==
        "lists of columns from 1, ignoring the lists under 'seeds'");
}

TEST_CASE("the squares in a JSON array may have the keys r and c, or x and y") {
  check_columns(
      {R"([{"c": 1, "r": 0}, {"c": 3, "r": 1}, {"c": 0, "r": 2}, {"c": 2, "r": 3}])",
       R"({"queens": [{"x": 0, "y": 1}, {"x": 1, "y": 3}, {"x": 2, "y": 0}, {"x": 3, "y": 2}]})",
       R"({"position": {"x": 10, "y": 20}, "board": [2, 4, 1, 3]})",
       R"({"origin": {"x": 0, "y": 0}, "plot": [{"x": 1, "y": 0.5}], "solution": [2, 4, 1, 3]})"},
      "2 4 1 3\n");
}

TEST_CASE("under an unknown JSON key, points are a board if they could be its queens") {
  const auto make_points = [](int last_y) {
    return std::format(R"([{{"x":0,"y":1}}, {{"x":1,"y":3}}, {{"x":2,"y":0}}, {{"x":3,"y":{}}}])",
                       last_y);
  };
  check_columns(
      {R"({"found": )" + make_points(2) + "}", R"({"solutions": )" + make_points(2) + "}",
       R"({"found": [{"x":"0","y":"1"}, {"x":"1","y":"3"}, {"x":"2","y":"0"}, {"x":"3","y":"2"}]})",
       R"({"plot": )" + make_points(70) + R"(, "board": [2, 4, 1, 3]})",
       R"({"history": )" + make_points(3) + R"(, "solution": [2, 4, 1, 3]})",
       R"({"history": [[0, 1], [1, 3], [2, 0], [3, 3]], "solution": [2, 4, 1, 3]})",
       "{\"x\":0,\"y\":1}\n{\"x\":1,\"y\":3}\n{\"x\":2,\"y\":0}\n{\"x\":3,\"y\":2}\n"},
      "2 4 1 3\n");
  check_verdicts(
      {{R"({"queens": )" + make_points(2) + R"(, "found": )" + make_points(3) + "}", "invalid"}});
}

TEST_CASE("a Python dictionary may have tuples and None") {
  check_columns({"{'n': 4, 'solution': (1, 3, 0, 2), 'seed': None}",
                 "{'queens': ((0, 1), (1, 3), (2, 0), (3, 2),), 'note': 'None (really)'}"},
                "2 4 1 3\n");
  CHECK(count(parse_problem("{'n': 8, 'queens': [(4, 4), (5, 2)], 'blocked': None}",
                            {.base = 1})) == 2);
  check_verdicts({{"{'solution': (1, 3, 0, 2), 'seed': Nonesuch}", "damaged"}});
}

TEST_CASE("JSON strings reach the JSON library unchanged") {
  CHECK(count(parse_problem(read_board_fixture("apostrophe.json"))) == 8);
  check_columns(
      {read_board_fixture("escaped-grid.json"),
       R"({"note": "the “best”, it’s \"new\", ]", "solution": [2, 4, 1, 3]})",
       R"({"king's": "http://example.org, }", "solution": [2, 4, 1, 3],})",
       R"({"имя": 1, "код": 2, "solution": [2, 4, 1, 3]})",
       R"({"\u0073olution": [".\u0051..", "...Q", "Q...", "..Q."]})",
       R"(["\u2b1c\ud83d\udc51\u2b1c\u2b1c", "⬜⬜⬜👑", "👑⬜⬜⬜", "⬜⬜👑⬜"])",
       R"({"board": ".Q..\n...Q\nQ...\n..Q."})", R"({"q1": 2, "q2": 4, "q3": 1, "q4": 3})",
       R"({“note”: “it’s”, 'other': 'a "b", c', “solution”: [2, 4, 1, 3]})",
       "{\"solution\": [2, 4, 1, 3, // last\n]}",
       R"({'note': 'it’s ok', 'solution': [2, 4, 1, 3]})",
       R"({'note': "it's", 'other': 'it\'s', 'solution': [2, 4, 1, 3]})"},
      "2 4 1 3\n");
  check_verdicts(
      {{R"({"solution": [2, 4.5, 1, 3]})", "not '4.5'"},
       {R"({"solution": [2, 4, 1, 3])", "cut short"},
       {R"({"runs": [{"solution": [1, 1, 1, 1], "solution": [2, 4, 1, 3]}]})", "occurs twice"}});
  check_problem_errors(
      {{read_board_fixture("nested-duplicate.json"), "the key 'queens' occurs twice"}});
}

TEST_CASE("JSON keys that differ only in letter case are repeats if they describe the board") {
  check_columns({R"({"T": 0.5, "t": 120, "solution": [2, 4, 1, 3]})",
                 R"({"Name": {"ID": 1, "id": 2}, "name": "a", "Solution": [2, 4, 1, 3]})",
                 R"({"\u004E": 4, "OK": TRUE, "BOARD": ".Q..\N...Q\NQ...\N..Q."})"},
                "2 4 1 3\n");
  check_verdicts({{R"({"T": 1, "t": 2, "T": 3, "solution": [2, 4, 1, 3]})", "'t' occurs twice"},
                  {R"({"n": 5, "N": 4, "solution": [2, 4, 1, 3]})", "'n' occurs twice"},
                  {R"({"q1": 2, "Q1": 2, "q2": 4, "q3": 1, "q4": 3})", "'q1' occurs twice"},
                  {R"([{"row": 1, "Row": 2, "col": 2}])", "'row' occurs twice"},
                  {R"({"\u004E": 5, "solution": [2, 4, 1, 3]})", "the file says n = 5"}});
  check_problem_errors(
      {{R"({"n": 4, "queens": [[0, 1]], "Queens": []})", "the key 'queens' occurs twice"}});
}

TEST_CASE("a JSON array is read in order, whichever of its elements are packed") {
  check_columns(
      {R"({"solution": [2, 4, 1.0, 3]})", R"({"n": "4", "solution": [2, "4", 1, 3]})",
       R"({"solution": [2413]})", R"({"solution": [[1, 2], [2, 4], [3.0, 1], [4, 3]]})",
       R"({"solution": [[1, 2], {"row": 2, "col": 4}, {"row": 3, "column": 1, "id": 7}, [4, 3]]})",
       R"({"stats": [{"row": 0.5, "col": "b"}, [1, 2]], "solution": [2, 4, 1, 3]})"},
      "2 4 1 3\n");
  CHECK(parse_problem(R"({"queens": [0, 0, null, 3], "n": 4})").queens ==
        std::vector<Square>{{3, 2}});
  check_verdicts({{R"({"solution": [2, 4, [1, 3]]})", "mixes cells and lists"},
                  {R"({"solution": [[2, 4], 1, 3]})", "mixes cells and lists"},
                  {R"({"solution": [2, 4, 1, 100000001]})", "past the limit"},
                  {"{\"solution\": [[1, 2],\n[2, 4],\n[3, 1, 4]]}", "line 3"},
                  {"{\"solution\":\n[\n{\"row\": 1, \"col\": 1}, {\"row\": 2, \"col\": 2}]}",
                   "invalid: line 3"}});
}

TEST_CASE("a JSON string may end at any offset of the reader's buffers") {
  for (std::size_t length = 0; length < 4200; length += length == 300 ? 3700 : 1) {
    check_columns({std::format(R"({{"n": 4, "note": "{}, ] é’s \"", "solution": [2, 4, 1, 3,],}})",
                               std::string(length, 'N'))},
                  "2 4 1 3\n");
  }
}

}  // namespace nqueens::test
