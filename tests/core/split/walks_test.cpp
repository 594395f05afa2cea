// Compares the sums of walks with the sums of the row sets that they represent.

#include "core/split/units/walks.hpp"

#include "core/split/plan/planner.hpp"
#include "core/split/units/parts.hpp"
#include "parallel/count/split_count.hpp"
#include "tests/core/split/reference.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

constexpr auto with_shifts = Stratum::Symmetry::used_with_shifts;

Count sum_stratum(const Stratum& stratum, core::Joiner& joiner) {
  Count sum;
  for (const Terms& terms : make_canonical_terms(stratum))
    sum += sum_terms_by_joins(joiner, terms, core::choose_plan(terms, joiner.get_tile_width()));
  return sum;
}

void check_strata(int n) {
  for (int k = (n + 3) / 4; k < n / 2; ++k) {
    const Count expected =
        sum_stratum({n, k, Stratum::Symmetry::used}, *core::make_joiner(Simd::automatic));
    for (const Simd simd : simd_targets()) {
      INFO("n = ", n, ", k = ", k, " on ", simd);
      CHECK(sum_stratum({n, k, with_shifts}, *core::make_joiner(simd)) == expected);
    }
  }
}

std::vector<Count> compute_stratum_sums(int n, core::UnitScheme scheme) {
  parallel::SplitCount split(core::Units(n, scheme), Simd::automatic);
  std::vector<std::uint64_t> unit_indices(split.units.size());
  std::ranges::iota(unit_indices, 0);
  const Options options;
  parallel::Job job(options);
  std::vector<Count> sums(n / 2 + 1);
  const auto queue =
      parallel::make_unit_queue(unit_indices, [&](const core::UnitState& state, int /*processor*/) {
        sums[split.units[state.unit].stratum.k] += state.get_result().value;
      });
  split.evaluate_units(queue, open_processors(job, n, 0), 1, job);
  return sums;
}

// Returns at most `max_walk_count` walks of a random unit, with factors for all columns.
Terms sample_walks(const core::Units& units, const Stratum& stratum, std::size_t max_walk_count,
                   std::mt19937& random) {
  while (true) {
    const std::uint64_t unit = random() % units.size();
    if (&units[unit].stratum != &stratum) continue;
    Terms terms = units.get_terms(unit);
    if (terms.odd_rows.empty()) continue;
    terms.odd_rows.resize(std::min(max_walk_count, terms.odd_rows.size()));
    for (const core::Parity parity : {even, odd})
      terms.factors[parity].resize(stratum.axes[parity].size(), 2);
    return terms;
  }
}

}  // namespace

TEST_CASE("the walks of each stratum add up to its row sets, on every SIMD target") {
  for (int n = 4; n <= (is_sanitized ? 14 : 16); n += 2) check_strata(n);
}

TEST_CASE("the walks of each stratum add up to its row sets at n = 18 and 20" *
          doctest::test_suite("slow")) {
  check_strata(18);
  CHECK(compute_stratum_sums(20, core::UnitScheme::walks) ==
        compute_stratum_sums(20, core::UnitScheme::row_sets));
}

TEST_CASE("the walks of each stratum add up to its row sets at n = 22" *
          doctest::test_suite("long") * doctest::skip()) {
  // The expected sums were computed with the units of colour-split-1, in four minutes of CPU time.
  const std::vector<Count> sums = compute_stratum_sums(22, core::UnitScheme::walks);
  CHECK(sums ==
        std::vector<Count>{0, 0, 0, 0, 0, 0, 2622295517284, 68702709232, 10475128, 0, 0, 0});
  CHECK(std::accumulate(sums.begin(), sums.end(), Count()) == published_counts[22].total);
}

TEST_CASE("walks are correct under any plan and any division into parts") {
  std::mt19937 random(27);
  int nonzero_count = 0;
  for (int trial = 0; trial < (is_sanitized ? 12 : 48); ++trial) {
    const core::Units units(12 + trial % 4 * 2, core::UnitScheme::walks);
    const Stratum& stratum = units.get_strata()[trial / 4 % 2].stratum;
    const Terms terms = sample_walks(units, stratum, 5, random);
    const Count expected = sum_terms_by_backtracking(terms);
    nonzero_count += expected > 0 ? 1 : 0;
    core::Plan plan = make_random_plan(
        stratum, {random() % 2 == 0 ? core::JoinKind::weighted : core::JoinKind::sparse}, random);
    plan.digit_bits = std::array{1, 3, 13}[trial % 3];
    for (const Simd simd : simd_targets()) {
      INFO("trial ", trial, " on ", simd);
      const auto joiner = core::make_joiner(simd);
      CHECK(sum_terms_by_joins(*joiner, terms, plan) == expected);

      core::PartialSum partial = core::divide_into_parts(terms, {9 + trial, 30});
      const auto add_parts = [&](core::Uint128 sum, int parts) { partial.add_parts(sum, parts); };
      for (bool should_use_joins = true; !partial.is_complete();
           should_use_joins = !should_use_joins) {
        const Terms remaining_terms = partial.get_next_terms(terms);
        should_use_joins ? joiner->sum_terms(remaining_terms, plan, {}, {}, add_parts)
                         : sum_terms_with_backtracking(remaining_terms, {}, add_parts);
      }
      CHECK(core::convert_to_count(partial.sum) == expected);
    }
  }
  CHECK(nonzero_count > (is_sanitized ? 6 : 30));
}

// In one of these terms, white has 77,000 placements and black has 1.
TEST_CASE("counts wider than 15 bits do not overflow in a walk" * doctest::test_suite("slow")) {
  const Stratum stratum(32, 8, with_shifts);
  const auto get_family = [&](LineSet set) {
    const core::Axis& axis = stratum.axes[even];
    return axis.families[std::ranges::find(axis.sets, set) - axis.sets.begin()];
  };
  Terms terms{.stratum = &stratum,
              .even_rows = 0xD907,
              .odd_rows = {{0x85B3, 1}},
              .cells = {get_family(0xC4A7), get_family(0xF00F)},
              .factors = {Columns(12870, 2), Columns(12870, 2)}};
  const auto joiner = core::make_joiner(Simd::automatic);
  const Count walk_sum = sum_terms_by_joins(*joiner, terms, core::choose_plan(terms, 256));

  Stratum row_set_stratum = stratum;
  row_set_stratum.has_walks = false;
  std::swap(row_set_stratum.heavy, row_set_stratum.light);
  terms.stratum = &row_set_stratum;
  CHECK(walk_sum == sum_terms_by_joins(*joiner, terms, core::choose_plan(terms, 256)));
  CHECK(walk_sum > 2 * 77000);
}

TEST_CASE("sampled walks of the largest boards agree with backtracking" *
          doctest::test_suite("slow")) {
  std::mt19937 random(30);
  int nonzero_count = 0;
  for (int n = 24; n <= core::max_split_n; n += 2) {
    const core::Units units(n, core::UnitScheme::walks);
    for (int trial = 0; trial < 3; ++trial) {
      const Stratum& stratum = units.get_strata()[trial % 2].stratum;
      const core::Axis& axis = stratum.axes[even];
      Terms terms = sample_walks(units, stratum, 1, random);
      Terms::OddRows& walk = terms.odd_rows[0];
      if (trial == 2) {
        // `even_rows` is k consecutive rows, the shape whose first cuts lie farthest outside the
        // board.
        const int shift = (n / 2 - stratum.k + 1) / 2;
        terms.even_rows = ((1U << stratum.k) - 1) << shift;
        walk.first_cut = 2 * shift + 1 - core::count_walk_cuts(n, terms.even_rows);
        walk.last_cut = 2 * shift;
      }
      walk.last_cut = std::min(walk.last_cut, walk.first_cut + (n < 28 ? 2 : 1));
      // The last families of `axis` are the smallest, because their sets are periodic around the
      // ring.
      terms.cells = {axis.families[n < 28 ? random() % axis.size() : axis.size() - 3],
                     axis.families[random() % axis.size()]};
      const Count expected = sum_terms_by_backtracking(terms);
      nonzero_count += expected > 0 ? 1 : 0;
      for (const Simd simd : simd_targets()) {
        INFO("n = ", n, ", trial ", trial, " on ", simd);
        CHECK(sum_terms_by_joins(*core::make_joiner(simd), terms, core::choose_plan(terms, 256)) ==
              expected);
      }
    }
  }
  CHECK(nonzero_count >= 11);
}

}  // namespace nqueens::test
