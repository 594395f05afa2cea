#include "core/split/units/half_turn_units.hpp"

#include <algorithm>
#include <bit>

namespace nqueens::core::half_turn {
namespace {

constexpr PairSet row_sets_per_unit = 4;

// Returns the number of sets of white rows that the units cover. On an even board a reflection
// swaps the colours, so the most central pair of rows is always black.
PairSet count_row_masks(int n) { return 1U << (n - 1) / 2; }

// On an odd board, the white queens in even rows fill the even white columns, and the black ones
// the odd black columns. That fixes the difference between the even and the odd white rows.
bool obeys_parity_law(int n, PairSet white_rows) {
  return n % 2 == 0 ||
         std::popcount(white_rows & 0x55555555) - std::popcount(white_rows & 0xAAAAAAAA) ==
             n / 2 % 2;
}

// The transposition swaps the white rows and columns, so only solutions whose key of the columns
// is at most that of the rows are counted. On an even board a key and its complement rank equally.
RowSet make_row_set(int n, PairSet white_rows) {
  const PairSet max_key = ((1U << n / 2) - 1) >> get_key_shift(n);
  const PairSet row_key = white_rows >> get_key_shift(n);
  RowSet row_set{white_rows, {}};
  for (PairSet key = 0; key <= max_key; ++key) {
    const PairSet rank = n % 2 == 0 ? std::min(key, max_key - key) : key;
    const int weight = rank < row_key ? 2 : rank == row_key ? 1 : 0;
    row_set.weights[key] = static_cast<std::uint8_t>(n % 2 == 0 ? 2 * weight : weight);
  }
  return row_set;
}

}  // namespace

std::uint64_t count_units(int n) { return (count_row_masks(n) - 1) / row_sets_per_unit + 1; }

std::vector<RowSet> list_row_sets(int n, std::uint64_t unit) {
  const auto first = static_cast<PairSet>(unit * row_sets_per_unit);
  std::vector<RowSet> row_sets;
  for (PairSet rows = first; rows < std::min(first + row_sets_per_unit, count_row_masks(n));
       ++rows) {
    if (obeys_parity_law(n, rows)) row_sets.push_back(make_row_set(n, rows));
  }
  return row_sets;
}

std::uint64_t compute_unit_load(int n, std::uint64_t unit) {
  std::uint64_t load = 0;
  for (const RowSet& row_set : list_row_sets(n, unit)) {
    const int imbalance = 2 * std::popcount(row_set.white_rows) - n / 2;
    const auto counted_key_count = key_count - std::ranges::count(row_set.weights, 0);
    load += (counted_key_count + 3) * (4 + 1000 / (imbalance * imbalance + 24));
  }
  return load;
}

}  // namespace nqueens::core::half_turn
