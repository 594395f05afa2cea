// The SIMD search for one colour's placements in the top half of the board.
#if defined(NQUEENS_HALF_TURN_PLACEMENT_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_HALF_TURN_PLACEMENT_SEARCH_INL
#undef NQUEENS_HALF_TURN_PLACEMENT_SEARCH_INL
#else
#define NQUEENS_HALF_TURN_PLACEMENT_SEARCH_INL
#endif

#include <array>
#include <functional>
#include <ranges>
#include <span>
#include <stop_token>
#include <utility>
#include <vector>

#include "core/half_turn/search_tables.hpp"
#include "core/simd/compress-inl.hpp"
#include "nqueens/options.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// Looks up the same indices in any number of tables.
class TableIndices {
 public:
  using Tag = hn::ScalableTag<std::uint32_t>;
  static constexpr std::uint32_t lane_count = hn::MaxLanes(Tag());

  /// Every index must be below `table_size`.
  HWY_INLINE TableIndices(hn::Vec<Tag> indices, std::uint32_t table_size)
      : indices_(indices), table_size_(table_size) {}

  [[nodiscard]] HWY_INLINE hn::Vec<Tag> look_up(const half_turn::LookupTable& table) const {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(Tag(), table[hn::GetLane(indices_) % table.size()]);
#else
    const auto lanes = hn::IndicesFromVec(Tag(), hn::And(indices_, hn::Set(Tag(), lane_count - 1)));
    auto values = hn::TableLookupLanes(hn::Load(Tag(), table.data()), lanes);
    for (std::uint32_t first = lane_count; first < table_size_; first += lane_count) {
      values = hn::IfThenElse(hn::Lt(indices_, hn::Set(Tag(), first)), values,
                              hn::TableLookupLanes(hn::Load(Tag(), &table[first]), lanes));
    }
    return values;
#endif
  }

 private:
  hn::Vec<Tag> indices_;
  [[maybe_unused]] std::uint32_t table_size_;
};

/// A depth-first search that expands a batch of nodes at a time, without branching on them. A node
/// holds the safe squares of each empty row, so it is pruned as soon as any row has none.
class PlacementSearch {
 public:
  using Tag = TableIndices::Tag;
  static constexpr std::size_t batch_size = 256;

  /// Receives the free pairs of columns of some placements.
  using Visitor = std::function<void(std::span<const half_turn::PairSet>)>;

  PlacementSearch(const Board& board, Colour colour)
      : n_(board.get_board_size()), row_tables_(half_turn::make_row_tables(board, colour)) {
    for (int row_count = 0; row_count <= n_ / 2; ++row_count)
      levels_.push_back({.fields = std::vector<Field>(row_count + 1)});
  }

  /// Passes the placements in `rows` to `visit`, except some or all of those whose weight is 0. On
  /// an odd board it passes only one of each placement and its mirror image, unless `rows` is
  /// empty. Throws Stopped after a request on `stop`.
  void visit_placements(half_turn::PairSet rows, const half_turn::FreeKeyWeights& weights,
                        const Visitor& visit, const std::stop_token& stop) {
    // Level i fills `row_indices_[i - 1]`, so the search starts at the centre.
    row_indices_.clear();
    std::vector<const half_turn::RowTables*> search_order;
    for (; rows != 0; rows &= rows - 1) row_indices_.push_back(std::countr_zero(rows));
    for (const int row : row_indices_ | std::views::reverse)
      search_order.push_back(&row_tables_[row]);
    half_turn::find_useful_squares(n_, search_order, weights, useful_squares_);

    const int row_count = static_cast<int>(row_indices_.size());
    for (Level& level : levels_) level.size = 0;
    Level& root = levels_[row_count];
    root.size = 1;
    root.fields[0][0] = static_cast<half_turn::PairSet>(make_low_mask(n_ / 2));
    for (int index = 0; index < row_count; ++index)
      root.fields[index + 1][0] = row_tables_[row_indices_[index]].open_squares;
    if (n_ % 2 == 1 && row_count > 0) root.fields[row_count][0] &= search_order[0]->left_squares;
    if (row_count > 0 && root.fields[row_count][0] == 0) return;
    for (int level = row_count; level >= 0; --level) drain_level(level, 1, visit, stop);
  }

 private:
  /// A level has fewer than `batch_size` nodes before a batch adds as many, and a store writes a
  /// whole vector.
  struct alignas(64) Field : std::array<std::uint32_t, 2 * batch_size + 16> {};

  /// The stack of the nodes that have i empty rows. Field 0 is the free pairs of columns, and field
  /// j the safe squares of `row_indices_[j - 1]`. Those of field i are the untried ones, never 0.
  struct Level {
    std::vector<Field> fields;
    std::size_t size = 0;
  };

  // Expands the nodes of `level` until fewer than `min_size` are left.
  void drain_level(int level, std::size_t min_size, const Visitor& visit,
                   const std::stop_token& stop) {
    Level& nodes = levels_[level];
    while (nodes.size >= min_size) {
      switch (level) {
        case 0: return visit(std::span(nodes.fields[0]).first(std::exchange(nodes.size, 0)));
        case 1: expand_batch<1>(level); break;
        case 2: expand_batch<2>(level); break;
        case 3: expand_batch<3>(level); break;
        case 4: expand_batch<4>(level); break;
        default:
          if (stop.stop_requested()) throw Stopped();
          expand_batch<0>(level);
      }
      drain_level(level - 1, batch_size, visit, stop);
    }
  }

  // Places a queen on the first untried square of each of the top `batch_size` nodes of a level.
  // `FixedLevel` is `level`, or 0 for the rarely used levels, which share one instantiation.
  template <int FixedLevel>
  HWY_NOINLINE void expand_batch(int level) {
    if constexpr (FixedLevel != 0) level = FixedLevel;
    constexpr int max_level = FixedLevel != 0 ? FixedLevel : half_turn::max_board_size / 2;
    const Tag tag;
    const auto zero = hn::Zero(tag);
    const half_turn::RowTables& row = row_tables_[row_indices_[level - 1]];
    std::array<const half_turn::LookupTable*, max_level> filters{&row.other_pairs};
    for (int field = 1; field < level; ++field)
      filters[field] = &row.safe_squares[row_indices_[field - 1]];
    const half_turn::LookupTable& useful_squares = useful_squares_[row_indices_.size() - level + 1];
    const int key_shift = half_turn::get_key_shift(n_);
    const auto square_count = static_cast<std::uint32_t>((n_ + 1) / 2);

    Field* const parents = levels_[level].fields.data();
    Field* const children = levels_[level - 1].fields.data();
    const std::size_t end = levels_[level].size;
    std::size_t parent_count = end > batch_size ? end - batch_size : 0;
    std::size_t child_count = levels_[level - 1].size;
    hn::StoreU(zero, tag, &parents[level][end]);  // The lanes from `end` on place no queen.
    for (std::size_t offset = parent_count; offset < end; offset += hn::Lanes(tag)) {
      const auto untried = hn::LoadU(tag, &parents[level][offset]);
      const auto queen = hn::And(untried, hn::Sub(zero, untried));
      const TableIndices square(get_bit_index(tag, queen), square_count);
      const Compressor<std::uint32_t> unfinished(hn::Ne(untried, queen));
      unfinished.store_selected_lanes(hn::Xor(untried, queen), &parents[level][parent_count]);

      std::array<hn::Vec<Tag>, max_level> child;
      auto min_field = queen;
      for (int field = 0; field < level; ++field) {
        const auto parent = hn::LoadU(tag, &parents[field][offset]);
        unfinished.store_selected_lanes(parent, &parents[field][parent_count]);
        child[field] = hn::And(parent, square.look_up(*filters[field]));
        if (field == 0) continue;
        if (field == level - 1) {
          const TableIndices key(hn::ShiftRightSame(child[0], key_shift), half_turn::key_count);
          child[field] = hn::And(child[field], key.look_up(useful_squares));
        }
        min_field = hn::Min(min_field, child[field]);
      }
      if constexpr (FixedLevel == 1) {
        hn::StoreU(child[0], tag, &children[0][child_count]);
        child_count += std::min(hn::Lanes(tag), end - offset);
      } else {
        const Compressor<std::uint32_t> alive(hn::Ne(min_field, zero));
        for (int field = 0; field < level; ++field)
          alive.store_selected_lanes(child[field], &children[field][child_count]);
        child_count += alive.get_selected_count();
      }
      parent_count += unfinished.get_selected_count();
    }
    levels_[level].size = parent_count;
    levels_[level - 1].size = child_count;
  }

  int n_;
  std::vector<half_turn::RowTables> row_tables_;
  /// Indexed by the number of empty rows.
  std::vector<Level> levels_;
  /// The rows of the current search, in increasing order.
  std::vector<int> row_indices_;
  /// By number of filled rows: the result of find_useful_squares().
  std::array<half_turn::LookupTable, half_turn::max_board_size / 2 + 1> useful_squares_{};
};

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
