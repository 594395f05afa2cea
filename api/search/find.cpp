#include "api/request.hpp"
#include "api/search/searches.hpp"
#include "api/short_calls.hpp"
#include "core/board/symmetry.hpp"
#include "parallel/runtime/job.hpp"
#include "parallel/search/fail_first_rounds.hpp"

namespace nqueens {
namespace {

// Applies Problem::unique to the result of a search that ignores it.
FindReport apply_uniqueness(const Problem& problem, FindReport report) {
  if (report.columns && problem.unique) report.columns = core::find_min_image<int>(*report.columns);
  return report;
}

// Returns whether the passes over the rows and constraints of `problem` take negligible time.
bool is_small_input(const Problem& problem) {
  constexpr std::size_t max_size = 1 << 12;
  return std::cmp_less_equal(problem.n, max_size) &&
         problem.queens.size() + problem.blocked.size() <= max_size;
}

std::optional<FindReport> try_find_solution(const core::CheckedRequest& request) {
  const Problem& problem = request.problem;
  if (request.options.engine != Engine::automatic || problem.symmetry || problem.shard ||
      !is_small_input(problem))
    return std::nullopt;
  parallel::Job job(request.options, 1);
  std::optional<FindReport> report = parallel::try_find_one_solution(problem, request.options.simd);
  if (!report) return report;
  job.throw_if_failed();
  job.report_completion();
  report->seconds = job.get_elapsed_seconds();
  return apply_uniqueness(problem, *std::move(report));
}

}  // namespace

FindReport api::find_solution(const CheckedRequest& request) {
  parallel::Job job(request.options);
  FindReport report{.method = std::string(name(request.engine)), .threads = job.get_thread_count()};
  const auto store_solution = [&](const Solutions& solutions) {
    report.columns.emplace(solutions[0].begin(), solutions[0].end());
  };
  if (request.engine == Engine::automatic) {
    report = apply_uniqueness(request.problem, parallel::find_one_solution(request.problem, job));
  } else if (request.problem.seed) {
    report.method = "sample";
    sample_solutions(request, {1, *request.problem.seed}, store_solution);
  } else {
    CheckedRequest limited_request = request;
    limited_request.problem.limit = 1;
    list_solutions(limited_request, {}, [&](const Solutions& solutions, auto /*bytes*/) {
      store_solution(solutions);
      return true;
    });
  }
  if (request.engine == Engine::dfs || request.engine == Engine::split)
    report.simd = resolve_simd_target(request);
  job.throw_if_failed();
  job.report_completion();
  report.seconds = job.get_elapsed_seconds();
  return report;
}

FindReport find_with_report(const Problem& problem, const Options& options) {
  core::CheckedRequest request = api::start_request(api::Operation::find, problem, options);
  if (std::optional<FindReport> report = try_find_solution(request)) return *std::move(report);
  return api::finish_request(api::Operation::find, request, api::find_solution);
}

std::optional<FindReport> api::try_find(const Problem& problem, const Options& options) {
  if (!is_small_input(problem)) return std::nullopt;
  return try_find_solution(start_request(Operation::find, problem, options));
}

std::optional<std::vector<int>> find(const Problem& problem, const Options& options) {
  return find_with_report(problem, options).columns;
}

}  // namespace nqueens
