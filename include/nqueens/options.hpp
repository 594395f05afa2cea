#pragma once

// How a call runs (engine, threads, cancellation, progress, journals), and the exception types.

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "nqueens/device.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

/// The search algorithm. Every engine gives the same results.
enum class Engine {
  automatic,    ///< The engine that is expected to be fastest for the problem.
  dfs,          ///< Bitmask backtracking on SIMD vectors of nodes.
  dfs_scalar,   ///< Textbook bitmask backtracking.
  board_scan,   ///< Backtracking on a boolean board, scanned above each square.
  line_flags,   ///< Backtracking with a flag for each column and diagonal.
  attack_map,   ///< Backtracking on a map of attacked squares, saved and restored at each step.
  column_list,  ///< Backtracking with a column for each row, compared with each earlier row.
  split,  ///< The colour split, by joins (docs/counting.md). For n up to 32, or a half-turn count
          ///< up to 48.
  split_scalar,  ///< The colour split, by backtracking. For counts only, with the limits of
                 ///< `split`.
  fail_first,    ///< Branches on the row or column with the fewest open squares.
  orbits,        ///< Places a queen and its symmetric images at once. Needs Problem::symmetry.
};

/// The SIMD target: the instruction set of the vectorised kernels. Scalar engines ignore it.
enum class Simd {
  automatic,  ///< The best target that this CPU supports.
  portable,
  sse4,
  avx2,
  avx512,
  avx512_icl,  ///< AVX-512 with the population counts of Ice Lake, Zen 4 and later.
  neon,
};

/// The argument of the Options::progress callback.
struct Progress {
  /// The estimated fraction of the work that is done. It never decreases, and is 1 only at the end.
  double fraction = 0;
  /// The elapsed wall-clock time in seconds, including that of a journal's earlier runs.
  double seconds = 0;
  /// The estimated remaining wall-clock time in seconds, at the rate so far. Empty before any work
  /// is done, except in a forecast.
  std::optional<double> seconds_left{};
  /// Whether `seconds_left` comes from a cost model. A call that is expected to take more than
  /// long_call_seconds starts with a forecast, and so does each round of an audit.
  bool is_forecast = false;
};

/// The expected wall-clock time, in seconds, above which a call starts by reporting a forecast.
inline constexpr double long_call_seconds = 3600;

/// The largest value of Options::threads.
inline constexpr int max_threads = 1024;

/// The minimum memory of a listing, in bytes. A smaller Options::memory_limit is raised to it.
inline constexpr std::uint64_t least_listing_memory = 16 << 20;

/// The execution options of one call; no option changes a result. Use designated initialisers:
/// later releases may add fields.
struct Options {
  /// The number of threads, from 1 to max_threads, or 0 (the default) for default_threads(). It is
  /// capped by oneTBB's process-wide limit.
  int threads = 0;
  /// The search algorithm. sample(), estimate() and verification accept only the default.
  Engine engine = Engine::automatic;
  /// The SIMD target: one of simd_targets(), or by default the best of them.
  Simd simd = Simd::automatic;
  /// A stop request on this token makes the call throw Stopped. The default token never stops.
  std::stop_token stop{};
  /// An optional callback, called about ten times a second and at the end, from any thread but
  /// never concurrently. An exception from it ends the call and propagates to the caller.
  std::function<void(const Progress&)> progress{};
  /// The maximum memory of a listing, in bytes, including the result of solve(). With 0 (the
  /// default), a listing may use 1 GiB plus 32 MiB per thread, or a quarter of the memory available
  /// to the process if that is less; and the result may additionally use half of that memory.
  std::uint64_t memory_limit = 0;
  /// Whether to always check a total modulo 8 against the counts of rotationally symmetric
  /// solutions. By default the check runs only if it adds less than 1% to a count of over one
  /// core-second. A count rejects it with constraints, a row set, a symmetry or a shard.
  bool check = false;
  /// The wall-clock time after which the call throws TimedOut: above 0 and at most 10^9 seconds.
  /// By default there is no timeout.
  std::optional<std::chrono::duration<double>> timeout{};
  /// The file in which a count or an audit records its work, and from which it resumes; none by
  /// default. See journal.hpp.
  std::optional<std::filesystem::path> journal{};
  /// Other journals of the same count, whose finished units the count skips; none by default. They
  /// may be in use. A directory denotes the journals in it, here and in Merge and Audit.
  std::vector<std::filesystem::path> done{};
  /// A name for this machine or job in reports and journals: at most 200 bytes, empty by default.
  std::string label{};
  /// The processors of a count, a projection or an audit; Device::Kind::automatic by default. Other
  /// searches run on the CPU, and reject Device::Kind::cuda.
  Device device{};
};

/// The maximum duration, in seconds, of a Timeout and of Options::timeout.
inline constexpr double max_timeout_seconds = 1e9;

/// A deadline that several calls share: pass token() as Options::stop. Those calls throw Stopped,
/// not TimedOut, when it expires. Each Timeout owns a timer thread, and must outlive the calls.
class Timeout {
 public:
  /// Starts a timer that expires after `time`. A stop request on `also` is forwarded to token().
  /// Throws std::invalid_argument unless `time` is above 0 and at most max_timeout_seconds.
  explicit Timeout(std::chrono::duration<double> time, const std::stop_token& also = {});

  /// Returns the token that is stopped when the timer expires.
  [[nodiscard]] std::stop_token token() const { return source_.get_token(); }
  /// Returns whether the deadline has passed, regardless of any forwarded stop request.
  [[nodiscard]] bool has_expired() const { return std::chrono::steady_clock::now() >= end_; }

 private:
  std::chrono::steady_clock::time_point end_;
  std::stop_source source_;
  std::jthread timer_;
};

/// Thrown when a stop request on Options::stop ends a call. No partial result is returned.
class Stopped : public std::runtime_error {
 public:
  Stopped() : std::runtime_error("the search was stopped before it finished") {}
};

/// Thrown when Options::timeout expires before a call finishes.
class TimedOut : public Stopped {
 public:
  [[nodiscard]] const char* what() const noexcept override {
    return "the time ran out before the search finished";
  }
};

/// Thrown when a consistency check fails: two values that must be equal differ.
class Mismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Return the command-line name of the argument. Throw std::invalid_argument for an invalid value.
[[nodiscard]] std::string_view name(Engine engine);
[[nodiscard]] std::string_view name(Simd simd);
/// Return the value with the command-line name `name`, such as "fail-first" or "avx2". Throw
/// std::invalid_argument for an unknown name.
[[nodiscard]] Engine parse_engine(std::string_view name);
[[nodiscard]] Simd parse_simd(std::string_view name);

/// Returns every engine except Engine::automatic and Engine::orbits.
[[nodiscard]] std::vector<Engine> engines();

/// Returns the SIMD targets that this CPU supports, best first.
[[nodiscard]] std::vector<Simd> simd_targets();

/// Returns the number of CPUs available to the caller, as limited by the affinity mask, the
/// container's CPU quota, the current oneTBB arena and max_threads.
[[nodiscard]] int default_threads();

}  // namespace nqueens
#pragma GCC visibility pop
