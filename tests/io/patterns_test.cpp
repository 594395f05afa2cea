// One test for each regular expression of the reader.

#include "io/read/patterns.hpp"

#include <doctest/doctest.h>

namespace nqueens::test {
namespace {

void check_pattern(const io::Pattern& pattern, std::string_view example,
                   std::string_view counterexample) {
  CHECK(static_cast<bool>(pattern.find(example)));
  CHECK_FALSE(static_cast<bool>(pattern.find(counterexample)));
}

}  // namespace

TEST_CASE("pattern separator") { check_pattern(io::pattern::separator, ", ", "12"); }

TEST_CASE("pattern field_character") { check_pattern(io::pattern::field_character, "q", ","); }

TEST_CASE("pattern field_start") {
  CHECK(io::pattern::field_start.find("ab cd", 1)[0].data() == std::string_view("cd"));
}

TEST_CASE("pattern field_end") {
  CHECK(io::pattern::field_end.find("ab cd")[0].data() == std::string_view(" cd"));
}

TEST_CASE("pattern number") { check_pattern(io::pattern::number, "1.2e+01", "12th"); }

TEST_CASE("pattern marks") { check_pattern(io::pattern::marks, ".q..", "king"); }

TEST_CASE("pattern chess_square") { check_pattern(io::pattern::chess_square, "qb4", "b400"); }

TEST_CASE("pattern fen") { check_pattern(io::pattern::fen, "1q2/3q/q3/2q1", "1q2"); }

TEST_CASE("pattern cell") { check_pattern(io::pattern::cell, "b4", "four"); }

TEST_CASE("pattern word") { check_pattern(io::pattern::word, "found", "b4 .q.."); }

TEST_CASE("pattern comment") { check_pattern(io::pattern::comment, "# first board", "# . q ."); }

TEST_CASE("pattern field") { check_pattern(io::pattern::field, "row1", "[,]"); }

TEST_CASE("pattern digits") { check_pattern(io::pattern::digits, "12", "q"); }

TEST_CASE("pattern number_field") { check_pattern(io::pattern::number_field, "step 12", "step12"); }

TEST_CASE("pattern marks_field") { check_pattern(io::pattern::marks_field, "row .q..", "row 1"); }

TEST_CASE("pattern fact") { check_pattern(io::pattern::fact, "queen(1,2)", "size(8)"); }

TEST_CASE("pattern named_square") {
  check_pattern(io::pattern::named_square, "row 1, column 2", "row 1, 2");
}

TEST_CASE("pattern subscript") { check_pattern(io::pattern::subscript, "[1] = ", "[i] = "); }

TEST_CASE("pattern assignment") { check_pattern(io::pattern::assignment, "q[1] = 2", "time = 2"); }

TEST_CASE("pattern variable") {
  check_pattern(io::pattern::variable, "x1 = 2, x2 = 4", "row 1: 0 1 0 0");
}

TEST_CASE("pattern inline_pair") { check_pattern(io::pattern::inline_pair, "1,2 2,4", "1,2,2,4"); }

TEST_CASE("pattern square_phrase") {
  check_pattern(io::pattern::square_phrase, ":- queen(4,4).", "not queen(4,4).");
}

TEST_CASE("pattern phrase_parts") { check_pattern(io::pattern::phrase_parts, "q[1] = 2", "q = 2"); }

TEST_CASE("pattern column_first") {
  check_pattern(io::pattern::column_first, "column 1: 2", "col[1] = 2");
}

TEST_CASE("pattern chess_parts") { check_pattern(io::pattern::chess_parts, "qb4 qd3", "queen4"); }

TEST_CASE("pattern leading_chess_square") {
  check_pattern(io::pattern::leading_chess_square, "a1 a2", "q1 q2");
}

TEST_CASE("pattern call") { check_pattern(io::pattern::call, "row(1..8).", "row 8"); }

TEST_CASE("pattern size_fact_name") { check_pattern(io::pattern::size_fact_name, "size", "wall"); }

TEST_CASE("pattern call_annotation") {
  check_pattern(io::pattern::call_annotation, "dtype=uint8", "1, 2");
}

TEST_CASE("pattern leading_fen") { check_pattern(io::pattern::leading_fen, "4/4/4/4", "fen 4/4"); }

TEST_CASE("pattern side_to_move") {
  check_pattern(io::pattern::side_to_move, " w - - 0 1", " wrong");
}

TEST_CASE("pattern bracketed_square") {
  check_pattern(io::pattern::bracketed_square, "[q]", "[1]");
}

TEST_CASE("pattern bracketed_squares") {
  check_pattern(io::pattern::bracketed_squares, "[ ][q]", "[q],");
}

TEST_CASE("pattern following_bits") {
  check_pattern(io::pattern::following_bits, " 0010", " 1000");
}

TEST_CASE("pattern next_board") { check_pattern(io::pattern::next_board, "(2, 4)", "in 3 steps"); }

TEST_CASE("pattern bare_line") { check_pattern(io::pattern::bare_line, "2 4 1 3", "1. 2 4 1 3"); }

TEST_CASE("pattern only_cells") { check_pattern(io::pattern::only_cells, "2.0;4.0;q", "2 4 one"); }

TEST_CASE("pattern data_body") { check_pattern(io::pattern::data_body, "b4 d3 a2", "b4 wins"); }

TEST_CASE("pattern structure") {
  check_pattern(io::pattern::structure, "found [2, 4, 1, 3]", "solution (2)");
}

TEST_CASE("pattern line_tag") { check_pattern(io::pattern::line_tag, "1) 2 4 1 3", "1. 3. 0. 2."); }

TEST_CASE("pattern ignorable_line") {
  check_pattern(io::pattern::ignorable_line, "|---|---|", "| - | q |");
}

TEST_CASE("pattern directive") { check_pattern(io::pattern::directive, "sep=;", "sep=;;"); }

TEST_CASE("pattern leading_comment") {
  check_pattern(io::pattern::leading_comment, "% first", "2 % first");
}

TEST_CASE("pattern size_statement") {
  check_pattern(io::pattern::size_statement, "#const n = 8.", "n = 2 4 1 3");
}

TEST_CASE("pattern date") { check_pattern(io::pattern::date, "2026-12-28", "3-1-4-2"); }

TEST_CASE("pattern figures") { check_pattern(io::pattern::figures, "(92, 8)", "2 4 1 3"); }

TEST_CASE("pattern board_label") {
  check_pattern(io::pattern::board_label, "solution 2:", "solutions:");
}

TEST_CASE("pattern known_words") {
  check_pattern(io::pattern::known_words, "given queens:", "walls:");
}

TEST_CASE("pattern queen_word") {
  check_pattern(io::pattern::queen_word, "// given", "// blocked");
}

TEST_CASE("pattern block_word") {
  check_pattern(io::pattern::block_word, "// forbidden", "// given");
}

TEST_CASE("pattern title_word") { check_pattern(io::pattern::title_word, "board", "a b c d"); }

TEST_CASE("pattern key_end") { check_pattern(io::pattern::key_end, "blocked:", "blocked: none"); }

TEST_CASE("pattern leading_word") {
  check_pattern(io::pattern::leading_word, "* found 2", "2 found");
}

TEST_CASE("pattern cell_character") {
  check_pattern(io::pattern::cell_character, "3-1-4", "+---+");
}

TEST_CASE("pattern cell_run") {
  check_pattern(io::pattern::cell_run, "got 3 1 4 4", "found 2 in 3 steps");
}

TEST_CASE("pattern cells_in_label") {
  check_pattern(io::pattern::cells_in_label, "3 1 4 4:", "solution 2:");
}

TEST_CASE("pattern any_cell") { check_pattern(io::pattern::any_cell, "avoid 4", "my puzzle"); }

TEST_CASE("pattern leading_pair") {
  check_pattern(io::pattern::leading_pair, "4 4 (by hand)", "4 queens, 2 solutions");
}

TEST_CASE("pattern digit_run") {
  check_pattern(io::pattern::digit_run, "2461375 (by hand)", "0.1234 s");
}

TEST_CASE("pattern number_run") {
  check_pattern(io::pattern::number_run, "3-1-4-4 failed", "3-1-4 failed");
}

TEST_CASE("pattern labelled_digits") {
  check_pattern(io::pattern::labelled_digits, "run 1: 27581463", "models: 92");
}

TEST_CASE("pattern index_name") { check_pattern(io::pattern::index_name, "id", "row"); }

TEST_CASE("pattern descriptive_name") {
  check_pattern(io::pattern::descriptive_name, "title", "walls");
}

TEST_CASE("pattern board_name") { check_pattern(io::pattern::board_name, "placement", "seconds"); }

TEST_CASE("pattern coordinate_name") {
  check_pattern(io::pattern::coordinate_name, "col", "colour");
}

TEST_CASE("pattern symbol_row") { check_pattern(io::pattern::symbol_row, "^^.^", "^^ 1"); }

TEST_CASE("pattern statistic_name") {
  check_pattern(io::pattern::statistic_name, "search nodes:", "items:");
}

TEST_CASE("pattern numbered_name") { check_pattern(io::pattern::numbered_name, "row1", "1"); }

TEST_CASE("pattern list_cell") {
  check_pattern(io::pattern::list_cell, "[1, 3, 0, 2]", "2026-12-28 10:30");
}

TEST_CASE("pattern json_start") {
  check_pattern(io::pattern::json_start, R"({"n": 4})", "[2, 4, 1, 3]");
}

TEST_CASE("pattern aligned_name") {
  CHECK(io::pattern::aligned_name.find_all(" row 7  row 8 name  time (s)") ==
        std::vector<std::string_view>{"row 7", "row 8", "name", "time (s)"});
}

TEST_CASE("pattern summary_name") { check_pattern(io::pattern::summary_name, "total", "summer"); }

TEST_CASE("pattern board_key") { check_pattern(io::pattern::board_key, "size", "t"); }

TEST_CASE("pattern indexed_key") { check_pattern(io::pattern::indexed_key, "q1", "sha256"); }

TEST_CASE("pattern param_start") {
  check_pattern(io::pattern::param_start, "letting n = 4", "n = 4");
}

TEST_CASE("pattern param_padding") {
  check_pattern(io::pattern::param_padding, "$ comment", "letting");
}

TEST_CASE("pattern param_language") {
  check_pattern(io::pattern::param_language, R"(language essence" 1.0)", "letting");
}

TEST_CASE("pattern end_of_text") { check_pattern(io::pattern::end_of_text, "", "n"); }

TEST_CASE("pattern param_letting") { check_pattern(io::pattern::param_letting, "letting n", "n"); }

TEST_CASE("pattern param_name") { check_pattern(io::pattern::param_name, "init be", "walls be"); }

TEST_CASE("pattern leading_digits") { check_pattern(io::pattern::leading_digits, "12", "-1"); }

TEST_CASE("pattern list_start") { check_pattern(io::pattern::list_start, "[[0, 1]]", "(0, 1)"); }

TEST_CASE("pattern list_end") { check_pattern(io::pattern::list_end, "]", "[]"); }

TEST_CASE("pattern list_comma") { check_pattern(io::pattern::list_comma, ", [1, 2]", "[1, 2]"); }

TEST_CASE("pattern param_pair") { check_pattern(io::pattern::param_pair, "[0, 1]", "[0, 1, 2]"); }

TEST_CASE("pattern xml_start") { check_pattern(io::pattern::xml_start, " <svg", "2 < 4"); }

TEST_CASE("pattern space_before_declaration") {
  check_pattern(io::pattern::space_before_declaration, " <?xml", " <svg");
}

TEST_CASE("pattern npy_dictionary") {
  check_pattern(io::pattern::npy_dictionary, "{'a': '<i4', 'b': True, 'c': (4,)}",
                "{'a': '<i4', 'b': True, 'c': (4,)} x");
}

TEST_CASE("pattern npy_type") {
  check_pattern(io::pattern::npy_type, "'descr': '>i4'", "'descr': '<f8'");
}

TEST_CASE("pattern npy_order") {
  check_pattern(io::pattern::npy_order, "'fortran_order': True", "'fortran_order': 1");
}

TEST_CASE("pattern npy_shape") {
  check_pattern(io::pattern::npy_shape, "'shape': (2, 6)", "'shape': (2, 6, 6)");
}

}  // namespace nqueens::test
