#pragma once

// Counting, listing, finding and sampling. Every function in this header
//  - throws std::invalid_argument for an invalid problem or option, or an empty callback, before it
//    starts the search;
//  - throws Stopped on a request through Options::stop, and TimedOut (derived from Stopped) when
//    Options::timeout expires;
//  - rethrows an exception from any callback, after its threads have finished;
//  - may be called from several threads concurrently, and from inside a oneTBB arena.
// "In order" means in lexicographic order of the columns, for any engine, thread count and SIMD
// target. A search of all solutions takes time that grows at least exponentially with n;
// BENCHMARKS.md has measurements.

#include <concepts>
#include <list>
#include <type_traits>

#include "nqueens/options.hpp"
#include "nqueens/problem.hpp"
#include "nqueens/solutions.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

/// Returns the number of solutions of `problem`, capped at `problem.limit`; for a shard, its
/// partial sum. `problem` must not set `skip`, `any_order` or `seed`.
///
/// Throws WrongTotal if the total fails a check, for example by differing from the published value;
/// DeviceError if a GPU fails; and, with journals, the exceptions listed in journal.hpp.
/// Engine::split counts without visiting each solution. project() predicts the time and memory.
[[nodiscard]] Count count(const Problem& problem, const Options& options = {});
/// Returns the number of solutions of the empty board of size `n`; see count(const Problem&).
[[nodiscard]] inline Count count(int n, const Options& options = {}) {
  return count(Problem{.n = n}, options);
}

/// The software and hardware that computed a count, or part of one. The fields are strings because
/// a journal can come from any release.
struct Provenance {
  /// The values of version() and commit().
  std::string version{};
  std::string commit{};
  /// The name of the engine.
  std::string engine{};
  /// The name of the SIMD target; "none" for a scalar engine or a GPU.
  std::string simd{};
  /// The CPU model. Empty in journals of release 1.
  std::string cpu{};
  /// The value of Options::label. Empty in journals of release 1.
  std::string label{};
  /// "cpu", or a GPU's index and model, such as "cuda:0 NVIDIA H200".
  std::string device = "cpu";

  /// Returns whether `device` names a GPU.
  [[nodiscard]] bool is_gpu() const { return device != "cpu"; }

  friend auto operator<=>(const Provenance&, const Provenance&) = default;
};

/// The checks that a count has passed. A check that did not run is false.
struct Checks {
  /// Whether the count equals the published value; false if none is published.
  bool published = false;
  /// Whether the count is consistent modulo 8 with the counts of symmetric solutions.
  bool modulo_8 = false;
};

/// The equivalence classes of the solutions of an empty board under rotation and reflection.
struct SymmetryClasses {
  /// The number of solutions that are invariant under a half turn, and under a quarter turn.
  Count half_turn{};
  Count quarter_turn{};
  /// The number of classes of two, four and eight solutions. All are 0 for n = 1, whose only class
  /// has one solution.
  Count of_two{};
  Count of_four{};
  Count of_eight{};
};

/// A count, with details of how it was computed. The times include a journal's earlier runs.
struct CountReport {
  /// The result of count().
  Count count{};
  /// The engine that ran; never Engine::automatic in a returned report.
  Engine engine = Engine::automatic;
  /// The SIMD target that ran. Empty for a scalar engine, or if only GPUs counted.
  std::optional<Simd> simd{};
  /// The number of CPU threads that counted.
  int threads = 0;
  /// The elapsed wall-clock time, in seconds.
  double seconds = 0;
  /// The CPU time, in seconds, summed over threads.
  double core_seconds = 0;
  /// The checks that `count` has passed.
  Checks checks{};
  /// The distinct provenances of this call and of a journal's earlier runs.
  std::vector<Provenance> provenance{};
  /// The name of the unit scheme, such as "colour-split-1"; empty if the count has no units.
  /// Partial sums add up to the total only if all have the same scheme.
  std::string unit_scheme{};
  /// Whether there are at least Problem::limit solutions. If so, `count` is that limit.
  bool has_reached_limit = false;
  /// The number of queens placed during the search. Set for Engine::board_scan, line_flags,
  /// attack_map, column_list and fail_first.
  std::optional<std::uint64_t> nodes{};
  /// The symmetry classes of the solutions. Set only for a complete count of an empty board, with
  /// Problem::unique or if the total was checked modulo 8.
  std::optional<SymmetryClasses> classes{};
  /// Element k is the number of solutions with k queens whose row and column are both odd. Empty
  /// unless the count was by units, had no shard and did not reach its limit.
  std::vector<Count> strata{};
  /// The busy time of the GPUs, in seconds, summed over GPUs. `core_seconds` and `threads` exclude
  /// GPU work.
  double gpu_seconds = 0;
};

/// Returns the count of `problem` with its report. Arguments, errors and cost are those of count().
[[nodiscard]] CountReport count_with_report(const Problem& problem, const Options& options = {});

/// Thrown when a total fails a check. It carries the report, because the error may be in the check
/// or the published value rather than in the total.
class WrongTotal : public Mismatch {
 public:
  /// `cause` is the text of what(); `counted` and `report` initialise `problem` and `record`.
  WrongTotal(const std::string& cause, Problem counted, CountReport report)
      : Mismatch(cause), problem(std::move(counted)), record(std::move(report)) {}

  /// The problem that was counted.
  Problem problem;
  /// The rejected report. `record.count` is the number of all solutions, even with Problem::unique.
  CountReport record;
};

/// Returns the solutions of `problem`, in order unless `problem.any_order` is set. Accepts the same
/// problems as for_each(), with n up to max_byte_n. The result takes n bytes per solution.
///
/// Throws std::length_error if the result would exceed Options::memory_limit. All solutions of an
/// empty board are counted first, so that error precedes the listing, and Mismatch is thrown if the
/// listing and the count differ.
[[nodiscard]] Solutions solve(const Problem& problem, const Options& options = {});
/// Returns all solutions of the empty board of size `n`, in order; see solve(const Problem&).
[[nodiscard]] inline Solutions solve(int n, const Options& options = {}) {
  return solve(Problem{.n = n}, options);
}

/// Returns all solutions for board size `n`, in order, each as `n` strings of 'Q' and '.': the
/// format of LeetCode problem 51. The result takes O(n^2) bytes per solution.
///
/// Throws std::invalid_argument unless `n` is from 1 to max_n, and std::length_error if the result
/// would exceed half of the memory available to the process.
[[nodiscard]] std::vector<std::vector<std::string>> solve_n_queens(int n);

/// Returns the 0-based column of each row's queen in one solution of `problem`, or std::nullopt if
/// there is none. The result is the same for every thread count and SIMD target. With
/// `problem.seed` it is random but, unlike that of sample(), not uniformly distributed.
///
/// n is at most max_huge_n; max_constrained_n with constraints or Engine::fail_first; and max_n
/// with a row set, a shard, a symmetry or any other explicit engine. `problem` must not set `skip`,
/// `limit` or `any_order`, and a seed requires Engine::automatic.
///
/// With only n set and the default engine, the solution is constructed in O(n) time. Other problems
/// need a search, which is exponential in the worst case.
[[nodiscard]] std::optional<std::vector<int>> find(const Problem& problem,
                                                   const Options& options = {});
/// Returns one solution of the empty board of size `n`, if any; see find(const Problem&).
[[nodiscard]] inline std::optional<std::vector<int>> find(int n, const Options& options = {}) {
  return find(Problem{.n = n}, options);
}

/// The result of find(), with details of how it was computed.
struct FindReport {
  /// The 0-based column of each row's queen; empty if there is no solution.
  std::optional<std::vector<int>> columns{};
  /// An engine's name, "construction", "local-search" or "sample"; or "relaxation" for a proof that
  /// no solution exists even with fractional queens.
  std::string method{};
  /// The SIMD target that ran. Empty for scalar code.
  std::optional<Simd> simd{};
  /// The number of threads that searched.
  int threads = 1;
  /// The elapsed wall-clock time, in seconds.
  double seconds = 0;
  /// The number of queens placed. Set only for a fail-first search of at most max_n free rows.
  std::optional<std::uint64_t> nodes{};
};

/// Returns the result of find() with its report. Arguments, errors and cost are those of find().
[[nodiscard]] FindReport find_with_report(const Problem& problem, const Options& options = {});

/// Calls `visit` with each solution of `problem`, in order unless `problem.any_order` is set, until
/// `visit` returns false. Returns false if it did, and true otherwise. `visit` is called from any
/// thread but never concurrently, and its argument is valid only during the call.
///
/// `problem` must not set `seed` or `extra_shards`. n may exceed max_n, up to max_byte_n, if at
/// most max_n rows lack a given queen and there is no shard or symmetry. Memory use stays within
/// Options::memory_limit.
bool for_each(const Problem& problem, const std::function<bool(Solution)>& visit,
              const Options& options = {});

/// A visitor that receives the columns as `int`, so that n may exceed max_byte_n.
struct ColumnsVisitor {
  /// Receives the 0-based column of each row's queen. Returns false to stop.
  std::function<bool(std::span<const int> columns)> visit;
};

/// Calls `visitor.visit` as the overload above calls `visit`, for n up to max_constrained_n.
bool for_each(const Problem& problem, const ColumnsVisitor& visitor, const Options& options = {});

/// Adapts any other callable to the overloads above. `visit` takes a Solution or a
/// std::span<const int>, and returns a value convertible to bool, or void to always continue.
template <class Visitor, class Columns = std::conditional_t<std::invocable<Visitor&, Solution>,
                                                            Solution, std::span<const int>>>
  requires std::invocable<Visitor&, Columns>
bool for_each(const Problem& problem, Visitor&& visit, const Options& options = {}) {
  using Result = std::invoke_result_t<Visitor&, Columns>;
  std::function<bool(Columns)> visit_and_continue = [&visit](Columns columns) {
    if constexpr (std::is_void_v<Result>)
      return visit(columns), true;
    else
      return static_cast<bool>(visit(columns));
  };
  if constexpr (std::is_constructible_v<std::function<Result(Columns)>, Visitor&> &&
                requires { visit == nullptr; }) {
    // Forward an empty `visit` as an empty function, which the non-template overloads reject.
    if (!std::function<Result(Columns)>(visit)) visit_and_continue = nullptr;
  }
  if constexpr (std::is_same_v<Columns, Solution>)
    return for_each(problem, std::as_const(visit_and_continue), options);
  else
    return for_each(problem, ColumnsVisitor{visit_and_continue}, options);
}

/// Visits the solutions of the empty board of size `n`; see for_each(const Problem&).
template <std::invocable<Solution> Visitor>
bool for_each(int n, Visitor&& visit, const Options& options = {}) {
  return for_each(Problem{.n = n}, std::forward<Visitor>(visit), options);
}

/// The parameters of sample(). Use designated initialisers: later releases may add fields.
struct Sampling {
  /// The number of solutions to draw; 1 by default.
  std::uint64_t count = 1;
  /// The random seed; 0 by default. Within one release, the same seed gives the same solutions for
  /// every thread count and SIMD target, and a larger `count` only appends to them.
  std::uint64_t seed = 0;
};

/// Returns `sampling.count` solutions of `problem`, drawn independently and exactly uniformly, with
/// replacement; or none if `problem` has no solution. n is at most max_n, and `problem` must not
/// set `skip`, `limit`, `any_order` or `seed`.
///
/// Throws std::length_error if the result, at n bytes per solution, would exceed
/// Options::memory_limit. It counts the solutions first, so it takes at least the time of a count.
[[nodiscard]] Solutions sample(const Problem& problem, const Sampling& sampling,
                               const Options& options = {});

/// Receives a block of solutions, which is never empty and is valid only during the call. Returns
/// true to continue, or false to stop.
using BlockVisitor = std::function<bool(const Solutions& block)>;
/// Creates the BlockVisitor of one thread.
using MakeBlockVisitor = std::function<BlockVisitor()>;

/// Visits each solution of `problem` once, in blocks, in any order and on all threads concurrently.
/// This is the fastest way to enumerate solutions. Each participating thread gets its own visitor
/// from `make_visitor`, which is never called concurrently. Returns true, unless a visitor returns
/// false: the other visitors then finish their current blocks, and the function returns false.
///
/// Accepts the same problems as for_each(). Shards are those of a list in any order. Without a
/// shard, `problem.skip`, or `problem.limit` without `any_order`, selects the same solutions as in
/// a list in order. With a skip, a limit, or n above max_n, one visitor receives all blocks.
/// Throws std::invalid_argument if `make_visitor` returns an empty function.
bool for_each_block(const Problem& problem, const MakeBlockVisitor& make_visitor,
                    const Options& options = {});

/// Returns a parallel reduction over the solutions of `problem`. Each thread starts from a copy of
/// `empty`, the identity state, and calls `visit(state, block)` for each of its blocks. The calling
/// thread then merges the states into another copy of `empty` with `combine(total, state)`, in
/// unspecified order. Errors and cost are those of for_each_block().
template <std::copy_constructible State, std::invocable<State&, const Solutions&> Visit,
          std::invocable<State&, State&> Combine>
[[nodiscard]] State reduce(const Problem& problem, State empty, const Visit& visit,
                           const Combine& combine, const Options& options = {}) {
  // The alignment prevents false sharing between threads.
  struct alignas(128) ThreadState {
    State state;
  };
  std::list<ThreadState> states;
  const auto make_visitor = [&] {
    return
        [&visit, &state = states.emplace_back(ThreadState{empty}).state](const Solutions& block) {
          visit(state, block);
          return true;
        };
  };
  for_each_block(problem, make_visitor, options);
  for (ThreadState& thread : states) combine(empty, thread.state);
  return empty;
}

/// Appends the encoding of `batch` to `bytes`. It is called from several threads concurrently, for
/// batches in any order, including batches whose bytes are discarded.
using Encoder = std::function<void(const Solutions& batch, std::string& bytes)>;

/// Receives the next `bytes` of the output, which are valid only during the call. It is called from
/// any thread but never concurrently.
using Sink = std::function<void(std::string_view bytes)>;

/// Encodes the solutions of `problem` with `encode`, passes the bytes to `sink` in the order of
/// for_each(), and returns the number of solutions written: at most the smaller of `limit` and
/// `problem.limit`. Accepts the same problems as for_each(), with n up to max_byte_n. Encoding runs
/// on all threads, except with Engine::fail_first.
std::uint64_t stream(const Problem& problem, const Encoder& encode, const Sink& sink,
                     std::uint64_t limit = no_limit, const Options& options = {});

}  // namespace nqueens
#pragma GCC visibility pop
