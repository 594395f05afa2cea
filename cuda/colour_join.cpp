#include "cuda/colour_join.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <ranges>

#include "core/format_text.hpp"
#include "nqueens/options.hpp"

namespace nqueens::cuda {
namespace {

using core::CellRange;
using core::merged::LatticeLevel;
using core::merged::Node;
using core::merged::Row;

// The index of the level buffer that holds the placements. The prefix levels alternate between
// buffers 1 and 2.
constexpr int placement_buffer = 0;

// One demand counter for each level, plus counter 0 for the batch's input, which stays 0.
constexpr int demand_count = core::merged::max_level_count + 1;

int compute_ceiling_quotient(int number, int divisor) { return (number + divisor - 1) / divisor; }

// Returns the number of nodes in the last stored level, which is the largest.
int count_nodes(const core::merged::RowGroup& group) {
  return group.levels.empty() ? 1 : static_cast<int>(group.levels.back().size());
}

}  // namespace

CellRange BatchSizer::choose_batch(CellRange cells, int node_count, std::size_t capacity,
                                   int max_cell_count) const {
  constexpr double margin = 1.25;
  const double states_per_cell = std::max(1.0, margin * states_per_cell_and_node_ * node_count);
  const double cell_count =
      std::min<double>(max_cell_count, static_cast<double>(capacity) / states_per_cell);
  const int max_word_count = std::max(1, static_cast<int>(cell_count) / max_cells_per_word);
  const int word_count = compute_ceiling_quotient(cells.size(), max_cells_per_word);
  const int batch_word_count =
      compute_ceiling_quotient(word_count, compute_ceiling_quotient(word_count, max_word_count));
  return {cells.begin, std::min(cells.end, cells.begin + batch_word_count * max_cells_per_word)};
}

bool BatchSizer::record_state_demand(CellRange batch, int node_count, Word64 demand,
                                     std::size_t capacity) {
  const bool is_within_capacity = demand <= capacity;
  // After an overflow the kernels skip the later levels, so `demand` is only a lower bound.
  const Word64 state_count = is_within_capacity ? demand : std::max<Word64>(demand, 2 * capacity);
  states_per_cell_and_node_ = static_cast<double>(state_count) / batch.size() / node_count;
  return is_within_capacity;
}

void ColourJoin::fill_matrices(const core::merged::ColourPlan& plan, const Matrices& matrices,
                               CounterFormat format, Word64* checksum,
                               const std::stop_token& stop) {
  const Workspace::TableScope scope(workspace_);
  plan_ = &plan;
  stop_ = stop;
  lattice_cells_ = {};
  prefix_links_.clear();
  for (const LatticeLevel& level : plan.items.prefix_lattice)
    prefix_links_.push_back(workspace_.stage_table(level.links));

  const auto cell_count = static_cast<int>(plan.cells.tile_sets.size());
  std::vector first_probe_cells(compute_ceiling_quotient(cell_count, format.get_cells_per_word()),
                                INT_MAX);
  for (int cell = 0; cell < cell_count; ++cell) {
    int& min_probe_cell = first_probe_cells[cell >> format.cell_bits];
    min_probe_cell = std::min(min_probe_cell, plan.cells.first_probe_cells[cell]);
  }
  count_arguments_ = {.extension = {},
                      .bundles = nullptr,
                      .bundle_count = 0,
                      .members = workspace_.stage_table(plan.rows.members),
                      .prefixes = workspace_.stage_table(plan.items.prefixes),
                      .items = workspace_.stage_table(plan.items.items),
                      .max_item_count = plan.items.max_item_count,
                      .free_column_count = plan.items.free_column_count,
                      .local_column_count = plan.items.count_local_columns(),
                      .first_probe_cells = workspace_.stage_table(first_probe_cells),
                      .matrices = matrices,
                      .format = format,
                      .checksum = checksum};
  for (const RowGroup& group : plan.rows.groups) join_cells(group, {0, cell_count});
}

void ColourJoin::join_cells(const RowGroup& group, CellRange cells) {
  // The cells whose placements are in `placement_buffer`.
  CellRange listed_cells{};
  while (cells.size() > 0) {
    const bool is_listed = cells.begin < listed_cells.end;
    const CellRange batch =
        is_listed ? choose_count_batch(group, {cells.begin, listed_cells.end})
                  : placement_sizer_.choose_batch(cells, 1, workspace_.limits.state_count, INT_MAX);
    if (is_listed && count_batch(group, batch, listed_cells.begin)) {
      cells.begin = batch.end;
    } else if (!is_listed && list_placements(group, batch)) {
      listed_cells = batch;
    } else if (batch.size() > max_cells_per_word) {
      ++retries_.smaller_batches;
    } else {
      join_divided_rows(group, batch);
      cells.begin = batch.end;
      listed_cells = {};
    }
  }
}

// Counts are additive over the placements, so a row's open squares can be divided into two subsets
// that are joined separately.
void ColourJoin::join_divided_rows(const RowGroup& group, CellRange cells) {
  ++retries_.divided_rows;
  core::LineSet columns = 0;
  for (int cell = cells.begin; cell < cells.end; ++cell) columns |= plan_->cells.tile_sets[cell];
  RowGroup divided_group = group;
  Row& row = *std::ranges::max_element(divided_group.tile_rows, {}, [&](const Row& candidate) {
    return std::popcount(candidate.open_columns & columns);
  });
  const core::LineSet open_columns = row.open_columns & columns;
  if (std::popcount(open_columns) < 2)
    throw_device_error(workspace_.device, "a join",
                       format_text("the state count of one placement in cells [{}, {}) exceeds the "
                                   "capacity of the state buffers",
                                   cells.begin, cells.end)
                           .c_str());
  core::LineSet upper_half = open_columns;
  for (int count = std::popcount(open_columns) / 2; count > 0; --count)
    upper_half &= upper_half - 1;
  for (const core::LineSet part : {open_columns ^ upper_half, upper_half}) {
    row.open_columns = part;
    join_cells(divided_group, cells);
  }
}

bool ColourJoin::list_placements(const RowGroup& group, CellRange cells) {
  const Workspace::TableScope scope(workspace_);
  if (cells.begin != lattice_cells_.begin || cells.end != lattice_cells_.end) {
    lattice_cells_ = cells;
    tile_lattice_ = core::merged::build_lattice(
        std::span(plan_->cells.tile_sets).subspan(cells.begin, cells.size()));
  }
  Word64* const demands = workspace_.stage_counters(demand_count);
  StateLevel parents{workspace_.stage_table(std::array{State{}}),
                     workspace_.stage_table(std::array{StateList{0, 1}}), 1};
  std::vector<ExtendArguments> launches;
  const auto level_count = static_cast<int>(tile_lattice_.size());
  for (int index = 0; index < level_count; ++index) {
    const LatticeLevel& level = tile_lattice_[index];
    const int buffer = (level_count - index) % 2 == 1 ? placement_buffer : 1;
    launches.push_back(
        {make_extension(parents, 1, level, workspace_.stage_table(level.links), demands + index),
         workspace_.stage_table(std::array{Node{group.tile_rows[index], 0}}), 1,
         workspace_.get_state_level(buffer, level.set_count)});
    parents = launches.back().output;
  }
  for (const ExtendArguments& arguments : launches) workspace_.launch_kernel(arguments);
  return placement_sizer_.record_state_demand(cells, 1, fetch_max_state_demand(demands),
                                              workspace_.limits.state_count);
}

CellRange ColourJoin::choose_count_batch(const RowGroup& group, CellRange cells) const {
  std::size_t lists_per_cell = 1;
  for (const auto& [nodes, level] : std::views::zip(group.levels, plan_->items.prefix_lattice))
    lists_per_cell = std::max(lists_per_cell, nodes.size() * level.set_count);
  return prefix_sizer_.choose_batch(
      cells, count_nodes(group), workspace_.limits.state_count,
      static_cast<int>(workspace_.limits.list_count / lists_per_cell));
}

bool ColourJoin::count_batch(const RowGroup& group, CellRange batch, int first_listed_cell) {
  const Workspace::TableScope scope(workspace_);
  const std::vector<LatticeLevel>& lattice = plan_->items.prefix_lattice;
  Word64* const demands = workspace_.stage_counters(demand_count);
  // The last placement level has one column set per tile cell, so its lists are indexed by cell.
  StateLevel parents = workspace_.get_state_level(placement_buffer, 1);
  parents.lists += batch.begin - first_listed_cell;
  std::vector<ExtendArguments> launches;
  const auto level_count = static_cast<int>(group.levels.size());
  for (int index = 0; index < level_count; ++index) {
    launches.push_back({make_extension(parents, batch.size(), lattice[index], prefix_links_[index],
                                       demands + index),
                        workspace_.stage_table(group.levels[index]),
                        static_cast<int>(group.levels[index].size()),
                        workspace_.get_state_level(1 + index % 2, lattice[index].set_count)});
    parents = launches.back().output;
  }
  CountArguments count = count_arguments_;
  count.extension = make_extension(parents, batch.size(), lattice.back(), prefix_links_.back(),
                                   demands + level_count);
  count.bundles = workspace_.stage_table(group.bundles);
  count.bundle_count = static_cast<int>(group.bundles.size());
  const std::size_t first_word = batch.begin >> count.format.cell_bits;
  count.first_probe_cells += first_word;
  count.matrices.words += first_word * count.matrices.probe_cell_count;

  for (const ExtendArguments& arguments : launches) workspace_.launch_kernel(arguments);
  workspace_.launch_kernel(count);
  return prefix_sizer_.record_state_demand(
      batch, count_nodes(group), fetch_max_state_demand(demands), workspace_.limits.state_count);
}

Extension ColourJoin::make_extension(StateLevel parents, int cell_count, const LatticeLevel& level,
                                     const core::merged::Link* links, Word64* demands) const {
  return {parents,
          cell_count,
          links,
          level.links_per_set,
          level.set_count,
          demands,
          workspace_.limits.state_count};
}

Word64 ColourJoin::fetch_max_state_demand(const Word64* demands) {
  const Word64 demand = std::ranges::max(workspace_.fetch_counters(demands, demand_count));
  if (stop_.stop_requested()) throw Stopped();
  return demand;
}

}  // namespace nqueens::cuda
