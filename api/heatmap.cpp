#include "io/write/heatmap.hpp"
#include "api/expected_time.hpp"
#include "api/name_table.hpp"
#include "api/request.hpp"
#include "api/short_calls.hpp"
#include "core/board/constraints.hpp"
#include "core/board/published.hpp"
#include "core/format_text.hpp"
#include "core/invalid_argument.hpp"
#include "parallel/count/counts.hpp"

namespace nqueens {
namespace {

constexpr api::NameTable<HeatmapFormat, 4, std::string (*)(const Heatmap&, const Problem&)>
    heatmap_writers{"format",
                    {{{HeatmapFormat::text, "text", io::format_heatmap_text},
                      {HeatmapFormat::csv, "csv", io::format_heatmap_csv},
                      {HeatmapFormat::json, "json", io::format_heatmap_json},
                      {HeatmapFormat::svg, "svg", io::format_heatmap_svg}}}};

void check_line_sums(const Heatmap& result) {
  for (int line = 0; line < result.n; ++line) {
    Count row_sum;
    Count column_sum;
    for (int cross_line = 0; cross_line < result.n; ++cross_line) {
      row_sum += result.at(line, cross_line);
      column_sum += result.at(cross_line, line);
    }
    if (row_sum == result.total && column_sum == result.total) continue;
    throw Mismatch(format_text(
        "MISMATCH: row {0} has {1} solutions and column {0} has {2}, but the total is {3}",
        line + 1, to_string(row_sum), to_string(column_sum), to_string(result.total)));
  }
}

Heatmap compute_heatmap(const core::CheckedRequest& request) {
  const bool is_full_board = core::is_unfiltered(request.problem);
  api::report_time_estimate(request,
                            is_full_board ? api::Operation::heatmap : api::Operation::list);
  const parallel::SquareCounts square_counts =
      request.engine == Engine::split && is_full_board
          ? parallel::count_squares_by_joins(request)
          : parallel::count_squares_by_enumeration(request);
  Heatmap result{request.problem.n, core::convert_to_count(square_counts.back())};
  std::transform(square_counts.begin(), square_counts.end() - 1, std::back_inserter(result.counts),
                 core::convert_to_count);
  check_line_sums(result);
  if (is_full_board && request.board.is_unconstrained())
    core::check_against_published_count(result.n, false, result.total);
  return result;
}

}  // namespace

Heatmap heatmap(const Problem& problem, const Options& options) {
  return api::execute_search(api::Operation::heatmap, problem, options, compute_heatmap);
}

std::optional<Heatmap> api::try_heatmap(const Problem& problem, const Options& options) {
  return try_search(Operation::heatmap, problem, options, compute_heatmap);
}

std::string to_string(const Heatmap& heatmap, const Problem& problem, HeatmapFormat format) {
  if (core::validate_board_size(problem.n) != heatmap.n ||
      std::ssize(heatmap.counts) != heatmap.n * heatmap.n)
    throw_invalid_argument("the heat map has n = {} and {} counts, but the problem has n = {}",
                           heatmap.n, heatmap.counts.size(), problem.n);
  return heatmap_writers[format].payload(heatmap, problem);
}

std::string_view name(HeatmapFormat format) { return heatmap_writers[format].name; }
HeatmapFormat parse_heatmap_format(std::string_view name) {
  return heatmap_writers.parse_name(name);
}

}  // namespace nqueens
