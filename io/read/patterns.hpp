#pragma once

// Every regular expression of the reader. Unless stated otherwise, they apply to the normalised
// text of a TextSource: it is in lower case, \x10 to \x1f stand for symbols such as □, and ^ for
// any other non-ASCII character.

#include "io/read/pattern.hpp"

namespace nqueens::io::pattern {

// Fields

/// The separators and quotes between fields, as in `, `.
inline constinit const Pattern separator(R"([ \t,;|"`]++)");

/// A character within a field, as in `q`.
inline constinit const Pattern field_character(R"([^][ \t\n,;|"`(){}:=])");

/// The position before a field's first character, as in ` 1`.
inline constinit const Pattern field_start(R"((?<![^][ \t,;|"`(){}:=>]))");

/// The position after a field's last character, as in `1 `.
inline constinit const Pattern field_end("(?!", field_character, ") | (?=//)");

/// An integer, also as a float, a Boolean or a missing value, as in `1.2e+01`.
inline constinit const Pattern number(
    R"((?: \d++(?:\.0*+)? | \d\.\d++e\+?\d++ | -1 | true|false|none|null|nan? ))", field_end);

/// A run of the marks of a grid, as in `.q..`.
inline constinit const Pattern marks(R"([q._ox*\#01\x10-\x1f\x7f-]++)", field_end, R"(| \(q\))");

/// A square in chess notation, as in `qb4`.
inline constinit const Pattern chess_square(R"(q?[a-z]\d\d?)", field_end);

/// The piece placement of FEN, as in `1q2/3q/q3/2q1`.
inline constinit const Pattern fen(R"([q\d]++ / [q\d/]*+)", field_end);

/// Any field that can be part of a board, as in `b4`.
inline constinit const Pattern cell(number, "|", marks, "|", chess_square, "|", fen);

/// The start of a field that is prose, as in `found`.
inline constinit const Pattern word(field_start, "(?!", cell, ") (?: [a-z] (?:[a-z]|", field_end,
                                    R"() | [^\h,;|]*? (?:[a-pr-wyz]{3}|\^) ))");

/// The start of a comment. A # is also a blocked square, so it needs a space and a word, as in `#
/// first board`.
inline constinit const Pattern comment(
    "// |", field_start, R"((?: % | \#++[ ][\# /]*+ (?:(?!//).){0,60}? [a-npr-wyz^] ))");

/// A whole field, as in `row1`.
inline constinit const Pattern field(field_character, "++");

/// A run of digits, as in `12`.
inline constinit const Pattern digits(R"(\d++)");

/// A field that is a number, as in `step 12`.
inline constinit const Pattern number_field(field_start, number);

/// A field of marks that is not a single digit, as in `row .q..`.
inline constinit const Pattern marks_field(field_start, R"((?!\d\b))", marks);

// Squares

/// A fact with two arguments, as in `queen(1,2)`.
inline constinit const Pattern fact(R"([a-z_]++ \( [ ]*\d+[ ]* [,;] [ ]*\d+[ ]* \))");

/// A square with the words for row and column, as in `row 1, column 2`.
inline constinit const Pattern named_square(R"((?: row[ :=]+\d+[ \t,;:]*col(?:umn)?)",
                                            R"( | col(?:umn)?[ :=]+\d+[ \t,;:]*row ) [ :=]+\d++)");

/// The subscript and the operator of an assignment, as in `[1] = `.
inline constinit const Pattern subscript(
    R"((?: [ _]?\d++ | [ ]?[[(]\d++[])] ) [ ]* (?:[-=]>|[:=]) [ "]*)");

/// An assignment of a column to a row, as in `q[1] = 2`.
inline constinit const Pattern assignment("(?:q|queens?|r|x|pos|col|column|board|row_)", subscript,
                                          R"(\d++ | (?:row|(?=\d)))", subscript, R"(\d{1,3}+)");

/// An assignment that is followed by nothing but another one, as in `x1 = 2, x2 = 4`.
inline constinit const Pattern variable(assignment, "(?=", separator, "?+ (?: $ | [])}] |", comment,
                                        "| [a-z]*", subscript, ") )");

/// A pair of numbers that is followed by another pair, as in `1,2 2,4`.
inline constinit const Pattern inline_pair(
    R"(\d++[ ]\d++ (?=[ ]*[,;\t][ ]*\d+[ ]\d) | \d++,[ ]?\d++ (?=[ \t;|]+\d+,[ ]?\d))");

/// A leading fact (group 1), variable, pair or named square (2), and the next character (3), as in
/// `:- queen(4,4).`.
inline constinit const Pattern square_phrase("^(?: (", fact, "| :-[ ]*", fact, R"([ ]*(?=\.)) |)",
                                             variable, "|", inline_pair, "| (", named_square,
                                             "| [({][ ]*", named_square,
                                             R"([ ]*[)}]) ) [ ]*(?:\.|(?=(.?))))");

/// The name (group 1) and the two numbers (2, 3) of a square_phrase, as in `q[1] = 2`.
inline constinit const Pattern phrase_parts(R"(([a-z_]*) [^\da-z]*(\d+) \D+(\d+))");

/// A phrase that names the column first, unlike col[1] = 2, as in `column 1: 2`.
inline constinit const Pattern column_first(R"(^\W*col[a-z]*[ :=]+\d)");

/// The file (group 1) and the rank (2) of a leading chess square, as in `qb4 qd3`.
inline constinit const Pattern chess_parts("^(?=", chess_square, R"() q?([a-z])(\d+))");

/// A line that may start with a chess square, as in `a1 a2`.
inline constinit const Pattern leading_chess_square(R"(^\W* [a-p]\d)");

/// A name (group 1) before a parenthesis, with an optional range start (2) and number (3), as in
/// `row(1..8).`.
inline constinit const Pattern call(R"(^([a-z][\w.]*) (?: \((1\.\.)?(\d+)\)\.? | (?=\() ))");

/// The name of a fact that states the size (group 1) or numbers the rows, as in `size`.
inline constinit const Pattern size_fact_name("^(?: (n|size|dim) | num|row|col|column|index )$");

/// NumPy's type after a list, or MiniZinc's range before one, as in `dtype=uint8`.
inline constinit const Pattern call_annotation(R"(^(?: dtype[ ]*=[ ]*[\w.]+ | \d+\.\.\w+, ))");

/// FEN at the start of the text, as in `4/4/4/4`.
inline constinit const Pattern leading_fen("^", fen);

/// The second field of FEN, as in ` w - - 0 1`.
inline constinit const Pattern side_to_move(R"(^[ ]+[wb]\b)");

/// A square of a grid in its own brackets, as in `[q]`.
inline constinit const Pattern bracketed_square(R"(^\[[q\x10-\x1f._x* ]])");

/// A bracketed_square that is followed by another, as in `[ ][q]`.
inline constinit const Pattern bracketed_squares(R"(^\[[q\x10-\x1f._x* ]][ ]*\[)");

/// A next field that is a row of bits with a leading zero, as in ` 0010`.
inline constinit const Pattern following_bits("^", separator, "0[01]{3}");

/// Another board or square after one on the same line, as in `(2, 4)`.
inline constinit const Pattern next_board("^(?: [[({] |", chess_square, R"(| [a-z][\w.]*\( | \d+)",
                                          separator, R"(\d+)", separator, "?$ )");

// Lines

/// The commonest lines, which have no label, as in `2 4 1 3`.
inline constinit const Pattern bare_line(
    R"(^(?:[\d\h,;]*+|[q\x10-\x1f._\h,;|]*+|\[[\d, ]{6}[][\d, ]*+|(?=.*q)[q\d/]++)$)");

/// A line of numbers and marks, as in `2.0;4.0;q`.
inline constinit const Pattern only_cells("^(?:", separator, "|", number, "|", marks, ")*+$");

/// Text of only cells, or FEN with its further fields, as in `b4 d3 a2`.
inline constinit const Pattern data_body("^", separator, "? (?: (?:", cell, separator, "?+)++ $ |",
                                         fen, R"([ ]+[wb]\b ))");

/// A call or phrase, a bracket with cells other than a remark such as (2), or JSON, as in `found
/// [2, 4, 1, 3]`.
inline constinit const Pattern structure(
    R"((?: (?:[[({][ "]*)++ | ^[ "]* |)", field_start, "(?=[a-z]) ) (?: (?::-[ ]*)?", fact, "|",
    named_square, "|", variable, "|", inline_pair,
    R"(| [a-z][\w.]*+ \( (?=[ ]*[\d[({]) (?![^])}]*?)", word,
    R"() ) | (?! (?<=.)\W\d{1,3}[])}] | \W\d{1,3}[])}]. ) (?:[[({][ "]*)++)", separator,
    "? (?:", cell, separator, "?+){0,2}+ (?: [])}] | $ |", cell, R"() | (?:\[[ ]*)*+ \{[ ]*")");

/// A line's number or time stamp. NumPy would put a dot after the next number too, as in `1) 2 4 1
/// 3`.
inline constinit const Pattern line_tag(
    R"(^[\h"]*(?:\d+\.(?!\h+\d+\.)", field_end,
    R"()|[[(]?\d+[])]|\#\d+ | \[[\d -]+:\d\d[\d:.,]*] ) \h++(?=[^,;|]))");

/// A rule of a Markdown table, or a word such as Prolog's false, as in `|---|---|`.
inline constinit const Pattern ignorable_line(R"(^(?: (?=.*--)(?=.*\|)[|: -]++ | \h*(?=[a-z]))",
                                              number, R"(\h* )$)");

/// A spreadsheet's separator line, or a Markdown fence, as in `sep=;`.
inline constinit const Pattern directive(R"(^(?: "?sep=."? | ```[a-z]* )$)");

/// A comment at the start of the text, as in `% first`.
inline constinit const Pattern leading_comment("^", comment);

/// The size (group 2), as a statement with a name (1) or within a title, as in `#const n = 8.`.
inline constinit const Pattern size_statement(
    R"(^(?: [ "]* (?:(?:\#const|int|param|board)[ :]+)? (n|size))",
    R"( | [^{]*? (?<![\w-]) (?:n|board[ ]size) ) [ "]*[:=]+)", separator, R"(? (\d++) (?:\.0*)?)",
    field_end, "(?!", separator, number, R"() [ \t,;|:"]*)");

/// A time, a date, a size such as 8x8 or an ordinal such as #1, as in `2026-12-28`.
inline constinit const Pattern date(
    R"((?<![\d./-]) (?: \d\d?:\d\d:\d\d (?:[.,]\d{3,})? | \b(\d+)x\1\b)",
    R"( | 20\d\d([-/.])\d\d?\2\d\d? | \d\d?([-/.])\d\d?\3 20\d\d ) | \#\d{1,3}\b)");

/// Up to three numbers: the opening bracket (group 1), the first (2) and the others (3), as in
/// `(92, 8)`.
inline constinit const Pattern figures("^(?!.*q)", separator, R"(? ([[(])? \h* (-?\d)",
                                       field_character, "*+) ((?:", separator, R"(\d)",
                                       field_character, R"(*+){0,2}) \h* (?(1) [])] | [])]? ))",
                                       separator, "? $");

/// A label that announces one board, as in `solution 2:`.
inline constinit const Pattern board_label(R"(^(?:solution|output|board|row)\b)");

/// A label of known words, which may name queens (group 1) or blocks (2), and one number, as in
/// `given queens:`.
inline constinit const Pattern known_words(
    R"(^(?!.*(?:\d\D+\d|\([^)]*$|\b[a-p]\d)) (?: [][ \t"`_,;:=.()] | \#?\d+)",
    " | (?: (qs?|queens?|given|fixed|placed|preplaced|initial|pos|positions?",
    "|solutions?) | (blocks?|blocked|forbidden|excluded|holes?|obstacles?)",
    " | a|the|is|are|in|at|on|of|squares?|cells?|rows?|cols?|columns?|list|np|array",
    "|d|board|puzzle | output|grid|fen|result|answer ) (?![a-z]) )*+ $");

/// A word for given queens within a comment, as in `// given`.
inline constinit const Pattern queen_word("queen|given");

/// A word for blocked squares within a comment, as in `// forbidden`.
inline constinit const Pattern block_word("block|forbid|exclu|hole|obstacle");

/// What distinguishes a title from a rule or from the letters around a grid, as in `board`.
inline constinit const Pattern title_word(R"([a-z]{2} | \^)");

/// The end of a key whose value follows on the next lines, as in `blocked:`.
inline constinit const Pattern key_end("[:=]", separator, "? $");

/// A line that starts with a word, as in `* found 2`.
inline constinit const Pattern leading_word(R"(^\W*)", word);

// Damaged boards

/// A character that suggests a board in a line without words, as in `3-1-4`.
inline constinit const Pattern cell_character(R"([q\x10-\x1f.\d])");

/// Four consecutive cells, a long cell with a queen, or an unclosed fact, as in `got 3 1 4 4`.
inline constinit const Pattern cell_run(field_start, "(?: (?:", cell, separator,
                                        "){3} | (?=", field_character, R"({4}) (?=[^\h,;|]*q) ))",
                                        cell, R"(| [a-z]\(\d[^)]*$)");

/// Two numbers, a run of marks or an unclosed bracket within a label, as in `3 1 4 4:`.
inline constinit const Pattern cells_in_label(R"(\d\D+\d | (?:)", marks, separator, "){2}", marks,
                                              R"(| [q\x10-\x1f.]{4} | [[({][^])}]*$)");

/// A digit or a mark, which no skipped line of a problem may have, as in `avoid 4`.
inline constinit const Pattern any_cell(R"(\d |)", field_start, "(?!-)", marks);

/// A pair of numbers with a remark, as in `4 4 (by hand)`.
inline constinit const Pattern leading_pair(R"(^\h*+ \d++)", separator, R"(\d++)", separator,
                                            R"(\(?[a-z^] \D*+ $)");

/// A number that could be a board without separators, as in `2461375 (by hand)`.
inline constinit const Pattern digit_run(R"((?<![a-z\d.]) \d{4,}+ (?![.]\w))");

/// Four or more numbers with any punctuation between them, as in `3-1-4-4 failed`.
inline constinit const Pattern number_run(R"((?<!\d) \d++ (?: [^\w.\n^]{1,4}+ \d++ ){3,}+)");

/// A label and a number (group 1) that could be a board without separators, as in `run 1:
/// 27581463`.
inline constinit const Pattern labelled_digits("^[^:=]*[a-z^][^:=]* [:=]", separator,
                                               R"(?+ (\d{4,10}+))", separator, "?+ $");

/// A line of only marks and non-ASCII symbols, as in `^^.^`.
inline constinit const Pattern symbol_row(R"(^[q._ox*\#\x10-\x1f^ \t,;|-]++$)");

/// A label or a column's name that ends in the name of a statistic, as in `search nodes:`.
inline constinit const Pattern statistic_name(
    R"((?<![a-z]) (?: iterations? | nodes | steps | seed | time | seconds | ms | count | total)",
    R"( | conflicts | clashes | attacks | backtracks | restarts | calls | moves | attempts)",
    R"( | cost | score | fitness | energy ) \W*+ $)");

// Tables and JSON

/// The name of a column that numbers the records, as in `id`.
inline constinit const Pattern index_name(R"(^(?:|id|index|n|no|nr|number|solution|queen|\#)$)");

/// The name of a key or column that cannot change a problem, as in `title`.
inline constinit const Pattern descriptive_name("^(?:name|title|comment|description|note|remark)$");

/// The first cell of a record that sums up the other records, as in `total`.
inline constinit const Pattern summary_name(R"(^(?:totals?|sum|mean|average)\W*+$)");

/// The name of a column whose cells are whole boards, as in `placement`.
inline constinit const Pattern board_name(
    "^(?:solution|board|placement|queens|columns|positions?|fen)$");

/// The name (group 1) of a coordinate of a square, as in `col`.
inline constinit const Pattern coordinate_name(R"(^\W*+ (r|rows?|c|cols?|columns?|x|y) \W*+$)");

/// A prefix (group 1), a number or an ordinal (2) and a suffix (3), as in `row1`.
inline constinit const Pattern numbered_name(
    R"(^(?=.*[a-z^]) \W*+ ([^\d=:]*+) (\d++) (?:st|nd|rd|th)? (\D*?) \W*+$)");

/// A name in an aligned header. It ends at two spaces, or at a space between a number and a word,
/// as in `row 8 name`.
inline constinit const Pattern aligned_name(
    R"([^ "] (?: [^ "] | (?<!\d)[ ](?=[^ "]) | [ ](?=\() )*+)");

/// A table cell with four or more integers, as in `[1, 3, 0, 2]`.
inline constinit const Pattern list_cell(
    R"(^[[({ ]*+ \d++ (?: [][(){}, ;]++ \d++ ){3,}+ [])} ]*+$)");

/// JSON that starts with a string. Arrays of numbers need no JSON library, as in `{"n": 4}`.
inline constinit const Pattern json_start(
    R"(^[[{] \s* "[^"]*+ (?:"[a-z ][^"]*+)*+ (?: $ | "\s*[],:] ))");

/// A JSON key for the size, a whole board or a square's coordinate, as in `size`.
inline constinit const Pattern board_key("^(?:n|size|board|row|col|column)$");

/// A JSON key that names a row (group 1), as in `q1`.
inline constinit const Pattern indexed_key(
    R"(^(?:q|queens?|r|x|pos|col|column|board|row)? [ _]? (\d++)$)");

// CSPLib's .param files

/// A line that identifies the format, as in `letting n = 4`.
inline constinit const Pattern param_start(
    R"((?m)^\h* (?: language\ e | letting | (?:init|(?![$%\#/{" ]).*diags)\ ?= ))");

/// White space, or the start of a comment (group 1), as in `$ comment`.
inline constinit const Pattern param_padding(R"(^(?: [ \t\n;] | (\$|)", comment, ") )");

/// The language declaration, as in `language essence" 1.0`.
inline constinit const Pattern param_language(R"(^language [^\d\n]* [\d.]*)");

/// The end of the input.
inline constinit const Pattern end_of_text(R"(^\z)");

/// The keyword before a setting, as in `letting n`.
inline constinit const Pattern param_letting("^letting");

/// The name of a setting (group 1) and its operator, as in `init be`.
inline constinit const Pattern param_name(R"(^(n|init|blocks|numdiags|diags) \s* (?:be|=))");

/// The value of a numeric setting, as in `12`.
inline constinit const Pattern leading_digits(R"(^\d+)");

/// The start of a list, as in `[[0, 1]]`.
inline constinit const Pattern list_start(R"(^\[)");

/// The end of a list, as in `]`.
inline constinit const Pattern list_end("^]");

/// The comma between two pairs, as in `, [1, 2]`.
inline constinit const Pattern list_comma("^,");

/// A pair of numbers (groups 1 and 2), as in `[0, 1]`.
inline constinit const Pattern param_pair(R"(^\[\s*(\d+)\s*,\s*(\d+)\s*])");

// Raw bytes, which are not normalised

/// The start of XML, after any byte-order mark and the zeros of UTF-16, as in ` <svg`.
inline constinit const Pattern xml_start(R"(^[\xEF\xBB\xBF\xFF\xFE\s\0]*<)");

/// White space before an XML declaration, where XML allows none, as in ` <?xml`.
inline constinit const Pattern space_before_declaration(R"(^\s+(?=<\?))");

/// A whole NumPy header: a dictionary of three entries, as in `{'a': '<i4', 'b': True, 'c': (4,)}`.
inline constinit const Pattern npy_dictionary(
    R"(^\s*\{ (?: \s* ['"]\w+['"] \s*:\s* (?: ['"][^'"]*['"] | \w++ | \([^()]*\) ) \s* (?:,|(?=\})) ){3})",
    R"( \s*\} \s*\z)");

/// The byte order (group 1), signedness (2) and size (3) in a NumPy header, as in `'descr': '>i4'`.
inline constinit const Pattern npy_type(
    R"(['"]descr['"] \s*:\s* ['"] ([<>|=]?) ([ui]) ([1248]) ['"])");

/// The memory order (group 1) in a NumPy header, as in `'fortran_order': True`.
inline constinit const Pattern npy_order(R"(['"]fortran_order['"] \s*:\s* (True|False)\b)");

/// The optional number of boards (group 1) and n (2) in a NumPy header, as in `'shape': (2, 6)`.
inline constinit const Pattern npy_shape(
    R"(['"]shape['"] \s*:\s* \( \s* (?:(\d++)L?\s*,\s*)? (\d++)L? \s* ,? \s* \))");

}  // namespace nqueens::io::pattern
