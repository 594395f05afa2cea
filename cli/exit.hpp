#pragma once

// Process termination: exit statuses, diagnostics and signal handling.

#include <functional>
#include <print>
#include <stop_token>
#include <string>

namespace nqueens::cli {

inline constexpr int exit_success = 0;
inline constexpr int exit_failure = 1;
inline constexpr int exit_bad_usage = 2;
inline constexpr int exit_incomplete = 3;
inline constexpr int exit_timed_out = 4;

/// Returns `text` as valid UTF-8, with "?" for each character that a terminal would interpret:
/// control characters, line separators and bidirectional controls. Use it for text that may quote a
/// label, a file or an argument.
std::string sanitize_text(const std::string& text);

/// Writes `text` and, unlike std::print, ignores errors: a closed stderr must not abort a count.
void write_standard_error(std::string_view text);

/// Prints `message` on standard error as one sanitised line with the prefix "nqueens: ".
void print_diagnostic(const std::string& message);

/// Returns the result of `program`. If `program` throws, prints the error and returns the matching
/// exit status.
int run_and_report_errors(const std::function<int()>& program);

/// Makes SIGINT, SIGTERM, SIGHUP, the warning signals of batch systems (SIGUSR1, SIGUSR2, SIGXCPU)
/// and uncaught exceptions terminate the process promptly, even if it is blocked in a write. Call
/// this before any thread starts or any file is opened.
void install_exit_handlers();

/// Returns a token on which stop is requested just before a signal or run_cleanup_and_exit()
/// terminates the process. Register a CleanupCallback on it for work that must happen first.
std::stop_token get_interrupt_token();
using CleanupCallback = std::stop_callback<std::function<void()>>;

/// Runs the callbacks registered on get_interrupt_token(), then exits without running destructors.
[[noreturn]] void run_cleanup_and_exit(int status);

}  // namespace nqueens::cli
