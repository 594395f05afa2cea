// Counts of the solutions that are invariant under a half turn, by units.

#include "tests/api/journal/support.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

Problem make_half_turn_problem(int n, std::optional<Shard> shard = {}) {
  Problem problem{.n = n, .symmetry = Symmetry::half_turn};
  problem.shard = shard;
  return problem;
}

}  // namespace

TEST_CASE(
    "the split engines count half-turn solutions and their classes as the orbit search does") {
  for (int n = 1; n <= 17; ++n) {
    for (const bool is_unique : {false, true}) {
      Problem problem = make_half_turn_problem(n);
      problem.unique = is_unique;
      const Count expected = count(problem, {.engine = Engine::orbits});
      for (const Engine engine : {Engine::split, Engine::split_scalar}) {
        const CountReport report = count_with_report(problem, {.engine = engine});
        CHECK(report.count == expected);
        CHECK(report.unit_scheme == "half-turn-1");
        CHECK(report.checks.published);
      }
    }
  }
  CHECK(count_with_report(make_half_turn_problem(20)).engine == Engine::split);
}

TEST_CASE("half-turn shards resume, merge and add up") {
  const TemporaryJournal first;
  const TemporaryJournal second;
  const Count expected = published_counts[20].half_turn;
  const Count first_sum = first.count_solutions(make_half_turn_problem(20, Shard{0, 2}));
  const MergeReport status = first.get_merge_report();
  CHECK_FALSE(status.count);
  CHECK(status.problem.symmetry == Symmetry::half_turn);
  CHECK(status.fraction == doctest::Approx(0.5).epsilon(0.02));
  CHECK(first_sum + second.count_solutions(make_half_turn_problem(20, Shard{1, 2}),
                                           {.engine = Engine::split_scalar}) ==
        expected);
  CHECK(merge({{first.get_path(), second.get_path()}}).count == expected);
  CHECK(merge({.journals = {first.get_path(), second.get_path()}, .unique = true}).count ==
        count({.n = 20, .unique = true, .symmetry = Symmetry::half_turn},
              {.engine = Engine::orbits}));
  CHECK(first.count_solutions(make_half_turn_problem(20)) == expected);
  CHECK(first.get_merge_report().repeated_units == 0);
}

TEST_CASE("a half-turn journal and a journal of all solutions never mix") {
  const TemporaryJournal symmetric(make_journal_text(make_half_turn_problem(12)));
  const TemporaryJournal plain(make_journal_text({12}));
  check_throws([&] { return symmetric.count_solutions({12}); },
               "with the symmetry half-turn, not for all");
  check_throws([&] { return plain.count_solutions(make_half_turn_problem(12)); },
               "for all solutions");
  check_throws([&] { return merge({{plain.get_path(), symmetric.get_path()}}); }, "half-turn");
  check_throws([&] { return symmetric.count_solutions(make_half_turn_problem(13)); }, "n = 12");
}

TEST_CASE("an audit finds and corrects a wrong half-turn unit") {
  const core::Units units(16, core::UnitScheme::half_turn);
  const TemporaryJournal journal(corrupt_records(units,
                                                 make_journal_text(make_half_turn_problem(16)), 8,
                                                 0, [](std::uint64_t unit) { return unit == 21; }));
  CHECK_THROWS_AS(static_cast<void>(journal.get_merge_report()), WrongTotal);
  const AuditReport report = audit({.journals = {journal.get_path()}, .sample = units.size()});
  REQUIRE(report.wrong.size() == 1);
  CHECK(report.wrong[0].unit == 21);
  CHECK(journal.get_merge_report().count == published_counts[16].half_turn);
}

TEST_CASE("a half-turn count beyond n = 32 has a journal and a projection") {
  const TemporaryJournal journal;
  CHECK(journal.count_solutions(make_half_turn_problem(34, Shard{4000, 8192})) > 0);
  CHECK(journal.get_merge_report().units == 16384);
  CHECK(audit({{journal.get_path()}}, {.engine = Engine::split}).wrong.empty());
  const Projection projection = project(make_half_turn_problem(34), 0.01);
  CHECK(projection.units == 16384);
  CHECK(projection.core_hours > 0);
  CHECK(can_have_journal(make_half_turn_problem(48)));
  check_throws([] { return project(make_half_turn_problem(49)); }, "up to 48");
}

TEST_CASE("the half-turn counts up to n = 29 are the published ones" *
          doctest::test_suite("slow")) {
  for (int n = 23; n <= 29; ++n)
    CHECK(count_with_report(make_half_turn_problem(n)).checks.published);
}

TEST_CASE("the half-turn counts up to n = 32 are the published ones" * doctest::test_suite("long") *
          doctest::skip()) {
  for (int n = 30; n <= 32; ++n)
    CHECK(count_with_report(make_half_turn_problem(n)).checks.published);
}

}  // namespace nqueens::test
