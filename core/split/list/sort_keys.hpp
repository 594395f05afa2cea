#pragma once

// Packs solutions into bucket indices and 64-bit keys, and sorts the keys, for ordered listings.

#include <cstdint>
#include <span>
#include <vector>

#include "core/board/list_shards.hpp"
#include "core/simd/bytes.hpp"

namespace nqueens::core {

/// The bucket indices [`begin`, `end`).
struct BucketRange {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

/// Encodes a solution as a bucket and a key, which preserve lexicographic order. The bucket has the
/// columns of the top rows as base-n digits. The key has four bits for the column of each other
/// row, with the first row most significant. For n > 16, the columns are renumbered to omit those
/// of the first n - 16 rows, so that they fit four bits.
class SortKeys {
 public:
  static constexpr int max_top_rows = 4;
  static constexpr int max_n = max_top_rows + 16;

  /// Encoded solutions, as a structure of arrays whose first `size` elements are valid.
  struct PackedSolutions {
    /// Each solution's bucket index minus the `bucket_range.begin` that was passed to
    /// pack_solutions().
    std::vector<std::uint32_t> buckets;
    std::vector<std::uint64_t> keys;
    std::size_t size = 0;
  };

  explicit SortKeys(int n);

  [[nodiscard]] int get_top_row_count() const { return top_row_count_; }
  [[nodiscard]] std::uint32_t get_bucket_count() const { return bucket_count_; }

  /// Returns the first bucket whose solutions could start with `top_rows`.
  [[nodiscard]] std::uint32_t get_bucket(SolutionPrefix top_rows) const;
  [[nodiscard]] SolutionPrefix get_top_rows(std::uint32_t bucket) const;

  /// get_reflected_bucket() and get_reflected_key() return the bucket and the key of a solution's
  /// image with the columns reversed.
  [[nodiscard]] std::uint32_t get_reflected_bucket(std::uint32_t bucket) const {
    return bucket_count_ - 1 - bucket;
  }
  [[nodiscard]] std::uint64_t get_reflected_key(std::uint64_t key) const { return max_key_ - key; }

  /// Encodes into `packed` the solutions in `columns` whose buckets are in `bucket_range`. Unless
  /// `bucket_sizes` is empty, also increments `bucket_sizes[bucket]` for every solution. Appends
  /// padding to `columns`.
  void pack_solutions(std::vector<std::uint8_t>& columns, BucketRange bucket_range,
                      PackedSolutions& packed, std::span<std::uint32_t> bucket_sizes) const;

  /// Replaces `columns` by the solutions decoded from `bucket` and each of `keys`.
  void unpack_solutions(std::uint32_t bucket, std::span<const std::uint64_t> keys,
                        std::vector<std::uint8_t>& columns) const;

 private:
  [[nodiscard]] std::uint32_t get_solution_bucket(const std::uint8_t* solution) const;
  /// Returns the top rows' columns of `bucket` as the leading bytes of a big-endian integer, padded
  /// with zeros, or UINT32_MAX if `bucket` equals `bucket_count_`.
  [[nodiscard]] std::uint32_t get_bucket_prefix(std::uint32_t bucket) const;

  template <int OmittedCount>
  void pack_selected_solutions(const std::uint8_t* columns, std::uint32_t first_bucket,
                               PackedSolutions& packed) const;
  template <int OmittedCount>
  void unpack_keys(const SolutionPrefix& top_rows, std::span<const std::uint64_t> keys,
                   std::uint8_t* output) const;

  std::uint32_t n_;
  int top_row_count_;
  std::uint32_t bucket_count_ = 1;
  /// A mask with an all-ones byte for each row that the key encodes.
  Bytes key_row_mask_{};
  std::uint64_t max_key_ = 0;
};

/// Sorts `keys`, the keys of one bucket, in increasing order. May resize and overwrite `scratch`.
void sort_keys(std::vector<std::uint64_t>& keys, std::vector<std::uint64_t>& scratch);

}  // namespace nqueens::core
