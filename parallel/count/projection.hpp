#pragma once

// Projects the run time of a count by timing samples of its units.

#include "nqueens/journal.hpp"
#include "parallel/count/half_turn_count.hpp"
#include "parallel/count/split_count.hpp"

namespace nqueens::parallel {

/// Returns the unit of draw `index`, which starts at 1. Each unit's probability is its fraction of
/// the work. The draws form a low-discrepancy sequence, so the first k are evenly distributed for
/// every k.
std::uint64_t draw_unit(const SplitCount& split, int index);

/// Returns a few adjacent parts of `unit`: complete bundles on one slice of each axis. They are
/// chosen pseudo-randomly, with `unit` as the seed. The unit must have at least one part.
core::Terms sample_unit_terms(const SplitCount& split, std::uint64_t unit);

/// CPU times in seconds: the total, and that of the longest step.
struct Timing {
  double seconds = 0;
  double longest_step_seconds = 0;
};

/// Runs the joins on `terms` and returns the CPU time that they would take within a full count,
/// where `probe_user_count` units share the cost of listing the stored probes.
Timing time_terms(const core::Terms& terms, const core::Plan& plan, double probe_user_count,
                  core::Joiner& joiner, const std::stop_token& stop);

/// Times samples of the count for about `seconds`, on each kind of processor that the job's device
/// selects, and extrapolates the times to `fraction` of the count.
Projection project_count_cost(const SplitCount& split, double fraction, double seconds, Job& job);
Projection project_count_cost(const HalfTurnCount& count, double fraction, double seconds,
                              Job& job);

}  // namespace nqueens::parallel
