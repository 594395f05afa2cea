#pragma once

// Formats durations and progress as text.

#include <string>

#include "nqueens/options.hpp"

namespace nqueens::cli {

/// Returns text such as "42s", "3m 05s", "2h 10m", "12d 4h" or "3.1 years".
std::string format_duration(double seconds);

/// Returns `fraction` as a percentage, rounded down to one decimal so that 100% means finished.
double convert_to_percent(double fraction);

/// Returns text such as "[#####---------------] 25.0%  10s elapsed, 30s left".
std::string format_progress_line(const Progress& progress);

/// Returns the warning for a call whose expected run time is `seconds`.
std::string format_duration_warning(double seconds);

}  // namespace nqueens::cli
