#pragma once

// Cancels a library call on a timeout or a signal.

#include <future>
#include <stop_token>

#include "cli/commands.hpp"
#include "cli/exit.hpp"
#include "cli/progress_bar.hpp"

namespace nqueens::cli {

/// Owns the stop source of one library call, and requests stop when --timeout expires. On a signal,
/// erases the progress bar and, if the call has a journal, stops the call and waits for it to close
/// the journal. The destructor signals that the call has returned.
class CancellationHandler {
 public:
  CancellationHandler(const Context& context, ProgressBar& progress_bar);
  ~CancellationHandler();

  [[nodiscard]] std::stop_token get_stop_token() const { return stop_source_.get_token(); }
  void request_stop() { stop_source_.request_stop(); }

 private:
  void handle_interrupt();

  const Context& context_;
  ProgressBar& progress_bar_;
  std::stop_source stop_source_;
  std::promise<void> completion_promise_;
  std::future<void> completion_future_ = completion_promise_.get_future();
  // The callbacks are declared last, because they can run as soon as they are constructed.
  CleanupCallback on_timeout_;
  CleanupCallback on_interrupt_;
};

}  // namespace nqueens::cli
