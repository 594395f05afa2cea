#include "parallel/list/key_store.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <new>
#include <numeric>

#include "core/split/list/sort_keys.hpp"
#include "os/system.hpp"

namespace nqueens::parallel {

KeyStore::KeyStore(double max_bytes, double key_count, int writer_count, double typical_bucket_size)
    : writer_count_(writer_count),
      chunk_size_(std::bit_floor(static_cast<std::size_t>(
          std::clamp(typical_bucket_size / writer_count / 16, 16.0, 512.0)))),
      // The + 1 in `chunk_size_ + 1` covers a chunk's 4-byte entries in `chunk_buckets_` and
      // `chunks_`.
      chunk_buckets_(static_cast<std::size_t>(std::min(
                         {key_count / static_cast<double>(chunk_size_),
                          max_bytes / static_cast<double>((chunk_size_ + 1) * sizeof *keys_),
                          double{no_bucket - 1}})) +
                     1),
      chunks_per_reservation_(std::clamp<std::size_t>(chunk_buckets_.size() / writer_count / 64, 1,
                                                      keys_per_huge_page / chunk_size_)) {
  // mmap() commits physical pages only on first access, and allows huge pages. Huge pages reduce
  // TLB misses, because Writer::add_keys() scatters its writes over the whole of `keys_`.
  void* memory =
      mmap(nullptr, get_byte_count(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  os::advise_huge_pages(memory, get_byte_count());
  keys_ = static_cast<std::uint64_t*>(memory);
}

KeyStore::~KeyStore() { munmap(keys_, get_byte_count()); }

void KeyStore::reset_buckets(std::uint32_t bucket_count) {
  std::ranges::fill(chunk_buckets_, no_bucket);
  reserved_chunk_count_ = 0;
  has_overflowed_ = false;
  bucket_sizes_.assign(bucket_count, 0);
}

KeyStore::Writer::~Writer() {
  for (const std::size_t end_offset : end_offsets_)
    std::fill_n(store_.keys_ + end_offset, -end_offset & (store_.chunk_size_ - 1), padding_key);
}

void KeyStore::build_index() {
  first_chunks_.assign(bucket_sizes_.size() + 1, 0);
  for (const std::uint32_t bucket : chunk_buckets_) {
    if (bucket != no_bucket) ++first_chunks_[bucket];
  }
  std::partial_sum(first_chunks_.begin(), first_chunks_.end(), first_chunks_.begin());
  chunks_.resize(first_chunks_.back());
  for (std::uint32_t chunk_index = 0; chunk_index < chunk_buckets_.size(); ++chunk_index) {
    if (chunk_buckets_[chunk_index] != no_bucket)
      chunks_[--first_chunks_[chunk_buckets_[chunk_index]]] = chunk_index;
  }
}

void KeyStore::sort_bucket(std::uint32_t bucket, std::vector<std::uint64_t>& keys,
                           std::vector<std::uint64_t>& scratch) {
  const std::size_t first_chunk = first_chunks_[bucket];
  const std::size_t chunk_count = first_chunks_[bucket + 1] - first_chunk;
  keys.resize(chunk_count * chunk_size_);
  for (std::size_t index = 0; index < chunk_count; ++index)
    std::copy_n(get_chunk(first_chunk + index), chunk_size_, &keys[index * chunk_size_]);
  core::sort_keys(keys, scratch);
  bucket_sizes_[bucket] = std::ranges::lower_bound(keys, padding_key) - keys.begin();
  for (std::size_t index = 0; index < chunk_count; ++index)
    std::copy_n(&keys[index * chunk_size_], chunk_size_, get_chunk(first_chunk + index));
}

void KeyStore::copy_keys(std::uint32_t bucket, std::size_t first_index,
                         std::span<std::uint64_t> destination) const {
  while (!destination.empty()) {
    const std::size_t chunk_offset = first_index % chunk_size_;
    const std::size_t key_count = std::min(chunk_size_ - chunk_offset, destination.size());
    std::copy_n(get_chunk(first_chunks_[bucket] + first_index / chunk_size_) + chunk_offset,
                key_count, destination.begin());
    first_index += key_count;
    destination = destination.subspan(key_count);
  }
}

}  // namespace nqueens::parallel
