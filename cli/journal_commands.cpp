// The commands for long counts: count --dry-run, merge and audit.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>

#include "cli/json.hpp"
#include "cli/monitor.hpp"
#include "cli/progress_text.hpp"

namespace nqueens::cli {
namespace {

// Formats `value` with three significant digits and no exponent.
std::string format_significant_digits(double value) {
  const int decimals = value > 0 ? 2 - static_cast<int>(std::floor(std::log10(value))) : 0;
  const double rounding_step = std::pow(10, -decimals);
  return std::format("{:.{}f}", std::round(value / rounding_step) * rounding_step,
                     std::max(0, decimals));
}

std::string format_utc_timestamp(std::chrono::sys_seconds time) {
  return std::format("{:%FT%TZ}", time);
}

std::string format_unit_range(std::uint64_t first, std::uint64_t last) {
  return first == last ? std::to_string(first) : std::format("{}-{}", first, last);
}

std::string format_shard_ranges(const std::vector<Shard>& shards) {
  std::vector<int> indices(shards.size());
  std::ranges::transform(shards, indices.begin(), &Shard::index);
  return format_index_ranges(indices);
}

void print_shard_status(const MergeReport& report) {
  constexpr std::size_t max_line_count = 64;
  std::vector<Shard> unstarted_shards;
  std::size_t line_count = 0;
  for (const Shard shard : report.unfinished_shards) {
    const ShardStatus& status = report.shards[shard.index];
    if (!status.last_activity && status.units_done == 0) {
      unstarted_shards.push_back(shard);
    } else if (++line_count <= max_line_count) {
      print_diagnostic(std::format(
          "shard {}/{}: {:.1f}% done, {}", shard.index, shard.count,
          convert_to_percent(status.fraction),
          status.last_activity ? "last active " + format_utc_timestamp(*status.last_activity)
                               : "computed by runs of other shards"));
    }
  }
  if (line_count > max_line_count)
    print_diagnostic(
        std::format("{} more shards are omitted; --json lists all", line_count - max_line_count));
  if (!unstarted_shards.empty()) {
    print_diagnostic(std::format("never started: {} of {} shards, {}", unstarted_shards.size(),
                                 report.shards.size(), format_shard_ranges(unstarted_shards)));
  }
  print_diagnostic(std::format("unfinished shards of {}: {}", report.shards.size(),
                               format_shard_ranges(report.unfinished_shards)));
}

void print_label_rates(const MergeReport& report) {
  constexpr std::size_t max_line_count = 16;
  const std::size_t line_count = std::min(max_line_count, report.labels.size());
  for (const LabelStatus& status : std::span(report.labels).first(line_count)) {
    print_diagnostic(
        std::format("rate of {}: {}% of the count per hour, over {}{}",
                    status.label.empty() ? "runs without a label" : "'" + status.label + "'",
                    format_significant_digits(100 * 3600 * status.fraction / status.seconds),
                    format_duration(status.seconds), status.is_active ? "" : ", not active now"));
  }
  if (report.labels.size() > line_count)
    print_diagnostic(std::format("{} slower labels are omitted; --json lists all",
                                 report.labels.size() - line_count));
  print_diagnostic(report.expected_finish
                       ? "expected finish at the active rates: " +
                             format_utc_timestamp(*report.expected_finish)
                       : "no expected finish: no run has been active in the last five minutes");
}

void warn_about_suspect_labels(const std::vector<std::string>& labels) {
  for (const std::string& label : labels) {
    print_diagnostic(
        std::format("a run with the label '{}' is faulty, and some units depend only on other runs "
                    "with that label; audit all units on another machine",
                    label));
  }
}

void print_missing_work(const MergeReport& report) {
  print_diagnostic(
      std::format("n = {} is incomplete: {} of {} units are done, about {:.1f}% of the work",
                  report.n, report.units_done, report.units, convert_to_percent(report.fraction)));
  if (report.core_seconds_left && report.gpu_seconds_left) {
    const auto describe_time = [&](double core_seconds, double gpu_seconds) {
      return format_significant_digits(core_seconds / 3600) + " core-hours" +
             (report.gpu_seconds > 0
                  ? " and " + format_significant_digits(gpu_seconds / 3600) + " GPU-hours"
                  : "");
    };
    print_diagnostic(
        std::format("time used: {}; estimated time remaining: {}",
                    describe_time(report.core_seconds, report.gpu_seconds),
                    describe_time(*report.core_seconds_left, *report.gpu_seconds_left)));
  }
  if (report.suspect_units > 0)
    print_diagnostic(std::format(
        "{} units depend only on runs that an audit marked as faulty; audit or recount those units",
        report.suspect_units));
  const std::size_t shown_range_count = std::min<std::size_t>(8, report.missing.size());
  std::string unit_ranges;
  for (const auto [first, last] : std::span(report.missing).first(shown_range_count))
    unit_ranges += (unit_ranges.empty() ? "" : ", ") + format_unit_range(first, last);
  const std::size_t omitted_range_count = report.missing.size() - shown_range_count;
  print_diagnostic(
      "missing units: " + unit_ranges +
      (omitted_range_count > 0 ? std::format(" and {} more", omitted_range_count) : ""));
  print_label_rates(report);
  if (!report.unfinished_shards.empty()) print_shard_status(report);
}

Json make_merge_json(const MergeReport& report) {
  Json json = make_problem_json(report.problem);
  json["complete"] = report.count.has_value();
  if (report.count) json["count"] = *report.count;
  if (report.count && !report.problem.symmetry) json["estimate"] = report.estimate;
  json.update({{"units", report.units},
               {"units_done", report.units_done},
               {"fraction", report.fraction},
               {"unfinished_shards", report.unfinished_shards},
               {"unfinished_array", format_shard_ranges(report.unfinished_shards)},
               {"shards", Json::array()},
               {"suspect_units", report.suspect_units},
               {"repeated_units", report.repeated_units}});
  json["core_seconds_left"] = report.core_seconds_left ? Json(*report.core_seconds_left) : Json();
  json["expected_finish"] =
      report.expected_finish ? Json(format_utc_timestamp(*report.expected_finish)) : Json();
  json["doubtful_labels"] = report.doubtful_labels;
  json["labels"] = Json::array();
  for (const auto& [label, fraction, seconds, is_active] : report.labels) {
    json["labels"].push_back(
        {{"label", label}, {"fraction", fraction}, {"seconds", seconds}, {"active", is_active}});
  }
  json["gpu_seconds_left"] = report.gpu_seconds_left ? Json(*report.gpu_seconds_left) : Json();
  for (int index = 0; const auto& [units, units_done, fraction, last_activity] : report.shards) {
    json["shards"].push_back(
        {{"shard", Shard{index, static_cast<int>(report.shards.size())}},
         {"units", units},
         {"units_done", units_done},
         {"fraction", fraction},
         {"last_activity", last_activity ? Json(format_utc_timestamp(*last_activity)) : Json()}});
    ++index;
  }
  return add_record_fields(std::move(json), report);
}

Json make_audit_json(std::uint64_t seed, const AuditReport& report) {
  Json json{{"n", report.n},
            {"seed", Count(seed)},
            {"units_recorded", report.units_recorded},
            {"audited", report.audited},
            {"units_audited", report.units_audited},
            {"runs", report.runs},
            {"runs_audited", report.runs_audited},
            {"most_undetected", report.most_undetected},
            {"disputed", report.disputed},
            {"doubtful_labels", report.doubtful_labels},
            {"wrong", Json::array()}};
  for (const auto& [unit, recorded, recomputed, journal, line, provenance, other_provenances] :
       report.wrong) {
    Json& wrong_unit = json["wrong"].emplace_back();
    wrong_unit = {{"unit", unit}, {"recorded", recorded}, {"recomputed", recomputed}};
    wrong_unit.update({{"journal", journal.string()},
                       {"line", line},
                       {"by", provenance},
                       {"also_by", other_provenances}});
  }
  return json;
}

std::string format_audit_report(std::uint64_t seed, const AuditReport& report) {
  std::string text;
  for (const auto& [unit, recorded, recomputed, journal, line, provenance, other_provenances] :
       report.wrong) {
    std::string source = provenance.label.empty() && other_provenances.empty()
                             ? ""
                             : ", from '" + provenance.label + "'";
    for (const Provenance& other_provenance : other_provenances)
      source += " or '" + other_provenance.label + "'";
    text += sanitize_text(std::format("unit {} is {}, but '{}' line {} has {}{}", unit,
                                      to_string(recomputed), journal.string(), line,
                                      to_string(recorded), source)) +
            '\n';
  }
  for (const std::uint64_t unit : report.disputed)
    text += std::format(
        "unit {} is still disputed; audit it on another machine, with a distinct --label\n", unit);
  const std::size_t failure_count = report.wrong.size() + report.disputed.size();
  return text +
         std::format("recomputed {} of {} units for n = {} with seed {}: {}\n",
                     report.audited.size(), report.units_recorded, report.n, seed,
                     failure_count == 0 ? "all agree" : std::format("{} WRONG", failure_count));
}

}  // namespace

int run_projection(const Context& context) {
  const Request& request = context.request;
  const Problem& problem = request.problem;
  const Projection projection =
      project(problem, request.estimation.seconds, Monitor(context).make_options());
  Json json = make_problem_json(problem, request.board_file);
  json["units"] = projection.units;
  const std::string subject =
      std::format("{}n = {}", problem.shard ? "a shard of " : "", problem.n);
  std::string text;
  if (!projection.gpu || request.options.device.kind != Device::Kind::cuda) {
    json.update({{"core_hours", projection.core_hours},
                 {"least_core_hours", projection.least_core_hours},
                 {"most_core_hours", projection.most_core_hours},
                 {"bytes_per_thread", projection.bytes_per_thread},
                 {"shared_bytes", projection.shared_bytes},
                 {"shards", projection.shards},
                 {"samples", projection.samples},
                 {"longest_step_seconds", projection.longest_step_seconds},
                 {"simd", name(projection.simd)}});
    text = std::format(
        "projected time for {}: {} core-hours, likely from {} to {} ({} samples on {})\n"
        "memory: about {} MiB a thread, and {} MiB more in each process\nshards: {}\n",
        subject, format_significant_digits(projection.core_hours),
        format_significant_digits(projection.least_core_hours),
        format_significant_digits(projection.most_core_hours), projection.samples,
        name(projection.simd), (projection.bytes_per_thread >> 20) + 1,
        (projection.shared_bytes >> 20) + 1, projection.shards);
  }
  if (const std::optional<GpuProjection>& gpu = projection.gpu) {
    json["gpu"] = {{"device", to_string(gpu->gpu)},
                   {"gpu_hours", gpu->gpu_hours},
                   {"min_gpu_hours", gpu->min_gpu_hours},
                   {"max_gpu_hours", gpu->max_gpu_hours},
                   {"shards", gpu->shards},
                   {"samples", gpu->samples}};
    text += std::format(
        "projected time for {}: {} GPU-hours, likely from {} to {} ({} samples on {})\n"
        "shards for such GPUs: {}\n",
        subject, format_significant_digits(gpu->gpu_hours),
        format_significant_digits(gpu->min_gpu_hours),
        format_significant_digits(gpu->max_gpu_hours), gpu->samples, to_string(gpu->gpu),
        gpu->shards);
  }
  context.output.write_bytes(request.is_json ? serialize_json_line(json) : text);
  return exit_success;
}

int run_merge(const Context& context) {
  const Request& request = context.request;
  if (request.merge.output == "-")
    throw_invalid_argument("merge --output must be a file path, not '-' (standard output)");
  const MergeReport report = merge(request.merge, Monitor(context).make_options());
  if (report.repeated_units > 0 && !request.is_json)
    print_diagnostic(std::format("{} of the units were counted more than once, and agree",
                                 report.repeated_units));
  if (report.problem.symmetry && !request.is_json)
    print_diagnostic(std::format("these journals count only the solutions with the symmetry {}",
                                 name(*report.problem.symmetry)));
  warn_about_suspect_labels(report.doubtful_labels);
  if (request.is_json) context.output.write_bytes(serialize_json_line(make_merge_json(report)));
  if (!request.is_json && report.count) context.output.write_bytes(to_string(*report.count) + '\n');
  if (!report.count) print_missing_work(report);
  return report.count ? exit_success : exit_incomplete;
}

int run_audit(const Context& context) {
  const Request& request = context.request;
  Audit audit_request = request.audit;
  audit_request.seed = context.seed;
  const AuditReport report = audit(audit_request, Monitor(context).make_options());
  if (!request.is_json)
    print_diagnostic(std::format(
        "audits cover {} units and {} of {} runs; a fault that affects more than {} units is "
        "detected with 95% probability",
        report.units_audited, report.runs_audited, report.runs, report.most_undetected));
  context.output.write_bytes(request.is_json
                                 ? serialize_json_line(make_audit_json(context.seed, report))
                                 : format_audit_report(context.seed, report));
  warn_about_suspect_labels(report.doubtful_labels);
  for (const std::filesystem::path& file : report.marked_files)
    print_diagnostic(std::format("the findings are recorded in '{}'", file.string()));
  for (const std::filesystem::path& journal : report.unmarked_journals) {
    print_diagnostic(
        std::format("the findings cannot be recorded with '{}'; audit a copy of that journal, and "
                    "use only the copy",
                    journal.string()));
  }
  return report.wrong.empty() && report.disputed.empty() ? exit_success : exit_failure;
}

}  // namespace nqueens::cli
