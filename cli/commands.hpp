#pragma once

// The table of subcommands, and the functions that run them.

#include <array>

#include "cli/output.hpp"
#include "cli/request.hpp"

namespace nqueens::cli {

/// The function that performs a count. nqueens-mpi substitutes one that uses all ranks.
using CountFunction = std::function<CountReport(const Problem&, const Options&)>;

/// Executes `request` and returns the exit status.
int run_request(const Request& request, const CountFunction& count_function = count_with_report);

/// The arguments that every command receives.
struct Context {
  const Request& request;
  Output& output;
  const CountFunction& count_function;
  /// Stop is requested when --timeout expires.
  std::stop_token timeout_token;
  /// Request::seed, or a random seed if that is empty.
  std::uint64_t seed;
};

/// Returns Request::listing adapted to the output: its free space, pipe buffer size and colour
/// support. Throws std::invalid_argument for a binary format on a terminal.
Listing make_listing_options(const Context& context);

/// Reads the --board file, and adds its size, queens and blocked squares to `request.problem`.
void add_board_file(Request& request);

using CommandHandler = int(const Context& context);
CommandHandler run_count, run_projection, run_estimate, run_list, run_find, run_heatmap, run_sample,
    run_verify, run_convert, run_merge, run_audit, run_bench, run_info;

struct Command {
  const char* name;
  const char* help;
  CommandHandler* handler;
};

inline constexpr auto commands = std::to_array<Command>(
    {{"count", "Count the solutions", run_count},
     {"estimate", "Estimate the number of solutions, with its error", run_estimate},
     {"list", "List the solutions", run_list},
     {"find", "Find one solution", run_find},
     {"heatmap", "Count the solutions with a queen on each square", run_heatmap},
     {"sample", "Sample solutions uniformly at random", run_sample},
     {"verify", "Check that boards are solutions", run_verify},
     {"convert", "Write boards in another format", run_convert},
     {"merge", "Sum the units of journals, or report the missing units", run_merge},
     {"audit", "Recompute units of journals, and resolve conflicting records", run_audit},
     {"bench", "Time a fixed workload, to compare machines", run_bench},
     {"info", "Show the version, threads and SIMD targets", run_info}});

}  // namespace nqueens::cli
