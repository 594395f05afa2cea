#pragma once

// Searches for the solutions that are invariant under a rotation. Their queens form orbits: an
// orbit is a queen and its images under the rotation.

#include <cstdint>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/board/board.hpp"
#include "core/uint128.hpp"
#include "nqueens/problem.hpp"

namespace nqueens::core {

/// Returns whether the solution `columns` is invariant under `symmetry`.
template <class Columns>
bool is_symmetric(Symmetry symmetry, const Columns& columns) {
  const std::size_t last_index = columns.size() - 1;
  for (std::size_t row = 0; row <= last_index; ++row) {
    const std::size_t column = columns[row];
    const bool is_half_turn = symmetry == Symmetry::half_turn;
    if (columns[is_half_turn ? last_index - row : column] + (is_half_turn ? column : row) !=
        last_index)
      return false;
  }
  return true;
}

/// Removes the solutions that lack `symmetry` from `columns`, which holds `n` bytes per solution.
void filter_symmetric_solutions(Symmetry symmetry, int n, std::vector<std::uint8_t>& columns);

/// Partitions the search into tasks by placing the first orbits.
class OrbitTasks {
 public:
  /// The order in which rows are filled. `from_centre` is the fastest, and `from_top` yields the
  /// tasks in lexicographic order, for listings.
  enum class Order { from_centre, from_top };

  struct Task {
    Board board;
    /// The fraction of the total work that this task represents.
    double work_fraction = 1;
  };

  OrbitTasks(const Board& board, Symmetry symmetry, Order order);

  /// Returns the next task, or nullopt after the last one.
  std::optional<Task> get_next_task();

 private:
  Symmetry symmetry_;
  Order order_;
  std::vector<Task> stack_;
};

/// Returns the number of solutions of `board` that have `symmetry`. `board` must come from
/// `OrbitTasks`. If `columns` is not null, appends the solutions to it in unspecified order. The
/// result is partial after a stop request.
std::uint64_t search_orbits(const Board& board, Symmetry symmetry,
                            std::vector<std::uint8_t>* columns, const std::stop_token& stop);

/// Returns the number of symmetry classes by Burnside's lemma, from the number of all solutions and
/// of those invariant under each rotation. Requires n > 1, where no solution is invariant under a
/// reflection. Throws `Mismatch` if the three counts are inconsistent modulo 8.
Uint128 count_symmetry_classes(Uint128 total_count, Uint128 half_turn_count,
                               Uint128 quarter_turn_count);

}  // namespace nqueens::core
