#include "core/split/plan/plan.hpp"

namespace nqueens::core {

JoinPlan JoinPlan::fit_to_queen_count(int queen_count) const {
  JoinPlan plan = *this;
  if (queen_count > max_depth + 2 * max_dense_lookups) plan.join_kind = JoinKind::sparse;
  const int lookup_limit = plan.join_kind == JoinKind::sparse ? max_lookups : max_dense_lookups;
  const int min_depth = queen_count - 2 * lookup_limit;
  plan.depth = std::clamp(std::max(depth, min_depth), 0, std::clamp(queen_count - 1, 0, max_depth));
  const int suffix_length = queen_count - plan.depth;
  plan.row_pair_count =
      std::clamp(row_pair_count, std::max(0, suffix_length - lookup_limit), suffix_length / 2);
  return plan;
}

}  // namespace nqueens::core
