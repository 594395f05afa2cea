#pragma once

// JSON serialisation shared by the commands.

#include <nlohmann/json.hpp>

#include <format>

#include "cli/commands.hpp"

namespace nqueens {

using Json = nlohmann::ordered_json;

/// Serialises `count` as a string, because Q(26) exceeds 2^53, the integer limit of most parsers.
inline void to_json(Json& json, Count count) { json = to_string(count); }
inline void to_json(Json& json, Square square) { json = {square.row + 1, square.column + 1}; }
inline void to_json(Json& json, Shard shard) {
  json = std::format("{}/{}", shard.index, shard.count);
}
inline void to_json(Json& json, const Provenance& provenance) {
  json = {{"version", provenance.version}, {"commit", provenance.commit},
          {"engine", provenance.engine},   {"simd", provenance.simd},
          {"cpu", provenance.cpu},         {"label", provenance.label},
          {"device", provenance.device}};
}

inline void to_json(Json& json, const CountEstimate& estimate) {
  json = {{"ln_count", estimate.ln_count ? Json(*estimate.ln_count) : Json()},
          {"ln_error", estimate.ln_count ? Json(estimate.ln_error) : Json()},
          {"error_reliable", estimate.is_error_reliable},
          {"samples", estimate.samples}};
}

namespace cli {

inline Json make_problem_json(const Problem& problem, const std::string& board_file = "") {
  Json json{{"n", problem.n}, {"unique", problem.unique}};
  if (problem.symmetry) json["symmetry"] = name(*problem.symmetry);
  if (problem.row_set) json["row_set"] = std::format("{:x}", *problem.row_set);
  if (!board_file.empty()) json["board"] = board_file;
  if (!problem.queens.empty()) json["queens"] = problem.queens;
  if (!problem.blocked.empty()) json["blocked"] = problem.blocked;
  if (problem.shard) json["shard"] = format_shard_selection(problem);
  if (problem.seed) json["seed"] = Count(*problem.seed);
  return json;
}

/// Adds the engine, SIMD target, thread count, node count and time of `report` to `json`.
void add_execution_fields(Json& json, std::string_view engine, const auto& report) {
  json.update({{"engine", engine},
               {"simd", report.simd ? name(*report.simd) : "none"},
               {"threads", report.threads}});
  if (report.nodes) json["nodes"] = *report.nodes;
  json["seconds"] = report.seconds;
}

/// Returns `json` plus the classes, strata, processor times, checks and provenance of `report`.
Json add_record_fields(Json json, const auto& report) {
  if (const std::optional<SymmetryClasses>& classes = report.classes) {
    json.update({{"half_turn", classes->half_turn}, {"quarter_turn", classes->quarter_turn}});
    json["classes"] = {{"2", classes->of_two}, {"4", classes->of_four}, {"8", classes->of_eight}};
  }
  if (!report.strata.empty()) json["strata"] = report.strata;
  if (!report.unit_scheme.empty()) json["unit_scheme"] = report.unit_scheme;
  json["core_seconds"] = report.core_seconds;
  json["gpu_seconds"] = report.gpu_seconds;
  json["checks"] = {{"published", report.checks.published}, {"modulo_8", report.checks.modulo_8}};
  json["provenance"] = report.provenance;
  return json;
}

/// Adds the version and commit to `json`, and serialises it as one line of ASCII.
inline std::string serialize_json_line(Json json) {
  json.update({{"version", version()}, {"commit", commit()}});
  // A file name in `json` may be invalid UTF-8, so invalid bytes are replaced. ASCII-only output
  // escapes control characters, which a terminal would otherwise interpret.
  return json.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace cli
}  // namespace nqueens
