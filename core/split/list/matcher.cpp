#include "core/split/list/matcher.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/split/list/matcher.cpp"
#include <hwy/foreach_target.h>

#include "core/split/join/hit_queue-inl.hpp"
#include "core/split/list/images-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {
namespace {

// A hash join on the terms of one row set. The heavy halves, which are fewer, are stored in a
// linked list for each term, and each light half traverses its term's list. No branch depends on an
// individual half.
class Matcher final : public HalfSink {
 public:
  Matcher(const Board& board, bool is_unique, std::stop_token stop,
          const BlockConsumer& consume_block)
      : images_(board, is_unique, consume_block), stop_(std::move(stop)) {}

  void set_term_reflections(const std::vector<Reflections>& reflections) override {
    head_links_.assign(reflections.begin(), reflections.end());
    reflection_set_mask_ = 0;
    for (const Reflections reflection_set : reflections)
      reflection_set_mask_ |= 1U << reflection_set;
    heavy_count_ = 1;
  }

  void begin_heavy_join(const ListedRowSet& row_set, JoinedChunks heavy) override {
    heavy_ = heavy;
    heavy_tile_columns_ = get_class_column_parity(row_set.task->stratum->heavy, even);
    allowed_by_rows_ = row_set.allowed_by_rows;
    if (std::exchange(heavy_count_, 1) == 1) return;
    for (Link& link : head_links_) link &= all_reflections;
  }

  void add_heavy_halves(const Halves& halves) override {
    if (heavy_nodes_.size() < heavy_count_ + halves.hits.count)
      heavy_nodes_.resize(heavy_count_ + halves.hits.count);
    HalfNode* const new_nodes = &heavy_nodes_[heavy_count_];
    Link* const head_links = head_links_.data();
    auto link = static_cast<Link>(heavy_count_ * link_step);
    halves.for_each_half(
        [&, probes = halves.chunks.probed.bytes](std::size_t index, Half half, std::size_t term) {
          prefetch_probe(probes, half);
          const Link next = head_links[term];
          new_nodes[index].half = half;
          head_links[term] = link | (next & all_reflections);
          new_nodes[index].next = next;
          link += link_step;
        });
    heavy_count_ += halves.hits.count;
  }

  bool should_join_light_colour() override { return heavy_count_ > 1; }

  void add_light_halves(const Halves& halves) override {
    const Link* const head_links = head_links_.data();
    Half* const light = &matches_.light[matches_.size];
    Link* const links = &matches_.links[matches_.size];
    halves.for_each_half(
        [&, probes = halves.chunks.probed.bytes](std::size_t index, Half half, std::size_t term) {
          prefetch_probe(probes, half);
          light[index] = half;
          links[index] = head_links[term];
        });
    append_unfinished_matches(light, links, halves.hits.count);
    combine_pending_matches(batch_size, halves.chunks);
  }

  void end_light_join(JoinedChunks light) override { combine_pending_matches(1, light); }
  void finish_tasks() override { images_.flush_buffers(); }

 private:
  static constexpr std::size_t batch_size = 256;

  /// The low three bits hold the reflections that a term's columns allow. The higher bits hold the
  /// index of a heavy half in `heavy_nodes_`, or 0 at the end of a list.
  using Link = std::uint32_t;
  static constexpr Link link_step = all_reflections + 1;

  struct HalfNode {
    Half half;
    Link next;
  };

  /// Light halves, each with the link to the next heavy half to combine it with.
  template <std::size_t Capacity>
  struct Matches {
    std::array<Half, Capacity + vector_words> light;
    std::array<Link, Capacity + vector_words> links;
    std::size_t size = 0;

    template <class Predicate>
    HWY_INLINE void append_matches_if(const Half* source_halves, const Link* source_links,
                                      std::size_t count, const Predicate& predicate) {
      const WordTag tag;
      std::size_t end = size;
      for (std::size_t offset = 0; offset < count; offset += vector_words) {
        const Bits link_vector = hn::LoadU(tag, source_links + offset);
        const Compressor<std::uint32_t> compressor(predicate(link_vector));
        compressor.store_selected_lanes(hn::LoadU(tag, source_halves + offset), &light[end]);
        compressor.store_selected_lanes(link_vector, &links[end]);
        end += compressor.get_selected_count();
      }
      size = end;
    }
  };

  struct IsUnfinished {
    HWY_INLINE auto operator()(Bits links) const {
      const hn::RebindToSigned<WordTag> tag;
      return hn::RebindMask(WordTag(),
                            hn::Gt(hn::BitCast(tag, links), hn::Set(tag, all_reflections)));
    }
  };

  struct HasReflections {
    Link allowed;
    Link expected;

    HWY_INLINE auto operator()(Bits links) const {
      const WordTag tag;
      return hn::And(IsUnfinished()(links),
                     hn::Eq(hn::And(links, hn::Set(tag, allowed)), hn::Set(tag, expected)));
    }
  };

  // Prefetches the half's probe. Each row set has its own probes, which have been evicted from the
  // cache since their last use.
  static HWY_INLINE void prefetch_probe(const PlacementBytes* probes, Half half) {
    __builtin_prefetch(probes + half / half_stride);
  }

  HWY_INLINE void append_unfinished_matches(const Half* light, Link* links, std::size_t count) {
    hn::StoreU(hn::Zero(WordTag()), WordTag(), links + count);
    matches_.append_matches_if(light, links, count, IsUnfinished());
  }

  void combine_pending_matches(std::size_t min_size, JoinedChunks light) {
    while (matches_.size >= min_size) {
      combine_batch(light);
      if (stop_.stop_requested()) matches_.size = 0;
    }
  }

  // Combines each of the last `batch_size` matches with its next heavy half and advances its link.
  // Matches with the same reflections are processed together, and finished ones are removed.
  HWY_NOINLINE void combine_batch(JoinedChunks light) {
    const std::size_t count = std::min(matches_.size, batch_size);
    hn::StoreU(hn::Zero(WordTag()), WordTag(), &matches_.links[matches_.size]);
    matches_.size -= count;
    unsigned processed_sets = 0;
    selected_.size = 0;
    for (unsigned remaining_sets = reflection_set_mask_;
         remaining_sets != 0 && selected_.size < count;
         remaining_sets ^= std::bit_floor(remaining_sets)) {
      const auto reflections =
          static_cast<Reflections>((std::bit_width(remaining_sets) - 1) & allowed_by_rows_);
      if ((std::exchange(processed_sets, processed_sets | 1U << reflections) >> reflections & 1) !=
          0)
        continue;
      const std::size_t first_index = selected_.size;
      selected_.append_matches_if(&matches_.light[matches_.size], &matches_.links[matches_.size],
                                  count, HasReflections{allowed_by_rows_, reflections});
      heavy_tile_columns_ == even ? combine_halves<even>(light, reflections, first_index)
                                  : combine_halves<odd>(light, reflections, first_index);
    }
    append_unfinished_matches(selected_.light.data(), selected_.links.data(), count);
  }

  template <Parity HeavyTileColumns>
  HWY_INLINE void combine_halves(JoinedChunks light, Reflections reflections,
                                 std::size_t first_index) {
    const JoinedChunks heavy = heavy_;
    const HalfNode* const heavy_nodes = heavy_nodes_.data();
    const Half* const light_halves = &selected_.light[first_index];
    Link* const links = &selected_.links[first_index];
    images_.add_solutions(
        reflections, selected_.size - first_index,
        [&](std::size_t index) -> ImageWriter::ParityRows {
          const Half light_half = light_halves[index];
          const auto [heavy_half, next] = heavy_nodes[links[index] / link_step];
          links[index] = next;
          const std::array even_rows{&heavy.tiled.bytes[heavy_half % half_stride],
                                     &light.tiled.bytes[light_half % half_stride]};
          const std::array odd_rows{&heavy.probed.bytes[heavy_half / half_stride],
                                    &light.probed.bytes[light_half / half_stride]};
          // A colour's two classes have columns of different parities.
          constexpr int even_columns_index = HeavyTileColumns == even ? 0 : 1;
          constexpr int odd_columns_index = 1 - even_columns_index;
          return {{even_rows[0]->columns_by_row | even_rows[1]->columns_by_row,
                   odd_rows[0]->columns_by_row | odd_rows[1]->columns_by_row},
                  {even_rows[even_columns_index]->rows_by_column |
                       odd_rows[odd_columns_index]->rows_by_column,
                   even_rows[odd_columns_index]->rows_by_column |
                       odd_rows[even_columns_index]->rows_by_column}};
        });
  }

  ImageWriter images_;
  std::stop_token stop_;
  JoinedChunks heavy_;
  Parity heavy_tile_columns_ = even;
  Reflections allowed_by_rows_ = 0;
  /// Bit r is set if the columns of some term allow exactly the reflections r.
  unsigned reflection_set_mask_ = 0;

  /// For each term, the head of its list of heavy halves.
  std::vector<Link> head_links_;
  std::vector<HalfNode> heavy_nodes_;
  /// The used size of `heavy_nodes_`, including the reserved index 0.
  std::size_t heavy_count_ = 1;
  Matches<batch_size + HitQueue::max_hits> matches_{};
  Matches<batch_size> selected_{};
};

std::unique_ptr<HalfSink> make_matcher_on_target(const Board& board, bool is_unique,
                                                 const std::stop_token& stop,
                                                 const BlockConsumer& consume_block) {
  return std::make_unique<Matcher>(board, is_unique, stop, consume_block);
}

}  // namespace
}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core {

std::unique_ptr<HalfSink> make_matcher(const Board& board, bool is_unique, Simd simd,
                                       const std::stop_token& stop,
                                       const BlockConsumer& consume_block) {
  return NQUEENS_DISPATCH(make_matcher_on_target, simd)(board, is_unique, stop, consume_block);
}

}  // namespace nqueens::core
#endif
