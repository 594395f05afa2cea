#pragma once

// Converts the keywords of a Python call to the library's types.

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <format>

#include "core/invalid_argument.hpp"
#include "nqueens/nqueens.hpp"

namespace nqueens::python {

namespace nb = nanobind;

/// Returns `operator.index(value)`.
inline nb::object convert_to_index(nb::handle value) {
  nb::object index = nb::steal(PyNumber_Index(value.ptr()));
  if (!index.is_valid()) nb::raise_python_error();
  return index;
}

/// Returns `operator.index(value)`. Raises ValueError, which refers to the value as `name`, unless
/// it is from `min_value` to `max_value`.
inline std::uint64_t validate_range(std::string_view name, nb::handle value,
                                    std::uint64_t min_value = 0,
                                    std::uint64_t max_value = UINT64_MAX) {
  const nb::object index = convert_to_index(value);
  std::uint64_t number = 0;
  if (!nb::try_cast(index, number) || number < min_value || number > max_value)
    throw_invalid_argument("{} must be from {} to {}, not {}", name, min_value, max_value,
                           nb::str(index).c_str());
  return number;
}

inline int validate_coordinate(std::string_view name, nb::handle value) {
  return static_cast<int>(validate_range(name, value, 0, max_huge_n));
}

/// Converts any iterable of (row, column) iterables.
inline std::vector<Square> convert_to_squares(nb::handle pairs) {
  std::vector<Square> squares;
  squares.reserve(nb::len_hint(pairs));
  for (const nb::handle pair : pairs) {
    const nb::tuple coordinates(pair);
    if (coordinates.size() != 2)
      throw_invalid_argument("a square must have a row and a column, not {}",
                             nb::repr(pair).c_str());
    squares.push_back({validate_coordinate("a row", coordinates[0]),
                       validate_coordinate("a column", coordinates[1])});
  }
  return squares;
}

/// One keyword argument.
struct Keyword {
  std::string_view name;
  nb::handle value;

  /// Returns `value` as a `Type`. Raises TypeError if the cast fails.
  template <class Type>
  [[nodiscard]] Type cast_value() const {
    Type result{};
    if (!nb::try_cast(value, result))
      throw nb::type_error(
          std::format("{} has the wrong type or is out of range: {}", name, nb::repr(value).c_str())
              .c_str());
    return result;
  }
  [[nodiscard]] std::string get_text() const { return cast_value<std::string>(); }
  [[nodiscard]] bool is_truthy() const { return static_cast<bool>(nb::bool_(value)); }
};

/// The arguments and state of one library call. Another thread polls `fraction` for progress, and
/// can cancel the call through `stop_source`.
class Call {
 public:
  /// Ignores the `keywords` that are None or that only the Python package uses. The package has
  /// checked their names, and has converted `shard` to (indices, count) and `done` to a list.
  Call(nb::handle n, const nb::dict& keywords) : problem{.n = validate_coordinate("n", n)} {
    for (const auto [name, value] : keywords) {
      if (value.is_none()) continue;
      const Keyword keyword{nb::cast<std::string_view>(name), value};
      set_problem_field(keyword);
      set_options_field(keyword);
      set_reading_field(keyword);
    }
  }

  std::stop_source stop_source;
  std::atomic<double> fraction = 0;
  Problem problem;
  Options options{.stop = stop_source.get_token(),
                  .progress = [this](const Progress& progress) { fraction = progress.fraction; }};
  Reading reading{.n = problem.n};

 private:
  void set_problem_field(const Keyword& keyword) {
    const auto [name, value] = keyword;
    if (name == "queens") problem.queens = convert_to_squares(value);
    if (name == "blocked") problem.blocked = convert_to_squares(value);
    if (name == "unique") problem.unique = keyword.is_truthy();
    if (name == "any_order") problem.any_order = keyword.is_truthy();
    if (name == "row_set") problem.row_set = validate_range("the row_set", value);
    if (name == "limit") problem.limit = validate_range("the limit", value);
    if (name == "seed") problem.seed = validate_range("the seed", value);
    if (name == "symmetry") problem.symmetry = parse_symmetry(keyword.get_text());
    if (name == "skip") problem.skip = parse_count(nb::str(convert_to_index(value)).c_str());
    if (name == "shard") {
      const auto [indices, shard_count] = keyword.cast_value<std::pair<std::vector<int>, int>>();
      if (indices.empty()) throw std::invalid_argument("shard must have at least one index");
      problem.shard = {indices.front(), shard_count};
      problem.extra_shards.assign(indices.begin() + 1, indices.end());
    }
  }

  void set_options_field(const Keyword& keyword) {
    const auto [name, value] = keyword;
    if (name == "threads") options.threads = keyword.cast_value<int>();
    if (name == "engine") options.engine = parse_engine(keyword.get_text());
    if (name == "simd") options.simd = parse_simd(keyword.get_text());
    if (name == "device") options.device = parse_device(keyword.get_text());
    if (name == "memory") options.memory_limit = validate_range("the memory", value);
    if (name == "check") options.check = keyword.is_truthy();
    if (name == "journal") options.journal = keyword.cast_value<std::filesystem::path>();
    if (name == "done") options.done = keyword.cast_value<decltype(options.done)>();
    if (name == "label") options.label = keyword.get_text();
    if (name == "timeout")
      options.timeout.emplace(std::clamp(keyword.cast_value<double>(), 1e-9, max_timeout_seconds));
  }

  void set_reading_field(const Keyword& keyword) {
    const std::string_view name = keyword.name;
    if (name == "base") reading.base = keyword.cast_value<int>();
    if (name == "header") reading.has_header = keyword.is_truthy();
    if (name == "by_column") reading.by_column = keyword.is_truthy();
    if (name == "pairs") reading.pairs = parse_pairs(keyword.get_text());
  }
};

}  // namespace nqueens::python
