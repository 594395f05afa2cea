#pragma once

// Maps an `Engine` value to the implementation that it selects.

#include "core/board/constraints.hpp"
#include "core/classic/scalar_search.hpp"
#include "core/split/units/half_turn_units.hpp"
#include "nqueens/options.hpp"

namespace nqueens::core {

/// Returns whether `engine` uses the colour split.
constexpr bool is_split_engine(Engine engine) {
  return engine == Engine::split || engine == Engine::split_scalar;
}

/// Returns whether `problem` selects the solutions of an empty board that are invariant under a
/// half turn, which a split engine counts by UnitScheme::half_turn. Does not check `problem.n`.
inline bool has_half_turn_units(const Problem& problem) {
  return problem.symmetry == Symmetry::half_turn && !is_constrained(problem) && !problem.row_set;
}

/// Returns whether Engine::split counts those solutions faster than Engine::orbits at size `n`.
constexpr bool is_half_turn_split_fastest(int n) {
  return n >= 18 && n <= half_turn::max_board_size;
}

/// Returns the SIMD target of the joins of a split engine: `simd` for `Engine::split`, and nullopt
/// for `Engine::split_scalar`, which backtracks.
constexpr std::optional<Simd> get_join_target(Engine engine, Simd simd) {
  return engine == Engine::split ? std::optional(simd) : std::nullopt;
}

/// Returns the search function of an engine that places one queen at a time, or null for any other
/// engine.
constexpr ScalarSearch get_scalar_search(Engine engine) {
  switch (engine) {
    case Engine::dfs_scalar: return search_bitmasks;
    case Engine::board_scan: return search_board_scan;
    case Engine::line_flags: return search_line_flags;
    case Engine::attack_map: return search_attack_map;
    case Engine::column_list: return search_column_list;
    default: return nullptr;
  }
}

}  // namespace nqueens::core
