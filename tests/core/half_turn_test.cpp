// The counters of the solutions that are invariant under a half turn, and their units.

#include <random>

#include "core/half_turn/counter.hpp"
#include "core/split/units/shards.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

namespace half_turn = core::half_turn;

Count evaluate_half_turn_unit(half_turn::Counter& counter, int n, std::uint64_t unit) {
  core::Uint128 sum = 0;
  for (const half_turn::RowSet& row_set : half_turn::list_row_sets(n, unit))
    sum += counter.count_row_set(row_set, {});
  return core::convert_to_count(sum);
}

// Returns a board that is invariant under both reflections, in which a square is closed with
// probability 1 - `density`.
core::Board make_reflected_board(int n, double density, std::mt19937& random) {
  core::Board board(n);
  for (int row = 0; row < n / 2; ++row) {
    for (int column = 0; column < n / 2; ++column) {
      if (static_cast<double>(random() % 1000) < 1000 * density) continue;
      for (const int image_row : {row, n - 1 - row})
        board.close_squares(image_row, core::make_bit(column) | core::make_bit(n - 1 - column));
    }
  }
  return board;
}

// Counts the solutions of `board` with the rows `white_rows` by Engine::orbits.
Count count_row_set_by_orbits(const core::Board& board, half_turn::PairSet white_rows) {
  const int n = board.get_board_size();
  const auto is_white_row = [&](int row) {
    return 2 * row + 1 == n || (white_rows >> std::min(row, n - 1 - row) & 1) != 0;
  };
  Problem problem{.n = n, .symmetry = Symmetry::half_turn};
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) {
      if (!board.is_open(row, column) || ((row + column) % 2 == 0) != is_white_row(row))
        problem.blocked.push_back({row, column});
    }
  }
  return count(problem, {.engine = Engine::orbits});
}

}  // namespace

TEST_CASE(
    "both half-turn counters agree on every unit, and the units add up to the published count") {
  for (int n = 1; n <= (is_sanitized ? 17 : 22); ++n) {
    const core::Board board(n);
    std::vector<Count> expected(half_turn::count_units(n));
    const auto reference = half_turn::make_backtracking_counter(board);
    for (std::uint64_t unit = 0; unit < expected.size(); ++unit)
      expected[unit] = evaluate_half_turn_unit(*reference, n, unit);
    CHECK(std::ranges::fold_left(expected, Count(), std::plus()) == published_counts[n].half_turn);
    for (const Simd simd : simd_targets()) {
      INFO("n = ", n, " on ", simd);
      const auto counter = half_turn::make_batch_counter(board, simd);
      std::vector<Count> actual(expected.size());
      for (std::uint64_t unit = 0; unit < expected.size(); ++unit)
        actual[unit] = evaluate_half_turn_unit(*counter, n, unit);
      CHECK(actual == expected);
    }
  }
}

TEST_CASE("half-turn row sets of the largest boards agree with the orbit search" *
          doctest::test_suite("slow")) {
  std::mt19937 random(180);
  for (const int n : {33, 34, 39, 42, 47, 48}) {
    // Sparse boards keep the orbit search short, but many of their row sets have no solution.
    core::Board board(n);
    half_turn::RowSet row_set{};
    Count expected = 0;
    while (expected == 0) {
      const auto row_sets = half_turn::list_row_sets(n, random() % half_turn::count_units(n));
      if (row_sets.empty()) continue;
      row_set = row_sets[0];
      board = make_reflected_board(n, 13.0 / n, random);
      expected = count_row_set_by_orbits(board, row_set.white_rows);
    }
    row_set.weights.fill(1);
    for (const Simd simd : simd_targets()) {
      INFO("n = ", n, " on ", simd);
      const auto counter = half_turn::make_batch_counter(board, simd);
      CHECK(core::convert_to_count(counter->count_row_set(row_set, {})) == expected);
    }
  }
}

TEST_CASE("both half-turn counters agree on a unit of large empty boards" *
          doctest::test_suite("slow")) {
  for (const auto& [n, unit] : {std::pair{33, 0x1A6C}, {34, 0x2B35}, {35, 0x5C9A}, {36, 0x6D24}}) {
    const core::Board board(n);
    const Count expected =
        evaluate_half_turn_unit(*half_turn::make_backtracking_counter(board), n, unit);
    CHECK(expected > 0);
    for (const Simd simd : simd_targets())
      CHECK(evaluate_half_turn_unit(*half_turn::make_batch_counter(board, simd), n, unit) ==
            expected);
  }
}

TEST_CASE("the half-turn units keep their values and shards") {
  for (const auto& [n, expected_digest] :
       {std::pair<int, std::uint64_t>{16, 7690986606853647895U}, {19, 8325085897265354449U}}) {
    const core::Units units(n, core::UnitScheme::half_turn);
    const auto counter = half_turn::make_batch_counter(units.get_board(), Simd::automatic);
    std::uint64_t digest = 0;
    core::assign_units_to_shards(units, 5, core::ignore_poll, [&](std::uint64_t unit, int shard) {
      digest = digest * 1000003 + evaluate_half_turn_unit(*counter, n, unit).low() * 5 + shard;
    });
    CHECK(digest == expected_digest);
  }
}

}  // namespace nqueens::test
