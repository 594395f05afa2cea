#include "cli/progress_bar.hpp"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <utility>

#include "cli/exit.hpp"
#include "cli/progress_text.hpp"

namespace nqueens::cli {
namespace {

bool is_listing_to_terminal(const Context& context) {
  const std::string& command = context.request.command;
  return (command == "list" || command == "convert") && context.output.is_terminal();
}

}  // namespace

ProgressBar::ProgressBar(const Context& context)
    : is_terminal_(isatty(STDERR_FILENO) != 0),
      is_enabled_(context.request.should_show_progress.value_or(is_terminal_ &&
                                                                !is_listing_to_terminal(context))),
      next_draw_seconds_(context.request.should_show_progress.has_value() ? 0 : 1) {}

void ProgressBar::show_progress(const Progress& progress) {
  if (!is_enabled_) return;
  const double elapsed = std::chrono::duration<double>(Clock::now() - start_time_).count();
  if (!is_terminal_ && (elapsed >= next_draw_seconds_ || progress.fraction == 1)) {
    next_draw_seconds_ = elapsed + std::clamp(elapsed / 10, 1.0, 600.0);
    write_standard_error(format_progress_line(progress) + '\n');
  }
  const std::scoped_lock lock(mutex_);
  if (!is_terminal_ || elapsed < next_draw_seconds_ || get_interrupt_token().stop_requested())
    return;
  is_drawn_ = true;
  // Line wrapping is disabled while drawing, so that a narrow window does not scroll.
  write_standard_error(std::format("\r\x1b[K\x1b[?7l{}\x1b[?7h", format_progress_line(progress)));
}

void ProgressBar::erase_bar() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(is_drawn_, false)) write_standard_error("\r\x1b[K");
}

void ProgressBar::print_message(const std::string& message) {
  erase_bar();
  print_diagnostic(message);
}

}  // namespace nqueens::cli
