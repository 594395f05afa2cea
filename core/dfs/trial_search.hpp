#pragma once

// The searches with which a call starts: single-threaded, and limited to a fraction of a
// millisecond. Estimating the engines' run times takes longer than that.

#include <cstdint>
#include <optional>
#include <vector>

#include "core/board/board.hpp"
#include "nqueens/options.hpp"

namespace nqueens::core {

/// The result of a trial search that finished within its step limit.
struct TrialResult {
  /// The engine that ran, and its SIMD target if it has one.
  Engine engine;
  std::optional<Simd> simd{};
  std::uint64_t solution_count = 0;
  /// The solutions in lexicographic order, n bytes each. Set only by try_list_solutions().
  std::vector<std::uint8_t> columns{};
  /// The wall-clock time of the search. The caller of the search sets it.
  double seconds = 0;
};

/// Counts the solutions of `board`. Returns std::nullopt if the search exceeds its step limit
/// before it finds `limit` solutions. A `solution_count` of at least `limit` may be a lower bound.
std::optional<TrialResult> try_count_solutions(const Board& board, std::uint64_t limit, Simd simd);

/// Lists the solutions of `board`, or only the fundamental ones if `is_unique`. Returns
/// std::nullopt if the search exceeds its step limit or its buffer. Throws Mismatch if `board` is
/// empty and the number of solutions differs from the published value.
std::optional<TrialResult> try_list_solutions(const Board& board, bool is_unique, Simd simd);

}  // namespace nqueens::core
