// Divides an ordered listing between SortingPass, which joins the entire board, and
// list_regions_by_partitioning(). The cost of a pass does not depend on how many buckets it stores,
// so a pass is used only if it lists more than get_min_pass_fraction() of the solutions.

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>

#include "core/board/list_shards.hpp"
#include "core/large/marginal_probabilities.hpp"
#include "core/split/list/list_tasks.hpp"
#include "core/split/list/sort_keys.hpp"
#include "parallel/list/key_store.hpp"
#include "parallel/list/sorting_pass.hpp"

namespace nqueens::parallel {
namespace {

// Returns the fraction of all solutions above which a SortingPass is faster than
// list_regions_by_partitioning(), measured at n = 15 to 18. With `problem.unique`,
// list_regions_by_partitioning() takes an eighth of the time, but a pass is no faster.
double get_min_pass_fraction(const Problem& problem) { return problem.unique ? 0.5 : 0.1; }

// The fraction of the list that backtracking produces first, so that output starts promptly.
constexpr double list_prefix_fraction = 1.0 / 512;

// The safety factor by which find_pass_end() multiplies `bucket_sizes_` while they are estimates,
// that is, until a pass has counted them.
constexpr double estimate_margin = 1.15;

class SortingListing {
 public:
  SortingListing(OrderedList& list, const std::vector<core::WeightedBoard>& regions,
                 core::ListRange range)
      : list_(list), regions_(regions), range_(std::move(range)) {}

  int list_range() {
    // A shard's `range_` can start or end inside a bucket. The passes list only complete buckets.
    next_bucket_ =
        keys_.get_bucket(range_.low) + (std::ssize(range_.low) > keys_.get_top_row_count() ? 1 : 0);
    end_bucket_ = range_.high.empty() ? keys_.get_bucket_count() : keys_.get_bucket(range_.high);
    if (problem_.unique) end_bucket_ = std::min(end_bucket_, (keys_.get_bucket_count() + 1) / 2);
    if (next_bucket_ < end_bucket_ && allocate_key_store()) run_sorting_passes();
    store_.reset();
    if (!is_complete_)
      list_regions_by_partitioning(list_, core::intersect_regions(regions_, range_),
                                   1 - completed_fraction_);
    return pass_count_;
  }

 private:
  [[nodiscard]] bool should_run_pass(double solution_count) const {
    return std::min(solution_count, static_cast<double>(list_.remaining_count)) >
           get_min_pass_fraction(problem_) * total_solution_count_ * list_.job.get_thread_count() /
               worker_count_;
  }

  [[nodiscard]] double sum_bucket_sizes(BucketRange buckets) const {
    return std::accumulate(bucket_sizes_.begin() + buckets.begin,
                           bucket_sizes_.begin() + buckets.end, 0.0);
  }

  // Allocates `store_`. Returns false if `list_.available_bytes` is too small for a SortingPass to
  // be faster than list_regions_by_partitioning().
  bool allocate_key_store() {
    if (!should_run_pass(2 * list_.available_bytes / KeyStore::bytes_per_key)) return false;
    estimate_bucket_sizes();
    range_size_ = std::max(1.0, sum_bucket_sizes({next_bucket_, end_bucket_}));

    // `worker_bytes` includes two sort buffers of 8 bytes per key for `max_bucket_size` keys, and a
    // third for the temporary copy during reallocation.
    const double max_bucket_size = 2 * std::ranges::max(bucket_sizes_);
    join_bytes_ = list_.available_bytes / 8 / list_.job.get_thread_count();
    const double worker_bytes =
        core::ListTasks(list_.request.board, 1, join_bytes_).get_bytes_per_thread() +
        24 * max_bucket_size + 16.0 * keys_.get_bucket_count();
    worker_count_ = static_cast<int>(std::clamp<double>(list_.available_bytes / 2 / worker_bytes, 1,
                                                        list_.job.get_thread_count()));
    const double store_bytes =
        list_.available_bytes - worker_count_ * worker_bytes - 24.0 * keys_.get_bucket_count();
    if (store_bytes < 2 * max_bucket_size * KeyStore::bytes_per_key) return false;
    const double typical_bucket_size =
        total_solution_count_ /
        static_cast<double>(
            std::ranges::count_if(bucket_sizes_, [](double size) { return size > 0; }) + 1);
    const double max_key_count =
        2 * std::min(range_size_,
                     problem_.unique ? total_solution_count_ : total_solution_count_ / 2) +
        32.0 * worker_count_ * keys_.get_bucket_count() + 4096;
    store_.emplace(store_bytes, max_key_count, worker_count_, typical_bucket_size);
    return true;
  }

  void estimate_bucket_sizes() {
    bucket_sizes_.assign(keys_.get_bucket_count(), 0);
    for (const core::WeightedBoard& region : regions_) {
      core::for_each_prefix(
          region.board, keys_.get_top_row_count(),
          [&](const core::SolutionPrefix& top_rows, const core::Board& board) {
            bucket_sizes_[keys_.get_bucket(top_rows)] +=
                core::estimate_search_size(board, keys_.get_top_row_count()).solution_count;
          });
    }
    if (problem_.unique)
      return scale_bucket_sizes({0, keys_.get_bucket_count()}, total_solution_count_);
    // estimate_search_size() greatly overestimates the solutions with a queen in a corner, so
    // rescale the buckets with a queen at (0, `column`) to that square's marginal probability times
    // `total_solution_count_`.
    const core::LargeBoard board({.n = problem_.n});
    core::MarginalProbabilities marginals(board);
    marginals.fit_factors();
    for (int column = 0; column < problem_.n; ++column)
      scale_bucket_sizes({keys_.get_bucket({column}), keys_.get_bucket({column + 1})},
                         total_solution_count_ * marginals.get_probability(0, column));
  }

  void scale_bucket_sizes(BucketRange buckets, double target_sum) {
    const double sum = sum_bucket_sizes(buckets);
    for (double& size : std::span(bucket_sizes_).first(buckets.end).subspan(buckets.begin))
      size = sum > 0 ? size * target_sum / sum : 0;
  }

  void run_sorting_passes() {
    SortingPass pass{list_, list_.request.board, keys_, *store_, worker_count_, join_bytes_};
    if (!should_run_pass(range_size_)) return;
    double prefix_size = 0;
    while (!is_split_engine_forced_ && next_bucket_ + 1 < end_bucket_ &&
           prefix_size < list_prefix_fraction * total_solution_count_)
      prefix_size += bucket_sizes_[next_bucket_++];
    completed_fraction_ = prefix_size / range_size_;
    list_regions_by_backtracking(
        list_, core::intersect_regions(regions_, {range_.low, keys_.get_top_rows(next_bucket_)}),
        list_.task_limits, completed_fraction_);
    range_.low = keys_.get_top_rows(next_bucket_);

    for (bool has_listed = true; next_bucket_ < end_bucket_ && !list_.job.is_stop_requested();) {
      const BucketRange buckets{next_bucket_, find_pass_end(pass)};
      const double size = sum_bucket_sizes(buckets);
      if (buckets.end == next_bucket_ || !should_run_pass(size)) return;
      const double work_fraction = (1 - completed_fraction_) * size /
                                   std::max(1.0, sum_bucket_sizes({next_bucket_, end_bucket_}));
      // Exact `bucket_sizes_` take time to count, so count them only if another pass will use them.
      const bool should_count_sizes =
          !has_exact_sizes_ && (buckets.end < end_bucket_ || !has_listed);
      has_exact_sizes_ = has_exact_sizes_ || should_count_sizes;
      ++pass_count_;
      has_listed =
          pass.list_buckets(buckets, work_fraction, should_count_sizes ? &bucket_sizes_ : nullptr);
      completed_fraction_ += has_listed ? work_fraction : work_fraction / 2;
      if (!has_listed) continue;
      next_bucket_ = buckets.end;
      is_complete_ = next_bucket_ == keys_.get_bucket_count();
      if (!is_complete_) range_.low = keys_.get_top_rows(next_bucket_);
    }
  }

  // Returns the exclusive end of the next pass's bucket range, which is limited by
  // `store_->get_key_capacity()` and `list_.remaining_count`.
  [[nodiscard]] std::uint32_t find_pass_end(const SortingPass& pass) const {
    const double margin = has_exact_sizes_ ? 1 : estimate_margin;
    double stored_count = 0;
    double solution_count = 0;
    std::uint32_t end_bucket = next_bucket_;
    for (; end_bucket < end_bucket_ &&
           solution_count < margin * margin * static_cast<double>(list_.remaining_count);
         ++end_bucket) {
      const bool is_stored_already = pass.get_stored_bucket(end_bucket) >= next_bucket_ &&
                                     pass.get_stored_bucket(end_bucket) < end_bucket;
      if (!is_stored_already && bucket_sizes_[end_bucket] > 0)
        stored_count += margin * bucket_sizes_[end_bucket] + store_->get_max_padding();
      if (stored_count > store_->get_key_capacity()) break;
      solution_count += bucket_sizes_[end_bucket];
    }
    return end_bucket;
  }

  OrderedList& list_;
  const Problem& problem_ = list_.request.problem;
  const bool is_split_engine_forced_ = list_.request.options.engine == Engine::split;
  const double total_solution_count_ = core::estimate_solution_count(problem_.n, problem_.unique);
  const core::SortKeys keys_{problem_.n};
  const std::vector<core::WeightedBoard>& regions_;

  /// The range that remains to be listed. Its complete buckets are [`next_bucket_`, `end_bucket_`).
  core::ListRange range_;
  std::uint32_t next_bucket_ = 0;
  std::uint32_t end_bucket_ = 0;
  bool is_complete_ = false;
  double completed_fraction_ = 0;

  /// The solution count of each bucket. These are estimates until a pass has counted them.
  std::vector<double> bucket_sizes_;
  bool has_exact_sizes_ = false;
  double range_size_ = 0;

  int worker_count_ = list_.job.get_thread_count();
  double join_bytes_ = 0;
  std::optional<KeyStore> store_;
  int pass_count_ = 0;
};

}  // namespace

int list_range_by_sorting(OrderedList& list, const std::vector<core::WeightedBoard>& regions,
                          const core::ListRange& range) {
  return SortingListing(list, regions, range).list_range();
}

}  // namespace nqueens::parallel
