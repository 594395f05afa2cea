#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "core/invalid_argument.hpp"
#include "core/join_text.hpp"

namespace nqueens::api {

/// Maps enumerators to and from their names. `Payload` is additional data for each enumerator.
template <class Enum, std::size_t Size, class Payload = bool>
struct NameTable {
  struct Row {
    Enum value;
    std::string_view name;
    Payload payload{};
  };

  /// The enumeration's name in error messages, such as "engine".
  std::string_view enum_name;
  std::array<Row, Size> rows;

  const Row& operator[](Enum value) const {
    const auto row = std::ranges::find(rows, value, &Row::value);
    if (row == rows.end())
      throw_invalid_argument("unknown {} number {}", enum_name, static_cast<int>(value));
    return *row;
  }

  [[nodiscard]] Enum parse_name(std::string_view name) const {
    const auto row = std::ranges::find(rows, name, &Row::name);
    if (row != rows.end()) return row->value;
    throw_invalid_argument("unknown {} '{}'; choose from {}", enum_name, name,
                           join_text(get_column(&Row::name), ", "));
  }

  [[nodiscard]] std::vector<Enum> get_values() const { return get_column(&Row::value); }

  template <class Field>
  [[nodiscard]] std::vector<Field> get_column(Field Row::* field) const {
    std::vector<Field> column_values(rows.size());
    std::ranges::transform(rows, column_values.begin(), field);
    return column_values;
  }
};

}  // namespace nqueens::api
