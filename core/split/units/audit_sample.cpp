#include "core/split/units/audit_sample.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace nqueens::core {
namespace {

// The numbers of audited and of unaudited units to which one journal run contributed.
struct JournalRunUnits {
  double audited_count = 0;
  double unaudited_count = 0;
  /// The run's unit with the lowest rank, and that rank. Ranks are random; see
  /// count_units_by_run().
  std::uint64_t unit = 0;
  std::uint64_t rank = UINT64_MAX;
};

std::map<std::uint32_t, JournalRunUnits> count_units_by_run(const FinishedUnits& finished,
                                                            const HasAudit& has_audit,
                                                            std::mt19937_64& generator) {
  std::map<std::uint32_t, JournalRunUnits> runs;
  for (const std::uint64_t unit : finished.list_recorded_units()) {
    const bool is_audited = has_audit(unit);
    for (const UnitRecord* record : finished.list_records(unit)) {
      if (record->is_audit) continue;
      const std::vector<std::uint32_t> contributors = finished.list_contributors(unit, *record);
      // Units with the value 0 rank last: many need no computation, so auditing them cannot detect
      // a hardware fault. Units with several `contributors` rank after units with one, because a
      // wrong value does not identify the faulty journal run.
      const std::uint64_t rank = generator() / 4 + (record->value == 0 ? UINT64_MAX / 2 : 0) +
                                 (contributors.size() > 1 ? UINT64_MAX / 4 : 0);
      for (const std::uint32_t contributor : contributors) {
        JournalRunUnits& run = runs[contributor];
        ++(is_audited ? run.audited_count : run.unaudited_count);
        if (rank >= run.rank) continue;
        run.unit = unit;
        run.rank = rank;
      }
    }
  }
  return runs;
}

}  // namespace

std::vector<std::uint64_t> select_audit_units(const FinishedUnits& finished,
                                              const std::vector<std::uint32_t>& runs,
                                              std::uint64_t sample_size, std::uint64_t seed,
                                              const ShardSet& shards, const HasAudit& has_audit) {
  std::mt19937_64 generator(seed);
  const std::map<std::uint32_t, JournalRunUnits> units_by_run =
      count_units_by_run(finished, has_audit, generator);
  std::set<std::uint64_t> selected_units;
  for (int run_position = 0; const std::uint32_t run_index : runs) {
    const auto run = units_by_run.find(run_index);
    if (run != units_by_run.end() && shards.contains_shard(run_position++ % shards.shard_count) &&
        run->second.audited_count == 0)
      selected_units.insert(run->second.unit);
  }
  std::uint64_t remaining_count = 0;
  for (const std::uint64_t index : shards.indices)
    remaining_count +=
        sample_size / shards.shard_count + (sample_size % shards.shard_count > index ? 1 : 0);
  remaining_count -= std::min<std::uint64_t>(remaining_count, selected_units.size());
  std::vector<std::uint64_t> unaudited_units;
  // All units of a faulty run are recomputed, so their audits do not count towards the sample.
  for (const std::uint64_t unit : finished.list_recorded_units()) {
    if (!shards.contains_shard(static_cast<int>(unit % shards.shard_count)) ||
        selected_units.contains(unit))
      continue;
    const auto is_of_faulty_run = [&](const UnitRecord* record) {
      return finished.is_tainted(unit, *record);
    };
    if (!has_audit(unit))
      unaudited_units.push_back(unit);
    else if (remaining_count > 0 &&
             std::ranges::none_of(finished.list_records(unit), is_of_faulty_run))
      --remaining_count;
  }
  // Selection sampling (Knuth's Algorithm S). The result of std::sample is implementation-defined.
  for (std::uint64_t candidate_count = unaudited_units.size();
       const std::uint64_t unit : unaudited_units) {
    if (generator() % candidate_count-- >= remaining_count) continue;
    selected_units.insert(unit);
    --remaining_count;
  }
  return {selected_units.begin(), selected_units.end()};
}

// If a fraction f of a run's units is wrong, its m audits all pass with probability (1 - f)^m. For
// a given probability that the audits of all runs pass, the number of wrong units is greatest when
// each run's 1 - f is proportional to m divided by its number of unaudited units. The loop lowers
// that constant of proportionality until the probability is at most 5%.
AuditCoverage compute_audit_coverage(const FinishedUnits& finished, const HasAudit& has_audit) {
  std::mt19937_64 unused_generator;
  const std::map<std::uint32_t, JournalRunUnits> runs =
      count_units_by_run(finished, has_audit, unused_generator);
  AuditCoverage coverage{.run_count = runs.size()};
  for (const std::uint64_t unit : finished.list_recorded_units())
    coverage.units_audited += has_audit(unit) ? 1 : 0;
  for (const auto& [run_index, run] : runs) coverage.runs_audited += run.audited_count > 0 ? 1 : 0;
  double proportion = 1e9;
  double pass_probability = 1;
  while (pass_probability > 0.05 && proportion > 1e-9) {
    pass_probability = 1;
    double wrong_count = 0;
    for (const auto& [run_index, run] : runs) {
      const double correct_fraction =
          run.unaudited_count > 0
              ? std::min(1.0, proportion * run.audited_count / run.unaudited_count)
              : 1;
      pass_probability *= std::pow(correct_fraction, run.audited_count);
      wrong_count += (1 - correct_fraction) * run.unaudited_count;
    }
    coverage.most_undetected = static_cast<std::uint64_t>(std::ceil(wrong_count));
    proportion /= 1.01;
  }
  // A unit can belong to several runs, so the sum over runs can exceed the unaudited unit count.
  coverage.most_undetected = std::min<std::uint64_t>(
      coverage.most_undetected, finished.list_recorded_units().size() - coverage.units_audited);
  return coverage;
}

}  // namespace nqueens::core
