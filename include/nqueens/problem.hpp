#pragma once

// The description of a board and of the requested subset of its solutions, and the size limits.

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "nqueens/count.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

/// The largest board size, except where another limit is stated.
inline constexpr int max_n = 64;

/// The largest board size for find() with constraints; and for counts and lists, provided that at
/// most max_n rows lack a given queen.
inline constexpr int max_constrained_n = 1'000'000;

/// The largest board size for find() without constraints, and for verification.
inline constexpr int max_huge_n = 100'000'000;

/// A square of the board. Rows are numbered from the top and columns from the left, both from 0.
struct Square {
  int row = 0;
  int column = 0;

  friend bool operator==(Square, Square) = default;
};

/// The largest value of Shard::count.
inline constexpr int max_shards = 1'000'000;

/// One of `count` disjoint subsets of a job's work. The default is the whole job.
struct Shard {
  /// From 0 to `count` - 1.
  int index = 0;
  /// From 1 to max_shards.
  int count = 1;

  friend bool operator==(Shard, Shard) = default;
};

/// A rotation of the board by 180 or 90 degrees. A solution that is invariant under a quarter turn
/// is also invariant under a half turn.
enum class Symmetry { half_turn, quarter_turn };

/// Returns "half-turn" or "quarter-turn". Throws std::invalid_argument for an invalid value.
[[nodiscard]] std::string_view name(Symmetry symmetry);
/// Parses "half-turn" or "quarter-turn". Throws std::invalid_argument for any other `name`.
[[nodiscard]] Symmetry parse_symmetry(std::string_view name);

/// The value of a limit field or parameter that means "unlimited".
inline constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();

/// A board and the requested subset of its solutions; by default, all solutions of the empty board.
/// A function throws std::invalid_argument if a field that it does not support is set; see "Which
/// solutions" in docs/command-line.md. Use designated initialisers: later releases may add fields.
struct Problem {
  /// The board size (number of rows), from 1 to max_n or to one of the larger limits above. It must
  /// be set, except for a Verifier.
  int n = 0;
  /// Selects only the fundamental solutions: the lexicographically least of each equivalence class
  /// under rotation and reflection. Invalid with constraints, `row_set`, or the shard of a count.
  bool unique = false;
  /// If set, selects only the solutions whose queens on even squares (row + column even) are in
  /// exactly these rows. Bit r is row r.
  std::optional<std::uint64_t> row_set{};
  /// If set, selects only this shard. Counts, lists in order and lists in any order each partition
  /// the solutions differently.
  std::optional<Shard> shard{};
  /// Constraint: the given queens, which every solution must contain. Queens that attack each other
  /// are not an error, but leave no solution.
  std::vector<Square> queens{};
  /// Constraint: the squares on which no solution may have a queen. They do not obstruct attacks.
  std::vector<Square> blocked{};
  /// If set, selects only the solutions that are invariant under this rotation.
  std::optional<Symmetry> symmetry{};
  /// The number of solutions to omit from the start of a list; 0 by default. Invalid if both
  /// `shard` and `any_order` are set.
  Count skip{};
  /// The number of solutions at which a list or a count stops; unlimited by default. For a count it
  /// must be at least 1.
  std::uint64_t limit = no_limit;
  /// Allows a list to be unsorted, which is faster and needs little memory. The order, and
  /// therefore the solutions that `limit` selects, can differ between calls.
  bool any_order = false;
  /// If set, find() returns a random solution. Within one release, the same seed gives the same
  /// solution. Other functions reject it.
  std::optional<std::uint64_t> seed{};
  /// For a count by units: additional shard indices, below `shard->count`, that are counted
  /// together with `shard->index`. Requires `shard`.
  std::vector<int> extra_shards{};
};

}  // namespace nqueens
#pragma GCC visibility pop
