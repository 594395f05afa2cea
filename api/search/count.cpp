#include <ctime>

#include "api/expected_time.hpp"
#include "api/provenance.hpp"
#include "api/request.hpp"
#include "api/search/searches.hpp"
#include "api/search_limit.hpp"
#include "api/short_calls.hpp"
#include "api/time_limit.hpp"
#include "api/total_check.hpp"
#include "api/unit_count.hpp"
#include "core/dfs/orbits.hpp"
#include "core/engines.hpp"
#include "core/split/units/shard_set.hpp"
#include "parallel/count/counts.hpp"
#include "parallel/count/projection.hpp"
#include "parallel/runtime/job.hpp"
#include "parallel/search/fail_first_rounds.hpp"

namespace nqueens {
namespace {

using api::Operation;

core::Uint128 count_solutions_by_orbits(const core::CheckedRequest& request, parallel::Job& job) {
  const Problem& problem = request.problem;
  const core::Uint128 total =
      parallel::count_symmetric_solutions(request.board, *problem.symmetry, 1, job);
  // check_half_turn_total() converts the total of a half turn to the number of classes.
  return problem.unique && problem.n > 1 && problem.symmetry == Symmetry::quarter_turn
             ? core::count_symmetry_classes(total, total, total)
             : total;
}

// Counts the solutions of a request for which has_units() is false. The returned total may exceed
// Problem::limit.
parallel::CountResult count_solutions_without_units(const core::CheckedRequest& request,
                                                    parallel::Job& job) {
  const std::uint64_t limit = api::get_search_limit(request);
  if (request.problem.row_set) return parallel::count_row_set(request, job);
  switch (request.engine) {
    case Engine::orbits: return {count_solutions_by_orbits(request, job)};
    case Engine::fail_first:
      return parallel::FailFirstRounds(job, request.board.get_board_size(), request.subgrid.get())
          .count_solutions({request.board}, limit);
    case Engine::dfs: return parallel::count_solutions_by_batch_search(request, limit, job);
    default: return parallel::count_solutions_by_scalar_search(request, limit, job);
  }
}

bool has_units(const core::CheckedRequest& request) {
  return core::is_split_engine(request.engine) && !request.problem.row_set &&
         (!request.problem.symmetry || core::has_half_turn_units(request.problem));
}

// Checks the total of `request.trial` and returns its report, with `provenance`.
CountReport finalize_trial_count(const core::CheckedRequest& request,
                                 const core::TrialResult& trial,
                                 std::vector<Provenance> provenance = {}) {
  parallel::Job job(request.options, 1);
  job.throw_if_failed();
  job.restore_progress(0, trial.seconds);
  return api::finalize_count_report(request,
                                    {.count = trial.solution_count,
                                     .engine = trial.engine,
                                     .simd = trial.simd,
                                     .threads = 1,
                                     .core_seconds = trial.seconds,
                                     .provenance = std::move(provenance)},
                                    job);
}

CountReport execute_count(const core::CheckedRequest& request) {
  const Problem& problem = request.problem;
  if (const auto& trial = request.trial)
    return finalize_trial_count(
        request, *trial, {api::make_provenance(trial->engine, trial->simd, request.options)});
  if (has_units(request)) {
    api::UnitCount unit_count(request);
    unit_count.evaluate_units();
    return unit_count.make_final_report();
  }
  parallel::Job job(request.options);
  CountReport report{.engine = request.engine, .threads = job.get_thread_count()};
  if (problem.symmetry &&
      (request.engine != Engine::orbits || problem.shard || problem.limit != no_limit)) {
    const std::clock_t start_time = std::clock();
    report.count = api::count_solutions_by_listing(request);
    report.core_seconds = static_cast<double>(std::clock() - start_time) / CLOCKS_PER_SEC;
    if (request.engine != Engine::orbits && core::get_scalar_search(request.engine) == nullptr)
      report.simd = api::resolve_simd_target(request);
    if (problem.shard) report.unit_scheme = "top-rows";
  } else {
    api::report_time_estimate(request, Operation::count);
    const parallel::CountResult result = count_solutions_without_units(request, job);
    report.count = core::convert_to_count(result.total);
    if (core::has_half_turn_units(problem)) api::check_half_turn_total(problem, report, job);
    report.simd = result.simd;
    report.nodes = result.node_count;
    report.core_seconds = job.get_core_seconds();
    if (result.has_fail_first_fallback) report.engine = Engine::fail_first;
    report.gpu_seconds = result.gpu_seconds;
    if (!result.gpus.empty()) report.threads = 0;
    for (const Gpu& gpu : result.gpus)
      report.provenance.push_back(api::make_provenance(report.engine, {}, request.options, gpu));
  }
  if (report.provenance.empty())
    report.provenance = {api::make_provenance(report.engine, report.simd, request.options)};
  return api::finalize_count_report(request, report, job);
}

// Returns `execute_count(request).count`. Omits the provenance of a trial search, which can take
// longer to create than the search.
Count compute_total(const core::CheckedRequest& request) {
  return (request.trial ? finalize_trial_count(request, *request.trial) : execute_count(request))
      .count;
}

}  // namespace

CountReport count_with_report(const Problem& problem, const Options& options) {
  return api::execute_search(Operation::count, problem, options, execute_count);
}

Count count(const Problem& problem, const Options& options) {
  return api::execute_search(Operation::count, problem, options, compute_total);
}

std::optional<Count> api::try_count(const Problem& problem, const Options& options) {
  return try_search(Operation::count, problem, options, compute_total);
}

Projection project(const Problem& problem, double seconds, const Options& options) {
  return api::execute_request(Operation::projection, problem, options, [&](const auto& request) {
    api::check_duration(seconds, "the argument seconds of a projection");
    parallel::Job job(request.options);
    api::report_time_estimate(options, seconds * job.get_thread_count());
    core::Units units(request.board,
                      get_fastest_scheme(request.board, problem.symmetry.has_value()));
    const double fraction = core::ShardSet(problem).get_shard_fraction();
    const core::Poll poll = job.make_poll_callback();
    Projection projection =
        problem.symmetry
            ? project_count_cost(parallel::HalfTurnCount(std::move(units), options.simd, poll),
                                 fraction, seconds, job)
            : project_count_cost(parallel::SplitCount(std::move(units), options.simd, poll),
                                 fraction, seconds, job);
    job.report_completion();
    return projection;
  });
}

std::optional<double> estimate_resumable_seconds(const Problem& problem, const Options& options) {
  const core::CheckedRequest request = api::validate_request(Operation::count, problem, options);
  if (!has_units(request)) return std::nullopt;
  const double core_seconds = api::estimate_request_seconds(request, Operation::count) *
                              core::ShardSet(problem).get_shard_fraction();
  // Include GPUs only for Device::Kind::cuda: with Device::Kind::all, a GPU that fails to
  // open is skipped.
  return api::estimate_wall_seconds(options, core_seconds,
                                    options.device.kind == Device::Kind::cuda);
}

bool can_have_journal(const Problem& problem, const Options& options) try {
  Options journal_options = options;
  journal_options.journal.emplace();
  api::validate_request(Operation::count, problem, journal_options);
  return true;
} catch (const std::invalid_argument&) {
  return false;
}

}  // namespace nqueens
