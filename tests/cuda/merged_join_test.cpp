// Compares the merged join with backtracking for each unit.

#include <random>

#include "core/board/constraints.hpp"
#include "core/split/plan/planner.hpp"
#include "core/split/units/units.hpp"
#include "parallel/count/cpu_evaluators.hpp"
#include "tests/cuda/support.hpp"
#include "tests/support/constraints.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

// Returns a few row sets of a random unit of `stratum_units`, on one random family of each axis.
core::Terms draw_small_terms(const core::Units& units,
                             const core::Units::StratumUnits& stratum_units, std::mt19937& random) {
  const core::Stratum& stratum = stratum_units.stratum;
  core::Terms terms;
  while (terms.odd_rows.empty()) {
    const std::size_t group =
        random() % stratum_units.odd_rows_cells.size() / core::Units::get_group_size(stratum);
    const std::size_t group_size = stratum_units.even_rows_cells.size();
    terms = units.get_terms(stratum_units.first_unit + group * group_size + random() % group_size);
  }
  terms.odd_rows.resize(std::min<std::size_t>(terms.odd_rows.size(), 2));
  for (const core::Parity parity : {core::even, core::odd})
    terms.cells[parity] = stratum.axes[parity].families[random() % terms.cells[parity].end];
  return terms;
}

}  // namespace

TEST_CASE("the merged join has the value of every unit of small boards") {
  cuda::GpuEvaluator evaluator = make_gpu_evaluator(make_limits(18));
  for (int n = 1; n <= (is_gpu_emulated() ? 14 : 17); ++n) {
    CHECK(check_units(evaluator, core::Units(n)) == published_counts[n].total);
    if (n % 2 == 0)
      CHECK(check_units(evaluator, core::Units(n, core::UnitScheme::walks)) ==
            published_counts[n].total);
  }
}

TEST_CASE("the merged join has the value of every unit of boards with constraints") {
  cuda::GpuEvaluator evaluator = make_gpu_evaluator(make_limits(18));
  std::mt19937 random(37);
  int solvable_count = 0;
  for (int round = 0; round < 24; ++round) {
    const int queen_count = round % 4;
    const int n = (is_gpu_emulated() ? 9 : 11) + queen_count + round % 3;
    const Problem problem = make_random_problem(random, n, queen_count, round % 5 * 4);
    INFO("round ", round);
    const Count total = check_units(evaluator, core::Units(core::make_board(problem)));
    CHECK(total == count(problem, {.engine = Engine::dfs_scalar}));
    solvable_count += total != 0 ? 1 : 0;
  }
  CHECK(solvable_count >= 10);
}

TEST_CASE("the merged join handles all 32 diagonals, on a board that has few free rows") {
  const std::vector<int> solution = find(32).value();
  cuda::GpuEvaluator evaluator = make_gpu_evaluator(make_limits(32));
  Problem problem{.n = 32};
  for (int row = 0; row < 32; ++row) {
    if (row % 31 != 0 && row % 3 != 0) problem.queens.push_back({row, solution[row]});
  }
  const Count expected = count(problem, {.engine = Engine::dfs_scalar});
  CHECK(expected > 0);
  CHECK(check_units(evaluator, core::Units(core::make_board(problem))) == expected);
}

TEST_CASE("the merged join agrees with the CPU's joins on slices of large units") {
  std::mt19937 random(5);
  const auto cpu = parallel::make_join_evaluator(
      Simd::automatic, [](const core::Terms& terms, std::uint64_t /*task*/) {
        return parallel::JoinSetup{core::choose_plan(terms, 256)};
      });
  const auto sum_terms = [](core::Evaluator& evaluator, const core::Terms& terms) {
    core::Uint128 total = 0;
    static_cast<void>(evaluator.plan_terms(terms, 0));
    evaluator.sum_terms(terms, {}, [&](core::Uint128 sum, int /*count*/) { total += sum; });
    return core::convert_to_count(total);
  };
  int nonzero_count = 0;
  for (const int n :
       is_gpu_emulated() ? std::vector{18, 23, 26} : std::vector{22, 27, 28, 31, 32}) {
    cuda::GpuEvaluator evaluator = make_gpu_evaluator(make_limits(n));
    const core::Units units(n, n % 2 == 0 ? core::UnitScheme::walks : core::UnitScheme::row_sets);
    for (const core::Units::StratumUnits& stratum_units : std::span(units.get_strata()).first(3)) {
      INFO("n = ", n, ", k = ", stratum_units.stratum.k);
      const core::Terms terms = draw_small_terms(units, stratum_units, random);
      const Count expected = sum_terms(*cpu, terms);
      CHECK(sum_terms(evaluator, terms) == expected);
      nonzero_count += expected != 0 ? 1 : 0;
    }
  }
  CHECK(nonzero_count >= 3);
}

}  // namespace nqueens::test
