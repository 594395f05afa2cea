#pragma once

// The searches that place one queen at a time. They share no search code, so each is a test oracle
// for the others and for the SIMD kernel.

#include <functional>
#include <optional>
#include <stop_token>

#include "core/board/board.hpp"
#include "nqueens/solutions.hpp"

namespace nqueens::core {

using Visitor = std::function<void(Solution)>;

/// The number of queen placements in a search, or nullopt if the search does not count them.
using NodeCount = std::optional<std::uint64_t>;

/// Calls `visit` for each solution of `board` in lexicographic order. After a stop request, the
/// search returns no later than its next backtrack.
using ScalarSearch = NodeCount (*)(const Board& board, const Visitor& visit,
                                   const std::stop_token& stop);

NodeCount search_bitmasks(const Board& board, const Visitor& visit, const std::stop_token& stop);
NodeCount search_board_scan(const Board& board, const Visitor& visit, const std::stop_token& stop);
NodeCount search_line_flags(const Board& board, const Visitor& visit, const std::stop_token& stop);
NodeCount search_attack_map(const Board& board, const Visitor& visit, const std::stop_token& stop);
NodeCount search_column_list(const Board& board, const Visitor& visit, const std::stop_token& stop);

}  // namespace nqueens::core
