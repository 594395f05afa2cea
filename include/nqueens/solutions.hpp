#pragma once

// Containers and views of solutions, and the validity check for one board.

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)
namespace nqueens {

/// The largest board size whose column indices fit in a byte.
inline constexpr int max_byte_n = 256;

/// A non-owning view of one solution: the 0-based column of the queen in each row, from the top.
/// Comparisons are lexicographic by column, which is the order of a list.
class Solution : public std::span<const std::uint8_t> {
 public:
  using span::span;
  constexpr Solution(span columns) : span(columns) {}  // NOLINT(google-explicit-constructor)

  friend bool operator==(Solution left, Solution right) { return std::ranges::equal(left, right); }
  friend std::strong_ordering operator<=>(Solution left, Solution right) {
    return std::lexicographical_compare_three_way(left.begin(), left.end(), right.begin(),
                                                  right.end());
  }
};

/// Returns whether `columns`, the 0-based column of each row's queen, is a solution for
/// n = `columns.size()`. Returns false if n is 0 or exceeds max_huge_n, or a column is out of
/// range. Takes O(n) time and memory.
[[nodiscard]] bool is_solution(std::span<const int> columns);
[[nodiscard]] bool is_solution(Solution columns);

/// A random-access container of solutions, stored contiguously at n bytes each. Its iterators and
/// Solution views point into that storage. All accessors take constant time.
class Solutions {
 public:
  /// A random-access iterator that yields Solution views by value.
  class Iterator {
   public:
    using value_type = Solution;
    using reference = Solution;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::random_access_iterator_tag;

    Iterator() = default;
    Solution operator*() const { return {position_, n_}; }
    Iterator& operator++() { return *this += 1; }
    Iterator operator++(int) { return std::exchange(*this, *this + 1); }
    Iterator& operator--() { return *this -= 1; }
    Iterator operator--(int) { return std::exchange(*this, *this - 1); }
    Iterator& operator+=(difference_type steps) {
      position_ += steps * static_cast<difference_type>(n_);
      return *this;
    }
    Iterator& operator-=(difference_type steps) { return *this += -steps; }
    Solution operator[](difference_type steps) const { return *(*this + steps); }
    friend Iterator operator+(Iterator from, difference_type steps) { return from += steps; }
    friend Iterator operator+(difference_type steps, Iterator from) { return from += steps; }
    friend Iterator operator-(Iterator from, difference_type steps) { return from -= steps; }
    friend difference_type operator-(Iterator to, Iterator from) {
      return to.n_ == 0 ? 0 : (to.position_ - from.position_) / static_cast<difference_type>(to.n_);
    }
    friend std::strong_ordering operator<=>(const Iterator&, const Iterator&) = default;

   private:
    friend Solutions;
    Iterator(const std::uint8_t* at, std::size_t n) : position_(at), n_(n) {}

    const std::uint8_t* position_ = nullptr;
    std::size_t n_ = 0;
  };

  /// Takes ownership of `columns`, which holds `n` 0-based columns for each solution; the values
  /// are not validated. Throws std::invalid_argument unless `n` is from 1 to max_byte_n and divides
  /// `columns.size()`.
  explicit Solutions(int n, std::vector<std::uint8_t> columns = {});

  /// Returns the board size.
  [[nodiscard]] int n() const { return static_cast<int>(n_); }
  /// Returns the number of solutions.
  [[nodiscard]] std::size_t size() const { return columns_.size() / n_; }
  [[nodiscard]] bool empty() const { return columns_.empty(); }
  /// Returns a view of solution `index`, which must be less than size(); it is not checked.
  [[nodiscard]] Solution operator[](std::size_t index) const {
    return {columns_.data() + index * n_, n_};
  }
  [[nodiscard]] Iterator begin() const { return {columns_.data(), n_}; }
  [[nodiscard]] Iterator end() const { return {columns_.data() + columns_.size(), n_}; }

  /// Returns the storage: size() * n() columns. The rvalue overload moves it out without a copy.
  [[nodiscard]] const std::vector<std::uint8_t>& columns() const& { return columns_; }
  [[nodiscard]] std::vector<std::uint8_t> columns() && { return std::move(columns_); }

  friend bool operator==(const Solutions&, const Solutions&) = default;

 private:
  std::size_t n_;
  std::vector<std::uint8_t> columns_;
};

/// A non-owning view of boards that need not be solutions: n 0-based columns for each board, stored
/// contiguously. The storage must outlive the view. All operations take constant time.
class Boards {
 public:
  /// View `columns` as boards of size `n`; the values are not validated. Throw
  /// std::invalid_argument unless `n` is from 1 to max_huge_n and divides `columns.size()`.
  Boards(int n, std::span<const int> columns);
  Boards(int n, std::span<const std::uint8_t> columns);
  // NOLINTNEXTLINE(google-explicit-constructor)
  Boards(const Solutions& solutions) : Boards(solutions.n(), solutions.columns()) {}

  /// Returns the board size.
  [[nodiscard]] int n() const { return n_; }
  /// Returns the number of boards.
  [[nodiscard]] std::size_t size() const {
    return (int_columns_.size() + byte_columns_.size()) / n_;
  }
  /// Returns the column of the queen in `row` of the board with index `board`, without bounds
  /// checks.
  [[nodiscard]] int column(std::size_t board, int row) const {
    return int_columns_.empty() ? byte_columns_[board * n_ + row] : int_columns_[board * n_ + row];
  }

 private:
  int n_;
  /// At most one of `int_columns_` and `byte_columns_` is non-empty.
  std::span<const int> int_columns_;
  std::span<const std::uint8_t> byte_columns_;
};

}  // namespace nqueens
#pragma GCC visibility pop

template <>
inline constexpr bool std::ranges::enable_borrowed_range<nqueens::Solution> = true;
template <>
inline constexpr bool std::ranges::enable_view<nqueens::Solution> = true;
