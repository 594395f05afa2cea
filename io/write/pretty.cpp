// Draws a board for a terminal. The characters carry all the information, so colour is optional.

#include "io/write/constraint_table.hpp"
#include "io/write/encoding.hpp"

namespace nqueens::io {
namespace {

// A square's text, and the ANSI SGR parameters of its foreground colour.
struct SquareStyle {
  std::string_view text;
  std::string_view colour;
};

constexpr SquareStyle empty_square{" · ", "38;5;137"};
constexpr SquareStyle blocked_square{" × ", "38;5;124"};
constexpr SquareStyle placed_queen{" ♛ ", "38;5;16"};
constexpr SquareStyle given_queen{"(♛)", "38;5;20"};

std::string draw_border(int n, std::string_view left, std::string_view right) {
  std::string line(left);
  for (int column = 0; column < n; ++column) line += "───";
  return line.append(right) + '\n';
}

std::string draw_pretty_row(Columns columns, int row, const ConstraintTable& constraints,
                            bool should_use_colour) {
  std::string line = "│";
  for (int column = 0; column < std::ssize(columns); ++column) {
    const SquareStyle& queen_style =
        constraints.has_given_queen(row, column) ? given_queen : placed_queen;
    const SquareStyle& empty_style =
        constraints.is_blocked(row, column) ? blocked_square : empty_square;
    const SquareStyle& style = column == columns[row] ? queen_style : empty_style;
    if (should_use_colour) {
      line.append((row + column) % 2 == 0 ? "\x1b[48;5;230;" : "\x1b[48;5;180;");
      line.append(style.colour).append("m");
    }
    line += style.text;
  }
  return line + (should_use_colour ? "\x1b[0m│\n" : "│\n");
}

}  // namespace

Encoding make_pretty_encoding(const EncodingRequest& request) {
  const auto write_solution =
      [n = request.problem.n, constraints = ConstraintTable(request.problem),
       should_use_colour = request.listing.colour](Columns columns, const Sink& sink) {
        std::string text = draw_border(n, "┌", "┐");
        for (int row = 0; row < n; ++row)
          text += draw_pretty_row(columns, row, constraints, should_use_colour);
        sink(text + draw_border(n, "└", "┘"));
      };
  return {.write_solution = write_solution};
}

}  // namespace nqueens::io
