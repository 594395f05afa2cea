#include "tests/api/journal/support.hpp"

namespace nqueens::test {
namespace {

const Problem constrained_problem_12{.n = 12, .queens = {{2, 5}}, .blocked = {{0, 0}, {7, 7}}};

}  // namespace

TEST_CASE("a half-complete journal of a constrained board resumes to the correct count") {
  const TemporaryJournal journal(read_file(NQUEENS_FIXTURES "/half-of-marked-12.v2.journal"));
  const MergeReport partial_report = journal.get_merge_report();
  CHECK(partial_report.units_done > 0);
  CHECK_FALSE(partial_report.count);
  CHECK(audit({{journal.get_path()}, 1000}).wrong.empty());
  CHECK(journal.count_solutions(constrained_problem_12) ==
        count(constrained_problem_12, {.engine = Engine::dfs}));
  CHECK_FALSE(journal.get_merge_report().checks.published);
}

TEST_CASE("a journal accepts equivalent constraints and rejects other boards") {
  const TemporaryJournal journal(make_journal_text(constrained_problem_12));
  const Problem recorded_problem = merge({{journal.get_path()}}).problem;
  CHECK(recorded_problem.queens == constrained_problem_12.queens);
  CHECK(recorded_problem.blocked == constrained_problem_12.blocked);

  Problem equivalent_problem = constrained_problem_12;
  equivalent_problem.blocked.push_back({3, 5});  // The given queen already attacks this square.
  CHECK(journal.count_solutions(equivalent_problem) == journal.get_merge_report().count);

  const std::string original_text = journal.read_text();
  check_throws([&] { return journal.count_solutions({12}); }, "not for the empty one");
  check_throws([&] { return journal.count_solutions({.n = 12, .queens = {{2, 5}}}); },
               "other given queens");
  CHECK(journal.read_text() == original_text);
  const TemporaryJournal unconstrained_journal(make_journal_text({12}));
  check_throws([&] { return unconstrained_journal.count_solutions(constrained_problem_12); },
               "for the empty board");
  check_throws([&] { return merge({{unconstrained_journal.get_path(), journal.get_path()}}); },
               "with constraints");
}

TEST_CASE("a truncated header with constraints is rewritten, and a corrupt one is rejected") {
  const std::string header = split_journal_lines(make_journal_text(constrained_problem_12))[0];
  const Count expected = count(constrained_problem_12);
  for (std::size_t size = 0; size < header.size(); size += 5)
    CHECK(TemporaryJournal(header.substr(0, size)).count_solutions(constrained_problem_12) ==
          expected);
  std::string altered_header = header;
  altered_header[header.find("open=") + 5] ^= 1;
  check_throws([&] { return TemporaryJournal(altered_header).get_merge_report(); }, "corrupt");
}

TEST_CASE("a trivially unsolvable board has a journal that merges to 0") {
  const TemporaryJournal journal;
  CHECK(journal.count_solutions({.n = 8, .queens = {{0, 0}, {1, 1}}}) == 0);
  CHECK(journal.get_merge_report().count == 0);
}

}  // namespace nqueens::test
