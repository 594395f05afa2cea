// The machine-readable formats of `bench`: JSON and CSV, which share their field names.

#include "cli/bench_report.hpp"
#include "cli/escaping.hpp"
#include "cli/json.hpp"

namespace nqueens::cli {
namespace {

Json make_run_fields(const BenchReport& report) {
  return {{"workload", report.workload.empty() ? Json() : Json(report.workload)},
          {"label", report.label},
          {"repetitions", report.repetitions},
          {"cpu", report.cpu},
          {"cpu_threads", default_threads()},
          {"compiler", report.compiler}};
}

Json make_row_fields(const Measurement& row) {
  return {{"job", row.job},
          {"n", row.n},
          {"engine", name(row.engine)},
          {"simd", row.get_simd_name()},
          {"threads", row.report.threads},
          {"requested_threads", row.requested_threads},
          {"median", row.median_seconds},
          {"spread", row.spread},
          {"scaling", row.scaling},
          {"ratio", row.ratio},
          {"nodes", row.report.nodes ? Json(*row.report.nodes) : Json()},
          {"score", row.compute_score()},
          {"gpus", row.list_gpu_names()}};
}

std::string format_csv_value(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_number()) return value.dump();
  return escape_csv_field(value.is_array() ? join_text(value.get<std::vector<std::string>>(), " + ")
                                           : value.get<std::string>());
}

}  // namespace

std::string format_bench_json(const BenchReport& report) {
  Json json = make_run_fields(report);
  json["score"] = report.workload.empty() ? Json() : Json(report.find_best_row().compute_score());
  for (const Measurement& row : report.rows)
    json["results"].emplace_back(make_row_fields(row))["seconds"] = row.seconds;
  return serialize_json_line(json);
}

std::string format_bench_csv(const BenchReport& report) {
  std::string csv;
  for (const Measurement& row : report.rows) {
    Json fields = make_row_fields(row);
    fields.update(make_run_fields(report));
    fields.update({{"version", version()}, {"commit", commit()}});
    std::vector<std::string> keys;
    std::vector<std::string> values;
    for (const auto& [key, value] : fields.items()) {
      keys.push_back(key);
      values.push_back(format_csv_value(value));
    }
    if (csv.empty()) csv = join_text(keys, ",") + '\n';
    csv += join_text(values, ",") + '\n';
  }
  return csv;
}

}  // namespace nqueens::cli
