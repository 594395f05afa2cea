#pragma once

// Finds the lexicographically smallest solution by repeated searches for an arbitrary solution.

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/request.hpp"

namespace nqueens::core {

/// Returns any solution of a board whose coordinates are indices into the subgrid, or nullopt if
/// there is none.
using FindAny =
    std::function<std::optional<std::vector<std::uint8_t>>(const Board&, const Subgrid&)>;

/// Returns the lexicographically smallest solution of `request.board`, or nullopt if there is none.
std::optional<std::vector<std::uint8_t>> find_min_solution(const CheckedRequest& request,
                                                           const FindAny& find_any);

}  // namespace nqueens::core
