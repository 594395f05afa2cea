#include "cli/duration_reporter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cli/progress_text.hpp"

namespace nqueens::cli {

void DurationReporter::report_duration(const Progress& progress) {
  if (progress.is_forecast && request_.command == "audit")
    report_audit_forecast(progress.seconds_left.value_or(0));
  else
    warn_about_long_duration(progress);
}

void DurationReporter::warn_about_long_duration(const Progress& progress) {
  // `progress.seconds_left` is unreliable in the first 10 seconds, and meaningless for a search
  // that can end early.
  const bool can_end_early = request_.command == "find" || request_.problem.limit != no_limit;
  const bool is_estimate_reliable =
      progress.is_forecast || (progress.seconds > 10 && !can_end_early);
  const double seconds =
      std::min(progress.seconds_left.value_or(0), request_.timeout_seconds.value_or(HUGE_VAL));
  if (is_estimate_reliable && seconds > long_call_seconds && !std::exchange(has_warned_, true))
    progress_bar_.print_message(format_duration_warning(*progress.seconds_left));
}

// An audit runs in rounds, and only the size of the first round is known at the start.
void DurationReporter::report_audit_forecast(double seconds) {
  constexpr double min_reported_seconds = 10;
  if (!std::exchange(has_warned_, true)) {
    if (request_.is_json && seconds < min_reported_seconds) return;
    progress_bar_.print_message("this audit is expected to take about " +
                                format_duration(std::max(seconds, 1.0)));
  } else if (seconds >= min_reported_seconds) {
    progress_bar_.print_message("more units must be recomputed, which takes about " +
                                format_duration(seconds));
  }
}

}  // namespace nqueens::cli
