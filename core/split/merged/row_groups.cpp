#include "core/split/merged/row_groups.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace nqueens::core::merged {
namespace {

using Suffix = std::array<Row, suffix_size>;

std::vector<Row> pad_rows(std::span<const Row> rows) {
  return rows.empty() ? std::vector{make_padding_row()} : std::vector(rows.begin(), rows.end());
}

Suffix pad_suffix(std::span<const Row> rows) {
  Suffix suffix{};
  const auto row_count = static_cast<int>(rows.size());
  for (int index = 0; index < suffix_size; ++index)
    suffix[index] = index < row_count ? rows[index] : make_padding_row(index - row_count);
  return suffix;
}

// Returns the distance between two columns at which queens in these rows attack each other.
std::uint32_t get_attack_distance(const Row& first, const Row& second) {
  if (first.queen_count == 0 || second.queen_count == 0) return no_distance;
  return std::min((first.rising - second.rising) & 31, (second.rising - first.rising) & 31);
}

// Within one class of squares, the rising diagonal of column 0 identifies a row.
bool is_before(const MatrixRows& left, const MatrixRows& right) {
  const auto rows =
      left.tile_rows != right.tile_rows ? &MatrixRows::tile_rows : &MatrixRows::probe_rows;
  return std::ranges::lexicographical_compare(left.*rows, right.*rows, {}, &Row::rising,
                                              &Row::rising);
}

class RowGrouper {
 public:
  explicit RowGrouper(const ItemTable& items)
      : items_(items),
        slot_limit_(std::min(max_slot_count, max_square_count / items.count_local_columns())) {}

  // Matrices that can share work must be added consecutively.
  void add_matrix(const MatrixRows& rows, int matrix) {
    const std::span probe_rows = rows.probe_rows;
    const Suffix suffix = pad_suffix(probe_rows.last(items_.suffix_row_count));
    const std::vector<Row> prefix =
        pad_rows(probe_rows.first(probe_rows.size() - items_.suffix_row_count));
    const std::vector<Row> tile_rows = pad_rows(rows.tile_rows);
    const bool has_same_tiles = !plan.groups.empty() && plan.groups.back().tile_rows == tile_rows;
    if (!has_same_tiles || prefix != last_prefix_ || !has_slots_for(suffix)) {
      if (!has_same_tiles || plan.groups.back().bundles.size() == RowGroup::max_bundle_count) {
        plan.groups.push_back({tile_rows, std::vector<std::vector<Node>>(prefix.size() - 1)});
        last_prefix_.clear();
      }
      start_bundle(prefix);
    }
    add_member(suffix, matrix);
  }

  RowPlan plan;

 private:
  Bundle& get_last_bundle() { return plan.groups.back().bundles.back(); }

  // Returns `slot_count` if the row has no slot yet.
  int find_slot(const Row& row) {
    const Bundle& bundle = get_last_bundle();
    const std::span slots(bundle.slots, bundle.slot_count);
    return static_cast<int>(std::ranges::find(slots, row) - slots.begin());
  }

  bool has_slots_for(const Suffix& suffix) {
    const int slot_count = get_last_bundle().slot_count;
    const auto new_slot_count =
        std::ranges::count_if(suffix, [&](const Row& row) { return find_slot(row) == slot_count; });
    return slot_count + new_slot_count <= slot_limit_;
  }

  void start_bundle(const std::vector<Row>& prefix) {
    RowGroup& group = plan.groups.back();
    const auto shared_row_count = std::ranges::mismatch(prefix, last_prefix_).in1 - prefix.begin();
    int parent = 0;
    for (int level = 0; level < std::ssize(group.levels); ++level) {
      if (level >= shared_row_count) group.levels[level].push_back({prefix[level], parent});
      parent = static_cast<int>(group.levels[level].size()) - 1;
    }
    Bundle& bundle = group.bundles.emplace_back();
    bundle.node = {prefix.back(), parent};
    bundle.first_member = static_cast<int>(plan.members.size());
    last_prefix_ = prefix;
  }

  void add_member(const Suffix& suffix, int matrix) {
    Bundle& bundle = get_last_bundle();
    Member& member = plan.members.emplace_back();
    member.matrix = matrix;
    for (int index = 0; index < suffix_size; ++index) {
      const int slot = find_slot(suffix[index]);
      if (slot == bundle.slot_count) bundle.slots[bundle.slot_count++] = suffix[index];
      const std::uint32_t distance =
          get_attack_distance(suffix[(index + 1) % suffix_size], suffix[(index + 2) % suffix_size]);
      member.rows[index] = distance * 0x010101 | slot * items_.count_local_columns() << 24;
    }
    ++bundle.member_count;
  }

  const ItemTable& items_;
  int slot_limit_;
  std::vector<Row> last_prefix_;
};

}  // namespace

RowPlan group_rows(std::span<const MatrixRows> matrices, const ItemTable& items) {
  std::vector<int> order(matrices.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, is_before,
                    [&](int matrix) -> const MatrixRows& { return matrices[matrix]; });
  RowGrouper grouper(items);
  for (const int matrix : order) grouper.add_matrix(matrices[matrix], matrix);
  return std::move(grouper.plan);
}

}  // namespace nqueens::core::merged
