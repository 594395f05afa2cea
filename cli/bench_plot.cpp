// The SVG format of `bench`: a plot of the speed-up against the thread count.

#include <cmath>
#include <format>
#include <map>
#include <numeric>

#include "cli/bench_report.hpp"
#include "cli/escaping.hpp"

namespace nqueens::cli {
namespace {

// The layout, in pixels. The legend and the captions are below the plot area.
constexpr int image_width = 720;
constexpr int plot_left = 70;
constexpr int plot_right = 690;
constexpr int plot_top = 50;
constexpr int plot_bottom = 410;
constexpr int legend_top = 475;
constexpr int text_line_height = 20;

constexpr auto series_colours =
    std::to_array<std::string_view>({"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                                     "#56b4e9", "#000000", "#7b3294", "#8c510a"});
constexpr std::string_view linear_scaling_style = R"(stroke="#888" stroke-dasharray="6 4")";

// A linear axis from 0 to a multiple of `tick_step`, which is 1, 2 or 5 times a power of 10.
struct PlotAxis {
  PlotAxis(double max_value, int start_pixel, int end_pixel) : origin_pixel(start_pixel) {
    constexpr int max_tick_count = 10;
    for (int index = 0; tick_step * max_tick_count < max_value; ++index)
      tick_step = index % 3 == 1 ? tick_step * 5 / 2 : tick_step * 2;
    last_tick = tick_step * static_cast<int>(std::ceil(max_value / tick_step));
    pixels_per_unit = static_cast<double>(end_pixel - start_pixel) / last_tick;
  }

  [[nodiscard]] double to_pixel(double value) const {
    return origin_pixel + value * pixels_per_unit;
  }

  int origin_pixel;
  int tick_step = 1;
  int last_tick;
  double pixels_per_unit;
};

std::string draw_plot_text(double x, double y, std::string_view text,
                           std::string_view attributes = "") {
  return std::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes,
                     escape_xml_text(text));
}

std::string draw_plot_line(double x1, double y1, double x2, double y2, std::string_view style) {
  return std::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" {}/>\n", x1, y1, x2, y2, style);
}

std::string draw_plot_axes(const PlotAxis& x_axis, const PlotAxis& y_axis, int base_thread_count) {
  constexpr std::string_view grid_style = R"(stroke="#ddd")";
  constexpr std::string_view centred = R"(text-anchor="middle")";
  std::string svg;
  for (int tick = 0; tick <= x_axis.last_tick; tick += x_axis.tick_step) {
    const double x = x_axis.to_pixel(tick);
    svg += draw_plot_line(x, plot_top, x, plot_bottom, grid_style) +
           draw_plot_text(x, plot_bottom + 18, std::to_string(tick), centred);
  }
  for (int tick = 0; tick <= y_axis.last_tick; tick += y_axis.tick_step) {
    const double y = y_axis.to_pixel(tick);
    svg += draw_plot_line(plot_left, y, plot_right, y, grid_style) +
           draw_plot_text(plot_left - 8, y + 4, std::to_string(tick), R"(text-anchor="end")");
  }
  return svg +
         draw_plot_text(std::midpoint(plot_left, plot_right), plot_bottom + 40, "threads",
                        centred) +
         draw_plot_text(-std::midpoint(plot_top, plot_bottom), 25,
                        std::format("speed-up over {} thread{}", base_thread_count,
                                    base_thread_count == 1 ? "" : "s"),
                        R"svg(text-anchor="middle" transform="rotate(-90)")svg");
}

// Draws the rows of the series `series_name`, in increasing order of their thread counts.
std::string draw_plot_series(const BenchReport& report, std::string_view series_name,
                             std::string_view colour, const PlotAxis& x_axis,
                             const PlotAxis& y_axis) {
  std::multimap<int, double> scaling_by_thread_count;
  for (const Measurement& row : report.rows) {
    if (row.format_series_name() == series_name)
      scaling_by_thread_count.emplace(row.requested_threads, row.scaling);
  }
  std::string points;
  std::string markers;
  for (const auto& [thread_count, scaling] : scaling_by_thread_count) {
    const double x = x_axis.to_pixel(thread_count);
    const double y = y_axis.to_pixel(scaling);
    points += std::format("{:.1f},{:.1f} ", x, y);
    markers +=
        std::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3.5\" fill=\"{}\"/>\n", x, y, colour);
  }
  return std::format("<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"2\"/>\n{}",
                     points, colour, markers);
}

std::vector<std::string> make_plot_captions(const BenchReport& report) {
  std::vector<std::string> captions;
  if (!report.label.empty()) captions.push_back(report.label);
  if (!report.workload.empty()) captions.push_back(format_bench_score(report));
  captions.push_back(std::format("{}, {} threads", report.cpu, default_threads()));
  for (const std::string& gpu_name : report.find_best_row().list_gpu_names())
    captions.push_back(gpu_name);
  captions.push_back(std::format("nqueens {}, {}", version(), report.compiler));
  return captions;
}

}  // namespace

std::string format_bench_svg(const BenchReport& report) {
  const int base_thread_count = report.rows.front().requested_threads;
  int max_thread_count = 0;
  double max_scaling = 0;
  std::vector<std::string> series_names;
  for (const Measurement& row : report.rows) {
    max_thread_count = std::max(max_thread_count, row.requested_threads);
    max_scaling = std::max(max_scaling, row.scaling);
    if (!std::ranges::contains(series_names, row.format_series_name()))
      series_names.push_back(row.format_series_name());
  }
  const double linear_scaling = static_cast<double>(max_thread_count) / base_thread_count;
  const PlotAxis x_axis(max_thread_count, plot_left, plot_right);
  const PlotAxis y_axis(std::max(max_scaling, linear_scaling), plot_bottom, plot_top);

  std::string body =
      draw_plot_text(plot_left, 30, "nqueens bench: thread scaling", R"(font-size="17")") +
      draw_plot_axes(x_axis, y_axis, base_thread_count) +
      draw_plot_line(plot_left, plot_bottom, x_axis.to_pixel(max_thread_count),
                     y_axis.to_pixel(linear_scaling), linear_scaling_style);
  int text_y = legend_top;
  const auto add_legend_entry = [&](std::string_view text, std::string_view style) {
    body += draw_plot_line(plot_left, text_y - 4, plot_left + 26, text_y - 4, style) +
            draw_plot_text(plot_left + 34, text_y, text);
    text_y += text_line_height;
  };
  for (std::size_t index = 0; index < series_names.size(); ++index) {
    const std::string_view colour = series_colours[index % series_colours.size()];
    body += draw_plot_series(report, series_names[index], colour, x_axis, y_axis);
    add_legend_entry(series_names[index], std::format(R"(stroke="{}" stroke-width="2")", colour));
  }
  add_legend_entry("linear scaling", linear_scaling_style);
  for (const std::string& caption : make_plot_captions(report)) {
    text_y += text_line_height;
    body += draw_plot_text(plot_left, text_y, caption);
  }
  return std::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="13">
<rect width="{0}" height="{1}" fill="white"/>
{2}</svg>
)",
      image_width, text_y + text_line_height, body);
}

}  // namespace nqueens::cli
