#pragma once

// The validated form of an API call, which the engines take as input.

#include <limits>
#include <memory>

#include "core/board/list_shards.hpp"
#include "core/dfs/trial_search.hpp"
#include "core/large/large_board.hpp"
#include "nqueens/options.hpp"

namespace nqueens::core {

/// The operation that a caller requests.
enum class Operation {
  count,
  list,
  find,
  sample,
  heatmap,
  estimate,
  verify,
  projection,
  mpi_count
};

/// A caller's validated arguments, and the values derived from them.
struct CheckedRequest {
  /// `row_set` has been converted to blocked squares, unless the engine sums the row set directly.
  Problem problem;
  Options options;
  /// The selected engine. It is `Engine::automatic` only if no engine applies to the operation.
  Engine engine;
  /// The squares that the constraints of `problem` leave open. Set only if an engine applies.
  Board board{1};
  /// Set only if n exceeds `max_n`: `large_board` is the full board, and `subgrid` is the subgrid
  /// of its free lines. `board` then holds the open squares of `subgrid`.
  std::shared_ptr<const LargeBoard> large_board{};
  std::shared_ptr<const Subgrid> subgrid{};
  /// For a listing: the size of one encoded solution in bytes, if known.
  std::optional<std::size_t> encoded_size{};
  /// For an ordered listing: the prefix at which the listing starts. `problem.skip` is relative to
  /// this prefix.
  SolutionPrefix start_prefix{};
  /// The estimated CPU time of `Engine::fail_first`. If `Engine::dfs` progresses more slowly than
  /// this estimate implies, the remaining work switches to `Engine::fail_first`.
  double fail_first_seconds = std::numeric_limits<double>::infinity();
  /// Set if the trial search has finished, so that `board` needs no further search. It ignores
  /// `problem.skip`, and for a listing `problem.limit`.
  std::optional<TrialResult> trial{};
};

}  // namespace nqueens::core
