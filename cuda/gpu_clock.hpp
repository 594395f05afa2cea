#pragma once

#include <chrono>
#include <mutex>

namespace nqueens::cuda {

/// Divides each interval of a GPU's busy time evenly among the workers that are active in it, so
/// that the times of all units sum to the GPU's busy time. The class is thread-safe.
class GpuClock {
 public:
  /// Counts a worker as busy for the lifetime of the scope, and adds the GPU time that is charged
  /// to that worker to `microseconds`.
  class BusyScope {
   public:
    BusyScope(GpuClock& clock, double& microseconds) : clock_(clock), microseconds_(microseconds) {
      microseconds_ -= clock_.change_worker_count(1);
    }
    BusyScope(const BusyScope&) = delete;
    BusyScope& operator=(const BusyScope&) = delete;
    ~BusyScope() { microseconds_ += clock_.change_worker_count(-1); }

   private:
    GpuClock& clock_;
    double& microseconds_;
  };

 private:
  /// Adds `increment` to `worker_count_`. Returns the cumulative GPU time per busy worker, in
  /// microseconds; the difference of two results is one worker's time between those calls.
  double change_worker_count(int increment) {
    const std::scoped_lock lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (worker_count_ > 0)
      time_per_worker_ += (now - last_change_) / static_cast<double>(worker_count_);
    last_change_ = now;
    worker_count_ += increment;
    return time_per_worker_.count();
  }

  std::mutex mutex_;
  int worker_count_ = 0;
  std::chrono::steady_clock::time_point last_change_;
  std::chrono::duration<double, std::micro> time_per_worker_{};
};

}  // namespace nqueens::cuda
