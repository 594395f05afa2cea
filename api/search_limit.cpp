#include "api/search_limit.hpp"

#include "core/engines.hpp"

namespace nqueens::api {

bool is_counting_classes(const core::CheckedRequest& request) {
  return request.problem.unique && !request.options.check &&
         core::get_scalar_search(request.options.engine) != nullptr;
}

std::uint64_t get_search_limit(const core::CheckedRequest& request) {
  const std::uint64_t limit = request.problem.limit;
  if (!request.problem.unique || is_counting_classes(request)) return limit;
  // A symmetry class has at most eight solutions, so 8 * `limit` solutions form at least `limit`
  // classes.
  return limit > no_limit / 8 ? no_limit : 8 * limit;
}

}  // namespace nqueens::api
