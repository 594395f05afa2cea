#include "core/split/join/probes.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace nqueens::core {
namespace {

// Splits `probes`, which are ordered by cell, into runs and calls `callback` with each run.
template <class Callback>
void for_each_run(std::span<const Placement> probes, const Callback& callback) {
  while (!probes.empty()) {
    std::size_t size = 1;
    const std::size_t max_size = std::min<std::size_t>(run_lengths.back(), probes.size());
    while (size < max_size && probes[size].cell == probes[0].cell) ++size;
    callback(probes.first(size));
    probes = probes.subspan(size);
  }
}

}  // namespace

Probes::Probes(const SquareClass& squares, const JoinPlan& plan, int vector_words)
    : join_kind(plan.join_kind),
      filter_rows(squares.rows.begin(), squares.rows.begin() + plan.depth),
      filter_squares(squares.open_squares.begin(), squares.open_squares.begin() + plan.depth),
      axis_parity(squares.axis_parity),
      table_layout{{}, get_line_count(squares.n, squares.axis_parity), plan.row_pair_count},
      lookup_count(plan.get_lookup_count(static_cast<int>(squares.rows.size()))),

      vector_words_(vector_words) {
  for (std::size_t row = plan.depth; row < squares.rows.size(); ++row) {
    table_layout.rows.push_back(get_first_diagonals(squares.n, squares.rows[row], axis_parity));
  }
}

void Probes::assign_placements(const std::vector<Placement>& placements) {
  std::vector<std::uint32_t> prefix_ends(std::size_t{1} << 4 * filter_rows.size());
  const auto get_prefix_key =
      [depth = static_cast<int>(filter_rows.size())](const Placement& placement) {
        Prefix prefix;
        while (prefix.row_count < depth)
          prefix = prefix.append_queen(placement.get_column(prefix.row_count));
        return prefix.columns;
      };
  for (const Placement& placement : placements) ++prefix_ends[get_prefix_key(placement)];
  std::exclusive_scan(prefix_ends.begin(), prefix_ends.end(), prefix_ends.begin(), 0U);
  std::vector<Placement> sorted_placements(placements.size());
  for (const Placement& placement : placements) {
    sorted_placements[prefix_ends[get_prefix_key(placement)]++] = placement;
  }

  std::size_t begin = 0;
  first_bucket_.push_back(0);
  for (const std::size_t end : prefix_ends) {
    add_buckets(std::span(sorted_placements).subspan(begin, end - begin));
    first_bucket_.push_back(static_cast<std::uint32_t>(buckets_.size()));
    begin = end;
  }
  cells_.resize(cells_.size() + ProbeList::cell_lookahead);
  cells_.shrink_to_fit();
  offsets_.shrink_to_fit();
}

ProbeList Probes::assign_prefix_placements(const std::vector<Placement>& placements) {
  buckets_.clear();
  cells_.clear();
  offsets_.clear();
  add_buckets(placements);
  cells_.resize(cells_.size() + ProbeList::cell_lookahead);
  return make_probe_list(buckets_);
}

void Probes::add_buckets(std::span<const Placement> prefix_placements) {
  if (prefix_placements.empty()) return;
  if (join_kind == JoinKind::sparse) return add_single_probes(prefix_placements);
  std::array<Bucket, run_lengths.size()> bucket_cursors{};
  for_each_run(prefix_placements,
               [&](auto run) { ++bucket_cursors[bucket_index_by_length[run.size()]].run_count; });

  for (std::size_t index = 0; index < bucket_cursors.size(); ++index) {
    Bucket& bucket = bucket_cursors[index];
    if (bucket.run_count == 0) continue;
    bucket = {run_lengths[index], static_cast<std::uint32_t>(cells_.size()), bucket.run_count,
              offsets_.size()};
    buckets_.push_back(bucket);
    cells_.resize(cells_.size() + bucket.run_count);
    offsets_.resize(
        offsets_.size() + std::size_t{bucket.run_count} * bucket.run_length * lookup_count,
        TableLayout::zero_entry);
  }

  for_each_run(prefix_placements, [&](auto run) {
    Bucket& bucket = bucket_cursors[bucket_index_by_length[run.size()]];
    cells_[bucket.first_run++] = static_cast<std::uint16_t>(run[0].cell);
    write_offsets(run, &offsets_[bucket.first_offset]);
    bucket.first_offset += bucket.run_length * lookup_count;
  });
}

void Probes::add_single_probes(std::span<const Placement> prefix_placements) {
  const Bucket& bucket = buckets_.emplace_back(
      Bucket{1, static_cast<std::uint32_t>(cells_.size()),
             static_cast<std::uint32_t>(prefix_placements.size()), offsets_.size()});
  cells_.resize(cells_.size() + prefix_placements.size());
  offsets_.resize(offsets_.size() + prefix_placements.size() * lookup_count);
  std::ranges::transform(
      prefix_placements, &cells_[bucket.first_run],
      [](const Placement& placement) { return static_cast<std::uint16_t>(placement.cell); });
  write_offsets(prefix_placements, &offsets_[bucket.first_offset]);
}

// If `table_layout.rows` is empty, each probe gets the offset of `get_single_entry_index(0, 0)`.
// That table entry then has a bit set for every placement of the tile.
void Probes::write_offsets(std::span<const Placement> placements, std::uint16_t* output) const {
  const auto write_offset = [&](int entry) {
    *output++ = static_cast<std::uint16_t>(entry * vector_words_);
  };
  for (const Placement& placement : placements) {
    std::uint64_t suffix_columns = placement.columns >> 4 * filter_rows.size();
    for (int pair = 0; pair < table_layout.row_pair_count; ++pair, suffix_columns >>= 8) {
      write_offset(table_layout.get_pair_entry_index(pair, static_cast<int>(suffix_columns & 15),
                                                     static_cast<int>(suffix_columns >> 4 & 15)));
    }
    for (int row = 2 * table_layout.row_pair_count;
         row < lookup_count + table_layout.row_pair_count; ++row, suffix_columns >>= 4) {
      write_offset(table_layout.get_single_entry_index(row, static_cast<int>(suffix_columns & 15)));
    }
  }
}

}  // namespace nqueens::core
