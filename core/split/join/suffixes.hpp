#pragma once

// A probe's suffix is its queens after the prefix. A set of suffixes is stored as a bit set, with a
// word for each set of columns and, within the word, a bit for each permutation of those columns.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/split/join/probes.hpp"

namespace nqueens::core {

/// The index of a word, and the cell formed by the word's columns and a prefix's columns.
struct WordInCell {
  std::uint16_t word;
  std::uint16_t cell;
};

/// The numbering of the suffixes by word and bit. It is the same for all row sets on one slice.
struct SuffixNumbering {
  /// The number of permutations of JoinPlan::max_indexed_queens columns.
  static constexpr std::size_t suffixes_per_word = 24;
  /// The number of offsets copied per suffix, which covers all its look-ups. `offsets` is padded so
  /// that this number of elements can be read from the start of any suffix.
  static constexpr std::size_t offsets_per_copy = JoinPlan::max_indexed_queens;

  SuffixNumbering(const SquareClass& squares, const Probes& probes);

  /// Returns the bit set of the suffixes that have queen number `queen` in `column`, zero-padded to
  /// `stride` words. The set is empty if `column` is off the board.
  [[nodiscard]] const std::uint32_t* get_square_bitset(std::size_t queen, int column) const {
    return &square_bitsets[(queen * (column_count + 1) +
                            std::min<std::size_t>(column, column_count)) *
                           stride];
  }

  /// Returns the words whose columns form a cell together with `prefix_columns`. Words are sorted
  /// by key and column keys are additive, so the result is ordered by the keys of the cells.
  [[nodiscard]] std::span<const WordInCell> get_completing_words(LineSet prefix_columns) const {
    return {completing_words.data() + prefix_offsets[prefix_columns],
            completing_words.data() + prefix_offsets[prefix_columns + 1]};
  }

  /// The column mask of each word.
  std::vector<std::uint16_t> column_masks;
  /// The table offsets of each suffix, followed by padding that refers to TableLayout::zero_entry.
  std::vector<std::uint16_t> offsets;
  /// The number of columns in the class.
  std::size_t column_count;
  /// The number of words in a bit set, padded to whole vectors of any SIMD target.
  std::size_t stride;
  /// The bit sets that get_square_bitset() returns, `stride` words each, by queen and then by
  /// column.
  std::vector<std::uint32_t> square_bitsets;
  /// The concatenated results of get_completing_words(). The result for the column mask m starts at
  /// index `prefix_offsets[m]`.
  std::vector<WordInCell> completing_words;
  std::vector<std::uint32_t> prefix_offsets;

 private:
  void index_words_by_prefix(const SquareClass& squares, int depth, LineSet used_columns);
};

}  // namespace nqueens::core
