#include "core/split/units/verdict.hpp"

#include <algorithm>
#include <set>

namespace nqueens::core {
namespace {

// The numbers of distinct runs, auditing runs and machines that report one value.
struct VoteCounts {
  std::size_t run_count;
  /// The number of auditing runs, capped at 2 so that repeated audits on one machine add no weight.
  std::size_t audit_count;
  std::size_t machine_count;
};

VoteCounts count_votes(std::span<const Vote> votes, Count value, bool is_confirming) {
  std::set<std::uint32_t> runs;
  std::set<std::uint32_t> audits;
  std::set<std::uint32_t> machines;
  for (const Vote& vote : votes) {
    if (vote.value != value || (is_confirming && !vote.can_confirm)) continue;
    runs.insert(vote.run);
    machines.insert(vote.machine);
    if (vote.is_audit) audits.insert(vote.run);
  }
  return {runs.size(), std::min<std::size_t>(audits.size(), 2), machines.size()};
}

// Returns whether `candidate_votes` overturns `other_votes`. The more audits `other_votes` has, the
// more support is required; see the table in docs/long-counts.md.
bool can_overturn(const VoteCounts& candidate_votes, const VoteCounts& other_votes) {
  if (candidate_votes.run_count < 2 || candidate_votes.audit_count == 0) return false;
  if (other_votes.audit_count == 0) return true;
  if (candidate_votes.audit_count < 2) return false;
  return other_votes.audit_count == 1
             ? candidate_votes.machine_count >= other_votes.machine_count
             : candidate_votes.machine_count > 2 * other_votes.machine_count;
}

}  // namespace

std::optional<Count> find_verdict(std::span<const Vote> votes) {
  std::set<Count> values;
  for (const Vote& vote : votes) values.insert(vote.value);
  for (const Count candidate : values) {
    const VoteCounts candidate_votes = count_votes(votes, candidate, true);
    const auto is_resolved = [&](Count other_value) {
      return other_value == candidate ||
             can_overturn(candidate_votes, count_votes(votes, other_value, false));
    };
    if (std::ranges::all_of(values, is_resolved)) return candidate;
  }
  return std::nullopt;
}

}  // namespace nqueens::core
