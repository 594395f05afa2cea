#include "io/write/heatmap.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/format_text.hpp"
#include "core/join_text.hpp"
#include "core/uint128.hpp"
#include "io/write/constraint_table.hpp"

namespace nqueens::io {
namespace {

// Returns a string for each row of `map`. Each count is right-aligned to `width` and enclosed in
// `quote`, and `separator` separates the counts.
std::vector<std::string> format_heatmap_rows(const Heatmap& map, std::string_view quote,
                                             std::string_view separator, std::size_t width = 0) {
  std::vector<std::string> rows(map.n);
  for (int square = 0; square < map.n * map.n; ++square) {
    rows[square / map.n] +=
        format_text("{0}{1}{2:>{3}}{1}", square % map.n == 0 ? "" : separator, quote,
                    to_string(map.counts[square]), std::max<std::size_t>(width, 1));
  }
  return rows;
}

std::string format_squares_json(std::string_view key, const std::vector<Square>& squares) {
  std::vector<std::string> pairs;
  pairs.reserve(squares.size());
  for (const auto [row, column] : squares)
    pairs.push_back(format_text("[{},{}]", row + 1, column + 1));
  return squares.empty() ? "" : format_text(R"("{}":[{}],)", key, join_text(pairs, ","));
}

// The RGB stops of the colour scale. They go from light to dark, so that the order is visible in
// greyscale and to colour-blind readers.
constexpr std::array<std::array<double, 3>, 4> scale_stops{
    {{253, 246, 216}, {246, 176, 76}, {200, 56, 48}, {64, 12, 64}}};

std::string interpolate_colour(double fraction) {
  const double position = fraction * (scale_stops.size() - 1);
  const std::size_t lower_stop =
      std::min(static_cast<std::size_t>(position), scale_stops.size() - 2);
  std::string colour = "#";
  for (int channel = 0; channel < 3; ++channel) {
    const double level =
        std::lerp(scale_stops[lower_stop][channel], scale_stops[lower_stop + 1][channel],
                  position - static_cast<double>(lower_stop));
    colour += format_text("{:02x}", std::lround(level));
  }
  return colour;
}

// Returns the minimum and maximum counts of the colour scale. It excludes given queens, which are
// in every solution and would compress the scale, and squares with a count of 0, which are grey.
std::pair<Count, Count> get_scale_range(const Heatmap& map, const ConstraintTable& constraints) {
  std::vector<Count> scale_counts;
  for (int square = 0; square < map.n * map.n; ++square) {
    if (map.counts[square] != 0 && !constraints.has_given_queen(square / map.n, square % map.n))
      scale_counts.push_back(map.counts[square]);
  }
  if (scale_counts.empty()) return {};
  const auto [min_count, max_count] = std::ranges::minmax(scale_counts);
  return {min_count, max_count};
}

std::string draw_legend_entry(int left, int top, std::string_view colour, std::string_view label) {
  return format_text(
      R"(<rect x="{}" y="{}" width="18" height="18" fill="{}"/><text x="{}" y="{}">{}</text>)"
      "\n",
      left, top, colour, left + 24, top + 14, label);
}

std::string draw_legend_scale(Count min_count, Count max_count, int left, int top, int height) {
  std::string text = R"(<linearGradient id="scale" x1="0" y1="1" x2="0" y2="0">)";
  for (std::size_t stop = 0; stop < scale_stops.size(); ++stop) {
    const double fraction = static_cast<double>(stop) / (scale_stops.size() - 1);
    text += format_text(R"(<stop offset="{:.3f}" stop-color="{}"/>)", fraction,
                        interpolate_colour(fraction));
  }
  return text + format_text(R"svg(</linearGradient>
<rect x="{0}" y="{2}" width="18" height="{3}" fill="url(#scale)"/>
<text x="{1}" y="{2}" dy="11">{4}</text>
<text x="{1}" y="{5}">{6}</text>
)svg",
                            left, left + 24, top, height, to_string(max_count), top + height,
                            to_string(min_count));
}

}  // namespace

std::string format_heatmap_text(const Heatmap& map, const Problem& /*problem*/) {
  return format_text(
      "{}\n",
      join_text(format_heatmap_rows(map, "", " ", to_string(std::ranges::max(map.counts)).size()),
                "\n"));
}

std::string format_heatmap_csv(const Heatmap& map, const Problem& /*problem*/) {
  return format_text("{}\n", join_text(format_heatmap_rows(map, "", ","), "\n"));
}

std::string format_heatmap_json(const Heatmap& map, const Problem& problem) {
  return format_text(R"({{"n":{},{}{}"count":"{}","counts":[[{}]]}})"
                     "\n",
                     map.n, format_squares_json("queens", problem.queens),
                     format_squares_json("blocked", problem.blocked), to_string(map.total),
                     join_text(format_heatmap_rows(map, "\"", ","), "],["));
}

std::string format_heatmap_svg(const Heatmap& map, const Problem& problem) {
  constexpr int margin = 12;
  constexpr int top = 36;
  const int square_pixels = 480 / map.n;
  const int board_pixels = square_pixels * map.n;
  const ConstraintTable constraints(problem);
  const auto [min_count, max_count] = get_scale_range(map, constraints);
  const auto subtract_min_count = [base = core::convert_to_uint128(min_count)](Count count) {
    return static_cast<double>(core::convert_to_uint128(count) - base);
  };

  std::string text = format_text(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="13">
<rect width="{0}" height="{1}" fill="#fff"/>
<text x="{2}" y="23">Solutions with a queen on each square, of {3} for n = {4}</text>
)svg",
      board_pixels + 3 * margin + 24 + 9 * std::max<std::size_t>(9, to_string(max_count).size()),
      top + board_pixels + margin, margin, to_string(map.total), map.n);
  for (int square = 0; square < map.n * map.n; ++square) {
    const int row = square / map.n;
    const int column = square % map.n;
    std::string colour = constraints.has_given_queen(row, column) ? "#2459b3" : "#ddd";
    if (map.counts[square] != 0 && !constraints.has_given_queen(row, column)) {
      colour = interpolate_colour(max_count == min_count ? 1
                                                         : subtract_min_count(map.counts[square]) /
                                                               subtract_min_count(max_count));
    }
    text += format_text(
        R"(<rect x="{0}" y="{1}" width="{2}" height="{2}" fill="{3}"><title>{4},{5}: {6}</title></rect>)"
        "\n",
        margin + column * square_pixels, top + row * square_pixels, square_pixels, colour, row + 1,
        column + 1, to_string(map.counts[square]));
  }
  const int left = 2 * margin + board_pixels;
  int bottom = top + board_pixels;
  if (!problem.queens.empty()) {
    bottom -= 24;
    text += draw_legend_entry(left, bottom + 6, "#2459b3", "given queen");
  }
  if (std::ranges::min(map.counts) == 0) {
    bottom -= 24;
    text += draw_legend_entry(left, bottom + 6, "#ddd", "0");
  }
  if (max_count != 0) text += draw_legend_scale(min_count, max_count, left, top, bottom - top);
  return text + "</svg>\n";
}

}  // namespace nqueens::io
