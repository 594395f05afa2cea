#include "parallel/list/sorting_pass.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "core/board/symmetry.hpp"
#include "core/split/list/list_tasks.hpp"
#include "parallel/list/listings.hpp"

namespace nqueens::parallel {

bool SortingPass::list_buckets(BucketRange buckets, double work_fraction,
                               std::vector<double>* sizes) {
  const BucketRange stored_range =
      !uses_reflection
          ? buckets
          : BucketRange{std::min(buckets.begin, keys.get_reflected_bucket(buckets.end - 1)),
                        std::min({buckets.end, keys.get_reflected_bucket(buckets.begin) + 1,
                                  (keys.get_bucket_count() + 1) / 2})};
  collect_keys(stored_range, work_fraction / 2, sizes);
  if (store.has_overflowed()) return false;
  sort_buckets(stored_range.end - stored_range.begin);
  emit_buckets(buckets, stored_range.begin, work_fraction / 2);
  return true;
}

void SortingPass::collect_keys(BucketRange stored_range, double work_fraction,
                               std::vector<double>* sizes) {
  const Problem full_problem{.n = list.request.problem.n,
                             .unique = list.request.problem.unique && uses_reflection};
  store.reset_buckets(stored_range.end - stored_range.begin);
  // Per-thread state: stores the keys of the buckets in `stored_range` and, if `sizes` is not null,
  // counts the solutions of every bucket.
  struct Collector {
    KeyStore::Writer writer;
    std::vector<std::uint32_t> sizes;
    core::SortKeys::PackedSolutions packed{};
    std::vector<std::uint8_t> scratch{};
  };
  std::vector<std::unique_ptr<Collector>> collectors;
  const auto make_consumer = [&] {
    collectors.emplace_back(
        new Collector{KeyStore::Writer(store),
                      std::vector<std::uint32_t>(sizes != nullptr ? keys.get_bucket_count() : 0)});
    return [&, &collector = *collectors.back()](std::vector<std::uint8_t>& columns) {
      if (list.request.problem.unique && !uses_reflection)
        core::filter_fundamental_solutions(full_problem.n, columns);
      free_squares.shrink_solutions(columns, collector.scratch);
      keys.pack_solutions(columns, stored_range, collector.packed, collector.sizes);
      collector.writer.add_keys(std::span(collector.packed.buckets).first(collector.packed.size),
                                collector.packed.keys.data());
    };
  };
  core::ListTasks tasks(board, worker_count, join_bytes);
  run_join_pass(board, full_problem, tasks, worker_count,
                worker_count * tasks.get_bytes_per_thread() + 1, work_fraction, list.job,
                make_consumer);
  if (sizes == nullptr) return;
  std::ranges::fill(*sizes, 0);
  for (const auto& collector : collectors)
    std::ranges::transform(*sizes, collector->sizes, sizes->begin(), std::plus<>());
}

void SortingPass::sort_buckets(std::uint32_t bucket_count) {
  store.build_index();
  std::atomic<int> started_count = 0;
  std::atomic<std::uint32_t> next_bucket = 0;
  list.job.run_workers([&] {
    if (++started_count > worker_count) return;
    std::vector<std::uint64_t> buffer;
    std::vector<std::uint64_t> scratch;
    for (std::uint32_t bucket = next_bucket++;
         bucket < bucket_count && !list.job.is_stop_requested(); bucket = next_bucket++)
      store.sort_bucket(bucket, buffer, scratch);
  });
}

void SortingPass::emit_buckets(BucketRange buckets, std::uint32_t first_stored_bucket,
                               double work_fraction) {
  // `max_segment_keys` is small enough that the encoded text of a Segment fits in the CPU cache.
  static constexpr std::size_t max_segment_keys = 4096;
  struct Segment {
    std::uint32_t bucket;
    std::size_t first_index;
    std::size_t size;
  };
  const auto get_bucket_size = [&](std::uint32_t bucket) {
    return store.get_bucket_size(get_stored_bucket(bucket) - first_stored_bucket);
  };
  std::size_t total_key_count = 0;
  for (std::uint32_t bucket = buckets.begin; bucket < buckets.end; ++bucket)
    total_key_count += get_bucket_size(bucket);

  Segment last_segment{buckets.begin, 0, 0};
  const auto get_next_segment = [&]() -> std::optional<Segment> {
    last_segment.first_index += last_segment.size;
    while (last_segment.first_index == get_bucket_size(last_segment.bucket)) {
      if (++last_segment.bucket == buckets.end) return std::nullopt;
      last_segment.first_index = 0;
    }
    last_segment.size = std::min({get_bucket_size(last_segment.bucket) - last_segment.first_index,
                                  max_segment_keys, list.task_limits.capacity});
    return last_segment;
  };
  const auto unpack_segment = [&](const Segment& segment, Batch& batch) {
    std::array<std::uint64_t, max_segment_keys> buffer;
    const std::span sorted_keys(buffer.data(), segment.size);
    const std::uint32_t stored_bucket = get_stored_bucket(segment.bucket);
    if (stored_bucket == segment.bucket) {
      store.copy_keys(stored_bucket - first_stored_bucket, segment.first_index, sorted_keys);
    } else {
      store.copy_keys(stored_bucket - first_stored_bucket,
                      get_bucket_size(stored_bucket) - segment.first_index - segment.size,
                      sorted_keys);
      std::ranges::reverse(sorted_keys);
      for (std::uint64_t& key : sorted_keys) key = keys.get_reflected_key(key);
    }
    std::vector<std::uint8_t> columns = std::move(batch.solutions).columns();
    keys.unpack_solutions(segment.bucket, sorted_keys, columns);
    std::vector<std::uint8_t> scratch;
    free_squares.expand_solutions(columns, scratch);
    list.fill_batch(batch, std::move(columns));
  };
  list.run_pipeline(get_next_segment, unpack_segment, [&](const Segment& segment, Batch& batch) {
    list.emit_batch(batch);
    list.job.advance_progress(work_fraction * static_cast<double>(segment.size) /
                              static_cast<double>(total_key_count));
  });
}

}  // namespace nqueens::parallel
