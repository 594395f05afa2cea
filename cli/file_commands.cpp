// The commands and options that read files of boards: verify, convert and --board.

#include <format>
#include <fstream>
#include <iostream>

#include "cli/json.hpp"
#include "cli/monitor.hpp"

namespace nqueens::cli {
namespace {

std::string format_input_name(const std::string& name) {
  return name == "-" ? "standard input" : "'" + name + "'";
}

std::string format_quantity(std::uint64_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void print_read_report(const std::string& name, const ReadReport& report,
                       std::string_view suffix = "") {
  print_diagnostic(std::format("read {} as {}, and left out {}{}", format_input_name(name),
                               report.form, format_quantity(report.lines_left_out, "line"),
                               suffix));
}

// Calls `read_stream` with the file `name`, or with standard input for "-". Prefixes the message of
// any std::invalid_argument with the input's name.
auto read_input(const std::string& name, const auto& read_stream) try {
  if (name == "-") {
    std::ios::sync_with_stdio(false);  // Otherwise a read error looks like end of file.
    return read_stream(std::cin);
  }
  std::ifstream file(name, std::ios::binary);
  if (!file) throw_invalid_argument("{}", std::generic_category().message(errno));
  if (std::filesystem::is_directory(name)) throw_invalid_argument("the path is a directory");
  return read_stream(file);
} catch (const std::invalid_argument& error) {
  throw_invalid_argument("{}: {}", format_input_name(name), error.what());
}

Reading make_reading_options(const Request& request) {
  Reading reading = request.reading;
  reading.n = request.problem.n;
  return reading;
}

std::string format_verify_result(const Request& request, const Verdict& verdict,
                                 const Json& files) {
  if (!request.is_json && !verdict.is_valid)
    return "invalid: " + sanitize_text(verdict.fault) + '\n';
  if (!request.is_json)
    return std::format("valid{}: {} {}\n", request.should_check_completeness ? " and complete" : "",
                       format_quantity(verdict.boards, "board"),
                       verdict.n == 0 ? "of several sizes" : std::format("for n = {}", verdict.n));
  Json json = make_problem_json(request.problem, request.board_file);
  json.update({{"n", verdict.n}, {"valid", verdict.is_valid}});
  if (request.should_check_completeness) json["complete"] = verdict.is_valid;
  json["boards"] = verdict.boards;
  if (!verdict.is_valid) json["fault"] = verdict.fault;
  if (verdict.line != 0) json["line"] = verdict.line;
  if (!verdict.attackers.empty()) json["attackers"] = verdict.attackers;
  json["files"] = files;
  return serialize_json_line(json);
}

}  // namespace

void add_board_file(Request& request) {
  Problem& problem = request.problem;
  const auto [board, report] = read_input(request.board_file, [&](std::istream& input) {
    return read_problem_with_report(input, make_reading_options(request));
  });
  print_read_report(
      request.board_file, report,
      std::format(": n = {}, {}, {}", board.n, format_quantity(board.queens.size(), "queen"),
                  format_quantity(board.blocked.size(), "block")));
  problem.n = board.n;
  problem.queens.append_range(board.queens);
  problem.blocked.append_range(board.blocked);
}

int run_verify(const Context& context) {
  const Request& request = context.request;
  Monitor monitor(context);
  Verifier verifier(request.problem, request.should_check_completeness, monitor.make_options());
  std::vector<std::pair<std::string, ReadReport>> reports;
  for (const std::string& name : request.input_files) {
    const auto add_input = [&](std::istream& input) {
      return verifier.add(input, request.reading);
    };
    if (!verifier.has_failed()) reports.emplace_back(name, read_input(name, add_input));
  }
  Verdict verdict = verifier.verdict();
  monitor.clear_progress_bar();
  Json files;
  for (const auto& [name, report] : reports) {
    print_read_report(name, report);
    files.push_back(
        {{"name", name}, {"form", report.form}, {"lines_left_out", report.lines_left_out}});
  }
  if (verifier.has_failed() && request.input_files.size() > 1)
    verdict.fault = format_input_name(reports.back().first) + ": " + verdict.fault;
  context.output.write_bytes(format_verify_result(request, verdict, files));
  return verdict.is_valid ? exit_success : exit_failure;
}

int run_convert(const Context& context) {
  const Request& request = context.request;
  const Listing listing = make_listing_options(context);
  const auto write_output = [&](std::string_view bytes) { context.output.write_bytes(bytes); };
  print_read_report(request.input_files.front(),
                    read_input(request.input_files.front(), [&](std::istream& input) {
                      return convert(input, make_reading_options(request), listing, write_output,
                                     Monitor(context).make_options());
                    }));
  return exit_success;
}

}  // namespace nqueens::cli
