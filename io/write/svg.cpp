// Draws a grid of boards as SVG, with one square as the unit of length. The image size is written
// first and depends on the number of boards, so all solutions are buffered until the footer.

#include <zlib.h>

#include <cmath>
#include <memory>
#include <stdexcept>
#include <utility>

#include "core/format_text.hpp"
#include "core/invalid_argument.hpp"
#include "io/write/constraint_table.hpp"
#include "io/write/encoding.hpp"

namespace nqueens::io {
namespace {

// The queen is drawn as a path, because no font is guaranteed to be available.
constexpr std::string_view svg_definitions =
    R"svg(<pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse">
<path d="M0 0h2v2H0z" fill="#f3e7cf"/><path d="M1 0h1v1H0v1h1z" fill="#c9a876"/>
</pattern>
<g id="crown" transform="scale(.01)">
<path d="M27 72L15 33L35 55L37 24L50 52L63 24L65 55L85 33L73 72zM25 77h50v9H25z"/>
<circle cx="15" cy="30" r="6"/><circle cx="37" cy="21" r="6"/>
<circle cx="63" cy="21" r="6"/><circle cx="85" cy="30" r="6"/>
</g>
<g id="queen"><use xlink:href="#crown" fill="#222"/></g>
<g id="given"><path d="M0 0h1v1H0z" fill="#2459b3"/><use xlink:href="#crown" fill="#fff"/></g>
<path id="cross" d="M.3 .3l.4 .4m0 -.4l-.4 .4" stroke="#b3261e" stroke-width=".09" stroke-linecap="round"/>
)svg";

std::string format_svg_use(std::string_view shape, int row, int column) {
  return format_text("<use xlink:href=\"#{}\" x=\"{}\" y=\"{}\"/>\n", shape, column, row);
}

std::string draw_board_background(const Problem& problem) {
  std::string text = format_text(
      R"svg(<rect width="{0}" height="{0}" fill="url(#squares)" stroke="#6b5434" stroke-width=".06"/>)svg"
      "\n",
      problem.n);
  for (const Square square : problem.blocked)
    text += format_svg_use("cross", square.row, square.column);
  return text;
}

// Returns an element id derived from the CRC-32 of `drawing`. SVG images that are inlined in one
// page share an id namespace, so different drawings need different ids.
std::string make_svg_id(const std::string& drawing) {
  return format_text("bare-{:08x}",
                     crc32_z(0, reinterpret_cast<const Bytef*>(drawing.data()), drawing.size()));
}

// Writes the SVG document. `columns` holds `problem.n` consecutive values for each solution.
void write_svg_document(const Problem& problem, const ConstraintTable& constraints,
                        const std::vector<int>& columns, const Sink& sink) {
  const auto board_count = static_cast<int>(columns.size() / problem.n);
  const int boards_per_row = std::max(1, static_cast<int>(std::ceil(std::sqrt(board_count))));
  const int board_stride = problem.n + 1;
  const int width = boards_per_row * board_stride;
  const int height =
      std::max(1, (board_count + boards_per_row - 1) / boards_per_row) * board_stride;
  const int square_pixels = board_count > 1 ? 20 : std::clamp(800 / board_stride, 4, 48);

  const std::string background = draw_board_background(problem);
  const std::string background_id = make_svg_id(background);
  std::string text = format_text(
      R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" class="nqueens" width="{}" height="{}" viewBox="-.5 -.5 {} {}">)"
      "\n<title>{} for n = {}</title>\n<defs>\n{}<g id=\"{}\">\n{}</g>\n</defs>\n",
      width * square_pixels, height * square_pixels, width, height,
      board_count == 1 ? "A solution" : format_text("{} solutions", board_count), problem.n,
      svg_definitions, background_id, background);
  for (int index = 0; index < board_count; ++index) {
    text += format_text(
        "<g class=\"board\" data-n=\"{}\" transform=\"translate({} {})\">\n"
        "<use xlink:href=\"#{}\"/>\n",
        problem.n, index % boards_per_row * board_stride, index / boards_per_row * board_stride,
        background_id);
    for (int row = 0; row < problem.n; ++row) {
      const int column = columns[index * problem.n + row];
      text +=
          format_svg_use(constraints.has_given_queen(row, column) ? "given" : "queen", row, column);
    }
    text += "</g>\n";
    if (text.size() >= output_chunk_size) sink(std::exchange(text, {}));
  }
  sink(text + "</svg>\n");
}

}  // namespace

Encoding make_svg_encoding(const EncodingRequest& request) {
  const Problem& problem = request.problem;
  const auto buffered_columns = std::make_shared<std::vector<int>>();
  const auto buffer_solution = [buffered_columns](Columns columns, const Sink& /*sink*/) {
    if (buffered_columns->size() == max_svg_boards * columns.size()) {
      throw_invalid_argument(
          "an SVG sheet holds at most {0} boards, but the board count is at least {1}; "
          "set limit to {0} or less",
          max_svg_boards, max_svg_boards + 1);
    }
    buffered_columns->insert(buffered_columns->end(), columns.begin(), columns.end());
  };
  const auto write_footer = [buffered_columns, problem, constraints = ConstraintTable(problem)](
                                std::uint64_t /*board_count*/, const Sink& sink) {
    write_svg_document(problem, constraints, *buffered_columns, sink);
  };
  return {.write_solution = buffer_solution, .write_footer = write_footer};
}

}  // namespace nqueens::io
