#pragma once

// Formats a heat map in each of the formats that docs/formats.md lists.

#include <string>

#include "nqueens/heatmap.hpp"

namespace nqueens::io {

std::string format_heatmap_text(const Heatmap& map, const Problem& problem);
std::string format_heatmap_csv(const Heatmap& map, const Problem& problem);
std::string format_heatmap_json(const Heatmap& map, const Problem& problem);
std::string format_heatmap_svg(const Heatmap& map, const Problem& problem);

}  // namespace nqueens::io
