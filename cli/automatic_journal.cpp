#include "cli/automatic_journal.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <format>
#include <set>

#include "cli/exit.hpp"
#include "os/state_directory.hpp"

namespace nqueens::cli {
namespace {

constexpr double min_journal_seconds = 600;

// For n < min_journal_n, every engine with units takes less than `min_journal_seconds`. Skipping
// the run time estimate keeps start-up fast.
constexpr int min_journal_n = 20;

// Returns the FNV-1a hash of `text`. Unlike std::hash, FNV-1a is the same in every release, which
// keeps journal names stable.
std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

std::string format_squares(const std::vector<Square>& squares) {
  std::set<std::pair<int, int>> sorted_squares;
  for (const auto [row, column] : squares) sorted_squares.emplace(row, column);
  std::string text;
  for (const auto& [row, column] : sorted_squares) text += std::format("{},{} ", row, column);
  return text;
}

// Returns a file name that is the same for all counts with the same set of units.
std::string make_journal_name(const Problem& problem) {
  const std::string problem_key =
      std::format("{};{};{}", format_squares(problem.queens), format_squares(problem.blocked),
                  problem.shard ? format_shard_selection(problem) : "");
  return std::format("count-{}{}{}.journal", problem.n,
                     problem.symmetry ? std::format("-{}", name(*problem.symmetry)) : "",
                     problem_key == ";;" ? "" : std::format("-{:016x}", hash_text(problem_key)));
}

// Throws std::system_error unless the library will be able to lock and write `path`.
void check_journal_access(const std::filesystem::path& path) {
  create_directories(path.parent_path());
  const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  const int error = descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  if (error != 0)
    throw std::system_error(error == EWOULDBLOCK ? EBUSY : error, std::generic_category());
}

}  // namespace

std::optional<std::filesystem::path> choose_automatic_journal(const Request& request) {
  const Problem& problem = request.problem;
  if (request.is_journal_disabled || request.options.journal || problem.n < min_journal_n ||
      !can_have_journal(problem, request.options))
    return std::nullopt;
  // A journal requires an engine with units, even if an engine without units is faster.
  const std::optional<double> expected_seconds =
      estimate_resumable_seconds(problem, request.options);
  if (!expected_seconds) return std::nullopt;

  const std::optional<std::filesystem::path> directory = os::find_state_directory();
  std::filesystem::path path = directory.value_or("") / make_journal_name(problem);
  std::error_code ignored_error;
  const bool is_resuming = directory && exists(path, ignored_error);
  if (!is_resuming && *expected_seconds <= min_journal_seconds) return std::nullopt;
  if (!directory) {
    print_diagnostic("this count keeps no journal, because neither XDG_STATE_HOME nor HOME is set");
    return std::nullopt;
  }
  try {
    check_journal_access(path);
  } catch (const std::system_error& error) {
    print_diagnostic(std::format("this count keeps no journal, because '{}' cannot be used: {}",
                                 path.string(), error.code().message()));
    return std::nullopt;
  }
  print_diagnostic(std::format("{} '{}', which is removed at the end; --no-journal turns this off",
                               is_resuming ? "resuming from the journal" : "keeping a journal in",
                               path.string()));
  return path;
}

}  // namespace nqueens::cli
