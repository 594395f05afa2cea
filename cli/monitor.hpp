#pragma once

// Connects a library call to the progress bar, the run time warnings and cancellation.

#include <functional>
#include <string>

#include "cli/cancellation_handler.hpp"
#include "cli/commands.hpp"
#include "cli/duration_reporter.hpp"
#include "cli/progress_bar.hpp"
#include "cli/progress_text.hpp"
#include "cli/thread_limit.hpp"

namespace nqueens::cli {

/// Owns the objects that must live for the duration of one library call, and makes the Options that
/// connect the call to them. Destroy the Monitor before printing the result.
class Monitor {
 public:
  explicit Monitor(const Context& context);
  ~Monitor();

  /// Returns the request's options with this Monitor's stop token and progress callback. The
  /// callback also checks that the output still has a reader.
  [[nodiscard]] Options make_options();

  /// Invokes `call` with stop already requested, so that it only validates its arguments and
  /// reports its time forecast.
  void run_forecast(const std::function<void(const Options&)>& call);

  /// Erases the progress bar, so that other output does not mix with it.
  void clear_progress_bar() { progress_bar_.erase_bar(); }

  /// Erases the progress bar and prints `message` on standard error.
  void print_message(const std::string& message) { progress_bar_.print_message(message); }

 private:
  const Context& context_;
  tbb::global_control thread_limit_;
  ProgressBar progress_bar_;
  DurationReporter duration_reporter_;
  /// This member is declared last, because its callbacks use `progress_bar_` from other threads.
  CancellationHandler cancellation_handler_;
};

}  // namespace nqueens::cli
