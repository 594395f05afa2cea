#pragma once

// Heat maps: solution counts by square, and their output formats.

#include "nqueens/search.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

/// For each square, the number of solutions with a queen on it.
struct Heatmap {
  /// The board size.
  int n = 0;
  /// The number of solutions, which equals the sum of each row and of each column.
  Count total{};
  /// The n * n counts, in row-major order.
  std::vector<Count> counts{};

  /// Returns the count of one square. `row` and `column` must be from 0 to n - 1; they are not
  /// checked.
  [[nodiscard]] Count at(int row, int column) const { return counts[row * n + column]; }

  friend bool operator==(const Heatmap&, const Heatmap&) = default;
};

/// Returns the heat map of the solutions of `problem`, for n up to max_n.
///
/// Throws as the functions of search.hpp do, and Mismatch if a row or column does not sum to the
/// total, or the total differs from the published count. Engine::split computes the map without
/// generating solutions, unless `problem` sets `unique`, `symmetry`, `shard` or `row_set`. In all
/// other cases the call visits every solution.
[[nodiscard]] Heatmap heatmap(const Problem& problem, const Options& options = {});

/// The output format of a heat map; docs/formats.md defines each.
enum class HeatmapFormat { text, csv, json, svg };

/// Returns `heatmap` in `format`, in O(n^2) time. `problem` must be the problem that `heatmap` was
/// computed for. Throws std::invalid_argument if their sizes differ, or if `heatmap.counts` does
/// not have n * n elements.
[[nodiscard]] std::string to_string(const Heatmap& heatmap, const Problem& problem,
                                    HeatmapFormat format = HeatmapFormat::text);

/// Returns the command-line name of `format`. Throws std::invalid_argument for an invalid value.
[[nodiscard]] std::string_view name(HeatmapFormat format);
/// Returns the format with the command-line name `name`. Throws std::invalid_argument for an
/// unknown name.
[[nodiscard]] HeatmapFormat parse_heatmap_format(std::string_view name);

/// Returns the format that the extension of `path` names, or HeatmapFormat::text if it names none.
/// Throws std::invalid_argument for a well-known extension that no heat map format has.
[[nodiscard]] HeatmapFormat choose_heatmap_format(const std::filesystem::path& path);

}  // namespace nqueens
#pragma GCC visibility pop
