#pragma once

// Rejects output that is known to exceed Listing::max_bytes, before any of it is written.

#include "api/request.hpp"
#include "nqueens/formats.hpp"

namespace nqueens::api {

/// Throws std::length_error if `solution_count` solutions for board size `n` exceed
/// `listing.max_bytes`. SVG output is not checked.
void check_output_size(int n, double solution_count, const Listing& listing);

/// Applies check_output_size() to a lower bound on the length of the request's list. A shard, a
/// symmetric list and a list for n > max_n always pass, because their lengths are not known.
void check_list_size(const CheckedRequest& request, const Listing& listing);

}  // namespace nqueens::api
