#include "api/journal/status.hpp"

#include <cmath>
#include <ranges>

#include "core/split/units/finished_units.hpp"
#include "core/split/units/shards.hpp"
#include "parallel/count/unit_engine.hpp"

namespace nqueens::api {
namespace {

// Returns the key of `contents.stats_by_shard_count` with the most recorded work time, or 1 if that
// map is empty.
int find_dominant_shard_count(const io::JournalContents& contents) {
  const auto dominant = std::ranges::max_element(
      contents.stats_by_shard_count, {}, [](const auto& shard_count_stats) {
        return shard_count_stats.second.time.convert_to_core_seconds();
      });
  return dominant == contents.stats_by_shard_count.end() ? 1 : dominant->first;
}

// Returns `completed_work / total_work`, but exactly 1 if and only if `is_complete`.
double compute_completed_fraction(double completed_work, double total_work, bool is_complete) {
  return is_complete      ? 1
         : total_work > 0 ? std::min(completed_work / total_work, std::nextafter(1.0, 0.0))
                          : 0;
}

void fill_unit_and_shard_status(const io::JournalContents& contents, int shard_count,
                                const core::Poll& poll, std::span<double> work_fraction_by_run,
                                MergeReport& report) {
  const auto engine = parallel::make_unit_engine(contents.make_units(), std::nullopt, poll);
  std::vector<double> shard_work_fractions(shard_count);
  report.shards.resize(shard_count);
  core::assign_units_to_shards(
      engine->units, shard_count, poll, [&](std::uint64_t unit, int index) {
        const double work_fraction = engine->get_work_fraction(unit);
        ShardStatus& shard = report.shards[index];
        ++shard.units;
        shard_work_fractions[index] += work_fraction;
        if (const core::UnitRecord* const record = contents.finished.find_accepted_record(unit)) {
          work_fraction_by_run[record->run] += record->is_audit ? 0 : work_fraction;
          ++shard.units_done;
          shard.fraction += work_fraction;
          report.fraction += work_fraction;
          return;
        }
        if (report.missing.empty() || report.missing.back().last + 1 != unit)
          report.missing.push_back({unit, unit});
        report.missing.back().last = unit;
      });
  report.fraction = compute_completed_fraction(report.fraction, 1, false);
  if (report.fraction > 0) {
    const core::WorkTime& repeated_time = contents.finished.repeated_time;
    const double remaining_ratio = 1 / report.fraction - 1;
    report.core_seconds_left = (report.core_seconds - repeated_time.core_seconds) * remaining_ratio;
    report.gpu_seconds_left = (report.gpu_seconds - repeated_time.gpu_seconds) * remaining_ratio;
  }
  for (int index = 0; index < shard_count; ++index) {
    ShardStatus& shard = report.shards[index];
    shard.fraction = compute_completed_fraction(shard.fraction, shard_work_fractions[index],
                                                shard.units_done == shard.units);
    if (shard.fraction < 1 && shard_count > 1)
      report.unfinished_shards.push_back({index, shard_count});
  }
  if (!contents.stats_by_shard_count.contains(shard_count)) return;
  for (const auto& [index, time] : contents.stats_by_shard_count.at(shard_count).last_activity)
    report.shards[index].last_activity = time;
}

// Returns the length of the union of `intervals`.
double compute_interval_union_length(std::vector<std::pair<double, double>> intervals) {
  std::ranges::sort(intervals);
  double length = 0;
  double covered_until = 0;
  for (const auto& [start, end] : intervals) {
    length += std::max(0.0, end - std::max(start, covered_until));
    covered_until = std::max(covered_until, end);
  }
  return length;
}

// Sets `report.labels` and `report.expected_finish`. `work_fraction_by_run` holds, for each run,
// the fraction of the count's work that its accepted records cover.
void fill_label_rates(const io::JournalContents& contents,
                      std::span<const double> work_fraction_by_run, MergeReport& report) {
  // A run is inactive once its last record is older than `max_idle_seconds`, which is five times
  // the maximum interval of 60 seconds between the records of an active run.
  constexpr double max_idle_seconds = 300;
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  std::map<std::string, LabelStatus> labels;
  std::map<std::string, std::vector<std::pair<double, double>>> intervals;
  for (const auto& [run, work_fraction] : std::views::zip(contents.runs, work_fraction_by_run)) {
    if (work_fraction == 0 || run.start_time <= 0) continue;
    const std::string& label = run.record.provenance.label;
    LabelStatus& status = labels[label];
    status.fraction += work_fraction;
    status.is_active |=
        run.end_time + max_idle_seconds > static_cast<double>(now.time_since_epoch().count());
    intervals[label].emplace_back(run.start_time, run.end_time);
  }
  double active_rate = 0;
  for (auto& [label, status] : labels) {
    status.label = label;
    status.seconds = compute_interval_union_length(intervals[label]);
    if (status.seconds <= 0) continue;
    report.labels.push_back(status);
    active_rate += status.is_active ? status.fraction / status.seconds : 0;
  }
  std::ranges::stable_sort(report.labels, std::greater(), [](const LabelStatus& status) {
    return status.fraction / status.seconds;
  });
  if (active_rate == 0) return;
  constexpr double max_seconds = 1e11;
  report.expected_finish = now + std::chrono::seconds(std::llround(
                                     std::min(max_seconds, (1 - report.fraction) / active_rate)));
}

}  // namespace

void fill_status_report(const io::JournalContents& contents, int shard_count,
                        const core::Poll& poll, MergeReport& report) {
  std::vector<double> work_fraction_by_run(contents.runs.size());
  fill_unit_and_shard_status(contents,
                             shard_count != 0 ? shard_count : find_dominant_shard_count(contents),
                             poll, work_fraction_by_run, report);
  fill_label_rates(contents, work_fraction_by_run, report);
}

}  // namespace nqueens::api
