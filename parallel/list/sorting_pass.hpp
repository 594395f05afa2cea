#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/board/board.hpp"
#include "core/split/list/free_squares.hpp"
#include "core/split/list/sort_keys.hpp"
#include "parallel/list/key_store.hpp"
#include "parallel/list/ordered_list.hpp"

namespace nqueens::parallel {

using core::BucketRange;

/// Lists a range of buckets in order, with one pass of the joins over all solutions of `board`. On
/// an empty board, left-right reflection maps the list onto itself in reverse order, so a bucket
/// and its reflection are stored only once.
struct SortingPass {
  OrderedList& list;
  const core::Board& board;
  /// The key format for the free rows and columns of `board`.
  const core::SortKeys& keys;
  KeyStore& store;
  /// The maximum number of threads that join and sort.
  int worker_count;
  /// The memory per thread for which the join tasks are sized.
  double join_bytes;
  bool uses_reflection = board.is_unconstrained();
  core::FreeSquares free_squares{board};

  /// Returns the bucket that stores the keys of `bucket`: either `bucket` or its reflection.
  [[nodiscard]] std::uint32_t get_stored_bucket(std::uint32_t bucket) const {
    return uses_reflection ? std::min(bucket, keys.get_reflected_bucket(bucket)) : bucket;
  }

  /// Lists `buckets` and advances the job's progress by `work_fraction`. Returns false, and lists
  /// nothing, if `store` overflows. In both cases a non-null `sizes` receives every bucket's size.
  bool list_buckets(BucketRange buckets, double work_fraction, std::vector<double>* sizes);

 private:
  void collect_keys(BucketRange stored_range, double work_fraction, std::vector<double>* sizes);

  void sort_buckets(std::uint32_t bucket_count);

  void emit_buckets(BucketRange buckets, std::uint32_t first_stored_bucket, double work_fraction);
};

}  // namespace nqueens::parallel
