// Tests that plan selection respects the kernels' limits for any cost model input.

#include "core/split/plan/unit_plans.hpp"

#include <map>
#include <set>
#include <tuple>

#include "core/split/plan/planner.hpp"
#include "tests/core/split/reference.hpp"

namespace nqueens::test {

TEST_CASE("the best plan is within the kernels' limits for every stratum and any statistics") {
  using core::JoinPlan;
  for (int n = 1; n <= core::max_split_n; ++n) {
    for (int k = 0; k <= n / 2; ++k) {
      INFO("n = ", n, ", k = ", k);
      const Stratum stratum(n, k, Stratum::Symmetry::used);
      const std::array cell_counts{stratum.axes[even].size(), stratum.axes[odd].size()};
      CHECK(stratum.get_queen_count(stratum.light, even) <= 8);
      for (const core::TermStatistics& statistics :
           {core::TermStatistics{cell_counts}, {cell_counts, 1, 1.4}, {{1, 1}, 1e-4, 0.6}}) {
        const core::Plan plan = core::Planner(stratum, statistics, 256, 16).find_best_plan();
        CHECK(plan.light.get_lookup_count(stratum.get_queen_count(stratum.light, odd)) <=
              JoinPlan::max_dense_lookups);
        CHECK(plan.light.bundle_size <= plan.heavy.bundle_size);
        CHECK(plan.heavy.get_lookup_count(stratum.get_queen_count(stratum.heavy, odd)) <=
              (plan.heavy.join_kind == core::JoinKind::sparse ? JoinPlan::max_lookups
                                                              : JoinPlan::max_dense_lookups));
        CHECK((plan.cost > 0 && plan.cost < 1e30));
        CHECK((plan.heavy.bundle_size >= 1 && plan.heavy.bundle_size <= 16));
        for (const int cells : plan.slice_cells) CHECK((cells >= 1 && cells <= 3500));
      }
    }
  }
}

TEST_CASE("rows far from the centre have more spread, and more terms in the moment bound") {
  const Stratum stratum(24, 8, Stratum::Symmetry::used);
  const auto sample_statistics_at = [&](int cell) {
    return core::sample_statistics(stratum, stratum.axes[even].sets[cell],
                                   std::span(stratum.axes[odd].sets).first(cell + 1),
                                   {core::CellRange{0, cell + 1}, core::CellRange{0, cell + 1}});
  };
  const core::TermStatistics middle = sample_statistics_at(250);
  const core::TermStatistics outermost = sample_statistics_at(stratum.axes[even].size() - 1);
  CHECK(sample_statistics_at(0).moment_pass_fraction < middle.moment_pass_fraction);
  CHECK(middle.moment_pass_fraction < outermost.moment_pass_fraction);
  CHECK(middle.spread < outermost.spread);
}

TEST_CASE(
    "units that share probes have plans of the same probe shape, and work fractions sum to 1") {
  const core::Units units(24);
  const core::UnitPlans plans(units, 256);
  const auto get_probe_shape = [](const core::JoinPlan& plan) {
    return std::tuple(plan.join_kind, plan.depth, plan.row_pair_count);
  };
  std::map<std::pair<std::uint64_t, int>, core::Plan> first_plans;
  std::map<int, std::set<core::JoinKind>> joins_by_k;
  int mismatch_count = 0;
  double total_work_fraction = 0;
  for (std::uint64_t unit_index = 0; unit_index < units.size(); ++unit_index) {
    const core::Unit unit = units[unit_index];
    const core::Plan& plan = plans.get_plan(unit);
    const core::Plan& first_plan =
        first_plans
            .try_emplace({units.get_group_start(unit_index), plans.get_probe_generation(unit)},
                         plan)
            .first->second;
    const bool has_same_shape = get_probe_shape(plan.light) == get_probe_shape(first_plan.light) &&
                                get_probe_shape(plan.heavy) == get_probe_shape(first_plan.heavy);
    mismatch_count += has_same_shape ? 0 : 1;
    joins_by_k[unit.stratum.k].insert(plan.heavy.join_kind);
    total_work_fraction += plans.get_work_fraction(unit);
  }
  CHECK(mismatch_count == 0);
  CHECK(joins_by_k[7] == std::set{core::JoinKind::weighted, core::JoinKind::sparse});
  CHECK(total_work_fraction == doctest::Approx(1));
}

TEST_CASE("units are sampled in proportion to their work fractions") {
  const core::Units units(17);
  const core::UnitPlans plans(units, 256);
  std::vector<double> frequencies(units.size());
  constexpr int step_count = 500;
  for (int step = 0; step < step_count * 100; ++step) {
    frequencies[plans.sample_unit(units, (step % step_count + 0.5) / step_count,
                                  std::fmod(step * 0.618034, 1))] += 1.0 / step_count / 100;
  }
  for (std::uint64_t unit_index = 0; unit_index < units.size(); ++unit_index)
    CHECK(std::abs(frequencies[unit_index] - plans.get_work_fraction(units[unit_index])) < 0.0025);
}

}  // namespace nqueens::test
