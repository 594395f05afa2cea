#include "core/split/units/parts.hpp"

#include "core/split/join/joiner.hpp"
#include "core/split/plan/planner.hpp"
#include "tests/core/split/reference.hpp"

namespace nqueens::test {

TEST_CASE("a sum can stop after any part and resume by the joins or backtracking") {
  std::mt19937 random(7);
  const Stratum stratum(15, 3, Stratum::Symmetry::ignored);
  const Terms terms = make_random_terms(stratum, 30, 3, random);
  const Count expected = sum_terms_by_backtracking(terms);
  REQUIRE(expected > 0);

  const auto joiner = core::make_joiner(Simd::automatic);
  const core::Plan plan = core::choose_plan(terms, joiner->get_tile_width());
  for (const int parts_per_call : {1, 2, 4, 1000}) {
    core::PartialSum partial = core::divide_into_parts(terms, {8, 11});
    REQUIRE(partial.part_count > 12);
    for (bool should_use_joins = true; partial.parts_done < partial.part_count;
         should_use_joins = !should_use_joins) {
      std::stop_source stop;
      const int stop_part = std::min(partial.part_count, partial.parts_done + parts_per_call);
      const auto add_parts = [&](core::Uint128 sum, int parts) {
        partial.add_parts(sum, parts);
        if (partial.parts_done == stop_part) stop.request_stop();
      };
      while (!stop.stop_requested()) {
        const Terms remaining_terms = partial.get_next_terms(terms);
        if (should_use_joins) {
          joiner->sum_terms(remaining_terms, plan, {}, stop.get_token(), add_parts);
        } else {
          core::sum_terms_with_backtracking(remaining_terms, stop.get_token(), add_parts);
        }
      }
      REQUIRE(partial.parts_done == stop_part);
    }
    CHECK(core::convert_to_count(partial.sum) == expected);
  }
}

TEST_CASE("the parts of a bundle finish together, and a sum can resume inside a bundle") {
  std::mt19937 random(8);
  const Stratum stratum(16, 5, Stratum::Symmetry::ignored);
  Terms terms = make_random_terms(stratum, 56, 0, random);
  terms.odd_rows = {{0x1F, 1}, {0x3E, 2}, {0x5E, 3}, {0x9E, 4}, {0x5D, 5}};
  const auto joiner = core::make_joiner(Simd::automatic);
  core::Plan plan = core::choose_plan(terms, joiner->get_tile_width());
  plan.heavy = {.depth = 1, .bundle_size = 3};

  Terms first_terms = terms;
  first_terms.odd_rows.resize(1);
  core::PartialSum partial = core::divide_into_parts(terms, {56, 56});
  partial.add_parts(core::convert_to_uint128(sum_terms_by_backtracking(first_terms)), 1);
  std::vector<int> step_ends;
  joiner->sum_terms(partial.get_next_terms(terms), plan, {}, {}, [&](core::Uint128 sum, int parts) {
    partial.add_parts(sum, parts);
    step_ends.push_back(partial.parts_done);
  });
  CHECK(step_ends == std::vector{4, 5});
  CHECK(partial.sum > 0);
  CHECK(core::convert_to_count(partial.sum) == sum_terms_by_backtracking(terms));
}

}  // namespace nqueens::test
