#pragma once

// Counts the solutions that are invariant under a half turn by the colour split; docs/counting.md
// explains the method.

#include <memory>
#include <optional>
#include <stop_token>

#include "core/board/board.hpp"
#include "core/split/units/half_turn_units.hpp"
#include "core/uint128.hpp"
#include "nqueens/options.hpp"

namespace nqueens::core::half_turn {

/// Counts row sets of one board. It owns a table of 2^(n / 2) entries, so each thread needs its
/// own.
class Counter {
 public:
  virtual ~Counter() = default;

  /// Returns the weighted number of solutions of `row_set`, whose weights must be at most 4. Throws
  /// Stopped after a request on `stop`.
  virtual Uint128 count_row_set(const RowSet& row_set, const std::stop_token& stop) = 0;
};

/// Returns a counter that searches a batch of nodes at a time, on the SIMD target `simd`. `board`
/// must be invariant under both reflections, and have a size of at most `max_board_size`. Throws
/// std::invalid_argument if the CPU lacks the target.
std::unique_ptr<Counter> make_batch_counter(const Board& board, Simd simd);

/// Returns a counter that uses plain backtracking, and shares no code with make_batch_counter().
std::unique_ptr<Counter> make_backtracking_counter(const Board& board);

}  // namespace nqueens::core::half_turn
