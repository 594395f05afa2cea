#include "core/split/list/list_tasks.hpp"

#include <algorithm>
#include <utility>

#include "core/split/plan/cost_model.hpp"
#include "core/split/units/weights.hpp"

namespace nqueens::core {
namespace {

// The upper limit on `thread_bytes_`. Larger placement lists would exceed the CPU caches.
constexpr double max_list_thread_bytes = 24e6;
constexpr double min_list_thread_bytes = 3e6;
constexpr double fixed_thread_bytes = 0.8e6;

// The memory per placement of a slice: `probe_bytes` in the probes of both colours, and
// `working_bytes` in all other buffers.
constexpr double probe_bytes = 100;
constexpr double working_bytes = 600;

constexpr double max_list_slice_cells = 128;
constexpr std::size_t tasks_per_thread = 16;

bool can_reach_moment_bound(const Stratum& stratum) {
  int max_moment = 0;
  for (const Parity parity : {even, odd}) {
    max_moment += stratum.axes[parity].moments.back() + stratum.row_axes[parity].moments.back();
  }
  return max_moment >= stratum.min_moment;
}

// Returns `cells` in slices of at most `max_cells` cells, in reverse order. The highest cells have
// the most solutions, so this order minimises the latency of the first output and puts the smallest
// tasks last.
std::vector<CellRange> make_reversed_slices(CellRange cells, int max_cells) {
  std::vector<CellRange> reversed_slices = divide_into_slices(cells, max_cells);
  std::ranges::reverse(reversed_slices);
  return reversed_slices;
}

}  // namespace

int get_odd_rows_remainder(const Stratum& stratum, int even_rows_cell, Shard shard) {
  // Fibonacci hashing spreads consecutive cells, which have similar sizes, most evenly over shards.
  const std::uint32_t fraction =
      static_cast<std::uint32_t>(even_rows_cell + stratum.k) * 0x9E3779B9U;
  const auto shard_offset = static_cast<int>(std::uint64_t{fraction} * shard.count >> 32);
  return (shard.index + shard_offset) % shard.count;
}

ListTasks::ListTasks(const Board& board, int thread_count, double thread_bytes, Shard shard)
    : units_(board),
      shard_(shard),
      thread_bytes_(std::clamp(thread_bytes, min_list_thread_bytes, max_list_thread_bytes)) {
  for (const Units::StratumUnits& units : units_.get_strata()) {
    if (!can_reach_moment_bound(units.stratum)) continue;
    if (strata_.emplace_back(partition_stratum(units, thread_count)).row_set_groups.empty())
      strata_.pop_back();
  }
}

ListTasks::StratumTasks ListTasks::partition_stratum(const Units::StratumUnits& units,
                                                     int thread_count) const {
  const Stratum& stratum = units.stratum;
  const std::array cells{stratum.axes[even].size(), stratum.axes[odd].size()};
  double placements_per_cell = 0;
  for (const Colour colour : {Colour::white, Colour::black}) {
    const CostModel model(stratum, colour, {.cell_counts = cells, .spread = 1.2}, 1, 1);
    placements_per_cell = std::max({placements_per_cell, model.get_placements_per_tile_cell(),
                                    model.get_placements_per_probe_cell()});
  }
  const auto slice_cells = static_cast<int>(std::clamp(
      0.4 * thread_bytes_ / working_bytes / placements_per_cell, 1.0, max_list_slice_cells));
  const double placement_count =
      placements_per_cell * std::min(slice_cells, std::max(cells[even], cells[odd]));
  const auto group_size = static_cast<int>(std::clamp<double>(
      0.25 * thread_bytes_ / probe_bytes / placement_count, 1, stratum.row_axes[odd].size()));

  StratumTasks tasks{
      .units = &units,
      .columns = {make_reversed_slices({0, cells[even]}, slice_cells),
                  make_reversed_slices({0, cells[odd]}, slice_cells)},
      .row_set_groups = {},
      .bytes_per_thread =
          fixed_thread_bytes + placement_count * (working_bytes + probe_bytes * group_size)};
  const std::vector<RowSets> groups = make_shard_groups(units, group_size);
  if (groups.empty()) return tasks;
  const std::size_t combination_count =
      tasks.columns[even].size() * tasks.columns[odd].size() * groups.size();
  const auto range_count = static_cast<int>(
      (tasks_per_thread * thread_count + combination_count - 1) / combination_count);
  for (const auto& [even_rows, odd_rows] : groups) {
    for (const CellRange range :
         make_reversed_slices(even_rows, (even_rows.size() + range_count - 1) / range_count))
      tasks.row_set_groups.push_back({range, odd_rows});
  }
  return tasks;
}

// Returns the groups of `group_size` odd-row cells, each with its range of even-row cells. If
// `shard_.count` exceeds `max_unnarrowed_shards`, each range is narrowed to the row sets of
// `shard_`, which avoids scanning all even-row cells again for every slice.
std::vector<ListTasks::RowSets> ListTasks::make_shard_groups(const Units::StratumUnits& units,
                                                             int group_size) const {
  constexpr int max_unnarrowed_shards = 16;
  const Stratum& stratum = units.stratum;
  const int even_cell_count = stratum.row_axes[even].size();
  const int odd_cell_count = stratum.row_axes[odd].size();
  // For each odd-row cell, a range that contains all even-row cells paired with it in this shard.
  const CellRange empty_range{even_cell_count, 0};
  std::vector<CellRange> paired_even_rows(odd_cell_count, shard_.count > max_unnarrowed_shards
                                                              ? empty_range
                                                              : CellRange{0, even_cell_count});
  const auto extend_range = [](CellRange& range, CellRange extension) {
    range = {std::min(range.begin, extension.begin), std::max(range.end, extension.end)};
  };
  for (int cell = 0; shard_.count > max_unnarrowed_shards && cell < even_cell_count; ++cell) {
    if (!is_canonical_even_rows(stratum, cell)) continue;
    const int end = get_canonical_odd_rows(stratum, cell).end;
    for (int odd_cell = get_odd_rows_remainder(stratum, cell, shard_); odd_cell < end;
         odd_cell += shard_.count)
      extend_range(paired_even_rows[odd_cell], {cell, cell + 1});
  }

  std::vector<RowSets> groups;
  for (const CellRange group : divide_into_slices({0, odd_cell_count}, group_size)) {
    RowSets row_sets{empty_range,
                     std::span(units.odd_rows_cells).subspan(group.begin, group.size())};
    for (const int cell : row_sets.odd_rows)
      extend_range(row_sets.even_rows, paired_even_rows[cell]);
    if (row_sets.even_rows.size() > 0) groups.push_back(row_sets);
  }
  return groups;
}

std::optional<ListTask> ListTasks::get_next_task(double max_bytes) {
  for (; stratum_index_ < strata_.size() && strata_[stratum_index_].bytes_per_thread <= max_bytes;
       ++stratum_index_) {
    const StratumTasks& tasks = strata_[stratum_index_];
    std::uint64_t remaining_index = task_index_++;
    const auto select_choice = [&remaining_index](const auto& choices) {
      return choices[std::exchange(remaining_index, remaining_index / choices.size()) %
                     choices.size()];
    };
    const auto [even_rows, odd_rows] = select_choice(tasks.row_set_groups);
    const std::array columns{select_choice(tasks.columns[even]), select_choice(tasks.columns[odd])};
    if (remaining_index == 0)
      return ListTask{&tasks.units->stratum, columns, even_rows, odd_rows, thread_bytes_ / 16};
    task_index_ = 0;
  }
  return std::nullopt;
}

double ListTasks::get_bytes_per_thread() const {
  double max_bytes = fixed_thread_bytes;
  for (const StratumTasks& tasks : strata_) max_bytes = std::max(max_bytes, tasks.bytes_per_thread);
  return max_bytes;
}

}  // namespace nqueens::core
