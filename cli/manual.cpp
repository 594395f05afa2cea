// Generates the man page and the completions from the table of options, so they match the parser.

#include <format>
#include <sstream>

#include "cli/bench_sweep.hpp"
#include "cli/commands.hpp"

namespace nqueens::cli {
namespace {

constexpr std::string_view man_page_template = R"(.TH NQUEENS 1 "" "nqueens {}"
.nh
.ad l
.SH NAME
nqueens - counts, lists and checks the solutions of the n-queens problem
.SH SYNOPSIS
\fBnqueens\fR \fICOMMAND\fR [\fIARGUMENT\fR...] [\fIOPTION\fR...]
.SH COMMANDS
{}.SH COMMON OPTIONS
{}.IP "\fB-h,--help\fR and \fB--version\fR"
Print the help of the program or of a command, and the version.
.SH EXIT STATUS
.IP 0
Success. A count of 0 and an empty list are results too.
.IP 1
A negative answer or a failure: no solution to find or sample, an invalid board, a failed check,
a file that cannot be written.
.IP 2
Invalid usage, or input that cannot be read.
.IP 3
The journals given to \fBmerge\fR lack some units.
.IP 4
The \fB--timeout\fR expired.
.IP "128 + signal"
Stopped by SIGINT (130), a closed pipe (141), SIGTERM (143), SIGHUP, SIGUSR1, SIGUSR2 or SIGXCPU.
On SIGINT the process is terminated by the signal, so that Ctrl-C also ends a shell's loop.
.SH ENVIRONMENT
Unless \fBNO_COLOR\fR is empty, the format \fBpretty\fR uses no colour.
.SH EXAMPLES
.nf
nqueens count 23 --journal q23.journal
nqueens list 8 --unique -o eight.svg
nqueens find 8 --queen 4,4 --block 1,1 --format pretty
nqueens list 10 | nqueens verify - --complete
nqueens bench --workload small --threads 1..8 -o scaling.svg
)";

std::string format_man_entries(std::string_view command) {
  Request unused_request;
  std::string text;
  for (const auto& [command_names, flags, placeholder, help, parse_value] :
       make_command_options(command, unused_request)) {
    const std::string bold_flags = flags.starts_with('-') ? "\\fB" + flags + ' ' : "";
    if (!command_names.ends_with("nqueens") || command == "nqueens")
      text += std::format(".TP\n{}\\fI{}\\fR\n{}.\n", bold_flags, placeholder, help);
  }
  return text;
}

std::string list_value_completions(std::string_view placeholder) {
  if (placeholder == "ENGINE") return join_names(list_all_engines(), "\n") + '\n';
  if (placeholder == "ENGINE,...") return "all\n" + join_names(engines(), "\n") + '\n';
  if (placeholder == "WORKLOAD") return join_workload_names("\n") + '\n';
  if (placeholder.starts_with("TARGET")) return join_names(simd_targets(), "\n") + '\n';
  if (placeholder.starts_with("FILE")) return "/\n";
  if (placeholder == "MAP" || placeholder == "REPORT") return "text\ncsv\njson\nsvg\n";
  return placeholder == "FORMAT" ? join_names(formats(), "\n") + '\n' : "";
}

}  // namespace

std::string generate_man_page() {
  std::string command_sections;
  for (const Command& command : commands)
    command_sections += std::format(".SS {}\n{}.\n{}", command.name, command.help,
                                    format_man_entries(command.name));
  std::string escaped;
  for (const char character :
       std::format(man_page_template, version(), command_sections, format_man_entries("nqueens")))
    escaped += character == '-' ? "\\-" : std::string(1, character);
  return escaped;
}

std::string generate_completions(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2) return "";
  const auto last_argument = arguments.end() - 1;
  const auto command_iter = std::find_first_of(
      arguments.begin(), last_argument, commands.begin(), commands.end(),
      [](const std::string& argument, const Command& command) { return argument == command.name; });
  Request unused_request;
  std::string lines = last_argument->starts_with('-') ? "--help:Print the help\n" : "";
  for (const Option& option : make_command_options(
           command_iter == last_argument ? "nqueens" : *command_iter, unused_request)) {
    if (!option.flags.starts_with('-') && !last_argument->starts_with('-'))
      lines = list_value_completions(option.placeholder);
    std::istringstream flags(option.flags.starts_with('-') ? option.flags : "");
    for (std::string flag; std::getline(flags, flag, ',');) {
      if (flag == last_argument[-1] && !option.placeholder.empty())
        return list_value_completions(option.placeholder);
      if (last_argument->starts_with('-')) lines += std::format("{}:{}\n", flag, option.help);
    }
  }
  for (const Command& command :
       std::span(commands).first(command_iter == last_argument ? commands.size() : 0))
    lines += std::format("{}:{}\n", command.name, command.help);
  return lines;
}

}  // namespace nqueens::cli
