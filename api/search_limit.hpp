#pragma once

// Converts Problem::limit into the number of solutions at which an engine may stop counting.

#include <cstdint>

#include "core/request.hpp"

namespace nqueens::api {

/// Returns whether the search for `request` counts one solution per symmetry class directly. That
/// requires Problem::unique, a scalar engine, and Options::check set to false.
bool is_counting_classes(const core::CheckedRequest& request);

/// Returns the solution count at which the search for `request` may stop: Problem::limit, or eight
/// times that limit if the number of symmetry classes is derived from the count of all solutions.
std::uint64_t get_search_limit(const core::CheckedRequest& request);

}  // namespace nqueens::api
