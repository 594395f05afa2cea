#pragma once

// Wall-clock and CPU time, interruptible sleep, and rate limiting.

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <ctime>
#include <mutex>
#include <stop_token>

namespace nqueens::parallel {

using Clock = std::chrono::steady_clock;

/// The minimum time between two periodic calls of the progress callback.
inline constexpr std::chrono::milliseconds report_interval{100};

inline double get_seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Returns the CPU time that the calling thread has used.
inline std::int64_t get_thread_cpu_microseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000 + time.tv_nsec / 1000;
}

inline double get_thread_cpu_seconds() {
  return static_cast<double>(get_thread_cpu_microseconds()) / 1e6;
}

/// Sleeps until `deadline` and returns true. Returns false as soon as `stop` is requested.
inline bool sleep_until(Clock::time_point deadline, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_until(lock, stop, deadline,
                                                   [&] { return stop.stop_requested(); });
}

/// A rate limiter: try_acquire_permit() returns true at most once per `interval`.
struct Throttle {
  Clock::duration interval;
  Clock::time_point next_due_time = Clock::now() + interval;

  bool try_acquire_permit() {
    const Clock::time_point now = Clock::now();
    if (now < next_due_time) return false;
    next_due_time = now + interval;
    return true;
  }
};

}  // namespace nqueens::parallel
