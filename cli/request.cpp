// Parses the command line into a Request with CLI11.

#include <CLI/CLI.hpp>

#include <format>
#include <ranges>

#include "cli/commands.hpp"

namespace nqueens::cli {
namespace {

using StringList = std::vector<std::string>;

// CLI11 parses "[a,b]" as a list and treats a few other arguments as its own markers. Appending a
// NUL byte, which no argument can contain, disables both rules. unescape_argument() removes the
// byte.
std::string escape_argument(const std::string& argument) {
  const bool is_special = argument.ends_with(']') || argument.ends_with("{}") ||
                          argument.ends_with("%%") || argument == "++";
  return is_special ? argument + '\0' : argument;
}

std::string_view unescape_argument(std::string_view argument) {
  return argument.substr(0, argument.find('\0'));
}

void add_option(CLI::App& command, const Option& option) {
  const std::string name = option.flags.substr(option.flags.find(',') + 1);
  const auto parse_value = [option, name](const std::string& text) {
    try {
      option.parse_value(unescape_argument(text));
    } catch (const std::invalid_argument& error) {
      throw_invalid_argument("{}{} {}", name,
                             std::string_view(error.what()).starts_with("must") ? "" : ":",
                             error.what());
    }
  };
  const auto parse_values = [parse_value](const auto& values) {
    std::ranges::for_each(values, parse_value);
  };
  CLI::Option& added_option =
      option.placeholder.empty()
          ? *command.add_flag_callback(option.flags, std::bind_front(parse_value, ""))
      : option.placeholder.ends_with("...")
          ? *command.add_option_function<StringList>(option.flags, parse_values)
          : *command.add_option_function<std::string>(option.flags, parse_value);
  const bool is_positional = !name.starts_with('-');
  const bool has_files = option.placeholder.starts_with("FILE");
  added_option.description(option.help)->required(is_positional && has_files);
  added_option.type_name(option.placeholder.substr(
      0, is_positional ? 0 : option.placeholder.find_last_not_of(",. ") + 1));
  if (option.placeholder.ends_with("..."))
    added_option.allow_extra_args(is_positional || has_files);
  if (option.placeholder.ends_with(",...")) added_option.delimiter(',');
}

void add_command(CLI::App& command, Request& request) {
  const std::string& name = command.get_name();
  for (const Option& option : make_command_options(name, request)) add_option(command, option);
  const auto get_option = [&](const char* flag) { return command.get_option(flag); };
  if (name == "count") get_option("--seconds")->needs("--dry-run");
  if (name == "count") get_option("--no-journal")->excludes("--journal");
  if (name == "estimate") get_option("--samples")->excludes("--seconds");
  if (name == "find" || name == "bench") get_option("--json")->excludes("--format");
  if (name == "bench") get_option("--workload")->excludes("N", "--engine");
}

// Replaces CLI11's error, which lists the unexpected arguments in reverse order and refers to the
// top-level help instead of the command's.
[[noreturn]] void reject_unexpected_argument(const CLI::App& app) {
  const std::vector<CLI::App*> subcommands = app.get_subcommands();
  const std::string first_argument =
      app.remaining_size(true) == 0 ? "" : app.remaining(true).front();
  throw_invalid_argument("the {} '{}' was not expected; see {}{} --help",
                         first_argument.starts_with('-') ? "option"
                         : subcommands.empty()           ? "command"
                                                         : "argument",
                         unescape_argument(first_argument), app.get_name(),
                         subcommands.empty() ? "" : ' ' + subcommands.front()->get_name());
}

// Checks the combinations that neither CLI11 nor the library can check, and selects the default
// format from the output file's name.
void finalize_request(const CLI::App& command, bool is_mpi, Request& request) {
  if (std::ranges::count(request.input_files, "-") + (request.board_file == "-" ? 1 : 0) > 1)
    throw_invalid_argument(
        "standard input ('-') can be read only once, so at most one of the input files and --board "
        "may be '-'");
  if (request.last_n && (!request.board_file.empty() || request.options.journal ||
                         !request.options.done.empty() || request.is_dry_run || is_mpi))
    throw_invalid_argument(
        "a range of N cannot be combined with --board, journals, --dry-run or MPI");
  const CLI::Option* const format_option = command.get_option_no_throw("--format");
  if (format_option == nullptr || format_option->count() > 0 || request.is_json) return;
  if (request.command == "heatmap" || request.command == "bench")
    request.report_format = choose_heatmap_format(request.output_file);
  else
    request.listing.format = choose_format(request.output_file);
}

}  // namespace

std::string format_index_ranges(const std::vector<int>& indices) {
  const auto is_consecutive = [](int left, int right) { return right == left + 1; };
  std::string text;
  for (const auto range : indices | std::views::chunk_by(is_consecutive)) {
    text += (text.empty() ? "" : ",") + std::to_string(range.front());
    if (range.size() > 1) text += '-' + std::to_string(range.back());
  }
  return text;
}

std::string format_shard_selection(const Problem& problem) {
  std::vector indices = problem.extra_shards;
  indices.insert(indices.begin(), problem.shard.value().index);
  return std::format("{}/{}", format_index_ranges(indices), problem.shard.value().count);
}

Request parse_request(int argc, const char* const* argv, bool is_mpi) {
  StringList arguments(argv + std::min(argc, 1), argv + argc);
  const std::string first_argument = arguments.empty() ? "" : arguments.front();
  if (first_argument == "--completions") return {.text = generate_completions(arguments)};
  if (first_argument == "--man-page") return {.text = generate_man_page()};
  if (first_argument == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  Request request;
  CLI::App app(is_mpi ? "Counts the solutions of the n-queens problem on all ranks of an MPI job, "
                        "for N up to 32"
                      : "Counts, lists and checks the solutions of the n-queens problem",
               is_mpi ? "nqueens-mpi" : "nqueens");
  app.set_version_flag("--version", std::format("{} {}", app.get_name(), version()));
  app.require_subcommand(0, 1);
  for (const Option& option : make_command_options("nqueens", request)) add_option(app, option);
  for (const Command& command_entry : std::span(commands).first(is_mpi ? 1 : commands.size())) {
    // fallthrough() accepts the common options after the command as well as before it.
    CLI::App& command = *app.add_subcommand(command_entry.name, command_entry.help)->fallthrough();
    // To reduce start-up time, add options only to commands that appear in the arguments.
    if (std::ranges::contains(arguments, command_entry.name)) add_command(command, request);
  }
  try {
    auto reversed_arguments = arguments | std::views::reverse |
                              std::views::transform(escape_argument) |
                              std::ranges::to<StringList>();
    app.parse(reversed_arguments);
    if (app.get_subcommands().empty())
      throw CLI::ParseError("a command is required, such as count", 1);
    const CLI::App& command = *app.get_subcommands().front();
    request.command = command.get_name();
    if (command.get_option_no_throw("--board") != nullptr && request.input_files.empty() &&
        request.problem.n == 0 && request.board_file.empty())
      throw CLI::ParseError("N is required unless --board is specified", 1);
  } catch (const std::invalid_argument&) {
    // The value of an unknown option is parsed as N. Report the unknown option, not the invalid N.
    if (app.remaining_size(true) > 0 && app.remaining(true)[0].starts_with('-'))
      reject_unexpected_argument(app);
    throw;
  } catch (const CLI::CallForHelp&) {
    return {.text = app.help()};
  } catch (const CLI::CallForVersion& version_request) {
    return {.text = std::format("{}\n", version_request.what())};
  } catch (const CLI::ExtrasError&) {
    reject_unexpected_argument(app);
  } catch (const CLI::ParseError& error) {
    throw_invalid_argument("{}; see {} --help", error.what(), app.get_name());
  }
  finalize_request(*app.get_subcommands().front(), is_mpi, request);
  return request;
}

}  // namespace nqueens::cli
