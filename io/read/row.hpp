#pragma once

#include <cmath>
#include <ranges>

#include "core/board/attacks.hpp"
#include "io/read/text_source.hpp"

namespace nqueens::io {

/// A cell is a non-negative number or one of these codes. `blank` is an empty field.
namespace cell {
inline constexpr int queen = -1, ellipsis = -2, blank = -3, minus_one = -4;
inline constexpr int cross = -5, star = -6, hash = -7;
inline constexpr int dot = -8, dash = -9, underscore = -10, letter_o = -11;
/// The cell of TextSource::symbols[i] is `first_symbol` - i.
inline constexpr int first_symbol = -12;
inline constexpr int capital_o = first_symbol - (TextSource::capital_o - TextSource::first_symbol);

constexpr bool is_block(int cell) { return cell <= cross && cell >= hash; }
/// Returns whether `cell` is a mark that can stand for an empty square.
constexpr bool is_empty_mark(int cell) { return cell <= dot; }

/// Maps each mark of normalised text to its cell, and other characters to 0.
inline constexpr auto cell_by_mark = [] {
  constexpr std::string_view marks = "01q\x7Fx*#.-_o";
  std::array<int, 128> table{};
  for (int index = 0;
       const int mark : {0, 1, queen, ellipsis, cross, star, hash, dot, dash, underscore, letter_o})
    table[marks[index++]] = mark;
  for (int index = 0; index < std::ssize(TextSource::symbols); ++index)
    table[TextSource::first_symbol + index] = first_symbol - index;
  return table;
}();

constexpr bool is_mark(char character) { return cell_by_mark[character] != 0 || character == '0'; }

/// Returns the name of a mark, a 0 or a blank for a message.
inline std::string get_name(int cell) {
  if (std::array<char, 4> buffer{}; cell <= first_symbol)
    return std::string(encode_utf8(TextSource::symbols[first_symbol - cell], buffer));
  constexpr auto names =
      std::to_array({"0", "Q", "…", "a blank", "-1", "X", "*", "#", ".", "-", "_", "o"});
  static_assert(names.size() == -first_symbol);
  return names[-cell];
}
}  // namespace cell

/// Returns whether `text` has a letter that is no mark, and so has words.
inline bool has_non_mark_letter(std::string_view text) {
  return std::ranges::any_of(
      text, [](char character) { return is_letter(character) && !cell::is_mark(character); });
}

/// Returns `text` with TextSource::capital_o wherever `original`, its form before normalisation,
/// has an O, unless `text` has words. A grid may have both O and o, although letter case means
/// nothing elsewhere.
inline std::string restore_capital_o(std::string text, std::string_view original) {
  if (has_non_mark_letter(text)) return text;
  for (auto&& [mark, original_mark] : std::views::zip(text, original)) {
    if (mark == 'o' && original_mark == 'O') mark = TextSource::capital_o;
  }
  return text;
}

using Cells = std::span<const int>;

inline bool has_cell(Cells cells, int cell) { return std::ranges::contains(cells, cell); }
inline bool has_number_above_one(Cells cells) {
  return !cells.empty() && std::ranges::max(cells) > 1;
}
/// Returns whether `cells` has a mark that only a grid can have.
inline bool has_grid_marks(Cells cells) {
  using namespace cell;
  return has_cell(cells, queen) || has_cell(cells, ellipsis) ||
         std::ranges::any_of(cells, is_block);
}

/// Returns whether `cells` is a permutation of 0 to n - 1 or of 1 to n.
inline bool is_permutation(Cells cells) {
  const int base = has_cell(cells, 0) ? 0 : 1;
  const auto n = static_cast<int>(cells.size());
  return std::ranges::all_of(cells, [=](int cell) { return cell >= base && cell - base < n; }) &&
         core::find_first_unused_line(n, cells, [=](int cell) { return cell - base; }) == n;
}
inline bool is_identity_permutation(Cells cells) {
  return cells.size() > 1 && std::ranges::is_sorted(cells) && is_permutation(cells);
}

/// Returns n if `cells` could be all n * n squares of a grid, and otherwise 0.
inline int get_flat_grid_size(Cells cells) {
  const auto side = static_cast<int>(std::sqrt(cells.size()));
  return side >= 4 && side * side == std::ssize(cells) && !has_cell(cells, cell::blank) ? side : 0;
}

/// Returns `cells` without leading and trailing blanks.
inline Cells trim_blanks(Cells cells) {
  while (!cells.empty() && cells.front() == cell::blank) cells = cells.subspan(1);
  while (!cells.empty() && cells.back() == cell::blank) cells = cells.first(cells.size() - 1);
  return cells;
}

/// The meaning that a key, a title or a fact's name gives to the following cells.
enum class Role { none, queens, blocks, unknown };

constexpr Role combine_roles(Role one, Role other) {
  return one == Role::none || one == other ? other : other == Role::none ? one : Role::unknown;
}

/// Every notation but `cells` denotes one square, as row and column.
enum class Notation { cells, named, fact, chess };

/// Cells that belong together: a list of columns, a row of a grid, or a square.
struct Row {
  std::vector<int> cells{};
  std::uint64_t line = 0;
  Notation notation = Notation::cells;
  /// Identifies the enclosing pair of brackets, apart from the row's own; 0 if there is none.
  std::uint64_t group = 0;
  bool is_bracketed = false;
  /// The roles implied by the row's own key or name, and by the last title.
  Role role = Role::none, heading = Role::none;
  bool follows_title = false;
  /// The last size that was stated before it, or 0.
  int stated_n = 0;
  /// The digits of the row's only cell, if that is a number.
  std::string lone_number{};
  /// Whether `lone_number` follows a label, and so is a statistic unless its digits are a board.
  bool is_labelled = false;
  /// Whether the row is a record of a table whose names do not identify the board's columns.
  bool may_have_other_columns = false;

  [[nodiscard]] bool is_lone() const { return !lone_number.empty(); }
};

[[noreturn]] inline void throw_unexpected_cell(std::uint64_t line, std::string_view text) {
  throw_parse_error(line, "expected a column's number or a square (Q; . or _; *, x or #), not {}",
                    quote_excerpt(text));
}

}  // namespace nqueens::io
