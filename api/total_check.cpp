#include "api/total_check.hpp"

#include "api/expected_time.hpp"
#include "api/search_limit.hpp"
#include "core/board/constraints.hpp"
#include "core/board/published.hpp"
#include "core/board/symmetry.hpp"
#include "core/dfs/orbits.hpp"
#include "core/expected_time.hpp"
#include "core/format_text.hpp"
#include "core/split/units/finished_units.hpp"
#include "parallel/count/counts.hpp"
#include "parallel/count/half_turn_count.hpp"

namespace nqueens::api {
namespace {

// Returns whether the check modulo 8 would add less than 1% to the time of the count in `report`.
bool is_modulo_check_cheap(int n, const CountReport& report) {
  const double core_seconds =
      core::WorkTime{report.core_seconds, report.gpu_seconds}.convert_to_core_seconds();
  return core_seconds > 1 && core::estimate_half_turn_seconds(n) < core_seconds / 100;
}

}  // namespace

void check_divisibility(const core::Board& board, const Problem& problem,
                        const CountReport& report) {
  const int divisor = core::find_count_divisor(board);
  if (report.count.low() % divisor == 0) return;
  throw WrongTotal(format_text("MISMATCH: the total is {}, but the symmetries of the board require "
                               "the total to be a multiple of {}",
                               to_string(report.count), divisor),
                   problem, report);
}

void check_total(const Problem& problem, CountReport& report, parallel::Job& job,
                 double work_fraction, bool is_fundamental_count) try {
  const int n = problem.n;
  if (!is_fundamental_count || n == 1)
    report.checks.published = core::check_against_published_count(n, false, report.count);
  if (!is_fundamental_count) check_divisibility(core::Board(n), problem, report);
  if (!problem.unique && !job.get_options().check && !is_modulo_check_cheap(n, report)) return;
  report.classes = {1, 1};
  if (n == 1) return;
  const double check_duration =
      estimate_wall_seconds(job.get_options(), core::estimate_half_turn_seconds(n), false);
  if (check_duration > long_call_seconds) job.report_forecast(check_duration);
  // The quarter-turn search takes negligible time, so its `work_fraction` argument is 0.
  const auto half_turn_count = count_half_turn_solutions(n, work_fraction, job);
  const auto quarter_turn_count =
      count_symmetric_solutions(core::Board(n), Symmetry::quarter_turn, 0, job);
  // With `is_fundamental_count`, the total is derived by Burnside's lemma, so the check modulo 8,
  // which uses the same lemma, would be vacuous.
  if (is_fundamental_count)
    report.count =
        report.count * 8 - core::convert_to_count(half_turn_count + 2 * quarter_turn_count);
  const auto class_count = core::count_symmetry_classes(core::convert_to_uint128(report.count),
                                                        half_turn_count, quarter_turn_count);
  const core::Uint128 size_2_classes = quarter_turn_count / 2;
  const core::Uint128 size_4_classes = (half_turn_count - quarter_turn_count) / 4;
  if (class_count < size_2_classes + size_4_classes)
    throw Mismatch(
        format_text("MISMATCH: the total implies {} symmetry classes, but the symmetric solutions "
                    "alone form {}",
                    class_count, size_2_classes + size_4_classes));
  report.classes = {core::convert_to_count(half_turn_count),
                    core::convert_to_count(quarter_turn_count),
                    core::convert_to_count(size_2_classes), core::convert_to_count(size_4_classes),
                    core::convert_to_count(class_count - size_2_classes - size_4_classes)};
  report.checks.modulo_8 = !is_fundamental_count;
  if (!problem.unique) return;
  report.checks.published =
      core::check_against_published_count(n, true, core::convert_to_count(class_count));
  report.count = core::convert_to_count(class_count);
} catch (const Mismatch& error) {
  throw WrongTotal(error.what(), problem, report);
}

void check_half_turn_total(const Problem& problem, CountReport& report, parallel::Job& job) try {
  const int n = problem.n;
  report.checks.published = core::check_against_published_half_turn_count(n, report.count);
  if (!problem.unique || n == 1) return;
  const core::Uint128 total = core::convert_to_uint128(report.count);
  report.count = core::convert_to_count(core::count_symmetry_classes(
      total, total, count_symmetric_solutions(core::Board(n), Symmetry::quarter_turn, 0, job)));
} catch (const Mismatch& error) {
  throw WrongTotal(error.what(), problem, report);
}

CountReport finalize_count_report(const core::CheckedRequest& request, CountReport report,
                                  parallel::Job& job) {
  const Problem& problem = request.problem;
  report.seconds = job.get_elapsed_seconds();
  const double initial_core_seconds = job.get_core_seconds();
  const bool is_complete = problem.limit == no_limit || report.count < get_search_limit(request);
  if (is_complete && !core::is_constrained(problem) && !problem.shard && !problem.row_set &&
      !problem.symmetry)
    check_total(problem, report, job, 0, is_counting_classes(request));
  if (is_complete && core::is_constrained(problem) && !problem.shard && !report.strata.empty())
    check_divisibility(request.board, problem, report);
  if (problem.limit != no_limit && report.count >= problem.limit) {
    report.has_reached_limit = true;
    report.count = problem.limit;
    report.checks = {};
    report.classes.reset();
    report.strata.clear();
  }
  job.report_completion();
  report.seconds = job.get_elapsed_seconds();
  report.core_seconds += job.get_core_seconds() - initial_core_seconds;
  return report;
}

}  // namespace nqueens::api
