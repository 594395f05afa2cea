// Compares the dense and sparse joins with backtracking, for every kind of plan and SIMD target.

#include "core/split/join/joiner.hpp"
#include "core/split/plan/bundles.hpp"
#include "core/split/plan/planner.hpp"
#include "tests/core/split/reference.hpp"

namespace nqueens::test {
namespace {

using core::JoinKind;
using core::JoinPlan;
using core::Plan;

constexpr JoinPlan dense{JoinKind::weighted};
constexpr JoinPlan sparse{JoinKind::sparse};

void check_joins(const Terms& terms, const Plan& plan, Count expected) {
  for (const Simd simd : simd_targets()) {
    INFO("n = ", terms.stratum->n, ", k = ", terms.stratum->k, " on ", simd, ", depths ",
         plan.light.depth, " and ", plan.heavy.depth);
    const auto joiner = core::make_joiner(simd);
    CHECK(joiner->get_simd_target() == simd);
    CHECK(sum_terms_by_joins(*joiner, terms, plan) == expected);
    // A stored probe list covers every cell and indexes every prefix, so it is tested only for
    // small n and depths.
    if (terms.stratum->n <= 19 && plan.light.depth <= 4 && plan.heavy.depth <= 4) {
      const auto get_probes = [](Colour, LineSet, core::BusyPolicy, const auto& make_probes) {
        return make_probes();
      };
      CHECK(sum_terms_by_joins(*joiner, terms, plan, get_probes) == expected);
    }
  }
}

void check_random_plans(JoinPlan heavy) {
  std::mt19937 random(2026);
  int nonzero_count = 0;
  for (int n = 1; n <= (is_sanitized ? 16 : 19); ++n) {
    for (int k = 0; k <= n / 2; ++k) {
      const Stratum stratum(n, k, Stratum::Symmetry::ignored);
      const Terms terms = make_random_terms(stratum, 60, 3, random);
      const Count expected = sum_terms_by_backtracking(terms);
      nonzero_count += expected > 0 ? 1 : 0;
      check_joins(terms, make_random_plan(stratum, heavy, random), expected);
    }
  }
  CHECK(nonzero_count > (is_sanitized ? 15 : 25));
}

}  // namespace

TEST_CASE("the dense join is correct under any plan") { check_random_plans(dense); }

TEST_CASE("the sparse join is correct under any plan") { check_random_plans(sparse); }

TEST_CASE("probes from the suffix index use only open squares") {
  std::mt19937 random(24);
  int nonzero_count = 0;
  for (int trial = 0; trial < (is_sanitized ? 8 : 40); ++trial) {
    const int n = 14 + trial % 6;
    core::Board board(n);
    for (int blocked_count = 0; blocked_count < n; ++blocked_count)
      board.close_squares(static_cast<int>(random() % n),
                          core::make_bit(static_cast<int>(random() % n)));
    if (trial % 2 == 1)
      board.place_queen(trial % n, std::countr_zero(board.get_open_columns(trial % n)));
    const Stratum stratum(core::FreeBoard(board), n / 4 + trial % 3 - 1,
                          Stratum::Symmetry::ignored);
    const Terms terms = make_random_terms(stratum, 60, 3, random);
    Plan plan = make_random_plan(stratum, trial % 4 < 2 ? dense : sparse, random);
    for (const Colour colour : {Colour::white, Colour::black}) {
      JoinPlan& join = colour == stratum.heavy ? plan.heavy : plan.light;
      const int queen_count = stratum.get_queen_count(colour, odd);
      join.depth =
          std::max(1, queen_count - 1 - static_cast<int>(random() % JoinPlan::max_indexed_queens));
      join = join.fit_to_queen_count(queen_count);
      CHECK((queen_count < 2 || join.has_suffix_index(queen_count)));
    }
    const Count expected = sum_terms_by_backtracking(terms);
    nonzero_count += expected > 0 ? 1 : 0;
    check_joins(terms, plan, expected);
  }
  CHECK(nonzero_count > (is_sanitized ? 2 : 20));
}

TEST_CASE("row sets that share a pass over the tiles keep their own weights, digits and bounds") {
  std::mt19937 random(16);
  int bundled_count = 0;
  for (const auto& [n, k] : {std::pair{14, 4}, {15, 2}, {16, 4}, {16, 5}, {17, 3}, {18, 6}}) {
    const Stratum stratum(n, k, Stratum::Symmetry::ignored);
    for (const JoinPlan heavy : {dense, sparse}) {
      Terms terms = make_random_terms(stratum, 50, 0, random);
      assign_similar_row_sets(terms, 7, random);
      Plan plan = make_random_plan(stratum, heavy, random);
      plan.heavy.depth = 2;
      plan.heavy.bundle_size = 4;
      plan.light.bundle_size = 3;
      plan.heavy = plan.heavy.fit_to_queen_count(stratum.get_queen_count(stratum.heavy, odd));
      plan.digit_bits = random() % 2 == 0 ? 2 : 13;
      const Count expected = sum_terms_by_backtracking(terms);
      bundled_count += expected > 0 && core::make_bundles(terms, plan.heavy).size() <= 3 ? 1 : 0;
      check_joins(terms, plan, expected);
    }
  }
  CHECK(bundled_count >= 6);
}

TEST_CASE("a joiner can be reused with different plans") {
  std::mt19937 random(3);
  const Stratum stratum(18, 6, Stratum::Symmetry::ignored);
  const Terms terms = make_random_terms(stratum, 84, 2, random);
  const Count expected = sum_terms_by_backtracking(terms);
  REQUIRE(expected > 0);
  const auto joiner = core::make_joiner(Simd::automatic);
  for (const JoinPlan heavy : {dense, dense, sparse, sparse, dense, sparse, dense}) {
    const Plan plan = make_random_plan(stratum, heavy, random);
    CHECK(sum_terms_by_joins(*joiner, terms, plan) == expected);
  }
}

TEST_CASE("both joins are correct on a few cells of each large board") {
  std::mt19937 random(32);
  for (int n = 20; n <= (is_sanitized ? 25 : core::max_split_n); ++n) {
    const Stratum stratum(n, (n + 1) / 4, Stratum::Symmetry::ignored);
    const Terms terms = make_random_terms(stratum, n < 29 ? 4 : 2, 1, random);
    const Count expected = sum_terms_by_backtracking(terms);
    CHECK(expected > 0);
    const JoinPlan heavy = std::array{dense, sparse}[n / 2 % 2];
    check_joins(terms, make_random_plan(stratum, heavy, random), expected);
  }
}

TEST_CASE("the chosen plans are correct on a strip of cells of the largest boards" *
          doctest::test_suite("slow")) {
  std::mt19937 random(29);
  for (const auto& [n, k] : {std::pair{29, 5}, {29, 8}, {30, 9}, {31, 7}, {32, 9}}) {
    const Stratum stratum(n, k, Stratum::Symmetry::ignored);
    Terms terms = make_random_terms(stratum, 200, 1, random);
    terms.cells[even].begin = terms.cells[even].end - 2;
    const Count expected = sum_terms_by_backtracking(terms);
    CHECK(expected > 0);
    check_joins(terms, core::choose_plan(terms, 256), expected);
  }
}

TEST_CASE("counts too large for one weight take several digits") {
  std::mt19937 random(13);
  const Stratum stratum(18, 5, Stratum::Symmetry::ignored);
  const Terms terms = make_random_terms(stratum, 40, 2, random);
  const Count expected = sum_terms_by_backtracking(terms);
  REQUIRE(expected > 0);
  for (const int digit_bits : {1, 2, 3}) {
    for (const JoinPlan heavy : {dense, sparse}) {
      Plan plan = make_random_plan(stratum, heavy, random);
      plan.digit_bits = digit_bits;
      check_joins(terms, plan, expected);
    }
  }
}

// White has 1 placement and black has 77,000, which exceeds the range of a weight and twice the
// range of a matrix entry.
TEST_CASE("the cells of the largest board overflow no counter") {
  const Stratum stratum(32, 8, Stratum::Symmetry::ignored);
  const auto get_cell_range = [&](core::Parity parity, LineSet set) {
    const std::vector<LineSet>& sets = stratum.axes[parity].sets;
    const auto cell = static_cast<int>(std::ranges::find(sets, set) - sets.begin());
    return core::CellRange{cell, cell + 1};
  };
  const Terms terms{.stratum = &stratum,
                    .even_rows = 0x26F8,
                    .odd_rows = {{0x7A4C, 1}},
                    .cells = {get_cell_range(even, 0x0FF0), get_cell_range(odd, 0x1ADC)},
                    .factors = {Columns(12870, 4), Columns(12870, 4)}};
  const Count expected = sum_terms_by_backtracking(terms);
  CHECK(expected == Count(std::uint64_t{4} * 77000));
  for (const JoinPlan heavy : {dense, sparse}) {
    const Plan plan{.light = JoinPlan{JoinKind::counting}.fit_to_queen_count(8),
                    .heavy = heavy.fit_to_queen_count(8),
                    .slice_cells = {1, 1}};
    check_joins(terms, plan, expected);
  }
}

}  // namespace nqueens::test
