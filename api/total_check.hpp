#pragma once

// Checks a total and completes the CountReport that the caller receives.

#include "core/board/board.hpp"
#include "core/request.hpp"
#include "nqueens/search.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens::api {

/// Checks the total of an empty board as `job.get_options()` requests, and throws WrongTotal on a
/// mismatch. If `problem.unique`, replaces `report.count` with the fundamental count.
/// `work_fraction` is the fraction of the job's progress that this check represents. With
/// `is_fundamental_count`, `report.count` holds the fundamental count on entry, instead of the
/// total.
void check_total(const Problem& problem, CountReport& report, parallel::Job& job,
                 double work_fraction, bool is_fundamental_count = false);

/// Checks `report.count`, the number of solutions of an empty board that are invariant under a half
/// turn, against the published value, and throws WrongTotal on a mismatch. If `problem.unique`,
/// replaces `report.count` with the number of their symmetry classes.
void check_half_turn_total(const Problem& problem, CountReport& report, parallel::Job& job);

/// Throws WrongTotal unless `report.count` is a multiple of core::find_count_divisor(`board`), the
/// divisor that the symmetries of `board` imply.
void check_divisibility(const core::Board& board, const Problem& problem,
                        const CountReport& report);

/// Checks `report.count` unless the search stopped at Problem::limit, and caps it at that limit.
/// Adds the times of `job` to `report`, calls `job.report_completion()`, and returns `report`.
CountReport finalize_count_report(const core::CheckedRequest& request, CountReport report,
                                  parallel::Job& job);

}  // namespace nqueens::api
