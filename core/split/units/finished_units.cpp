#include "core/split/units/finished_units.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/format_text.hpp"
#include "core/split/units/verdict.hpp"

namespace nqueens::core {

FinishedUnits::FinishedUnits(std::uint64_t unit_count)
    : unit_count_(unit_count), pages_(unit_count / page_size + 1) {}

bool FinishedUnits::add_record(std::uint64_t unit, UnitRecord record,
                               std::span<const std::uint32_t> earlier_runs) {
  if (unit >= unit_count_) {
    throw std::out_of_range(
        format_text("unit {} is out of range: the unit count is {}", unit, unit_count_));
  }
  record.is_present = true;
  // Record `earlier_runs` even for a duplicate: the original may have lost its `resumes` lines.
  for (const std::uint32_t run : earlier_runs) {
    std::vector<std::uint32_t>& runs = earlier_runs_[{unit, record.run}];
    if (!std::ranges::contains(runs, run)) runs.push_back(run);
  }
  int matching_count = 0;
  for (const UnitRecord* earlier_record : list_records(unit)) {
    if (earlier_record->value != record.value || earlier_record->is_audit != record.is_audit)
      continue;
    if (earlier_record->microseconds == record.microseconds && earlier_record->run == record.run)
      return false;
    ++matching_count;
  }
  if (!record.is_audit) {
    total_time.add_record(record);
    if (matching_count > 0) repeated_time.add_record(record);
    repeated_unit_count += matching_count == 1 ? 1 : 0;
  }
  if (find_first_record(unit) != nullptr) {
    later_records_[unit].push_back(record);
  } else {
    pages_[unit / page_size].resize(page_size);
    pages_[unit / page_size][unit % page_size] = record;
  }
  return true;
}

// Calls `find_faulty_runs()` twice. The second call receives the result of the first as
// `untrusted_runs`, so that the votes of faulty journal runs cannot overturn a record.
void FinishedUnits::resolve_conflicts(std::span<const std::uint32_t> machine_of_run) {
  faulty_runs_ = find_faulty_runs(machine_of_run, find_faulty_runs(machine_of_run, {}));
  update_confirmed_runs();
}

std::set<std::uint32_t> FinishedUnits::find_faulty_runs(
    std::span<const std::uint32_t> machine_of_run,
    const std::set<std::uint32_t>& untrusted_runs) const {
  std::set<std::uint32_t> proven_runs;
  std::vector<std::vector<std::uint32_t>> shared_fault_runs;
  for (const std::uint64_t unit : list_contested_units()) {
    std::vector<Vote> votes;
    for (const UnitRecord* record : list_records(unit)) {
      votes.push_back({record->value, record->run, machine_of_run[record->run], record->is_audit,
                       !depends_on_any_run(unit, *record, untrusted_runs)});
    }
    const std::optional<Count> verdict = find_verdict(votes);
    for (const UnitRecord* record : list_records(unit)) {
      if (!verdict || record->value == *verdict) continue;
      std::vector<std::uint32_t> runs = list_contributors(unit, *record);
      if (runs.size() == 1)
        proven_runs.insert(runs.front());
      else
        shared_fault_runs.push_back(std::move(runs));
    }
  }
  // A wrong record with several contributors marks all of them faulty, unless one of them is
  // already proven faulty by a record that it made alone.
  std::set<std::uint32_t> faulty_runs = proven_runs;
  for (const std::vector<std::uint32_t>& runs : shared_fault_runs) {
    if (std::ranges::none_of(runs, [&](std::uint32_t run) { return proven_runs.contains(run); }))
      faulty_runs.insert(runs.begin(), runs.end());
  }
  return faulty_runs;
}

void FinishedUnits::update_confirmed_runs() {
  confirmed_runs_.clear();
  if (faulty_runs_.empty() || earlier_runs_.empty()) return;
  std::set<std::uint32_t> refuted_runs;
  for (const auto& [unit, later_records] : later_records_) {
    const UnitRecord* const accepted_record = find_accepted_record(unit);
    for (const UnitRecord* record : list_records(unit)) {
      if (accepted_record == nullptr || earlier_runs_.contains({unit, record->run})) continue;
      // A correct value of 0 does not confirm a journal run: many such units need no computation.
      if (record->value != accepted_record->value)
        refuted_runs.insert(record->run);
      else if (record->value != 0 && is_faulty(record->run))
        confirmed_runs_.insert(record->run);
    }
  }
  std::erase_if(confirmed_runs_, [&](std::uint32_t run) { return refuted_runs.contains(run); });
}

std::vector<std::uint32_t> FinishedUnits::list_contributors(std::uint64_t unit,
                                                            const UnitRecord& record) const {
  const auto entry = earlier_runs_.find({unit, record.run});
  std::vector runs = entry != earlier_runs_.end() ? entry->second : std::vector<std::uint32_t>();
  runs.push_back(record.run);
  return runs;
}

std::vector<std::uint32_t> FinishedUnits::list_responsible_runs(std::uint64_t unit,
                                                                const UnitRecord& record) const {
  const std::vector<std::uint32_t> runs = list_contributors(unit, record);
  std::vector responsible_runs = runs;
  std::erase_if(responsible_runs, [&](std::uint32_t run) {
    return !is_faulty(run) || confirmed_runs_.contains(run);
  });
  return responsible_runs.empty() ? runs : responsible_runs;
}

bool FinishedUnits::depends_on_any_run(std::uint64_t unit, const UnitRecord& record,
                                       const std::set<std::uint32_t>& runs) const {
  return !runs.empty() &&
         std::ranges::any_of(list_contributors(unit, record),
                             [&](std::uint32_t run) { return runs.contains(run); });
}

bool FinishedUnits::is_tainted(std::uint64_t unit, const UnitRecord& record) const {
  return depends_on_any_run(unit, record, faulty_runs_);
}

bool FinishedUnits::is_contested(std::uint64_t unit) const {
  const auto entry = later_records_.find(unit);
  return entry != later_records_.end() &&
         std::ranges::any_of(entry->second, [&](const UnitRecord& record) {
           return record.value != find_first_record(unit)->value;
         });
}

std::vector<const UnitRecord*> FinishedUnits::list_records(std::uint64_t unit) const {
  if (find_first_record(unit) == nullptr) return {};
  std::vector records{find_first_record(unit)};
  if (const auto entry = later_records_.find(unit); entry != later_records_.end()) {
    for (const UnitRecord& record : entry->second) records.push_back(&record);
  }
  return records;
}

std::vector<std::uint64_t> FinishedUnits::list_recorded_units() const {
  std::vector<std::uint64_t> units;
  for (std::uint64_t page = 0; page < pages_.size(); ++page) {
    for (std::uint64_t index = 0; index < pages_[page].size(); ++index) {
      if (pages_[page][index].is_present) units.push_back(page * page_size + index);
    }
  }
  return units;
}

std::vector<std::uint64_t> FinishedUnits::list_contested_units() const {
  std::vector<std::uint64_t> units;
  for (const auto& [unit, records] : later_records_) {
    if (is_contested(unit)) units.push_back(unit);
  }
  return units;
}

const UnitRecord* FinishedUnits::find_first_record(std::uint64_t unit) const {
  const std::vector<UnitRecord>& page = pages_[unit / page_size];
  return !page.empty() && page[unit % page_size].is_present ? &page[unit % page_size] : nullptr;
}

FinishedUnits::UnitStatus FinishedUnits::get_unit_status(std::uint64_t unit) const {
  if (faulty_runs_.empty() && !later_records_.contains(unit)) return {find_first_record(unit)};
  const UnitRecord* trusted_record = nullptr;
  for (const UnitRecord* record : list_records(unit)) {
    if (is_tainted(unit, *record)) continue;
    if (trusted_record != nullptr && trusted_record->value != record->value)
      return {.is_disputed = true};
    if (trusted_record == nullptr) trusted_record = record;
  }
  return {trusted_record};
}

}  // namespace nqueens::core
