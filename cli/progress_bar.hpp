#pragma once

// The progress display on standard error.

#include <chrono>
#include <mutex>
#include <string>

#include "cli/commands.hpp"

namespace nqueens::cli {

/// Shows the progress of one library call, if --progress or the terminal default enables it.
class ProgressBar {
 public:
  explicit ProgressBar(const Context& context);

  /// Redraws the bar if standard error is a terminal. Otherwise prints `progress` as lines at
  /// intervals that grow from 1 s to 600 s, which limits the log size of a long count.
  void show_progress(const Progress& progress);

  /// Erases the bar, so that other output does not mix with it. Any thread may call it.
  void erase_bar();

  /// Erases the bar and prints `message` on standard error.
  void print_message(const std::string& message);

 private:
  using Clock = std::chrono::steady_clock;

  bool is_terminal_;
  bool is_enabled_;
  Clock::time_point start_time_ = Clock::now();
  double next_draw_seconds_;
  std::mutex mutex_;
  bool is_drawn_ = false;
};

}  // namespace nqueens::cli
