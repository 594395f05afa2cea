// The commands that write boards or heat maps: list, heatmap, sample and find.

#include <climits>
#include <cstdlib>
#include <format>
#include <utility>

#include "cli/json.hpp"
#include "cli/monitor.hpp"

namespace nqueens::cli {
namespace {

std::string_view get_environment_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Calls `write_boards`, which returns whether a solution exists, and returns the exit status. A
// non-empty `notice` is printed on standard error before the first output.
int write_boards_with_notice(
    const Context& context, std::string notice,
    const std::function<bool(const Listing&, const Sink&, const Options&)>& write_boards) {
  Monitor monitor(context);
  const auto write_output = [&](std::string_view bytes) {
    monitor.clear_progress_bar();
    if (!notice.empty()) print_diagnostic(std::exchange(notice, ""));
    context.output.write_bytes(bytes);
  };
  if (write_boards(make_listing_options(context), write_output, monitor.make_options()))
    return exit_success;
  monitor.print_message("there is no solution");
  return exit_failure;
}

}  // namespace

Listing make_listing_options(const Context& context) {
  Listing listing = context.request.listing;
  listing.max_bytes = context.output.read_free_bytes().value_or(no_limit);
  // A timeout does not wait for a blocked write. Pipe writes of at most PIPE_BUF bytes are atomic,
  // so the reader never receives a partial solution.
  if (context.request.timeout_seconds && context.output.is_pipe()) listing.piece_size = PIPE_BUF;
  if (!context.output.is_terminal()) return listing;
  if (listing.format == Format::binary || listing.format == Format::npy)
    throw_invalid_argument(
        "the binary format '{}' cannot be written to a terminal; use -o FILE or a pipe",
        name(listing.format));
  listing.colour =
      get_environment_variable("NO_COLOR").empty() && get_environment_variable("TERM") != "dumb";
  return listing;
}

int run_list(const Context& context) {
  const auto write_output = [&](std::string_view bytes) { context.output.write_bytes(bytes); };
  write_solutions(context.request.problem, make_listing_options(context), write_output,
                  Monitor(context).make_options());
  return exit_success;
}

int run_heatmap(const Context& context) {
  const Request& request = context.request;
  const Heatmap map = heatmap(request.problem, Monitor(context).make_options());
  context.output.write_bytes(to_string(map, request.problem, request.report_format));
  return exit_success;
}

int run_sample(const Context& context) {
  const Request& request = context.request;
  const Sampling sampling{request.sampling.count, context.seed};
  const std::string notice = std::format("to repeat this sample, add --seed {}", context.seed);
  const auto write_boards = std::bind_front(write_sample, std::cref(request.problem), sampling);
  return write_boards_with_notice(context, request.seed ? "" : notice, write_boards);
}

int run_find(const Context& context) {
  const Request& request = context.request;
  if (!request.is_json)
    return write_boards_with_notice(
        context, "", std::bind_front(write_one_solution, std::cref(request.problem)));
  FindReport report = find_with_report(request.problem, Monitor(context).make_options());
  if (report.columns && !request.listing.zero_based) {
    for (int& column : *report.columns) ++column;
  }
  Json json = make_problem_json(request.problem, request.board_file);
  json["solution"] = report.columns ? Json(*report.columns) : Json();
  add_execution_fields(json, report.method, report);
  context.output.write_bytes(serialize_json_line(std::move(json)));
  return report.columns ? exit_success : exit_failure;
}

}  // namespace nqueens::cli
