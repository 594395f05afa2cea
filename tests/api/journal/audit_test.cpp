#include <numeric>

#include "core/board/constraints.hpp"
#include "parallel/count/split_count.hpp"
#include "tests/api/journal/support.hpp"

namespace nqueens::test {
namespace {

std::string make_shard_journal_text(int n, int index, int shard_count,
                                    const std::string& label = "") {
  const TemporaryJournal journal;
  static_cast<void>(
      journal.count_solutions({.n = n, .shard = Shard{index, shard_count}}, {.label = label}));
  return journal.read_text();
}

// Corrupts every unit record, as a faulty machine would.
std::string corrupt_all_unit_records(int n, std::string text) {
  for (std::uint64_t unit = 0; unit < core::Units(n).size(); ++unit)
    text = corrupt_unit_record(n, text, unit, 8);
  return text;
}

}  // namespace

TEST_CASE("a recorded audit resolves a conflict, and unaffected shards can be counted meanwhile") {
  const TemporaryJournal valid_journal(make_shard_journal_text(12, 0, 2));
  const TemporaryJournal corrupt_journal(
      corrupt_unit_record(12, make_shard_journal_text(12, 0, 2, "node 7"), 0, 8));
  const TemporaryJournal remaining_journal;
  const std::vector disputed_paths{valid_journal.get_path(), corrupt_journal.get_path()};
  CHECK(remaining_journal.count_solutions({.n = 12, .shard = Shard{1, 2}},
                                          {.done = disputed_paths}) ==
        count({.n = 12, .shard = Shard{1, 2}}));
  check_throws<Mismatch>([&] { return count(12, {.done = disputed_paths}); }, "audit the journals");

  const TemporaryJournal audit_journal;
  const AuditReport report = audit({disputed_paths, 1}, {.journal = audit_journal.get_path()});
  REQUIRE(report.wrong.size() == 1);
  CHECK(report.wrong[0].unit == 0);
  CHECK(report.wrong[0].journal == corrupt_journal.get_path());
  CHECK(report.wrong[0].by.label == "node 7");
  CHECK(report.disputed.empty());
  const TemporaryJournal merged_journal;
  CHECK(merge({.journals = {merged_journal.get_path(), audit_journal.get_path(),
                            corrupt_journal.get_path(), valid_journal.get_path(),
                            remaining_journal.get_path()},
               .output = merged_journal.get_path()})
            .count == 14200);
  CHECK(merged_journal.get_merge_report().count == 14200);
  CHECK(merged_journal.count_solutions({.n = 12}) == 14200);
}

TEST_CASE("an audit covers every run and recomputes all units of a faulty one") {
  constexpr int shard_count = 24;
  const std::array<TemporaryJournal, shard_count> shard_journals;
  std::vector<std::filesystem::path> paths;
  for (int index = 0; index < shard_count; ++index) {
    const std::string text = make_shard_journal_text(13, index, shard_count);
    shard_journals[index].write_text(index == 5 ? corrupt_all_unit_records(13, text) : text);
    paths.push_back(shard_journals[index].get_path());
  }
  for (const Engine engine : {Engine::automatic, Engine::split}) {
    const TemporaryJournal audit_journal;
    const AuditReport report =
        audit({paths, 1}, {.engine = engine, .journal = audit_journal.get_path()});
    CHECK(report.runs_audited == shard_count);
    CHECK(report.wrong.size() == shard_journals[5].get_merge_report().units_done);
    paths.push_back(audit_journal.get_path());
    CHECK(merge({paths}).count == 73712);
    paths.pop_back();
  }
}

TEST_CASE("the other units of a faulty run are missing until they are recounted") {
  const TemporaryJournal journal(corrupt_unit_record(12, make_journal_text({.n = 12}), 3, 8));
  CHECK(audit({.journals = {journal.get_path()}, .sample = 1, .units = {3}, .shard = {1, 4}},
              {.journal = journal.get_path()})
            .wrong.size() == 1);
  const MergeReport report = journal.get_merge_report();
  CHECK_FALSE(report.count);
  CHECK(report.suspect_units == 32 - report.units_done);
  CHECK(journal.count_solutions({.n = 12}) == 14200);
  CHECK(journal.get_merge_report().count == 14200);
}

TEST_CASE("a second audit overrides an incorrect audit record") {
  const TemporaryJournal journal(make_journal_text({.n = 8}));
  const io::JournalCodec lines{core::Units(8)};
  journal.write_text(journal.read_text() + lines.format_line(io::RunSwitchRecord{"other"}) + '\n' +
                     lines.format_line(io::AuditRecord{{0, 5}}) + '\n');
  CHECK_THROWS_AS(static_cast<void>(journal.get_merge_report()), Mismatch);
  CHECK(audit({.journals = {journal.get_path()}, .sample = 1, .shard = {1, 2}}).disputed.empty());
  const AuditReport report = audit({{journal.get_path()}, 1}, {.journal = journal.get_path()});
  REQUIRE(report.wrong.size() == 1);
  CHECK(report.wrong[0].recorded == 5);
  CHECK(journal.get_merge_report().count == 92);
}

TEST_CASE("the units of a faulty run do not count towards the sample size") {
  const TemporaryJournal valid_journal(make_shard_journal_text(13, 0, 2));
  const TemporaryJournal corrupt_journal(
      corrupt_all_unit_records(13, make_shard_journal_text(13, 1, 2)));
  const TemporaryJournal audit_journal;
  static_cast<void>(audit({{valid_journal.get_path(), corrupt_journal.get_path()}, 1},
                          {.journal = audit_journal.get_path()}));
  CHECK(
      audit({{valid_journal.get_path(), corrupt_journal.get_path(), audit_journal.get_path()}, 11})
          .audited.size() == 10 + 1);  // The extra unit rechecks the earlier audit's verdict.
}

TEST_CASE("audits resume, accumulate and can be sharded") {
  const TemporaryJournal journal(make_journal_text({.n = 13}));
  const std::array<TemporaryJournal, 3> audit_journals;
  std::vector paths{journal.get_path()};
  for (int index = 0; index < 3; ++index) {
    const Audit shard_audit{
        .journals = {journal.get_path()}, .sample = 9, .seed = 1, .shard = {index, 3}};
    CHECK(audit(shard_audit, {.journal = audit_journals[index].get_path()}).audited.size() == 3);
    paths.push_back(audit_journals[index].get_path());
  }
  const AuditReport repeated_report = audit({paths, 8});
  CHECK(repeated_report.audited.empty());
  const AuditReport extended_report = audit({paths, 30});
  CHECK(extended_report.audited.size() == 30 - repeated_report.units_audited);
  // With one run, 30 correct units bound the incorrect fraction of the others by 1 - 0.05^(1/30).
  CHECK(extended_report.most_undetected ==
        doctest::Approx(0.095 * static_cast<double>(extended_report.units_recorded - 30))
            .epsilon(0.4));
  CHECK(audit({paths, 1000}).most_undetected == 0);
  check_throws([&] { return audit({.journals = paths, .units = {9999}}); },
               "no record of unit 9999");
}

TEST_CASE("an audit by the joins uses different plans from a count") {
  parallel::SplitCount split(core::Units(18), Simd::automatic);
  const core::Terms terms = split.units.get_terms(0);
  const core::Plan default_plan = split.get_plan(0, terms);
  split.uses_alternative_plans = true;
  CHECK(split.get_plan(0, terms).heavy.depth != default_plan.heavy.depth);
  CHECK(split.get_plan(0, terms).light.depth != default_plan.light.depth);
}

TEST_CASE("a label with special characters round-trips through a merged journal") {
  const std::string label = "a b%41\nunit 0 1 \"\xC3\xA9\xFF";
  const TemporaryJournal journal(make_shard_journal_text(8, 0, 1, label));
  CHECK(merge({.journals = {journal.get_path()}, .output = journal.get_path()}).count == 92);
  const Provenance provenance = journal.get_merge_report().provenance.at(0);
  CHECK(provenance.label == label);
  CHECK(provenance.cpu == count_with_report({.n = 8}).provenance[0].cpu);
  check_throws([] { return count(8, {.label = std::string(201, 'x')}); }, "200 bytes");
}

TEST_CASE("the sum of each stratum matches the listed solutions") {
  for (const Problem& problem : {Problem{.n = 1},
                                 {.n = 8},
                                 {.n = 9},
                                 {.n = 10},
                                 {.n = 10, .queens = {{1, 3}}, .blocked = {{4, 4}}}}) {
    std::vector<Count> expected(problem.n / 2 + 1);
    for (const Solution columns : solve(problem)) {
      int k = 0;
      for (int row = 1; row < problem.n; row += 2) k += columns[row] % 2;
      expected[k] += 1;
    }
    CHECK(TemporaryJournal(make_journal_text(problem)).get_merge_report().strata == expected);
  }
}

TEST_CASE("WrongTotal has the record of the rejected total, with or without a published count") {
  for (const Problem& problem : {Problem{.n = 12}, {.n = 12, .blocked = {{5, 5}}}}) {
    const TemporaryJournal journal(make_journal_text(problem));
    const Count expected_total = journal.get_merge_report().count.value();
    const io::JournalCodec lines{core::Units(core::make_board(problem))};
    std::vector<std::string> text = split_journal_lines(journal.read_text());
    auto record =
        std::get<core::UnitResult>(*lines.parse_line(text[2].substr(0, text[2].size() - 1)));
    record.value += 80'000;
    text[2] = lines.format_line(record) + '\n';
    journal.write_text(std::accumulate(text.begin(), text.end(), std::string()));
    Count rejected_total;
    try {
      static_cast<void>(journal.get_merge_report());
    } catch (const WrongTotal& error) {
      rejected_total =
          std::accumulate(error.record.strata.begin(), error.record.strata.end(), Count());
    }
    CHECK(rejected_total == expected_total + 80'000);
  }
}

}  // namespace nqueens::test
