#include "cli/monitor.hpp"

namespace nqueens::cli {

Monitor::Monitor(const Context& context)
    : context_(context),
      thread_limit_(make_thread_limit(context.request.options.threads)),
      progress_bar_(context),
      duration_reporter_(context.request, progress_bar_),
      cancellation_handler_(context, progress_bar_) {}

// The bar is erased before the destructor of `cancellation_handler_` lets a signal end the process.
Monitor::~Monitor() { progress_bar_.erase_bar(); }

Options Monitor::make_options() {
  Options options = context_.request.options;
  options.stop = cancellation_handler_.get_stop_token();
  options.progress = [this](const Progress& progress) {
    if (progress.fraction < 1) context_.output.check_pipe_reader();
    duration_reporter_.report_duration(progress);
    progress_bar_.show_progress(progress);
  };
  return options;
}

void Monitor::run_forecast(const std::function<void(const Options&)>& call) try {
  cancellation_handler_.request_stop();
  call(make_options());
} catch (const Stopped&) {
  return;
}

}  // namespace nqueens::cli
