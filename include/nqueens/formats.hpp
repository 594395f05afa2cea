#pragma once

// Writing solutions in the output formats of docs/formats.md.

#include "nqueens/search.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

/// The output format of solutions; docs/formats.md defines each. `board` and `leetcode` accept n up
/// to 10,000, and `svg` and `pretty` n up to 1,000. `svg` holds at most 10,000 boards.
enum class Format { columns, board, leetcode, jsonl, csv, fen, binary, svg, pretty, npy };

/// The output parameters of the write functions. Use designated initialisers: later releases may
/// add fields.
struct Listing {
  /// The output format; by default a line of columns for each solution.
  Format format = Format::columns;
  /// Whether columns are numbered from 0 instead of from 1 (the default). Valid only for the
  /// formats `columns`, `jsonl` and `csv`.
  bool zero_based = false;
  /// The maximum number of solutions to write; unlimited by default.
  std::uint64_t limit = no_limit;
  /// Whether Format::pretty uses terminal colours; off by default.
  bool colour = false;
  /// If not 0, write_solutions() of a Problem passes the sink as many whole solutions per call as
  /// fit in `piece_size` bytes, and at least one. Use PIPE_BUF for atomic writes to a pipe. The
  /// default, 0, sets no maximum. Ignored for `svg`, `pretty`, and n above max_n.
  std::size_t piece_size = 0;
  /// The free space for the output, in bytes; unlimited by default. A list or a sample that is
  /// known in advance to be larger throws std::length_error before anything is written. The output
  /// is never truncated.
  std::uint64_t max_bytes = no_limit;
};

/// Writes the solutions of `problem` to `sink` in `listing.format`, and returns their number, which
/// is at most the smaller of `problem.limit` and `listing.limit`. Accepts the same problems as
/// for_each() with a ColumnsVisitor.
///
/// Throws as the functions of search.hpp do, std::length_error for `listing.max_bytes`, and
/// std::invalid_argument if `sink` is empty or the output exceeds a limit of the format. `sink` is
/// not called if the arguments are invalid. Costs as much as stream(); Format::npy also counts the
/// solutions first, for its header.
std::uint64_t write_solutions(const Problem& problem, const Listing& listing, const Sink& sink,
                              const Options& options = {});

/// Writes the first `listing.limit` of `boards` to `sink`, and returns the number written. Queens
/// may attack each other, but Format::binary cannot hold two in one column.
///
/// Throws std::invalid_argument if a column is outside 0 to n - 1, `sink` is empty, or the format
/// cannot hold the boards; and Stopped or TimedOut. Takes time linear in the size of the output.
std::uint64_t write_solutions(const Boards& boards, const Listing& listing, const Sink& sink,
                              const Options& options = {});

/// Writes the solutions that sample() would return to `sink`, in bounded memory, and returns true.
/// Writes nothing and returns false if `problem` has no solution. `listing.limit` is ignored.
///
/// Throws as write_solutions() does. Takes the time of sample().
bool write_sample(const Problem& problem, const Sampling& sampling, const Listing& listing,
                  const Sink& sink, const Options& options = {});

/// Writes the solution that find() would return to `sink`, and returns true. Writes nothing and
/// returns false if `problem` has no solution. `listing.limit` and `listing.max_bytes` are ignored.
///
/// Throws as find() does, and std::invalid_argument if `sink` is empty or `listing` is invalid for
/// `problem.n`. Takes the time of find(), plus time linear in the size of the output.
bool write_one_solution(const Problem& problem, const Listing& listing, const Sink& sink,
                        const Options& options = {});

/// Returns the command-line name of `format`. Throws std::invalid_argument for an invalid value.
[[nodiscard]] std::string_view name(Format format);
/// Returns the format with the command-line name `name`. Throws std::invalid_argument for an
/// unknown name.
[[nodiscard]] Format parse_format(std::string_view name);
/// Returns all formats.
[[nodiscard]] std::vector<Format> formats();

/// Returns the format that the extension of `path` names, in either letter case, or Format::columns
/// if it names none. Does not access the file. Throws std::invalid_argument for a well-known
/// extension that no format has, such as ".png".
[[nodiscard]] Format choose_format(const std::filesystem::path& path);

}  // namespace nqueens
#pragma GCC visibility pop
