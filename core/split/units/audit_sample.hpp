#pragma once

// Selects the units that an audit recomputes, and measures the coverage of the audits so far.

#include <functional>

#include "core/split/units/finished_units.hpp"
#include "core/split/units/shard_set.hpp"

namespace nqueens::core {

/// Returns whether a unit has an audit that the caller accepts.
using HasAudit = std::function<bool(std::uint64_t unit)>;

/// Returns the units that `shards` must audit, in increasing order: one unit of each assigned run
/// that has no audited unit, then uniformly random units up to the fraction of `sample_size` that
/// belongs to `shards`. Units that satisfy `has_audit` count towards `sample_size`, unless they
/// have a tainted record. `runs` lists the journals' run numbers in an order on which all shards
/// agree, for round-robin assignment.
std::vector<std::uint64_t> select_audit_units(const FinishedUnits& finished,
                                              const std::vector<std::uint32_t>& runs,
                                              std::uint64_t sample_size, std::uint64_t seed,
                                              const ShardSet& shards, const HasAudit& has_audit);

/// The coverage statistics of the audits. Each field is defined as in `AuditReport`.
struct AuditCoverage {
  std::uint64_t units_audited = 0;
  std::uint64_t run_count = 0;
  std::uint64_t runs_audited = 0;
  std::uint64_t most_undetected = 0;
};

/// Returns how many units and runs are audited, and how many wrong units may have gone undetected.
AuditCoverage compute_audit_coverage(const FinishedUnits& finished, const HasAudit& has_audit);

}  // namespace nqueens::core
