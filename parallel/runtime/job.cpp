#include "parallel/runtime/job.hpp"

#include <tbb/parallel_for.h>

#include <cmath>
#include <thread>

namespace nqueens::parallel {

Job::Job(const Options& options, int max_thread_count)
    : options_(options),
      thread_count_(max_thread_count == 1
                        ? 1
                        : std::min(resolve_thread_count(options.threads), max_thread_count)) {
  // A caller's arena with the default concurrency is indistinguishable from the default arena, so a
  // job with that thread count also runs in the current arena.
  const bool uses_current_arena =
      is_nested_ || thread_count_ == tbb::this_task_arena::max_concurrency();
  if (!uses_current_arena || thread_count_ == 1) private_arena_.emplace(thread_count_);
}

std::size_t Job::get_pipeline_capacity(int items_per_thread) const {
  const bool has_excess_threads =
      !private_arena_ && tbb::this_task_arena::max_concurrency() > thread_count_;
  return static_cast<std::size_t>(thread_count_) * (has_excess_threads ? 1 : items_per_thread);
}

void Job::run_algorithms_in_arena(const std::function<void(tbb::task_group_context&)>& algorithms) {
  // The context is isolated, so that cancelling a caller's task group cannot silently skip tasks.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  const auto run_algorithms = [&] { algorithms(context); };
  fork_.release();
  // While this thread waits, it must not steal the caller's other tasks.
  if (private_arena_) {
    private_arena_->execute(annotate_fork_join(run_algorithms));
  } else {
    tbb::this_task_arena::isolate(annotate_fork_join(run_algorithms));
  }
  join_.acquire();
  throw_if_failed();
}

void Job::throw_if_failed() {
  const std::scoped_lock lock(exception_mutex_);
  if (first_exception_) std::rethrow_exception(first_exception_);
  if (options_.stop.stop_requested()) throw Stopped();
}

void Job::run_workers(const std::function<void()>& worker, bool needs_reporter_thread,
                      std::span<const std::function<void()>> extra_workers) {
  const auto run_timed_worker = [&](int /*index*/) {
    const std::int64_t start_microseconds = get_thread_cpu_microseconds();
    run_and_capture_exception(worker);
    cpu_microseconds_ += get_thread_cpu_microseconds() - start_microseconds;
  };
  // A single worker without a reporter thread needs no arena.
  if (thread_count_ == 1 && !needs_reporter_thread && extra_workers.empty()) {
    run_timed_worker(0);
    return throw_if_failed();
  }
  const auto report_progress_periodically = [this](const std::stop_token& stop) {
    while (sleep_until(Clock::now() + 2 * report_interval, stop))
      run_and_capture_exception([this] { advance_progress(0); });
  };
  run_algorithms_in_arena([&](tbb::task_group_context& context) {
    const auto reporter = needs_reporter_thread && options_.progress
                              ? std::jthread(report_progress_periodically)
                              : std::jthread();
    std::vector<std::jthread> extra_threads;
    for (const std::function<void()>& extra_worker : extra_workers)
      run_and_capture_exception([&] {
        extra_threads.emplace_back(&Job::run_and_capture_exception, this, std::cref(extra_worker));
      });
    tbb::parallel_for(0, thread_count_, annotate_fork_join(run_timed_worker),
                      tbb::simple_partitioner(), context);
  });
}

void Job::run_and_capture_exception(const std::function<void()>& body) {
  if (is_stop_requested()) return;
  // oneTBB's workers keep the initial CPU affinity of the process, even after a fork, so each
  // worker calls apply_process_affinity() once per job. oneTBB's observers are not used, because
  // they leak memory. Nested jobs skip the call, because the caller's arena may have pinned its
  // workers.
  thread_local Clock::time_point last_job_start_time;
  if (std::exchange(last_job_start_time, start_time_) != start_time_ && !is_nested_ &&
      tbb::this_task_arena::current_thread_index() > 0)
    os::apply_process_affinity();
  try {
    body();
  } catch (...) {
    const std::scoped_lock lock(exception_mutex_);
    if (!first_exception_) first_exception_ = std::current_exception();
    stop_source_.request_stop();
  }
}

void Job::restore_progress(double fraction, double seconds) {
  completed_fraction_ = resumed_fraction_ = fraction;
  resumed_seconds_ = seconds;
}

// The current run may have different hardware from earlier runs, so the estimate includes their
// rate only until the current run has made progress and lasted `warmup_seconds`.
std::optional<double> Job::estimate_remaining_seconds(double fraction) const {
  constexpr double warmup_seconds = 10;
  if (fraction <= 0) return std::nullopt;
  const double current_run_seconds = get_elapsed_seconds() - resumed_seconds_;
  const bool has_current_rate = fraction > resumed_fraction_ &&
                                (current_run_seconds > warmup_seconds || resumed_seconds_ == 0);
  const double seconds_per_fraction = has_current_rate
                                          ? current_run_seconds / (fraction - resumed_fraction_)
                                          : get_elapsed_seconds() / fraction;
  return seconds_per_fraction * (1 - fraction);
}

void Job::advance_progress(double work_fraction) {
  if (!options_.progress) return;
  const std::scoped_lock lock(progress_mutex_);
  completed_fraction_ += work_fraction;
  if (is_stop_requested() || !report_throttle_.try_acquire_permit()) return;
  const double fraction = std::min(completed_fraction_, std::nextafter(1.0, 0.0));
  options_.progress({fraction, get_elapsed_seconds(), estimate_remaining_seconds(fraction)});
}

void Job::report_forecast(double stage_seconds) {
  if (!options_.progress) return;
  const std::scoped_lock lock(progress_mutex_);
  options_.progress({std::min(completed_fraction_, std::nextafter(1.0, 0.0)), get_elapsed_seconds(),
                     stage_seconds, true});
}

void Job::poll_cancellation() {
  advance_progress(0);
  throw_if_failed();
}

Options Job::make_stage_options(double begin_fraction, double end_fraction) {
  Options stage_options{.threads = options_.threads, .simd = options_.simd, .stop = options_.stop};
  stage_options.memory_limit = options_.memory_limit;
  if (options_.device.kind == Device::Kind::all) stage_options.device = options_.device;
  if (options_.progress)
    stage_options.progress = [=, this](const Progress& stage_progress) {
      advance_progress_to_fraction(
          std::lerp(begin_fraction, end_fraction, stage_progress.fraction));
    };
  return stage_options;
}

void Job::report_completion() {
  if (options_.progress) options_.progress({1, get_elapsed_seconds(), 0});
}

}  // namespace nqueens::parallel
