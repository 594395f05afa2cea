#include "cli/progress_text.hpp"

#include <cmath>
#include <format>

namespace nqueens::cli {

std::string format_duration(double seconds) {
  constexpr long minute = 60;
  constexpr long hour = 60 * minute;
  constexpr long day = 24 * hour;
  if (seconds >= 365.25 * day) return std::format("{:.3g} years", seconds / 365.25 / day);
  const long total_seconds = std::lround(seconds);
  if (total_seconds >= day)
    return std::format("{}d {}h", total_seconds / day, total_seconds % day / hour);
  if (total_seconds >= hour)
    return std::format("{}h {:02}m", total_seconds / hour, total_seconds % hour / minute);
  if (total_seconds >= minute)
    return std::format("{}m {:02}s", total_seconds / minute, total_seconds % minute);
  return std::format("{}s", total_seconds);
}

double convert_to_percent(double fraction) { return std::floor(fraction * 1000) / 10; }

std::string format_progress_line(const Progress& progress) {
  const auto [fraction, seconds, seconds_left, is_forecast] = progress;
  return std::format(
      "[{:-<20}] {:.1f}%  {} elapsed{}", std::string(static_cast<int>(fraction * 20), '#'),
      convert_to_percent(fraction), format_duration(seconds),
      seconds_left && fraction < 1 ? ", " + format_duration(*seconds_left) + " left" : "");
}

std::string format_duration_warning(double seconds) {
  return "this will take long, roughly " + format_duration(seconds);
}

}  // namespace nqueens::cli
