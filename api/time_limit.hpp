#pragma once

// Validates durations and enforces Options::timeout.

#include <optional>
#include <string_view>
#include <utility>

#include "core/invalid_argument.hpp"
#include "nqueens/options.hpp"

namespace nqueens::api {

/// Throws std::invalid_argument unless 0 < `seconds` <= max_timeout_seconds. `value_name` names
/// the value in the error message.
inline void check_duration(double seconds, std::string_view value_name) {
  if (seconds > 0 && seconds <= max_timeout_seconds) return;
  throw_invalid_argument("{} must be above 0 and at most {:.0f} seconds, not {}", value_name,
                         max_timeout_seconds, seconds);
}

/// Converts Options::timeout into a stop request on `options.stop`. The timer starts at
/// construction and covers all jobs of a library call.
struct TimeLimit {
  explicit TimeLimit(Options caller_options) : options(std::move(caller_options)) {
    if (const auto duration = std::exchange(options.timeout, {}))
      options.stop = timeout.emplace(*duration, options.stop).token();
  }

  /// Returns `body()`, which must use `options`. Throws TimedOut if the timeout stops `body`.
  // NOLINTNEXTLINE(modernize-use-nodiscard): the result may be void.
  auto run_with_timeout(const auto& body) const try { return body(); } catch (const Stopped&) {
    if (timeout && timeout->has_expired()) throw TimedOut();
    throw;
  }

  Options options;
  std::optional<Timeout> timeout;
};

}  // namespace nqueens::api
