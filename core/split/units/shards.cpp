#include "core/split/units/shards.hpp"

#include "core/split/units/half_turn_units.hpp"
#include "core/split/units/walks.hpp"
#include "core/split/units/weights.hpp"

namespace nqueens::core {
namespace {

// Returns the load of `unit`, which for the schemes with strata is about its number of terms.
std::uint64_t compute_load(const Units& units, std::uint64_t unit) {
  if (units.is_half_turn())
    return half_turn::compute_unit_load(units.get_board().get_board_size(), unit);
  const auto [stratum, even_rows_cell, odd_rows_cells] = units[unit];
  const std::uint64_t term_count =
      count_canonical_row_sets(stratum, even_rows_cell, odd_rows_cells) *
      get_canonical_cells(stratum, even_rows_cell, even).size() *
      get_canonical_cells(stratum, even_rows_cell, odd).size();
  if (!stratum.has_walks) return term_count;
  const LineSet even_rows = stratum.axes[even].sets[even_rows_cell];
  return term_count * count_walk_cuts(stratum.n, even_rows) /
         get_walk_symmetry_factor(stratum, even_rows);
}

}  // namespace

ShardAssigner::ShardAssigner(const Units& units, int shard_count) : units_(units) {
  for (int shard = 0; shard < shard_count; ++shard) load_heap_.emplace(0, shard);
}

int ShardAssigner::assign_next_unit() {
  if (load_heap_.size() == 1) return 0;
  const auto [load, shard] = load_heap_.top();
  load_heap_.pop();
  load_heap_.emplace(load + compute_load(units_, next_unit_++) + 1, shard);
  return shard;
}

}  // namespace nqueens::core
