#include <cmath>

#include "api/journal/status.hpp"
#include "api/request.hpp"
#include "api/time_limit.hpp"
#include "api/total_check.hpp"
#include "core/board/constraints.hpp"
#include "core/format_text.hpp"
#include "core/invalid_argument.hpp"
#include "core/split/units/stratum_sums.hpp"
#include "io/journal/merged_journal.hpp"
#include "io/journal/reader.hpp"
#include "nqueens/journal.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens {
namespace {

// Returns a Monte Carlo estimate, and throws WrongTotal if its logarithm and that of `total` differ
// by more than `max_standard_errors`. This detects gross errors where no published count exists.
CountEstimate check_total_against_estimate(const Problem& problem, const CountReport& total,
                                           parallel::Job& job) {
  const std::uint64_t sample_count = std::uint64_t{1} << std::clamp(problem.n, 12, 21);
  constexpr double max_standard_errors = 10;
  CountEstimate count_estimate;
  // A small sample can miss a rare branch of high weight, so `total` is rejected only if it also
  // disagrees with a second estimate from 32 * `sample_count` samples.
  for (const std::uint64_t draw_count : {sample_count, 32 * sample_count}) {
    count_estimate = estimate(problem, {.samples = draw_count}, job.make_stage_options());
    if (!count_estimate.ln_count || !count_estimate.is_error_reliable ||
        std::abs(std::log(total.count.to_double()) - *count_estimate.ln_count) <=
            max_standard_errors * count_estimate.ln_error + 1e-6)
      return count_estimate;
  }
  throw WrongTotal(format_text("MISMATCH: the total is {}, which is inconsistent with {}",
                               to_string(total.count), to_string(count_estimate)),
                   problem, total);
}

void compute_and_check_total(const io::JournalContents& contents, MergeReport& report,
                             parallel::Job& job) {
  CountReport total{.core_seconds = report.core_seconds,
                    .provenance = report.provenance,
                    .unit_scheme = report.unit_scheme,
                    .strata = sum_units_by_stratum(contents.make_units(), contents.finished),
                    .gpu_seconds = report.gpu_seconds};
  for (std::uint64_t unit = 0; unit < report.units; ++unit)
    total.count += contents.finished.find_accepted_record(unit)->value;
  const CountReport unchecked_total = total;
  if (contents.is_half_turn)
    api::check_half_turn_total(report.problem, total, job);
  else if (contents.board.is_unconstrained())
    api::check_total(report.problem, total, job, 1);
  else
    api::check_divisibility(contents.board, report.problem, total);
  if (!contents.is_half_turn)
    report.estimate =
        check_total_against_estimate(core::make_problem(contents.board), unchecked_total, job);
  report.count = total.count;
  report.checks = total.checks;
  report.classes = total.classes;
  report.strata = total.strata;
  report.fraction = 1;
  report.core_seconds_left = 0;
  report.gpu_seconds_left = 0;
  job.report_completion();
}

MergeReport execute_merge(const Merge& request, parallel::Job& job) {
  const std::vector<std::filesystem::path> journals = io::expand_directories(request.journals);
  const io::JournalContents contents =
      request.output ? io::merge_journals(journals, *request.output, job.make_poll_callback())
                     : io::read_journals(journals, {.poll = job.make_poll_callback()});
  job.throw_if_failed();
  const core::FinishedUnits& finished_units = contents.finished;
  contents.reject_disputed_units(finished_units.list_contested_units());
  MergeReport report{.n = contents.board.get_board_size(),
                     .units = finished_units.get_unit_count(),
                     .core_seconds = finished_units.total_time.core_seconds,
                     .provenance = contents.list_provenances(),
                     .problem = core::make_problem(contents.board),
                     .unit_scheme = get_scheme_name(contents.scheme.value()),
                     .repeated_units = finished_units.repeated_unit_count,
                     .gpu_seconds = finished_units.total_time.gpu_seconds,
                     .doubtful_labels = contents.list_doubtful_labels()};
  report.problem.unique = request.unique;
  if (contents.is_half_turn) report.problem.symmetry = Symmetry::half_turn;
  api::validate_request(api::Operation::count, report.problem, {.check = job.get_options().check});
  for (const std::uint64_t unit : finished_units.list_recorded_units())
    ++(finished_units.is_suspect(unit) ? report.suspect_units : report.units_done);
  if (report.units_done == report.units) {
    compute_and_check_total(contents, report, job);
  } else {
    api::fill_status_report(contents, request.shards, job.make_poll_callback(), report);
  }
  return report;
}

}  // namespace

MergeReport merge(const Merge& request, const Options& options) {
  if (request.shards < 0 || request.shards > max_shards)
    throw_invalid_argument(
        "shards must be from 1 to {}, or 0 to infer the shard count from the journals, not {}",
        max_shards, request.shards);
  const api::TimeLimit time_limit(options);
  parallel::Job job(time_limit.options);
  return time_limit.run_with_timeout([&] { return execute_merge(request, job); });
}

}  // namespace nqueens
