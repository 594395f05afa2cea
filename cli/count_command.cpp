#include <format>

#include "cli/automatic_journal.hpp"
#include "cli/json.hpp"
#include "cli/monitor.hpp"

namespace nqueens::cli {
namespace {

std::string format_count_result(const Request& request, const Problem& problem,
                                const CountReport& report) {
  const std::string count_text = to_string(report.count);
  if (request.is_json) {
    Json json = make_problem_json(problem, request.board_file);
    json[report.has_reached_limit ? "at_least"
         : problem.shard          ? "partial_sum"
                                  : "count"] = count_text;
    add_execution_fields(json, name(report.engine), report);
    return serialize_json_line(add_record_fields(json, report));
  }
  // A range of n is printed as an OEIS b-file, which may contain only "n count" lines and comments.
  if (report.has_reached_limit)
    return (request.last_n ? std::format("# {}: ", problem.n) : "") + "at least " + count_text +
           '\n';
  if (!problem.shard)
    return (request.last_n ? std::format("{} ", problem.n) : "") + count_text + '\n';
  return std::format("partial sum of shard {} for n = {} in {} units: {}\n",
                     format_shard_selection(problem), problem.n, report.unit_scheme, count_text);
}

std::string serialize_estimate(const Context& context, const CountEstimate& result) {
  Json json = make_problem_json(context.request.problem, context.request.board_file);
  json.update(result);
  json.update({{"seed", Count(context.seed)}, {"simd", name(result.simd)}});
  json.update({{"threads", result.threads}, {"seconds", result.seconds}});
  return serialize_json_line(std::move(json));
}

void count_and_print_solutions(const Context& context, const Problem& problem) {
  Request request = context.request;
  request.problem = problem;
  const std::optional<std::filesystem::path> automatic_journal = choose_automatic_journal(request);
  if (automatic_journal) request.options.journal = automatic_journal;
  const Context journal_context{request, context.output, context.count_function,
                                context.timeout_token, context.seed};
  const CountReport report =
      context.count_function(problem, Monitor(journal_context).make_options());
  context.output.write_bytes(format_count_result(request, problem, report));
  // The result has been written, so failing to remove the journal is not an error.
  if (std::error_code ignored_error; automatic_journal) remove(*automatic_journal, ignored_error);
}

}  // namespace

int run_count(const Context& context) {
  const Request& request = context.request;
  if (request.is_dry_run) return run_projection(context);
  Problem problem = request.problem;
  const int first_n = problem.n;
  const int last_n = request.last_n.value_or(first_n);
  problem.n = last_n;
  if (last_n > first_n)
    Monitor(context).run_forecast(
        [&](const Options& options) { context.count_function(problem, options); });
  for (problem.n = first_n; problem.n <= last_n; ++problem.n)
    count_and_print_solutions(context, problem);
  return exit_success;
}

int run_estimate(const Context& context) {
  const Request& request = context.request;
  const Estimation estimation{request.estimation.seconds, request.estimation.samples, context.seed};
  const CountEstimate result =
      estimate(request.problem, estimation, Monitor(context).make_options());
  if (!request.seed && estimation.samples != 0 && !request.is_json)
    print_diagnostic(std::format("to repeat this estimate, add --seed {}", context.seed));
  context.output.write_bytes(request.is_json ? serialize_estimate(context, result)
                                             : to_string(result) + '\n');
  return result.ln_count ? exit_success : exit_failure;
}

}  // namespace nqueens::cli
