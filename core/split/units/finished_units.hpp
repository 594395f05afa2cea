#pragma once

// The results and checkpoints of a count's units, and the resolution of conflicting results.

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "core/split/units/parts.hpp"
#include "nqueens/count.hpp"

namespace nqueens::core {

/// The value of a finished unit, and the time that its evaluation took.
struct UnitResult {
  std::uint64_t unit = 0;
  Count value{};
  /// CPU time, or GPU time if a GPU evaluated the unit.
  std::uint64_t microseconds = 0;
};

/// The progress of a unit. The state of an unfinished unit is a checkpoint.
struct UnitState {
  std::uint64_t unit = 0;
  PartialSum partial{};
  /// The CPU time accumulated for `partial`, or the GPU time if a GPU evaluated the unit.
  std::uint64_t microseconds = 0;

  /// Returns the unit's result. Requires `partial.is_complete()`.
  [[nodiscard]] UnitResult get_result() const {
    return {unit, convert_to_count(partial.sum), microseconds};
  }
};

/// The states of unfinished units, by unit number.
using Checkpoints = std::map<std::uint64_t, UnitState>;

/// The result of one computation of a unit, and its origin.
struct UnitRecord {
  Count value{};
  /// CPU time, or GPU time if `is_gpu` is set.
  std::uint64_t microseconds = 0;
  /// The number of the journal run (a process) that made the record. The caller chooses the
  /// numbering.
  std::uint32_t run = 0;
  /// The index of the journal and the line number that the record was read from. `line_number` is 0
  /// if it was not read from a file.
  std::uint32_t file_index = 0;
  std::uint32_t line_number = 0;
  bool is_audit = false;
  /// Set by FinishedUnits::add_record(), to distinguish a stored record from an unused slot.
  bool is_present = false;
  bool is_gpu = false;
};

/// The total processor time of some records, by the kind of processor.
struct WorkTime {
  double core_seconds = 0;
  double gpu_seconds = 0;

  /// Returns a rough equivalent of the CPU and GPU time together, in core-seconds.
  [[nodiscard]] double convert_to_core_seconds() const { return core_seconds + 100 * gpu_seconds; }

  void add_record(const UnitRecord& record) {
    (record.is_gpu ? gpu_seconds : core_seconds) += static_cast<double>(record.microseconds) / 1e6;
  }
};

/// The records for a count's units, and the accepted value of each unit.
///
/// A record depends on the run that made it, and on every run whose checkpoint it resumed. If
/// find_verdict() overturns a record, at least one of those runs is marked faulty, and all records
/// that depend on a faulty run are tainted. A unit has a value if it has untainted records and they
/// all agree.
class FinishedUnits {
 public:
  explicit FinishedUnits(std::uint64_t unit_count);

  /// Adds `record` for `unit`. `earlier_runs` are the runs whose checkpoints it resumed. Returns
  /// false, and stores only `earlier_runs`, if `record` is a duplicate: one with the same value,
  /// time, run and `is_audit` as a stored record.
  bool add_record(std::uint64_t unit, UnitRecord record,
                  std::span<const std::uint32_t> earlier_runs = {});

  /// Recomputes the set of faulty runs. Call it after adding audits. `machine_of_run` maps each run
  /// to its Vote::machine.
  void resolve_conflicts(std::span<const std::uint32_t> machine_of_run);

  /// Returns the runs that a record for `unit` depends on. The last is `record.run`.
  [[nodiscard]] std::vector<std::uint32_t> list_contributors(std::uint64_t unit,
                                                             const UnitRecord& record) const;
  /// Returns the contributors that are responsible if `record` is wrong: the faulty ones that no
  /// audit has confirmed, or all contributors if there is no such run.
  [[nodiscard]] std::vector<std::uint32_t> list_responsible_runs(std::uint64_t unit,
                                                                 const UnitRecord& record) const;
  /// Returns whether `record` depends on a faulty run.
  [[nodiscard]] bool is_tainted(std::uint64_t unit, const UnitRecord& record) const;
  /// Returns whether the records for `unit` differ in value, tainted records included.
  [[nodiscard]] bool is_contested(std::uint64_t unit) const;

  /// Returns the first untainted record for `unit`, or null if there is none or the unit is
  /// disputed. The pointer is valid until the next add_record().
  [[nodiscard]] const UnitRecord* find_accepted_record(std::uint64_t unit) const {
    return get_unit_status(unit).record;
  }
  /// Returns whether the untainted records for `unit` differ in value.
  [[nodiscard]] bool is_disputed(std::uint64_t unit) const {
    return get_unit_status(unit).is_disputed;
  }
  /// Returns whether `unit` has records and all of them are tainted.
  [[nodiscard]] bool is_suspect(std::uint64_t unit) const {
    return find_first_record(unit) != nullptr && find_accepted_record(unit) == nullptr &&
           !is_disputed(unit);
  }
  /// Returns all records for `unit`, in the order in which they were added.
  [[nodiscard]] std::vector<const UnitRecord*> list_records(std::uint64_t unit) const;

  /// Returns the units that have a record, in increasing order.
  [[nodiscard]] std::vector<std::uint64_t> list_recorded_units() const;
  /// Returns the units for which is_contested() holds, in increasing order.
  [[nodiscard]] std::vector<std::uint64_t> list_contested_units() const;

  [[nodiscard]] std::uint64_t get_unit_count() const { return unit_count_; }
  [[nodiscard]] const std::set<std::uint32_t>& get_faulty_runs() const { return faulty_runs_; }
  [[nodiscard]] bool is_faulty(std::uint32_t run) const { return faulty_runs_.contains(run); }

  /// Statistics of the records other than audits. A repeat is a record that has the same value as
  /// an earlier record for its unit.
  std::uint64_t repeated_unit_count = 0;
  WorkTime total_time;
  WorkTime repeated_time;

 private:
  /// The accepted record of a unit, if any, and whether the unit is disputed.
  struct UnitStatus {
    const UnitRecord* record = nullptr;
    bool is_disputed = false;
  };
  static constexpr std::uint64_t page_size = 1024;

  /// Returns the first record that was added for `unit`, or null.
  [[nodiscard]] const UnitRecord* find_first_record(std::uint64_t unit) const;
  /// Returns the runs that the verdicts show to be faulty. Records that depend on a run in
  /// `untrusted_runs` cannot help to overturn other records.
  [[nodiscard]] std::set<std::uint32_t> find_faulty_runs(
      std::span<const std::uint32_t> machine_of_run,
      const std::set<std::uint32_t>& untrusted_runs) const;
  [[nodiscard]] bool depends_on_any_run(std::uint64_t unit, const UnitRecord& record,
                                        const std::set<std::uint32_t>& runs) const;
  /// Recomputes `confirmed_runs_`.
  void update_confirmed_runs();
  [[nodiscard]] UnitStatus get_unit_status(std::uint64_t unit) const;

  std::uint64_t unit_count_;
  /// Each unit's first record, in pages of `page_size` units. A page is allocated on first use,
  /// because n = 32 has 75 million units.
  std::vector<std::vector<UnitRecord>> pages_;
  /// Maps a unit number to that unit's second and subsequent records, in insertion order.
  std::map<std::uint64_t, std::vector<UnitRecord>> later_records_;
  /// The runs whose checkpoints a record resumed, by the record's unit and run.
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::vector<std::uint32_t>> earlier_runs_;
  std::set<std::uint32_t> faulty_runs_;
  /// The faulty runs that computed a non-zero audited unit alone and correctly, and no unit alone
  /// and wrongly. They are marked faulty only because they contributed to a shared wrong unit.
  std::set<std::uint32_t> confirmed_runs_;
};

}  // namespace nqueens::core
