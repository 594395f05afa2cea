#pragma once

// The complete C++ interface, except for the {fmt} support in nqueens/fmt.hpp.

#include "nqueens/estimate.hpp"
#include "nqueens/formats.hpp"
#include "nqueens/heatmap.hpp"
#include "nqueens/journal.hpp"
#include "nqueens/reading.hpp"
#include "nqueens/search.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

/// Returns the library's version, as "major.minor.patch".
[[nodiscard]] std::string_view version();

/// Returns the git commit that the library was built from, followed by "-dirty" if the working tree
/// had uncommitted changes; or "unknown".
[[nodiscard]] std::string_view commit();

}  // namespace nqueens
#pragma GCC visibility pop
