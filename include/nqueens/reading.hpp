#pragma once

// Reading, converting and verifying boards; docs/reading.md has the input formats and their limits.
// Every function that reads input detects its format, and throws std::invalid_argument, with the
// line number and the cause, for input that it cannot parse. Functions that take Options throw
// Stopped or TimedOut as those of search.hpp do.

#include <memory>

#include "nqueens/formats.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

/// The meaning of coordinate pairs in a problem file: given queens or blocked squares.
enum class Pairs { queens, blocks };

/// Parses "queens" or "blocks". Throws std::invalid_argument for any other `name`.
[[nodiscard]] Pairs parse_pairs(std::string_view name);

/// The parser options, which resolve ambiguities in the input. Use designated initialisers: later
/// releases may add fields.
struct Reading {
  /// The board size, or 0 (the default) to infer it from the input.
  int n = 0;
  /// The number of the first row and column: 0 or 1. By default it is inferred from the input.
  std::optional<int> base{};
  /// Whether a first line of consecutive integers, such as 0,1,2,3, is a header and not a board;
  /// false by default.
  bool has_header = false;
  /// Whether a list gives the row of each column, and a pair is (column, row). By default a list
  /// gives the column of each row, and a pair is (row, column).
  bool by_column = false;
  /// The meaning of the pairs in a problem file, where no key or known title states it. By default
  /// they are given queens.
  std::optional<Pairs> pairs{};
};

/// How the input was interpreted.
struct ReadReport {
  /// A description of the detected format, such as "lists of columns from 0".
  std::string form{};
  /// The number of lines that were ignored: titles, headers, rules, statistics and comments.
  std::uint64_t lines_left_out = 0;
};

/// The result of read_problem_with_report().
struct ProblemFile {
  /// The board that was read. Only `n`, `queens` and `blocked` are set.
  Problem problem{};
  ReadReport report{};
};

/// Reads one board with given queens and blocked squares from `input`, and returns a Problem with
/// `n`, `queens` and `blocked` set. Throws std::invalid_argument if `input` has no board or more
/// than one, or exceeds 128 MiB; or if n exceeds max_constrained_n or differs from a non-zero
/// `reading.n`. Reads `input` once.
[[nodiscard]] Problem read_problem(std::istream& input, const Reading& reading = {});
/// Returns the result of read_problem() with its ReadReport. Errors and cost are the same.
[[nodiscard]] ProblemFile read_problem_with_report(std::istream& input,
                                                   const Reading& reading = {});

/// Reads up to `listing.limit` boards from `input`, writes them to `sink` in `listing.format`, and
/// returns how the input was interpreted. Each board must have exactly one queen in each row, but
/// need not be a solution.
///
/// Throws std::invalid_argument, possibly after some output, for any other board or one that the
/// format cannot hold; `binary`, `npy`, `svg` and `csv` need boards of a single size. Streams the
/// boards in one pass, except that `npy` and `svg` hold them all in memory.
ReadReport convert(std::istream& input, const Reading& reading, const Listing& listing,
                   const Sink& sink, const Options& options = {});

/// The parameters of verify(). Use designated initialisers: later releases may add fields.
struct Verification {
  /// Whether the input must also contain every solution exactly once, in any order; false by
  /// default.
  bool complete = false;
  /// The required board size, or 0 (the default) for `reading.n`. If both are 0, any size is valid;
  /// with `complete`, the size of the first board is required.
  int n = 0;
  /// How to parse a stream. Ignored for Boards.
  Reading reading{};
};

/// The result of a verification.
struct Verdict {
  /// Whether all checks passed. If so, `fault` is empty.
  bool is_valid = false;
  /// The board size, or 0 if the boards have several sizes.
  int n = 0;
  /// The number of boards that were read, including the invalid one.
  std::uint64_t boards = 0;
  /// A description of the first failure. It numbers rows and columns from 1, but prints a missing
  /// solution with the numbering of the input.
  std::string fault{};
  /// The 1-based line at which the invalid board starts; 0 if the input is not text, or if the
  /// failure is not that of a single board.
  std::uint64_t line = 0;
  /// The two queens that attack each other, numbered from 0, if that is the failure; else empty.
  std::vector<Square> attackers{};
};

/// Checks that the boards in `input`, in any format, are solutions, and stops at the first that is
/// not. An invalid board is reported in the Verdict, not by an exception. Options::progress reports
/// the fraction of the bytes read, if `input` is seekable.
///
/// Throws std::invalid_argument if the input has no board and the board size is unknown. Reads
/// `input` once, in O(n) memory; `verification.complete` adds the cost of Verifier::verdict().
[[nodiscard]] Verdict verify(std::istream& input, const Verification& verification = {},
                             const Options& options = {});
/// Checks `boards` in memory as the overload above checks a stream, in O(n) time per board.
[[nodiscard]] Verdict verify(const Boards& boards, const Verification& verification = {},
                             const Options& options = {});

/// Incremental verification: checks several inputs as one list, against the solutions of a Problem.
class Verifier {
 public:
  /// Prepares to check boards against `problem`, which may set `n`, `queens`, `blocked`, `unique`,
  /// `symmetry` and `row_set`. `problem.n` may be 0, and `complete` has the same meaning, as in
  /// Verification. With `problem.unique`, no two boards may be rotations or reflections of each
  /// other. `options.timeout` starts now, and covers all later calls.
  ///
  /// Throws std::invalid_argument for an invalid problem or option.
  explicit Verifier(const Problem& problem, bool complete = false, const Options& options = {});
  Verifier(Verifier&& other) noexcept;
  Verifier& operator=(Verifier&& other) noexcept;
  ~Verifier();

  /// Reads and checks the boards of `input` up to the first invalid one, and returns how the input
  /// was interpreted. `reading.n` is ignored. Throws std::invalid_argument as verify() does.
  ReadReport add(std::istream& input, const Reading& reading = {});
  /// Opens `file` and checks it as a stream. Throws std::system_error if it cannot be opened.
  ReadReport add(const std::filesystem::path& file, const Reading& reading = {});

  /// Checks `boards` up to the first invalid one. If `is_valid` is not empty, checks all of them
  /// and stores each board's result in it. Throws std::invalid_argument if `is_valid.size()` is
  /// neither 0 nor `boards.size()`.
  void add(const Boards& boards, std::span<bool> is_valid = {});

  /// Returns whether a check has failed. If so, add() reads no further streams or files.
  [[nodiscard]] bool has_failed() const;

  /// Returns the verdict on all input so far. With `complete`, it counts the solutions, and also
  /// lists them if the input has more than 16,384 boards and is not in order.
  ///
  /// Throws std::invalid_argument if there was no board and the board size is unknown; or if
  /// `unique` is set without `complete` and the input has more than 16,384 boards, not in order.
  [[nodiscard]] Verdict verdict() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace nqueens
#pragma GCC visibility pop
