// usage: nqueens_time_plans N DRAW
// Times the planner's plan and alternative plans on parts of a drawn unit. bench/planner.py parses
// the output lines: n, draw, plan, whether the planner chose it, seconds per row set, and the
// expected work.

#include <algorithm>
#include <chrono>
#include <format>
#include <iostream>
#include <optional>
#include <print>
#include <string>
#include <utility>

#include "core/join_text.hpp"
#include "core/split/plan/planner.hpp"
#include "parallel/count/projection.hpp"

namespace nqueens::bench {
namespace {

using core::Colour;
using core::JoinPlan;
using core::Plan;

// The number of alternative join plans to time for each colour.
constexpr std::size_t heavy_alternative_count = 4;
constexpr std::size_t light_alternative_count = 2;

std::string format_plan(const JoinPlan& plan) {
  const char* const join = plan.join_kind == core::JoinKind::sparse ? "sparse" : "dense";
  return std::format("{}-{}-{}", join, plan.depth, plan.row_pair_count);
}

// Returns up to `max_count` plans other than `chosen`, in increasing order of modelled cost. For
// each join and depth, only the plan with the cheapest table is included.
std::vector<JoinPlan> select_alternative_plans(const JoinPlan& chosen, const core::Planner& planner,
                                               Colour colour, std::size_t max_count) {
  std::vector<JoinPlan> plans = planner.list_candidate_plans(colour);
  std::ranges::sort(plans, {}, [&](const JoinPlan& plan) {
    return planner.get_cost_model(colour).estimate_cycles(plan);
  });
  std::vector<JoinPlan> alternative_plans;
  for (const JoinPlan& plan : plans) {
    const auto is_similar = [&](const JoinPlan& other) {
      return other.join_kind == plan.join_kind && other.depth == plan.depth;
    };
    if (alternative_plans.size() < max_count && format_plan(plan) != format_plan(chosen) &&
        std::ranges::none_of(alternative_plans, is_similar))
      alternative_plans.push_back(plan);
  }
  return alternative_plans;
}

std::vector<Plan> list_candidate_plans(const Plan& chosen, const core::Planner& planner,
                                       const core::Stratum& stratum) {
  std::vector plans{chosen};
  for (const JoinPlan& heavy :
       select_alternative_plans(chosen.heavy, planner, stratum.heavy, heavy_alternative_count))
    plans.emplace_back(chosen).heavy = heavy;
  for (const JoinPlan& light :
       select_alternative_plans(chosen.light, planner, stratum.light, light_alternative_count))
    plans.emplace_back(chosen).light = light;
  for (Plan& plan : plans)
    plan.heavy.bundle_size = std::max(plan.heavy.bundle_size, plan.light.bundle_size);
  return plans;
}

// Returns the minimum time of up to three measurements. Short measurements are repeated because the
// first includes memory allocation. Returns std::nullopt if a measurement exceeds
// `timeout_seconds`.
std::optional<double> measure_min_seconds(const core::Terms& terms, const Plan& plan,
                                          double probe_user_count, core::Joiner& joiner,
                                          double timeout_seconds) try {
  double min_seconds = timeout_seconds;
  const Timeout deadline(std::chrono::seconds(2));
  for (int repetition = 0; repetition < 3 && !deadline.has_expired(); ++repetition) {
    const Timeout timeout{std::chrono::duration<double>(timeout_seconds)};
    min_seconds = std::min(
        min_seconds,
        parallel::time_terms(terms, plan, probe_user_count, joiner, timeout.token()).seconds);
    if (timeout.has_expired()) return std::nullopt;
  }
  return min_seconds;
} catch (const Stopped&) {
  return std::nullopt;
}

void time_plans(const parallel::SplitCount& split, int draw, core::Joiner& joiner) {
  const std::uint64_t unit_index = draw_unit(split, draw);
  const core::Unit unit = split.units[unit_index];
  const core::Stratum& stratum = unit.stratum;
  if (split.units.get_terms(unit_index).odd_rows.empty()) return;
  const core::Terms terms = sample_unit_terms(split, unit_index);
  const auto row_set_count = static_cast<int>(terms.odd_rows.size());
  const core::TermStatistics statistics = sample_statistics(terms);
  const core::Planner group_planner(stratum, statistics, joiner.get_tile_width(),
                                    core::Units::get_group_size(stratum));
  const core::Planner sample_planner(stratum, statistics, joiner.get_tile_width(), row_set_count);

  double timeout_seconds = 3600;
  bool is_chosen = true;
  for (Plan plan : list_candidate_plans(
           split.get_plan(unit_index, split.units.get_terms(unit_index)), group_planner, stratum)) {
    const std::optional<double> seconds = measure_min_seconds(
        terms, plan, split.plans.estimate_units_per_probe_list(unit), joiner, timeout_seconds);
    if (!seconds) continue;
    // The timeout has a margin for storing the probes, which `seconds` largely excludes.
    timeout_seconds = std::min(timeout_seconds, 1.6 * *seconds + 1);
    for (JoinPlan* join : {&plan.light, &plan.heavy})
      join->bundle_size = std::min(join->bundle_size, row_set_count);
    core::OperationCounts work =
        sample_planner.get_cost_model(stratum.light).estimate_operation_counts(plan.light);
    std::ranges::transform(
        work, sample_planner.get_cost_model(stratum.heavy).estimate_operation_counts(plan.heavy),
        work.begin(), std::plus());
    std::print("{} {} {}/{} {:d} {} {}\n", stratum.n, draw, format_plan(plan.heavy),
               format_plan(plan.light), std::exchange(is_chosen, false), *seconds / row_set_count,
               join_text(work, " "));
  }
}

}  // namespace
}  // namespace nqueens::bench

int main(int argc, char** argv) try {
  using namespace nqueens;
  if (argc != 3) throw std::invalid_argument("usage: nqueens_time_plans N DRAW");
  const core::Board board(std::stoi(argv[1]));
  const parallel::SplitCount split(core::Units(board, get_fastest_scheme(board)), Simd::automatic);
  const auto joiner = core::make_joiner(Simd::automatic);
  bench::time_plans(split, std::stoi(argv[2]), *joiner);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
