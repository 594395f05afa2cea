#pragma once

// Random access to a board's solutions by index, for sampling.

#include "core/request.hpp"
#include "core/uint128.hpp"
#include "nqueens/solutions.hpp"

namespace nqueens::parallel {

/// A board's solutions, numbered from 0 to `size` - 1. The numbering depends only on the board and
/// the engine.
struct IndexedSolutions {
  core::Uint128 size;
  /// Returns the solution for each element of `indices`, in the same order.
  std::function<Solutions(std::span<const core::Uint128> indices, const Options&)> get_solutions;
};

/// Numbers the solutions by row set, term and halves. Counts every row set first, and stores 32
/// bytes for each row set that has solutions.
IndexedSolutions index_solutions_by_joins(const core::CheckedRequest& request);

/// Numbers the solutions in lexicographic order. `size` must be the board's solution count. Each
/// call of `get_solutions` lists the solutions again.
IndexedSolutions index_solutions_by_listing(const core::CheckedRequest& request,
                                            core::Uint128 size);

}  // namespace nqueens::parallel
