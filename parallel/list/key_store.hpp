#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace nqueens::parallel {

/// Buckets of sort keys in a fixed amount of memory. Each thread fills its own chunks, so adding a
/// key needs no lock. After build_index(), each bucket is a list of chunks.
class KeyStore {
 public:
  /// The memory per key, including the index overhead at the minimum chunk size.
  static constexpr double bytes_per_key = 8.5;

  /// Allocates space for `key_count` keys, or for as many as fit in `max_bytes`. `chunk_size_` is
  /// derived from `typical_bucket_size`, in keys, and `writer_count`. Throws std::bad_alloc.
  KeyStore(double max_bytes, double key_count, int writer_count, double typical_bucket_size);

  ~KeyStore();

  /// Returns the number of keys that are guaranteed to fit. The caller must add get_max_padding()
  /// to each bucket's key count before comparing the sum with this capacity.
  [[nodiscard]] double get_key_capacity() const {
    return static_cast<double>(chunk_buckets_.size() * chunk_size_) -
           get_max_padding() * static_cast<double>(chunks_per_reservation_);
  }

  /// Returns an upper bound on the number of padding keys in one bucket.
  [[nodiscard]] double get_max_padding() const {
    return static_cast<double>(chunk_size_ * writer_count_);
  }

  /// Removes all keys, and prepares for bucket indices from 0 to `bucket_count` - 1.
  void reset_buckets(std::uint32_t bucket_count);

  /// Adds the keys of one thread. Every Writer must be destroyed before build_index() is called,
  /// because the destructor pads the partially filled chunks.
  class Writer {
   public:
    explicit Writer(KeyStore& store) : store_(store), end_offsets_(store.bucket_sizes_.size()) {}
    Writer(const Writer&) = delete;
    ~Writer();

    /// Adds `keys[i]` to bucket `buckets[i]` for each i. Drops keys if the store is full.
    /// Defined inline, like allocate_chunk(), because its loop runs once per solution.
    void add_keys(std::span<const std::uint32_t> buckets, const std::uint64_t* keys) {
      std::uint64_t* const stored_keys = store_.keys_;
      std::size_t* const end_offsets = end_offsets_.data();
      const std::size_t offset_mask = store_.chunk_size_ - 1;
      for (const std::uint32_t bucket : buckets) {
        std::size_t end_offset = end_offsets[bucket];
        if ((end_offset & offset_mask) == 0) [[unlikely]] {
          const std::optional<std::size_t> start_offset = allocate_chunk(bucket);
          if (!start_offset) return;
          end_offset = *start_offset;
        }
        end_offsets[bucket] = end_offset + 1;
        stored_keys[end_offset] = *keys++;
        __builtin_prefetch(stored_keys + end_offset + 8, 1);
      }
    }

   private:
    /// Allocates a chunk for `bucket`. Returns its offset in `keys_`, or std::nullopt if the store
    /// is full.
    std::optional<std::size_t> allocate_chunk(std::uint32_t bucket) {
      if (next_chunk_ == end_chunk_ && !store_.has_overflowed_) {
        next_chunk_ = store_.reserved_chunk_count_.fetch_add(store_.chunks_per_reservation_);
        end_chunk_ = std::clamp(store_.chunk_buckets_.size(), next_chunk_,
                                next_chunk_ + store_.chunks_per_reservation_);
        if (next_chunk_ == end_chunk_) store_.has_overflowed_ = true;
      }
      if (next_chunk_ == end_chunk_) return std::nullopt;
      store_.chunk_buckets_[next_chunk_] = bucket;
      return next_chunk_++ * store_.chunk_size_;
    }

    KeyStore& store_;
    /// For each bucket, the offset in `keys_` of its next key.
    std::vector<std::size_t> end_offsets_;
    /// The range of chunks that this writer has reserved but not yet used.
    std::size_t next_chunk_ = 0;
    std::size_t end_chunk_ = 0;
  };

  /// Returns whether keys were dropped because the store was full.
  [[nodiscard]] bool has_overflowed() const { return has_overflowed_; }

  /// Builds each bucket's list of chunks. Must be called before sort_bucket(),
  /// get_bucket_size() and copy_keys().
  void build_index();

  /// Sorts `bucket` in place. Threads may sort different buckets concurrently, each with its own
  /// scratch buffers `keys` and `scratch`.
  void sort_bucket(std::uint32_t bucket, std::vector<std::uint64_t>& keys,
                   std::vector<std::uint64_t>& scratch);

  /// Returns the number of keys in `bucket`, which must be sorted.
  [[nodiscard]] std::size_t get_bucket_size(std::uint32_t bucket) const {
    return bucket_sizes_[bucket];
  }

  /// Fills `destination` with the keys of `bucket`, which must be sorted, starting at index
  /// `first_index`.
  void copy_keys(std::uint32_t bucket, std::size_t first_index,
                 std::span<std::uint64_t> destination) const;

 private:
  static constexpr std::uint32_t no_bucket = UINT32_MAX;
  /// Fills the unused entries of a Writer's last chunks. It sorts after every solution's key,
  /// because a solution's columns are all distinct.
  static constexpr std::uint64_t padding_key = UINT64_MAX;
  static constexpr std::size_t keys_per_huge_page = (2 << 20) / sizeof(std::uint64_t);

  [[nodiscard]] std::size_t get_byte_count() const {
    return chunk_buckets_.size() * chunk_size_ * sizeof *keys_;
  }
  [[nodiscard]] std::uint64_t* get_chunk(std::size_t position) const {
    return keys_ + chunks_[position] * chunk_size_;
  }

  std::size_t writer_count_;
  std::size_t chunk_size_;
  /// For each chunk, its bucket, or `no_bucket` if the chunk is unused.
  std::vector<std::uint32_t> chunk_buckets_;
  std::size_t chunks_per_reservation_;
  std::uint64_t* keys_ = nullptr;
  std::atomic<std::size_t> reserved_chunk_count_ = 0;
  std::atomic<bool> has_overflowed_ = false;

  /// The chunk numbers, grouped by bucket.
  std::vector<std::uint32_t> chunks_;
  /// For each bucket, the index in `chunks_` of its first chunk.
  std::vector<std::size_t> first_chunks_;
  std::vector<std::size_t> bucket_sizes_;
};

}  // namespace nqueens::parallel
