#pragma once

// Run time warnings on standard error.

#include "cli/progress_bar.hpp"
#include "cli/request.hpp"

namespace nqueens::cli {

/// Warns once if a library call will take hours, and reports the time forecasts of an audit.
class DurationReporter {
 public:
  DurationReporter(const Request& request, ProgressBar& progress_bar)
      : request_(request), progress_bar_(progress_bar) {}

  /// Prints the remaining time of `progress`, if it requires a warning or is an audit's forecast.
  void report_duration(const Progress& progress);

 private:
  void warn_about_long_duration(const Progress& progress);
  void report_audit_forecast(double seconds);

  const Request& request_;
  ProgressBar& progress_bar_;
  bool has_warned_ = false;
};

}  // namespace nqueens::cli
