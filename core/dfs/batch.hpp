#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <vector>

#include "core/board/board.hpp"
#include "nqueens/options.hpp"

namespace nqueens::core {

/// Bitmask backtracking on SIMD vectors of nodes. It owns its batch buffers, so each thread needs
/// its own instance. After a stop request, its methods return early with a partial result.
class BatchSearch {
 public:
  virtual ~BatchSearch() = default;

  /// Returns the SIMD target that this implementation was compiled for.
  [[nodiscard]] virtual Simd get_simd_target() const = 0;

  /// Limits the total number of queen placements of all later searches. Once they exceed
  /// `max_steps`, searches return early with a partial result. The number of placements of a
  /// complete search is the same on every SIMD target.
  virtual void set_step_limit(std::int64_t max_steps) = 0;
  [[nodiscard]] virtual bool has_exceeded_step_limit() const = 0;

  [[nodiscard]] virtual std::uint64_t count_solutions(const Board& board,
                                                      const std::stop_token& stop) = 0;

  /// Overwrites `columns` with the solutions of `board`, n bytes each, in unspecified order. Aborts
  /// the search and returns false if the number of solutions exceeds `capacity`.
  [[nodiscard]] virtual bool collect_solutions(const Board& board, std::size_t capacity,
                                               std::vector<std::uint8_t>& columns,
                                               const std::stop_token& stop) = 0;
};

/// Creates a search for boards of size `n`. Throws std::invalid_argument if the CPU does not
/// support `simd`.
std::unique_ptr<BatchSearch> make_batch_search(int n, Simd simd);

}  // namespace nqueens::core
