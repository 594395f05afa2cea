#include "core/split/list/free_squares.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <ranges>

#include "core/simd/bytes.hpp"

namespace nqueens::core {
namespace {

// The byte count of every memcpy in this file, constant so that the calls compile to vector moves.
// The next copy overwrites any bytes written beyond the end of a `RowRange`.
constexpr std::size_t copy_size = 32;

// Applies `transform` in place to whole vectors, so `bytes` needs padding after its `size` bytes.
template <class Transform>
void transform_bytes(std::uint8_t* bytes, std::size_t size, const Transform& transform) {
  for (std::size_t offset = 0; offset < size; offset += sizeof(Bytes))
    store_bytes(transform(load_bytes(bytes + offset)), bytes + offset);
}

}  // namespace

FreeSquares::FreeSquares(const Board& board) : n_(board.get_board_size()) {
  for (std::size_t row = 0; row < n_; ++row) {
    const Mask open_columns = board.get_open_columns(static_cast<int>(row));
    if (n_ > 1 && std::has_single_bit(open_columns)) {
      given_column_by_row_[row] = static_cast<std::uint8_t>(std::countr_zero(open_columns));
      given_columns_.push_back(static_cast<std::int8_t>(given_column_by_row_[row]));
      continue;
    }
    if (row_ranges_.empty() || row_ranges_.back().full_end < row)
      row_ranges_.push_back({row, rows_.size(), row});
    ++row_ranges_.back().full_end;
    rows_.push_back(static_cast<int>(row));
  }
  std::ranges::sort(given_columns_);
}

void FreeSquares::shrink_solutions(std::vector<std::uint8_t>& columns,
                                   std::vector<std::uint8_t>& scratch) const {
  if (given_columns_.empty()) return;
  const std::size_t n = n_;
  const std::size_t free_row_count = rows_.size();
  const std::size_t solution_count = columns.size() / n;
  columns.resize(solution_count * n + copy_size);
  scratch.resize(solution_count * free_row_count + copy_size);
  visit_row_ranges([&, n, free_row_count](const auto row_ranges) {
    const std::uint8_t* source = columns.data();
    for (std::uint8_t *destination = scratch.data(),
                      *end = destination + solution_count * free_row_count;
         destination != end; destination += free_row_count, source += n) {
      for (const RowRange range : row_ranges)
        std::memcpy(destination + range.free_begin, source + range.full_begin, copy_size);
    }
  });
  // Decrements the columns greater than `given_column`: a true vector comparison yields -1.
  for (const std::int8_t given_column : given_columns_ | std::views::reverse)
    transform_bytes(scratch.data(), solution_count * free_row_count,
                    [=](Bytes bytes) { return bytes + (bytes > given_column); });
  columns.swap(scratch);
  columns.resize(solution_count * free_row_count);
}

void FreeSquares::expand_solutions(std::vector<std::uint8_t>& columns,
                                   std::vector<std::uint8_t>& scratch) const {
  if (given_columns_.empty()) return;
  const std::size_t n = n_;
  const std::size_t free_row_count = rows_.size();
  const std::size_t solution_count = columns.size() / free_row_count;
  columns.resize(solution_count * free_row_count + copy_size);
  scratch.resize(solution_count * n + copy_size);
  for (const std::int8_t given_column : given_columns_) {
    transform_bytes(columns.data(), solution_count * free_row_count,
                    [=](Bytes bytes) { return bytes - (bytes >= given_column); });
  }
  visit_row_ranges([&, n, free_row_count](const auto row_ranges) {
    const std::uint8_t* source = columns.data();
    for (std::uint8_t *destination = scratch.data(), *end = destination + solution_count * n;
         destination != end; destination += n, source += free_row_count) {
      std::memcpy(destination, given_column_by_row_.data(), copy_size);
      for (const RowRange range : row_ranges) {
        std::memcpy(destination + range.full_begin, source + range.free_begin, copy_size);
        if (range.full_end < n)
          std::memcpy(destination + range.full_end, &given_column_by_row_[range.full_end],
                      copy_size);
      }
    }
  });
  columns.swap(scratch);
  columns.resize(solution_count * n);
}

}  // namespace nqueens::core
