#pragma once

// Groups the row sets of a Terms object into bundles.

#include <span>
#include <vector>

#include "core/split/plan/plan.hpp"
#include "core/split/units/terms.hpp"

namespace nqueens::core {

/// Consecutive row sets whose heavy probes have the same filter rows, so that one pass over the
/// filtered tiles serves them all.
using Bundle = std::span<const Terms::OddRows>;

/// Partitions `terms.odd_rows`, in order, into bundles of at most `heavy_plan.bundle_size` row
/// sets. `heavy_plan` is the heavy colour's plan. The bundles point into `terms`.
std::vector<Bundle> make_bundles(const Terms& terms, const JoinPlan& heavy_plan);

}  // namespace nqueens::core
