#pragma once

// The warning about given queens that attack each other.

#include <span>

#include "nqueens/problem.hpp"

namespace nqueens::cli {

/// Prints a warning if two distinct `queens` attack each other. Such a problem is valid and has no
/// solution, but is probably a typing error. The warning names the first queen in row-major order
/// that an earlier one attacks, and the earliest such attacker. Takes linear expected time.
void warn_if_queens_attack(std::span<const Square> queens);

}  // namespace nqueens::cli
