#include "core/split/list/sort_keys.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace nqueens::core {
namespace {

// The maximum number of bytes that vector loads and stores access beyond the end of a solution.
constexpr std::size_t solution_padding_bytes = 32;

// Returns the number of rows that select the bucket: enough that one bucket's keys fit the cache
// during sorting, and few enough that the write positions of all buckets fit it during filling.
int choose_top_row_count(int n) {
  if (n <= 15) return std::min(n, 2);
  return n <= 18 ? 3 : 4;
}

// Calls `callback` with max(0, `n` - 16), the number of columns that a key's numbering omits, as a
// compile-time constant.
template <int OmittedCount = 0, class Callback>
void dispatch_omitted_count(std::uint32_t n, const Callback& callback) {
  if constexpr (OmittedCount < SortKeys::max_top_rows) {
    if (n > 16 + OmittedCount) return dispatch_omitted_count<OmittedCount + 1>(n, callback);
  }
  callback(std::integral_constant<int, OmittedCount>());
}

std::uint64_t pack_nibbles(Bytes nibbles) {
  using VecU16x8 = std::uint16_t __attribute__((vector_size(16)));
  using VecU8x8 = std::uint8_t __attribute__((vector_size(8)));
  const auto pairs = std::bit_cast<VecU16x8>(nibbles);
  const VecU16x8 merged_pairs =
      std::endian::native == std::endian::little ? pairs << 4 | pairs >> 8 : pairs >> 4 | pairs;
  return convert_byte_order<std::endian::big>(
      std::bit_cast<std::uint64_t>(__builtin_convertvector(merged_pairs, VecU8x8)));
}

Bytes unpack_nibbles(std::uint64_t key) {
  using VecU64x2 = std::uint64_t __attribute__((vector_size(16)));
  const VecU64x2 packed{convert_byte_order<std::endian::big>(key), 0};
  return interleave_lower_bytes(std::bit_cast<Bytes>(packed >> 4), std::bit_cast<Bytes>(packed)) &
         15;
}

}  // namespace

SortKeys::SortKeys(int n) : n_(n), top_row_count_(choose_top_row_count(n)) {
  for (int row = 0; row < top_row_count_; ++row) bucket_count_ *= n;
  for (int row = 0; row < n - top_row_count_; ++row) key_row_mask_[row] = -1;
  max_key_ = pack_nibbles(key_row_mask_ & static_cast<std::int8_t>(std::min(n, 16) - 1));
}

std::uint32_t SortKeys::get_bucket(SolutionPrefix top_rows) const {
  top_rows.resize(top_row_count_);
  std::uint32_t bucket = 0;
  for (const int column : top_rows) bucket = bucket * n_ + column;
  return bucket;
}

SolutionPrefix SortKeys::get_top_rows(std::uint32_t bucket) const {
  SolutionPrefix top_rows(top_row_count_);
  for (int row = top_row_count_ - 1; row >= 0; --row, bucket /= n_)
    top_rows[row] = static_cast<int>(bucket % n_);
  return top_rows;
}

std::uint32_t SortKeys::get_solution_bucket(const std::uint8_t* solution) const {
  const auto digits = static_cast<std::uint32_t>(load_uint64<std::endian::little>(solution))
                      << 8 * (max_top_rows - top_row_count_);
  const std::uint32_t pairs = (digits & 0x00FF00FF) * n_ + (digits >> 8 & 0x00FF00FF);
  return (pairs & UINT16_MAX) * (n_ * n_) + (pairs >> 16);
}

std::uint32_t SortKeys::get_bucket_prefix(std::uint32_t bucket) const {
  if (bucket == bucket_count_) return UINT32_MAX;
  std::uint32_t prefix = 0;
  for (int row = top_row_count_ - 1; row >= 0; --row, bucket /= n_)
    prefix |= bucket % n_ << (24 - 8 * row);
  return prefix;
}

void SortKeys::pack_solutions(std::vector<std::uint8_t>& columns, BucketRange bucket_range,
                              PackedSolutions& packed,
                              std::span<std::uint32_t> bucket_sizes) const {
  const SortKeys layout = *this;  // The stores below cannot alias a local copy.
  const std::size_t size = columns.size();
  columns.resize(size + solution_padding_bytes);
  const std::uint8_t* const solutions = columns.data();
  for (std::size_t offset = 0; offset < size && !bucket_sizes.empty(); offset += layout.n_)
    ++bucket_sizes[layout.get_solution_bucket(solutions + offset)];

  // First collects the byte offsets of the solutions in `bucket_range`, without a data-dependent
  // branch. pack_selected_solutions() then replaces each offset by its bucket.
  packed.buckets.resize(std::max(packed.buckets.size(), size / n_));
  packed.keys.resize(packed.buckets.size());
  const std::uint32_t first_prefix = get_bucket_prefix(bucket_range.begin);
  const std::uint32_t prefix_count = get_bucket_prefix(bucket_range.end) - first_prefix;
  std::uint32_t* const offsets = packed.buckets.data();
  std::size_t count = 0;
#pragma GCC unroll 4
  for (std::size_t remaining_count = size / n_, offset = 0; remaining_count > 0;
       --remaining_count, offset += layout.n_) {
    offsets[count] = static_cast<std::uint32_t>(offset);
    count += static_cast<std::uint32_t>(load_uint64<std::endian::big>(solutions + offset) >> 32) -
                         first_prefix <
                     prefix_count
                 ? 1
                 : 0;
  }
  packed.size = count;
  dispatch_omitted_count(n_, [&](auto omitted_count) {
    pack_selected_solutions<omitted_count>(solutions, bucket_range.begin, packed);
  });
}

template <int OmittedCount>
void SortKeys::pack_selected_solutions(const std::uint8_t* columns, std::uint32_t first_bucket,
                                       PackedSolutions& packed) const {
  using VecI32x4 = std::int32_t __attribute__((vector_size(16)));
  const SortKeys layout = *this;
  std::uint64_t* key = packed.keys.data();
  for (std::uint32_t& offset_or_bucket : std::span(packed.buckets).first(packed.size)) {
    const std::uint8_t* const solution = columns + offset_or_bucket;
    const Bytes duplicated_bytes =
        interleave_lower_bytes(load_bytes(solution), load_bytes(solution));
    const auto top_rows =
        std::bit_cast<VecI32x4>(interleave_lower_bytes(duplicated_bytes, duplicated_bytes));
    const Bytes key_columns = load_bytes(solution + layout.top_row_count_);
    Bytes renumbered_columns = key_columns;
    // Decrements the columns greater than each omitted one: a true vector comparison yields -1.
    for (int row = 0; row < OmittedCount; ++row)
      renumbered_columns += key_columns > std::bit_cast<Bytes>(VecI32x4{} + top_rows[row]);
    offset_or_bucket = layout.get_solution_bucket(solution) - first_bucket;
    *key++ = pack_nibbles(renumbered_columns & layout.key_row_mask_);
  }
}

void SortKeys::unpack_solutions(std::uint32_t bucket, std::span<const std::uint64_t> keys,
                                std::vector<std::uint8_t>& columns) const {
  columns.resize(keys.size() * n_ + solution_padding_bytes);
  dispatch_omitted_count(n_, [&](auto omitted_count) {
    unpack_keys<omitted_count>(get_top_rows(bucket), keys, columns.data());
  });
  columns.resize(keys.size() * n_);
}

template <int OmittedCount>
void SortKeys::unpack_keys(const SolutionPrefix& top_rows, std::span<const std::uint64_t> keys,
                           std::uint8_t* output) const {
  const std::size_t n = n_;
  const int top_row_count = top_row_count_;
  std::array<std::uint8_t, max_top_rows> top_columns{};
  for (int row = 0; row < std::min(top_row_count, max_top_rows); ++row)
    top_columns[row] = static_cast<std::uint8_t>(top_rows[row]);
  // Undoes the renumbering: a column is incremented once for each omitted column below it.
  std::array<Bytes, OmittedCount> shift_thresholds{};
  for (int row = 0; row < OmittedCount; ++row) {
    const auto smaller_omitted_count =
        std::count_if(top_columns.begin(), top_columns.begin() + OmittedCount,
                      [&](int column) { return column < top_columns[row]; });
    shift_thresholds[row] += static_cast<std::int8_t>(top_columns[row] - smaller_omitted_count - 1);
  }
#pragma GCC unroll 4
  for (const std::uint64_t key : keys) {
    const Bytes renumbered_columns = unpack_nibbles(key);
    Bytes key_columns = renumbered_columns;
    for (const Bytes threshold : shift_thresholds) key_columns -= renumbered_columns > threshold;
    std::memcpy(output, top_columns.data(), top_columns.size());
    store_bytes(key_columns, output + top_row_count);
    output += n;
  }
}

// An LSD radix sort on the key's first nine rows (36 bits), three rows in each pass. Few solutions
// are equal in all nine, and a final insertion sort orders those.
void sort_keys(std::vector<std::uint64_t>& keys, std::vector<std::uint64_t>& scratch) {
  constexpr std::size_t min_radix_sort_keys = 256;
  if (keys.size() < min_radix_sort_keys) {
    std::ranges::sort(keys);
    return;
  }

  constexpr int pass_count = 3;
  constexpr int digit_bits = 12;
  const auto get_digit = [](std::uint64_t key, int pass) {
    return key >> (64 - (pass_count - pass) * digit_bits) & ((1U << digit_bits) - 1);
  };
  std::array<std::array<std::uint32_t, 1 << digit_bits>, pass_count> digit_offsets{};
  for (const std::uint64_t key : keys) {
    for (int pass = 0; pass < pass_count; ++pass) ++digit_offsets[pass][get_digit(key, pass)];
  }
  scratch.resize(keys.size());
#pragma GCC unroll 3
  for (int pass = 0; pass < pass_count; ++pass) {
    std::exclusive_scan(digit_offsets[pass].begin(), digit_offsets[pass].end(),
                        digit_offsets[pass].begin(), 0U);
    std::uint64_t* const destination = scratch.data();
#pragma GCC unroll 4
    for (const std::uint64_t key : keys)
      destination[digit_offsets[pass][get_digit(key, pass)]++] = key;
    keys.swap(scratch);
  }
  for (auto unsorted = std::ranges::is_sorted_until(keys); unsorted != keys.end();
       unsorted = std::ranges::is_sorted_until(unsorted, keys.end())) {
    for (auto iter = unsorted; iter != keys.begin() && *iter < iter[-1]; --iter)
      std::iter_swap(iter, iter - 1);
  }
}

}  // namespace nqueens::core
