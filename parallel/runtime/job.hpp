#pragma once

#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>

#include "parallel/runtime/clock.hpp"
#include "parallel/runtime/machine.hpp"
#include "parallel/runtime/sync_point.hpp"

namespace nqueens::parallel {

/// The threads, stop state and progress of one library call.
///
/// A job never cancels oneTBB's algorithms: a cancelled algorithm returns as if it had finished,
/// loses later exceptions and leaks buffered items. Tasks poll get_stop_token() and return early
/// instead.
class Job {
 public:
  /// Uses at most `max_thread_count` threads. `options` must outlive the job. If `max_thread_count`
  /// is 1, construction makes no system call; otherwise it throws std::invalid_argument if
  /// `options.threads` is out of range.
  explicit Job(const Options& options, int max_thread_count = max_threads);

  [[nodiscard]] const Options& get_options() const { return options_; }
  [[nodiscard]] int get_thread_count() const { return thread_count_; }

  /// Returns the maximum number of items in flight in a pipeline: `items_per_thread` for each
  /// thread. In a caller's arena with more threads than the job, it is one per thread, to limit
  /// concurrency.
  [[nodiscard]] std::size_t get_pipeline_capacity(int items_per_thread) const;

  /// Returns the token that receives a stop request on an exception, on request_early_stop() or
  /// from Options::stop. After a stop request, the result of any task may be partial.
  [[nodiscard]] const std::stop_token& get_stop_token() const { return stop_token_; }
  [[nodiscard]] bool is_stop_requested() const { return stop_token_.stop_requested(); }

  /// Stops the job without an error, because the caller needs no more results.
  void request_early_stop() { stop_source_.request_stop(); }

  /// Rethrows the first exception that run_and_capture_exception() caught, or throws Stopped if the
  /// caller has requested a stop, so that no partial result is returned.
  void throw_if_failed();

  /// Calls `algorithms` in this job's arena, and then throw_if_failed(). `algorithms` must pass its
  /// context argument to every oneTBB algorithm that it runs.
  void run_algorithms_in_arena(const std::function<void(tbb::task_group_context&)>& algorithms);

  /// Wraps `body` with ThreadSanitizer annotations. Use it for every function that is passed to a
  /// oneTBB algorithm in run_algorithms_in_arena(). `body` must be constructed before
  /// run_algorithms_in_arena() is called.
  auto annotate_fork_join(const auto& body) {
    return ForkJoinBody<decltype(body)>{fork_, join_, body};
  }

  /// Runs `worker` under run_and_capture_exception() once per thread, and throws as
  /// run_algorithms_in_arena() does. Set `needs_reporter_thread` if seconds can pass between two
  /// calls of advance_progress(): an extra thread then reports progress, so that the elapsed time
  /// updates and the callback can cancel the job. Each of `extra_workers` runs under
  /// run_and_capture_exception() on a thread outside oneTBB, and does not count towards
  /// get_core_seconds().
  void run_workers(const std::function<void()>& worker, bool needs_reporter_thread = true,
                   std::span<const std::function<void()>> extra_workers = {});

  /// Runs the tasks from `get_next_task()` until it returns std::nullopt. Each thread calls
  /// `make_executor()` once to get the function that executes its tasks. `finish_task(task,
  /// result)` is called in task order, regardless of scheduling. All calls of `get_next_task` and
  /// `finish_task` are serialized.
  void run_tasks(const auto& get_next_task, const auto& make_executor, const auto& finish_task,
                 bool needs_reporter_thread = true) {
    std::mutex mutex;
    std::deque<std::function<void()>> completions;
    const auto run_worker = [&] {
      const auto execute_task = make_executor();
      std::unique_lock lock(mutex);
      while (!is_stop_requested()) {
        auto task = get_next_task();
        if (!task) break;
        std::function<void()>& completion = completions.emplace_back();
        lock.unlock();
        auto result = execute_task(*task);
        lock.lock();
        completion = std::bind_front(std::cref(finish_task), *task, std::move(result));
        for (; !completions.empty() && completions.front(); completions.pop_front())
          completions.front()();
      }
    };
    run_workers(run_worker, needs_reporter_thread);
  }

  /// Calls `body` unless the job has stopped. Stores the first exception and stops the job.
  void run_and_capture_exception(const std::function<void()>& body);

  /// Sets the completed `fraction` and the wall-clock `seconds` of earlier runs.
  void restore_progress(double fraction, double seconds);

  /// Returns the elapsed wall-clock time, including that of earlier runs.
  [[nodiscard]] double get_elapsed_seconds() const {
    return resumed_seconds_ + get_seconds_since(start_time_);
  }

  /// Returns the CPU time that the workers of run_workers() have used.
  [[nodiscard]] double get_core_seconds() const {
    return static_cast<double>(cpu_microseconds_) / 1e6;
  }

  /// Adds `work_fraction`, a fraction of the total work, to the progress, and reports it if due.
  void advance_progress(double work_fraction);
  /// Reports that the next stage of the work is expected to take `stage_seconds`.
  void report_forecast(double stage_seconds);
  /// Advances the progress by the amount by which `target_fraction` exceeds `max_target_fraction_`.
  /// Calls must not be concurrent.
  void advance_progress_to_fraction(double target_fraction) {
    const double previous_fraction = max_target_fraction_;
    max_target_fraction_ = std::max(previous_fraction, target_fraction);
    advance_progress(max_target_fraction_ - previous_fraction);
  }

  /// Returns the options for a nested library call that represents this job's progress from
  /// `begin_fraction` to `end_fraction`. They have this job's resource limits and the automatic
  /// engine. With the default range the call adds no progress, but the progress callback can still
  /// cancel it.
  [[nodiscard]] Options make_stage_options(double begin_fraction = 0, double end_fraction = 0);

  /// Reports progress if a report is due, and calls throw_if_failed(). Long computations outside
  /// run_algorithms_in_arena() must call it periodically.
  void poll_cancellation();
  /// Returns a function that calls poll_cancellation().
  [[nodiscard]] std::function<void()> make_poll_callback() {
    return std::bind_front(&Job::poll_cancellation, this);
  }

  /// Reports a progress of 100%.
  void report_completion();

 private:
  [[nodiscard]] std::optional<double> estimate_remaining_seconds(double fraction) const;

  const Options& options_;
  Clock::time_point start_time_ = Clock::now();
  std::atomic<std::int64_t> cpu_microseconds_ = 0;
  int thread_count_;
  bool is_nested_ = is_in_callers_arena();
  /// If empty, the job runs in the arena of the thread that constructed it.
  std::optional<tbb::task_arena> private_arena_;
  SyncPoint fork_;
  SyncPoint join_;
  std::stop_source stop_source_;
  std::stop_token stop_token_ = stop_source_.get_token();
  std::stop_callback<std::function<void()>> stop_forwarder_{options_.stop,
                                                            [this] { request_early_stop(); }};

  std::mutex exception_mutex_;
  std::exception_ptr first_exception_;

  std::mutex progress_mutex_;
  /// The completed fraction of the work.
  double completed_fraction_ = 0;
  /// The largest argument of advance_progress_to_fraction() so far.
  double max_target_fraction_ = 0;
  double resumed_fraction_ = 0;
  double resumed_seconds_ = 0;
  Throttle report_throttle_{report_interval};
};

/// Returns a `get_next_task` function for Job::run_tasks() that yields 0, 1, 2, ... while
/// `condition(index)` is true.
auto make_index_generator(const auto& condition) {
  return [condition, next_index = std::make_shared<std::uint64_t>()] {
    return condition(*next_index) ? std::optional((*next_index)++) : std::nullopt;
  };
}

}  // namespace nqueens::parallel
