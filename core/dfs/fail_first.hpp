#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/board/subgrid.hpp"
#include "nqueens/options.hpp"

namespace nqueens::core {

/// Backtracking that always fills the row or column with the fewest open squares. A step (one queen
/// placement) is slower than in `BatchSearch`, but a board with blocked squares needs fewer steps.
/// The search order is identical on every SIMD target. Each thread needs its own instance.
class FailFirstSearch {
 public:
  /// A subtree of the search.
  struct Branch {
    Board board;
    /// The fraction of the total work that this branch represents, for progress reporting.
    double work_fraction = 1;
    /// If set, the search tries squares in random order and restarts whenever an attempt exceeds
    /// its step budget. It stops at the first solution, stores it, and leaves
    /// `Result::remaining_branches` empty.
    std::optional<std::uint64_t> restart_seed{};
  };

  /// The search stops as soon as it reaches either `max_steps` or `max_solutions`.
  struct Limits {
    /// The maximum number of queen placements. Must be at least n to guarantee progress.
    std::uint64_t max_steps = 0;
    std::uint64_t max_solutions = UINT64_MAX;
    bool should_store_solutions = false;
  };

  struct Result {
    std::uint64_t solution_count = 0;
    /// The number of queen placements.
    std::uint64_t step_count = 0;
    /// The solutions, n bytes each, if `Limits::should_store_solutions` or `Branch::restart_seed`
    /// is set.
    std::vector<std::uint8_t> columns;
    /// The unexplored branches, in search order.
    std::vector<Branch> remaining_branches;
  };

  virtual ~FailFirstSearch() = default;

  /// Returns the SIMD target that this implementation was compiled for.
  [[nodiscard]] virtual Simd get_simd_target() const = 0;

  [[nodiscard]] virtual Result explore_branch(const Branch& branch, const Limits& limits) = 0;
};

/// Creates a search for boards of size `n`. If `subgrid` is not null, board coordinates are indices
/// into it. Throws std::invalid_argument if the CPU does not support `simd`.
std::unique_ptr<FailFirstSearch> make_fail_first_search(int n, Simd simd,
                                                        const Subgrid* subgrid = nullptr);

}  // namespace nqueens::core
