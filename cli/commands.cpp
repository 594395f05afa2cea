// The steps common to all commands: validation, dispatch, timeout and committing the output.

#include <algorithm>
#include <chrono>
#include <format>
#include <mutex>
#include <random>

#include "cli/attack_warning.hpp"
#include "cli/json.hpp"

namespace nqueens::cli {
namespace {

using Seconds = std::chrono::duration<double>;

// Rejects squares outside the board here, because the library's message uses 0-based coordinates.
void check_square_bounds(std::string_view flag, const std::vector<Square>& squares, int n) {
  for (const auto [row, column] : squares) {
    if (n != 0 && std::max(row, column) >= n)
      throw_invalid_argument("{} {},{} is outside the board for n = {}", flag, row + 1, column + 1,
                             n);
  }
}

int dispatch_command(const Context& context) try {
  for (const Command& command : commands) {
    if (command.name == context.request.command) return command.handler(context);
  }
  context.output.write_bytes(context.request.text);
  return exit_success;
} catch (const WrongTotal& failure) {
  Json json = make_problem_json(failure.problem);
  json.update({{"failure", failure.what()}, {"rejected_total", failure.record.count}});
  const std::string record = serialize_json_line(add_record_fields(json, failure.record));
  if (context.request.is_json)
    context.output.write_bytes(record);
  else
    write_standard_error(record);
  throw;
}

int run_command_until_timeout(const std::stop_token& timeout_token, Request request,
                              const CountFunction& count_function) {
  const Problem& problem = request.problem;
  if (!request.board_file.empty()) add_board_file(request);
  check_square_bounds("--queen", problem.queens, problem.n);
  check_square_bounds("--block", problem.blocked, problem.n);
  const auto start_time = std::chrono::steady_clock::now();
  Output output(request.output_file);
  const int status = dispatch_command({request, output, count_function, timeout_token,
                                       request.seed ? *request.seed : std::random_device()()});
  if (request.command != "verify") warn_if_queens_attack(problem.queens);
  // JSON output is also committed for a negative result, such as no solution.
  if (status == exit_success || (status == exit_failure && request.is_json)) output.commit_file();
  const Seconds elapsed = std::chrono::steady_clock::now() - start_time;
  if (request.should_print_time)
    write_standard_error(std::format("time: {:.3f} s\n", elapsed.count()));
  return status;
}

}  // namespace

int run_request(const Request& request, const CountFunction& count_function) {
  if (!request.timeout_seconds) return run_command_until_timeout({}, request, count_function);
  const double seconds = *request.timeout_seconds;
  std::once_flag report_once_flag;
  const auto report_timeout = [&] {
    const char* const advice = request.command == "list" ? "; the list is not complete"
                               : request.options.journal
                                   ? "; to resume from the journal, run the same command again"
                                   : "";
    std::call_once(report_once_flag, print_diagnostic,
                   std::format("timed out after {:.15g} s{}", seconds, advice));
    return exit_timed_out;
  };
  const Timeout timeout{Seconds(seconds)};
  // A command that is blocked on I/O cannot poll the stop token, so `hard_timeout` calls
  // run_cleanup_and_exit() 0.4 s after `timeout`. Standard error may be blocked too, so
  // `message_timeout` limits report_timeout() to 0.1 s.
  const Timeout hard_timeout{Seconds(std::min(seconds + 0.4, max_timeout_seconds))};
  const CleanupCallback on_hard_timeout(hard_timeout.token(), [&] {
    const Timeout message_timeout(Seconds(0.1));
    const CleanupCallback on_message_timeout(message_timeout.token(),
                                             [] { run_cleanup_and_exit(exit_timed_out); });
    run_cleanup_and_exit(report_timeout());
  });
  try {
    return run_command_until_timeout(timeout.token(), request, count_function);
  } catch (const Stopped&) {
    if (get_interrupt_token().stop_requested()) throw;
    return report_timeout();
  }
}

int run_info(const Context& context) {
  std::string devices = "device: cpu\n";
  for (const Gpu& gpu : list_gpus()) {
    devices += std::format("device: {} ({} multiprocessors, {} MiB)\n", to_string(gpu),
                           gpu.multiprocessor_count, gpu.memory_bytes >> 20);
  }
  context.output.write_bytes(
      std::format("version: {}\ncommit: {}\nthreads: {}\nsimd: {}\nengines: {}\nformats: {}\n{}",
                  version(), commit(), default_threads(), join_names(simd_targets(), " "),
                  join_names(list_all_engines(), " "), join_names(formats(), " "), devices));
  return exit_success;
}

}  // namespace nqueens::cli
