// The SIMD kernel of `BatchSearch`, compiled once per SIMD target.
#if defined(NQUEENS_CORE_DFS_SWEEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_CORE_DFS_SWEEP_INL
#undef NQUEENS_CORE_DFS_SWEEP_INL
#else
#define NQUEENS_CORE_DFS_SWEEP_INL
#endif

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/simd/compress-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {

/// The maximum number of nodes per sweep: large enough to amortise the loop exit, and small enough
/// for the most active rows to stay in the L1 cache.
inline constexpr std::size_t batch_size = 128;

/// The layout of a node's path, the columns chosen from the root to the node. They are packed into
/// words, with the first step in the least significant bits.
template <class Lane>
struct PathLayout {
  static constexpr int lane_bits = 8 * sizeof(Lane);
  static constexpr int bits_per_step = lane_bits == 32 ? 5 : 6;
  static constexpr int steps_per_word = lane_bits / bits_per_step;
  static constexpr int word_count = (lane_bits + steps_per_word - 1) / steps_per_word;
};

/// The stack of nodes whose next queen goes in one given row, as a structure of arrays.
template <class Lane>
struct Level {
  // A level holds fewer than `batch_size` nodes before `sweep_level()` adds at most `batch_size`
  // more. The 64 bytes of padding are needed because every store writes a full vector.
  using Field = std::array<Lane, 2 * batch_size + 64 / sizeof(Lane)>;

  alignas(64) Field columns;
  Field rightward;
  Field leftward;
  Field untried;  ///< The mask of each node's free columns that are not yet tried; never 0.
  std::array<Field, PathLayout<Lane>::word_count> path;
  std::size_t size;
  Lane open_columns;      ///< The board's open squares in this row.
  Lane required_columns;  ///< The columns that are closed in every later row.
};

/// Places a queen on the lowest untried square of each of the top `batch_size` nodes of `parents`.
/// Parents that still have untried squares are retained, and children that are not pruned are
/// appended to `children`. `lookahead` is the level after `children`, or null if there is none.
/// `step` is the index of the parents' row in the path.
template <bool WithPath, class Lane>
HWY_NOINLINE void sweep_level(Level<Lane>& parents, Level<Lane>& children,
                              const Level<Lane>* lookahead, int step) {
  using Path = PathLayout<Lane>;
  const hn::ScalableTag<Lane> tag;
  const auto zero = hn::Zero(tag);
  const auto open_columns = hn::Set(tag, children.open_columns);
  const auto required_columns = hn::Set(tag, parents.required_columns);
  const auto lookahead_open = hn::Set(tag, lookahead != nullptr ? lookahead->open_columns : 0);
  const auto no_lookahead_flag = hn::Set(tag, lookahead != nullptr ? 0 : 1);
  const int full_word_count = step / Path::steps_per_word;
  const int shift = step % Path::steps_per_word * Path::bits_per_step;
  const auto earlier_steps_mask = hn::Set(tag, (Lane{1} << shift) - 1);

  const std::size_t end = parents.size;
  std::size_t parent_count = end > batch_size ? end - batch_size : 0;
  std::size_t child_count = children.size;
  hn::StoreU(zero, tag, &parents.untried[end]);  // Lanes from index `end` on place no queen.

  for (std::size_t offset = parent_count; offset < end; offset += hn::Lanes(tag)) {
    const auto columns = hn::LoadU(tag, &parents.columns[offset]);
    const auto rightward = hn::LoadU(tag, &parents.rightward[offset]);
    const auto leftward = hn::LoadU(tag, &parents.leftward[offset]);
    const auto untried = hn::LoadU(tag, &parents.untried[offset]);
    const auto queen = hn::And(untried, hn::Sub(zero, untried));
    const auto remaining_untried = hn::Xor(untried, queen);

    const auto child_columns = hn::Or(columns, queen);
    const auto child_rightward = hn::ShiftLeft<1>(hn::Or(rightward, queen));
    const auto child_leftward = hn::ShiftRight<1>(hn::Or(leftward, queen));
    const auto child_untried =
        hn::AndNot(hn::Or3(child_columns, child_rightward, child_leftward), open_columns);
    const auto lookahead_attacked = hn::Or3(child_columns, hn::ShiftLeft<1>(child_rightward),
                                            hn::ShiftRight<1>(child_leftward));
    const auto lookahead_free =
        hn::Or(hn::AndNot(lookahead_attacked, lookahead_open), no_lookahead_flag);

    const auto is_pruned = hn::Or(hn::Or(hn::Eq(queen, zero), hn::Eq(child_untried, zero)),
                                  hn::Eq(lookahead_free, zero));
    const Compressor<Lane> child_compressor(
        hn::AndNot(is_pruned, hn::Eq(hn::AndNot(child_columns, required_columns), zero)));
    const Compressor<Lane> parent_compressor(hn::Ne(remaining_untried, zero));

    child_compressor.store_selected_lanes(child_columns, &children.columns[child_count]);
    child_compressor.store_selected_lanes(child_rightward, &children.rightward[child_count]);
    child_compressor.store_selected_lanes(child_leftward, &children.leftward[child_count]);
    child_compressor.store_selected_lanes(child_untried, &children.untried[child_count]);
    parent_compressor.store_selected_lanes(columns, &parents.columns[parent_count]);
    parent_compressor.store_selected_lanes(rightward, &parents.rightward[parent_count]);
    parent_compressor.store_selected_lanes(leftward, &parents.leftward[parent_count]);
    parent_compressor.store_selected_lanes(remaining_untried, &parents.untried[parent_count]);

    if constexpr (WithPath) {
      for (int index = 0; index < full_word_count; ++index) {
        const auto word = hn::LoadU(tag, &parents.path[index][offset]);
        child_compressor.store_selected_lanes(word, &children.path[index][child_count]);
        parent_compressor.store_selected_lanes(word, &parents.path[index][parent_count]);
      }
      const auto word =
          hn::And(hn::LoadU(tag, &parents.path[full_word_count][offset]), earlier_steps_mask);
      const auto column = hn::ShiftLeftSame(get_bit_index(tag, queen), shift);
      child_compressor.store_selected_lanes(hn::Or(word, column),
                                            &children.path[full_word_count][child_count]);
      parent_compressor.store_selected_lanes(word, &parents.path[full_word_count][parent_count]);
    }
    child_count += child_compressor.get_selected_count();
    parent_count += parent_compressor.get_selected_count();
  }
  parents.size = parent_count;
  children.size = child_count;
}

}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
