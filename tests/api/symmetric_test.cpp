#include "tests/support/constraints.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

bool is_invariant_under(Symmetry symmetry, Solution columns) {
  const int last_index = static_cast<int>(columns.size()) - 1;
  for (int row = 0; row <= last_index; ++row) {
    if (symmetry == Symmetry::half_turn ? columns[last_index - row] != last_index - columns[row]
                                        : columns[columns[row]] != last_index - row)
      return false;
  }
  return true;
}

Problem make_symmetric_problem(Symmetry symmetry, Problem problem) {
  problem.symmetry = symmetry;
  return problem;
}

}  // namespace

TEST_CASE("the symmetric counts are the published ones") {
  for (int n = 1; n <= (is_sanitized ? 18 : 22); ++n) {
    CHECK(count_with_report(make_symmetric_problem(Symmetry::half_turn, {n})).count ==
          published_counts[n].half_turn);
    CHECK(count_with_report(make_symmetric_problem(Symmetry::quarter_turn, {n})).count ==
          published_counts[n].quarter_turn);
  }
  CHECK(count_with_report(make_symmetric_problem(Symmetry::quarter_turn, {29})).count == 43776);
}

TEST_CASE("symmetric lists are those of a filter over all solutions") {
  std::mt19937 rng(180);
  for (int trial = 0; trial < 39; ++trial) {
    const int n = 1 + trial % (is_sanitized ? 9 : 13);
    Problem problem = make_random_problem(rng, n, 0, trial % 3 == 2 ? 5 : 0);
    problem.unique = trial % 3 == 1;
    const Solutions solutions = solve(problem);
    for (const Symmetry symmetry : {Symmetry::half_turn, Symmetry::quarter_turn}) {
      Columns expected;
      for (const Solution columns : solutions) {
        if (is_invariant_under(symmetry, columns)) expected.append_range(columns);
      }
      CHECK(solve(make_symmetric_problem(symmetry, problem)).columns() == expected);
      CHECK(count_with_report(make_symmetric_problem(symmetry, problem)).count ==
            expected.size() / n);
    }
  }
}

TEST_CASE("symmetric completions are correct for n = 41 to 61") {
  for (const int n : {41, 43, 47, 59, 61}) {
    // For these n, a line of knight's moves through the centre is a symmetric solution.
    Problem problem{n};
    for (int row = 0; row < n; ++row) {
      const int column = (2 * row + (n + 1) / 2) % n;
      if (std::min(row, n - 1 - row) % 6 != 0 || n - 1 - row == row)
        problem.queens.push_back({row, column});
    }
    Columns expected;
    const Solutions solutions = solve(problem);
    for (const Solution columns : solutions) {
      if (is_invariant_under(Symmetry::half_turn, columns)) expected.append_range(columns);
    }
    REQUIRE_FALSE(expected.empty());
    CHECK(solve(make_symmetric_problem(Symmetry::half_turn, problem)).columns() == expected);
  }
}

TEST_CASE("symmetric lists of several tasks are complete and ordered" *
          doctest::test_suite("slow")) {
  for (const auto& [symmetry, n] :
       {std::pair{Symmetry::half_turn, 21}, {Symmetry::quarter_turn, 36}}) {
    const Solutions solutions(n, solve(make_symmetric_problem(symmetry, {n})).columns());
    CHECK(solutions.size() ==
          (n == 21 ? published_counts[21].half_turn
                   : count_with_report(make_symmetric_problem(symmetry, {n})).count));
    bool is_correct = true;
    for (std::size_t index = 1; index < solutions.size(); ++index) {
      is_correct &= std::ranges::lexicographical_compare(solutions[index - 1], solutions[index]);
      if (index % 1000 == 0)
        is_correct &= is_invariant_under(symmetry, solutions[index]) &&
                      is_valid_solution({n}, solutions[index]);
    }
    CHECK(is_correct);
  }
}

TEST_CASE("the symmetry classes of sizes 2, 4 and 8 add up to the total") {
  for (int n = 2; n <= 14; ++n) {
    for (const bool is_unique : {false, true}) {
      const SymmetryClasses classes =
          count_with_report({n, is_unique}, {.check = !is_unique}).classes.value();
      CHECK(classes.half_turn == published_counts[n].half_turn);
      CHECK(2 * classes.of_two.low() + 4 * classes.of_four.low() + 8 * classes.of_eight.low() ==
            published_counts[n].total);
    }
  }
  CHECK(count_with_report({8, true}, {.engine = Engine::line_flags}).classes->of_eight == 11);
  CHECK(count_with_report(make_symmetric_problem(Symmetry::half_turn, {8})).engine ==
        Engine::orbits);
}

}  // namespace nqueens::test
