#pragma once

// Estimates the run time of a call to within a small factor. No result depends on these estimates.

#include "core/board/board.hpp"
#include "core/request.hpp"
#include "nqueens/options.hpp"

namespace nqueens::api {

/// Returns the expected CPU time of `operation` on the whole board of `request`, with its engine.
double estimate_request_seconds(const core::CheckedRequest& request, core::Operation operation);

/// Returns `solution_count` as a fraction, at most 1, of the estimated number of solutions of
/// `board`. Returns 0 if there is no estimate.
double estimate_solution_fraction(const core::Board& board, bool is_unique, double solution_count);

/// Returns the wall-clock seconds that `core_seconds` of work takes on `options.threads` threads
/// and, if `can_use_gpus` is true, on the GPUs of `options.device`.
double estimate_wall_seconds(const Options& options, double core_seconds, bool can_use_gpus);

/// Reports a forecast to `options.progress` if `core_seconds` of work is expected to take more than
/// `long_call_seconds` of wall-clock time.
void report_time_estimate(const Options& options, double core_seconds, bool can_use_gpus = false);

/// Reports a forecast, like the overload above, for `work_fraction` of the work of `request`.
void report_time_estimate(const core::CheckedRequest& request, core::Operation operation,
                          double work_fraction = 1);

}  // namespace nqueens::api
