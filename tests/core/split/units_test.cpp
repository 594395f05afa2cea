#include "core/split/units/units.hpp"

#include "parallel/count/split_count.hpp"
#include "tests/core/split/reference.hpp"

namespace nqueens::test {
namespace {

Count compute_unit_value(parallel::SplitCount& split, std::uint64_t unit) {
  const Options options{.threads = 1};
  parallel::Job job(options);
  Count value;
  const auto queue = parallel::make_unit_queue(
      {&unit, 1},
      [&](const core::UnitState& state, int /*processor*/) { value = state.get_result().value; });
  split.evaluate_units(queue, open_processors(job, split.units.get_board().get_board_size(), 0), 1,
                       job);
  return value;
}

}  // namespace

TEST_CASE("a unit has the same value by backtracking and on every SIMD target") {
  for (const core::Units& units : {core::Units(12), core::Units(13), core::Units(14),
                                   core::Units(14, core::UnitScheme::walks)}) {
    for (const Simd simd : simd_targets()) {
      parallel::SplitCount split(units, simd);
      for (std::uint64_t unit = 0; unit < units.size(); ++unit) {
        REQUIRE(compute_unit_value(split, unit) ==
                sum_terms_by_backtracking(units.get_terms(unit)));
      }
    }
  }
}

// The expected values come from a separate program that follows docs/formats.md. A failure means
// that stored units have changed their meaning: fix the code, not the expected values.
TEST_CASE("unit indices and values are stable") {
  const std::vector<std::pair<int, std::vector<std::uint64_t>>> expected_values{
      {8, {72, 20, 0, 0, 0, 0, 0, 0}},
      {9, {128, 48, 32, 96, 0, 0, 40, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}},
      {10, {372, 192, 92, 48, 20, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}},
      {12, {4108, 3784, 2624, 1406, 604, 370, 74, 8, 18, 0, 368, 304, 316, 144, 64, 0,
            8,    0,    0,    0,    0,   0,   0,  0, 0,  0, 0,   0,   0,   0,   0,  0}},
  };
  for (const auto& [n, expected] : expected_values) {
    std::vector<std::uint64_t> actual;
    const core::Units units(n);
    actual.reserve(units.size());
    for (std::uint64_t unit = 0; unit < units.size(); ++unit) {
      actual.push_back(sum_terms_by_backtracking(units.get_terms(unit)).to_uint64());
    }
    CHECK(actual == expected);
  }

  // Each entry holds n, the unit count, a unit index, that unit's even rows, its number of odd row
  // sets, and its first and last odd row set.
  const std::vector<std::array<std::uint64_t, 7>> layouts{
      {19, 527, 175, 0x1b3, 126, 0x1c3, 0x7c},
      {20, 1640, 546, 0x2b3, 36, 0x1c7, 0x1ae},
      {21, 3236, 1078, 0x329, 64, 0x303, 0x1c8},
      {22, 6238, 2079, 0x4d9, 36, 0x2ad, 0x36c},
      {23, 12140, 4046, 0x5d5, 64, 0x707, 0x34e},
      {24, 22211, 7722, 0xe0f, 64, 0xe93, 0xe4b},
      {25, 83601, 27867, 0x5ca, 32, 0xe88, 0xe11},
      {26, 164698, 54912, 0x1c0f, 32, 0x1cc9, 0x6cd},
      {27, 635233, 211744, 0x1e95, 16, 0x1596, 0xb95},
      {28, 1257752, 419991, 0x3c0f, 16, 0x2e3a, 0x3527},
      {29, 2447459, 815819, 0x147a, 16, 0x1833, 0x2c31},
      {30, 19397024, 6467175, 0x780f, 4, 0x5b85, 0x5b86},
      {31, 37701207, 12567069, 0xcaa7, 4, 0x3a55, 0x3a56},
      {32, 75138267, 25046089, 0xdaa5, 4, 0xce5c, 0xe5f},
  };
  for (const auto& expected : layouts) {
    const core::Units units(static_cast<int>(expected[0]));
    const Terms terms = units.get_terms(expected[2]);
    CHECK(expected == std::array<std::uint64_t, 7>{expected[0], units.size(), expected[2],
                                                   terms.even_rows, terms.odd_rows.size(),
                                                   terms.odd_rows.front().rows,
                                                   terms.odd_rows.back().rows});
  }
}

// The expected values come from another separate program that follows docs/formats.md.
TEST_CASE("unit indices and values of the walk scheme are stable") {
  const core::Units small_units(12, core::UnitScheme::walks);
  std::vector<std::uint64_t> actual;
  for (std::uint64_t unit = 0; small_units[unit].stratum.has_walks; ++unit)
    actual.push_back(sum_terms_by_backtracking(small_units.get_terms(unit)).to_uint64());
  CHECK(actual ==
        std::vector<std::uint64_t>{4656, 2357, 4269, 510, 332, 872, 340, 532, 124, 208, 0, 0, 0});

  // Each entry holds n, the unit count, a unit index, that unit's even rows, its walk count, the
  // odd rows of its first walk, and the total weight of its cuts.
  const std::vector<std::array<std::uint64_t, 7>> layouts{
      {20, 788, 63, 0x266, 28, 0x361, 432},           {22, 3812, 707, 0x36c, 13, 0x3d1, 416},
      {24, 14742, 1591, 0x956, 12, 0xbc2, 192},       {26, 61606, 8590, 0x14b3, 23, 0x1aa9, 180},
      {28, 438276, 39160, 0x158e, 11, 0x1197, 264},   {30, 3266317, 469618, 0x2ae6, 3, 0x5d49, 72},
      {32, 15917975, 1022533, 0xd12e, 3, 0xd329, 48},
  };
  for (const auto& expected : layouts) {
    const core::Units units(static_cast<int>(expected[0]), core::UnitScheme::walks);
    const Terms terms = units.get_terms(expected[2]);
    std::uint64_t total_weight = 0;
    for (const Terms::OddRows& walk : terms.odd_rows)
      total_weight += walk.weight * (walk.last_cut - walk.first_cut + 1);
    CHECK(expected == std::array<std::uint64_t, 7>{expected[0], units.size(), expected[2],
                                                   terms.even_rows, terms.odd_rows.size(),
                                                   terms.odd_rows.front().rows, total_weight});
  }
}

TEST_CASE("unit work fractions sum to 1, and are small enough for 256 threads from n = 21") {
  for (const int n : {1, 8, 19, 20, 21, 22, 23}) {
    const parallel::SplitCount split(core::Units(n, get_fastest_scheme(core::Board(n))),
                                     Simd::portable);
    double total = 0;
    for (std::uint64_t unit = 0; unit < split.units.size(); ++unit) {
      total += split.get_work_fraction(unit);
      if (n >= 21) REQUIRE(split.get_work_fraction(unit) < 1.5 / 256);
    }
    CHECK(total == doctest::Approx(1));
  }
}

}  // namespace nqueens::test
