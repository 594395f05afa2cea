#pragma once

// The parsed command line, and the functions that use the table of options.

#include <ranges>

#include "core/invalid_argument.hpp"
#include "core/join_text.hpp"
#include "nqueens/nqueens.hpp"

namespace nqueens::cli {

/// `heatmap` and `bench` have the same output formats: text, CSV, JSON and SVG.
using ReportFormat = HeatmapFormat;

/// The parameters that `bench` varies. An empty list selects the default.
struct BenchSweep {
  std::string workload{};
  std::vector<int> board_sizes{};
  std::vector<Engine> engines{};
  std::vector<int> thread_counts{};
  std::vector<Simd> simd_targets{};
  int repetitions = 0;
  Device device{};
};

/// The parsed command line.
struct Request {
  /// If `command` is empty, the program only prints `text`, such as its help.
  std::string command{};
  std::string text{};
  Problem problem{};
  Options options{};
  /// If set, `count` runs for each n from `problem.n` to `last_n` inclusive.
  std::optional<int> last_n{};
  Estimation estimation{};
  Sampling sampling{};
  Listing listing{};
  ReportFormat report_format = ReportFormat::text;
  Reading reading{};
  Merge merge{};
  Audit audit{};
  BenchSweep sweep{};
  /// The seed of an estimate, a sample or an audit.
  std::optional<std::uint64_t> seed{};
  std::optional<double> timeout_seconds{};
  /// `board_file` is the --board file and `output_file` is the result file. The name "-" selects
  /// standard input and standard output respectively.
  std::string board_file{};
  std::string output_file = "-";
  /// The board files of `verify` and `convert`.
  std::vector<std::string> input_files{};
  bool should_check_completeness = false;
  bool is_dry_run = false;
  bool is_journal_disabled = false;
  bool is_json = false;
  bool should_print_time = false;
  /// If std::nullopt, the progress bar is shown only on a terminal.
  std::optional<bool> should_show_progress{};
};

/// One entry in the table of command-line options.
struct Option {
  /// The commands that accept the option, separated by spaces. The name "nqueens" marks a global
  /// option, which may precede the command.
  std::string command_names;
  /// The option's names, such as "-t,--threads", or the name of a positional argument.
  std::string flags;
  /// The value's placeholder, or empty for a flag. The suffix " ..." lets the option repeat, and
  /// ",..." also accepts a comma-separated list. "FILE ..." accepts several consecutive arguments,
  /// and a positional "FILE" is required.
  std::string placeholder;
  std::string help;
  /// Parses one value and stores it in the Request.
  std::function<void(std::string_view text)> parse_value;
};

/// Returns the options of `command`. Their `parse_value` callbacks write to `request`.
std::vector<Option> make_command_options(std::string_view command, Request& request);

/// Parses the command line. Throws std::invalid_argument for a usage error. With `is_mpi`, `count`
/// is the only command.
Request parse_request(int argc, const char* const* argv, bool is_mpi = false);

/// Formats increasing `indices` in the syntax of `--shard` and `sbatch --array`, such as "0-3,7".
std::string format_index_ranges(const std::vector<int>& indices);

/// Returns the shards of `problem`, such as "1-3/4". `problem.shard` must be set.
std::string format_shard_selection(const Problem& problem);

std::string generate_man_page();

/// Returns the shell completions for the last of `arguments`, which end at the cursor: one line
/// "word:help" per candidate, or "/" to request file name completion.
std::string generate_completions(const std::vector<std::string>& arguments);

/// Returns engines() plus Engine::orbits, which requires a symmetry.
inline std::vector<Engine> list_all_engines() {
  std::vector<Engine> all_engines = engines();
  all_engines.push_back(Engine::orbits);
  return all_engines;
}

/// Returns the names of `values` (engines, formats or SIMD targets), joined by `separator`.
template <class Enum>
std::string join_names(const std::vector<Enum>& values, std::string_view separator) {
  return join_text(values | std::views::transform([](Enum value) { return name(value); }),
                   separator);
}

}  // namespace nqueens::cli
