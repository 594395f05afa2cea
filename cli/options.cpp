// The table of options, from which the parser, help, man page and completions are generated.

#include <format>

#include "cli/bench_sweep.hpp"
#include "cli/values.hpp"
#include "core/parse_number.hpp"

namespace nqueens::cli {
namespace {

using ValueParser = decltype(Option::parse_value);

// Returns a callback that assigns `parse(text)` to `target`, or appends it if `target` is a list.
ValueParser bind_parser(auto& target, auto parse) {
  if constexpr (requires { target.push_back(parse("")); })
    return [&target, parse](Text text) { target.push_back(parse(text)); };
  else
    return [&target, parse](Text text) { target = parse(text); };
}

template <class Number = std::uint64_t>
ValueParser bind_integer_parser(auto& target, std::uint64_t min_value,
                                std::uint64_t max_value = no_limit) {
  return bind_parser(target, [=](Text text) {
    return static_cast<Number>(parse_integer(text, min_value, max_value));
  });
}

ValueParser bind_text_parser(auto& target) {
  return bind_parser(target, [](Text text) { return std::string(text); });
}

ValueParser bind_flag_parser(auto& target, bool value = true) {
  return bind_parser(target, [value](Text /*none*/) { return value; });
}

Option make_size_option(std::string command_names, Request& request, int max_board_size,
                        Text range_description) {
  const bool is_range_allowed = command_names == "count";
  const auto parse_board_size = [=, &request](Text text) {
    int n = parse_number<int>(text).value_or(0);
    if (is_range_allowed && text.contains("..")) {
      const auto [first_n, last_n] = parse_integer_range(text, max_n);
      n = first_n;
      request.last_n = last_n;
    }
    request.problem.n = n;
    if (n < 1 || n > max_board_size)
      throw_invalid_argument("must be an integer {}, not '{}'", range_description, text);
  };
  return {std::move(command_names), "N", "N",
          std::format("The board size, {}{}", range_description,
                      is_range_allowed ? ", or a range such as 1..20" : ""),
          parse_board_size};
}

// Returns a callback that appends an integer, or each integer of a range, to `values`.
ValueParser bind_range_parser(std::vector<int>& values, int max_value) {
  return [&values, max_value](Text text) {
    if (!text.contains("..")) {
      values.push_back(parse_integer(text, 1, max_value));
      return;
    }
    for (auto [value, last_value] = parse_integer_range(text, max_value); value <= last_value;
         ++value)
      values.push_back(value);
  };
}

// Returns a callback that appends one engine to `selected_engines`, or engines() for "all".
ValueParser bind_engine_list_parser(std::vector<Engine>& selected_engines) {
  return [&selected_engines](Text text) {
    for (const Engine engine : text == "all" ? engines() : std::vector{parse_engine(text)})
      selected_engines.push_back(engine);
  };
}

}  // namespace

std::vector<Option> make_command_options(std::string_view command, Request& request) {
  Problem& problem = request.problem;
  Options& options = request.options;
  BenchSweep& sweep = request.sweep;
  const std::string search_commands = "count list find heatmap sample";
  const std::string board_commands = search_commands + " estimate verify";
  const std::string input_commands = board_commands + " convert";
  const std::string output_commands = "list find sample convert";
  const std::string all_commands = input_commands + " merge audit nqueens";
  const std::string default_format_help =
      " (default: from the file extension, or the first listed)";
  constexpr int max_published_n = 29;  // The largest n whose count is published.
  const Text constrained_range_help =
      "from 1 to 64 (to 1000000 if at most 64 rows lack a given queen)";
  std::vector<Option> table{
      make_size_option("count", request, max_constrained_n, constrained_range_help),
      make_size_option("list", request, max_constrained_n, constrained_range_help),
      make_size_option("find", request, max_huge_n,
                       "from 1 to 100000000 (to 1000000 with constraints)"),
      make_size_option("heatmap sample", request, max_n, "from 1 to 64"),
      make_size_option("estimate", request, max_estimate_n, "from 1 to 2048"),
      {"verify", "FILE", "FILE ...", "Boards in any format; - is standard input",
       bind_parser(request.input_files, parse_file_name)},
      {"convert", "FILE", "FILE", "Boards in any format; - is standard input",
       bind_parser(request.input_files, parse_file_name)},
      {"merge", "JOURNAL", "FILE ...", "The journals of a count, or directories of them",
       bind_parser(request.merge.journals, parse_file_name)},
      {"audit", "JOURNAL", "FILE ...", "The journals of a count, and of its earlier audits",
       bind_parser(request.audit.journals, parse_file_name)},

      {"verify convert", "-n,--size", "N", "The required board size",
       bind_integer_parser<int>(problem.n, 1, max_huge_n)},
      {"verify", "--complete", "", "Also require every solution exactly once",
       bind_flag_parser(request.should_check_completeness)},
      {search_commands + " verify", "--unique", "",
       "Only one solution of each class under rotation and reflection",
       bind_flag_parser(problem.unique)},
      {search_commands + " verify", "--symmetry", "TURN",
       "Only solutions invariant under this rotation: half-turn, quarter-turn",
       bind_parser(problem.symmetry, parse_symmetry)},
      {search_commands, "--shard", "I/K",
       "Only shard I of K, for I from 0 to K - 1; a count also accepts ranges, as in 1-3,7/8",
       [&problem](Text text) { parse_shards(text, problem.shard, problem.extra_shards); }},
      {board_commands, "--queen", "R,C ...",
       "The 1-based row and column of a given queen; repeat the option for each queen",
       bind_parser(problem.queens, parse_square)},
      {board_commands, "--block", "R,C ...", "The 1-based row and column of a blocked square",
       bind_parser(problem.blocked, parse_square)},
      {board_commands, "--row-set", "HEX",
       "Only solutions whose queens on even squares occupy exactly these rows",
       bind_parser(problem.row_set, parse_row_set)},
      {board_commands, "--board", "FILE", "Read N, given queens and blocked squares from FILE",
       bind_parser(request.board_file, parse_file_name)},
      {board_commands, "--pairs", "KIND", "Whether that file's unnamed pairs are queens or blocks",
       bind_parser(request.reading.pairs, parse_pairs)},
      {input_commands, "--base", "B", "The base of the file's row and column indices: 0 or 1",
       bind_integer_parser<int>(request.reading.base, 0, 1)},
      {input_commands, "--header", "", "A first line such as 0,1,2,3 is a header, and not a board",
       bind_flag_parser(request.reading.has_header)},
      {input_commands, "--by-column", "",
       "The file's lists give each column's row, and its pairs the column first",
       bind_flag_parser(request.reading.by_column)},

      {"count", "--limit", "K", "Stop at K solutions, and print \"at least K\"",
       bind_integer_parser(problem.limit, 1, no_limit - 1)},
      {"list", "--limit", "K", "Stop after K solutions", bind_integer_parser(problem.limit, 0)},
      {"list", "--skip", "K", "Start after the first K solutions",
       bind_parser(problem.skip, parse_count)},
      {"list", "--any-order", "", "Do not sort: faster, with less memory and balanced shards",
       bind_flag_parser(problem.any_order)},
      {"count", "--dry-run", "", "Only project the time and memory",
       bind_flag_parser(request.is_dry_run)},
      {"count estimate", "--seconds", "SECONDS",
       "The sampling time of an estimate or --dry-run (default: 5)",
       bind_parser(request.estimation.seconds, parse_seconds)},
      {"estimate", "--samples", "K", "The number of random boards to sample, instead of --seconds",
       bind_integer_parser(request.estimation.samples, 1, no_limit / 2)},
      {"sample", "--count", "K", "The number of solutions (default: 1)",
       bind_integer_parser(request.sampling.count, 1)},
      {"find", "--seed", "S", "Find a random solution; the distribution is not uniform",
       bind_integer_parser(problem.seed, 0)},
      {"estimate", "--seed", "S", "The random seed (default: random)",
       bind_integer_parser(request.seed, 0)},
      {"sample audit", "--seed", "S", "The random seed (default: a random value, which is printed)",
       bind_integer_parser(request.seed, 0)},
      {"count list find heatmap", "--engine", "ENGINE",
       "auto (default), " + join_names(list_all_engines(), ", "),
       bind_parser(options.engine, parse_engine)},

      {"count audit", "--device", "DEVICE",
       "auto (default: the CPU), cpu, all (GPUs too, for long computations), cuda, or GPUs by "
       "index as in "
       "cuda:0,1",
       bind_parser(options.device, parse_device)},

      {"merge", "--unique", "", "Print the number of fundamental solutions",
       bind_flag_parser(request.merge.unique)},
      {"merge", "-o,--output", "FILE", "Also write the merged journal to FILE",
       bind_parser(request.merge.output, parse_file_name)},
      {"merge", "--shards", "K",
       "Report on K shards (default: the shard count used for most of the work)",
       bind_integer_parser<int>(request.merge.shards, 1, max_shards)},
      {"audit", "--sample", "K",
       "The target number of audited units (default: 16, and one of each run)",
       bind_integer_parser(request.audit.sample, 1)},
      {"audit", "--unit", "U,...", "Always recompute the units with these indices",
       bind_integer_parser(request.audit.units, 0)},
      {"audit", "--shard", "I/K", "Only shard I of K, or ranges of shards",
       [&audit = request.audit](Text text) {
         parse_shards(text, audit.shard, audit.extra_shards);
       }},
      {"audit", "--engine", "ENGINE",
       "split-scalar (default), or split for the joins under another plan",
       bind_parser(options.engine, parse_engine)},
      {"count audit", "--journal", "FILE", "Record the work in FILE, and resume from it",
       bind_parser(options.journal, parse_file_name)},
      {"count", "--no-journal", "",
       "Disable the automatic journal of a long count in the state directory",
       bind_flag_parser(request.is_journal_disabled)},
      {"count audit", "--label", "TEXT", "A name for this machine or job in the journal",
       bind_text_parser(options.label)},
      {"count", "--done", "FILE ...", "Skip the units that these other journals have finished",
       bind_parser(options.done, parse_file_name)},
      {"count merge", "--check", "",
       "Also test the total modulo 8, against the symmetric solutions",
       bind_flag_parser(options.check)},

      {"bench", "--workload", "WORKLOAD",
       join_workload_names(", ") + " (default: selected by the number of CPUs)",
       bind_text_parser(sweep.workload)},
      {"bench", "N", "N,...",
       "Board sizes, or ranges such as 14..18, to count and list instead of a workload",
       bind_range_parser(sweep.board_sizes, max_published_n)},
      {"bench", "--engine", "ENGINE,...",
       "Only count, with each of these: all, " + join_names(engines(), ", "),
       bind_engine_list_parser(sweep.engines)},
      {"bench", "-t,--threads", "T,...",
       "Thread counts, such as 1,2,4 or 1..8 (default: every CPU; without a workload, also one)",
       bind_range_parser(sweep.thread_counts, max_threads)},
      {"bench", "--simd", "TARGET,...", "SIMD targets (default: the best)",
       bind_parser(sweep.simd_targets, parse_simd)},
      {"bench", "--device", "DEVICE",
       "The device for counts: cpu (default), auto, cuda, or as in cuda:0,1",
       bind_parser(sweep.device, parse_device)},
      {"bench", "--repetitions", "R", "The number of runs of each job (default: up to 5)",
       bind_integer_parser<int>(sweep.repetitions, 1, 1000)},
      {"bench", "--label", "TEXT", "A name for this machine or configuration in the results",
       bind_text_parser(options.label)},
      {"bench", "--format", "REPORT",
       "text, csv, json, or svg for a plot of the scaling" + default_format_help,
       bind_parser(request.report_format, parse_report_format)},

      {output_commands + " heatmap bench", "-o,--output", "FILE",
       "Write to FILE, replacing it only when the output is complete",
       bind_parser(request.output_file, parse_file_name)},
      {output_commands, "--format", "FORMAT", join_names(formats(), ", ") + default_format_help,
       bind_parser(request.listing.format, parse_format)},
      {"heatmap", "--format", "MAP", "text, csv, json, svg" + default_format_help,
       bind_parser(request.report_format, parse_heatmap_format)},
      {output_commands, "--zero-based", "", "Number the columns from 0, in columns, jsonl and csv",
       bind_flag_parser(request.listing.zero_based)},
      {"count estimate find verify merge audit bench", "--json", "",
       "Print the result and its provenance as JSON", bind_flag_parser(request.is_json)},
      {"list heatmap sample verify", "--memory", "SIZE",
       "The memory limit of a list, such as 512M or 8G (default: about 1G)",
       bind_parser(options.memory_limit, parse_memory_size)},
      {all_commands, "-t,--threads", "T",
       "Threads to use (default: every CPU available to the process)",
       bind_integer_parser<int>(options.threads, 1, max_threads)},
      {all_commands, "--simd", "TARGET",
       "SIMD target: auto (default), or one that nqueens info shows",
       bind_parser(options.simd, parse_simd)},
      {all_commands, "--timeout", "SECONDS", "Stop after SECONDS, with exit status 4",
       bind_parser(request.timeout_seconds, parse_seconds)},
      {all_commands, "--progress", "", "Show progress (default: on a terminal)",
       bind_flag_parser(request.should_show_progress)},
      {all_commands, "--no-progress", "", "Never show progress",
       bind_flag_parser(request.should_show_progress, false)},
      {all_commands, "--time", "", "Print the elapsed time on standard error",
       bind_flag_parser(request.should_print_time)}};
  std::erase_if(table,
                [&](const Option& option) { return !option.command_names.contains(command); });
  return table;
}

}  // namespace nqueens::cli
