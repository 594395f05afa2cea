#include "cli/cancellation_handler.hpp"

#include <chrono>
#include <format>

namespace nqueens::cli {

CancellationHandler::CancellationHandler(const Context& context, ProgressBar& progress_bar)
    : context_(context),
      progress_bar_(progress_bar),
      on_timeout_(context.timeout_token, [this] { request_stop(); }),
      on_interrupt_(get_interrupt_token(), [this] { handle_interrupt(); }) {}

// Setting `completion_promise_` unblocks handle_interrupt(). The destructor of `on_interrupt_` then
// waits for handle_interrupt() to return.
CancellationHandler::~CancellationHandler() { completion_promise_.set_value(); }

void CancellationHandler::handle_interrupt() {
  progress_bar_.erase_bar();
  if (!context_.request.options.journal) return;
  request_stop();
  completion_future_.wait_for(std::chrono::seconds(10));
  if (context_.timeout_token.stop_requested()) return;
  print_diagnostic(
      std::format("stopped; to resume from the journal '{}', run the same command again",
                  context_.request.options.journal->string()));
}

}  // namespace nqueens::cli
