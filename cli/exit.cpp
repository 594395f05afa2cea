#include "cli/exit.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <format>
#include <mutex>
#include <thread>

#include "cli/json.hpp"
#include "nqueens/options.hpp"

namespace nqueens::cli {
namespace {

// `interrupt_source` is never destroyed, because a signal may arrive while the process exits.
std::stop_source& interrupt_source = *new std::stop_source;

// The terminate handler. If oneTBB cannot start a thread, it throws on one of its own threads,
// where the exception cannot be caught.
[[noreturn]] void exit_on_uncaught_exception() {
  if (!std::current_exception()) std::abort();
  static std::mutex exit_mutex;
  exit_mutex.lock();
  run_cleanup_and_exit(run_and_report_errors([]() -> int {
    try {
      throw;
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(std::string(error.what()) + "; reduce --threads");
    }
  }));
}

[[noreturn]] void wait_for_signal(sigset_t fatal_signals) {
  int signal = 0;
  sigwait(&fatal_signals, &signal);
  interrupt_source.request_stop();
  // A shell aborts a loop or a script on Ctrl-C only if the command was terminated by the signal.
  if (signal == SIGINT && pthread_sigmask(SIG_UNBLOCK, &fatal_signals, nullptr) == 0)
    std::raise(SIGINT);
  std::_Exit(128 + signal);
}

}  // namespace

std::string sanitize_text(const std::string& text) {
  // The JSON library replaces invalid UTF-8, and escapes every character outside printable ASCII.
  std::string escaped = Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
  constexpr auto unsafe_ranges = std::to_array<std::pair<int, int>>({{0, 0x1F},
                                                                     {0x7F, 0x9F},
                                                                     {0x61C, 0x61C},
                                                                     {0x200E, 0x200F},
                                                                     {0x2028, 0x202E},
                                                                     {0x2066, 0x2069}});
  for (std::size_t index = 0; (index = escaped.find('\\', index)) != std::string::npos;) {
    const char escape_type = escaped[index + 1];
    const int code_point =
        escape_type == 'u' ? std::stoi(escaped.substr(index + 2, 4), nullptr, 16) : 0;
    const auto contains_code_point = [&](auto range) {
      return code_point >= range.first && code_point <= range.second;
    };
    if (escape_type != '"' && escape_type != '\\' &&
        std::ranges::any_of(unsafe_ranges, contains_code_point))
      escaped.replace(index, escape_type == 'u' ? 6 : 2, "?");
    else
      index += 2;
  }
  return Json::parse(escaped);
}

void write_standard_error(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void print_diagnostic(const std::string& message) {
  write_standard_error(std::format("nqueens: {}\n", sanitize_text(message)));
}

int run_and_report_errors(const std::function<int()>& program) try {
  return program();
} catch (const Stopped&) {
  // Only a signal causes Stopped here, and the signal thread is about to terminate the process.
  while (true) pause();
} catch (const std::system_error& error) {
  // The read end of a pipe was closed: exit without a message.
  if (error.code() == std::errc::broken_pipe) return 128 + SIGPIPE;
  print_diagnostic(error.what());
  return exit_failure;
} catch (const std::invalid_argument& error) {
  print_diagnostic(error.what());
  return exit_bad_usage;
} catch (const std::bad_alloc&) {
  print_diagnostic("out of memory");
  return exit_failure;
} catch (const std::exception& error) {
  print_diagnostic(error.what());
  return exit_failure;
}

void install_exit_handlers() {
  // If a standard stream is closed, the next opened file would reuse its descriptor and receive its
  // I/O. Open /dev/null there in the opposite direction, so that I/O still fails with EBADF.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
  std::set_terminate(exit_on_uncaught_exception);
  // Ignoring these signals makes write() fail instead, so that its caller can handle the error.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);

  sigset_t fatal_signals;
  sigemptyset(&fatal_signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU}) {
    struct sigaction inherited_action{};
    sigaction(signal, nullptr, &inherited_action);
    // An inherited SIG_IGN, as under nohup, stays in effect.
    if (inherited_action.sa_handler != SIG_IGN) sigaddset(&fatal_signals, signal);
  }
  pthread_sigmask(SIG_BLOCK, &fatal_signals, nullptr);
  std::thread(wait_for_signal, fatal_signals).detach();
}

std::stop_token get_interrupt_token() { return interrupt_source.get_token(); }

void run_cleanup_and_exit(int status) {
  // A second caller blocks until the first caller has run the cleanup callbacks.
  static std::once_flag cleanup_once_flag;
  std::call_once(cleanup_once_flag, [] { interrupt_source.request_stop(); });
  std::_Exit(status);
}

}  // namespace nqueens::cli
