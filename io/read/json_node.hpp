#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "io/read/row.hpp"

namespace nqueens::io {

/// How a square is written: as `[1, 2]`, as the member `"q1": 2`, or as an object with the keys
/// that the enumerator names.
enum class SquareSyntax : std::uint8_t { pair, variable, row_column, r_c, x_y };

/// A value that denotes one square.
struct JsonSquare {
  Square square;
  std::uint64_t line;
  SquareSyntax syntax;
};

/// A JSON value. The nodes of a document are stored in one array in pre-order, so a node is
/// followed by its descendants, and iterating over a node yields its children.
struct JsonNode {
  enum class Type : std::uint8_t { null, boolean, number, string, array, object };

  struct Iterator {
    const JsonNode* node;

    const JsonNode& operator*() const { return *node; }
    void operator++() { node += node->subtree_size; }
    bool operator==(const Iterator&) const = default;
  };

  Type type = Type::null;
  /// Whether elements of this array were converted to boards and discarded during parsing.
  bool has_streamed_elements = false;
  std::uint64_t line = 0;
  /// Normalised as by TextSource. Empty unless the parent is an object.
  std::string key{};
  /// The text of a string, normalised as by TextSource; or the packed elements of an array. These
  /// are its leading coordinates or its leading squares, and precede its children. A board may
  /// have 100,000,000 of them, for which nodes would need too much memory.
  std::variant<std::monostate, std::string, std::vector<int>, std::vector<JsonSquare>> content{};
  /// The value of a number or a Boolean.
  double number = 0;
  /// The number of nodes in the subtree, including this one.
  std::size_t subtree_size = 1;
  /// The number of members or elements, including packed elements.
  std::size_t element_count = 0;

  [[nodiscard]] Iterator begin() const { return {this + 1}; }
  [[nodiscard]] Iterator end() const { return {this + subtree_size}; }
  [[nodiscard]] bool is_container() const { return type == Type::array || type == Type::object; }

  [[nodiscard]] bool is_digit_string() const {
    return type == Type::string && !get_text().empty() && is_digits(get_text());
  }

  /// Requires `type` to be Type::string.
  [[nodiscard]] const std::string& get_text() const { return std::get<std::string>(content); }

  /// Returns the packed elements of type `Element`, which is int or JsonSquare.
  template <class Element>
  [[nodiscard]] std::span<const Element> get_packed_elements() const {
    const auto* const elements = std::get_if<std::vector<Element>>(&content);
    return elements != nullptr ? *elements : std::span<const Element>();
  }

  /// Returns the member with the key `name`, or nullptr.
  [[nodiscard]] const JsonNode* find_member(std::string_view name) const {
    for (const JsonNode& member : *this) {
      if (member.key == name) return &member;
    }
    return nullptr;
  }
};

/// Returns `value` as an int of at most `max_huge_n` + 1. Throws std::invalid_argument unless it is
/// a non-negative whole number, or a string of digits.
int get_whole_number(const JsonNode& value);

/// The members of an object that give a square's coordinates.
struct SquareMembers {
  const JsonNode& row;
  const JsonNode& column;
  SquareSyntax syntax;
};

/// Returns the members `row` and `col` or `column` of `object`, `r` and `c`, or `x` and `y`. Only
/// in a solution, and only beside `row`, may `object` have further members.
std::optional<SquareMembers> find_square_members(const JsonNode& object, bool is_problem);

}  // namespace nqueens::io
