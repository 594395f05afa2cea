// Tests counts whose journals use a different unit scheme from that of a new count.

#include "tests/api/journal/support.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

// A separate program generated both version 3 fixtures from docs/formats.md.
std::string read_v3_journal_fixture() {
  return read_file(NQUEENS_FIXTURES "/half-of-12.v3.journal");
}
std::string read_v3_checkpoints_fixture() {
  return read_file(NQUEENS_FIXTURES "/half-of-12.v3.checkpoints");
}

}  // namespace

TEST_CASE("the journal and checkpoints of version 3 resume on any engine, merge and are audited") {
  for (const Options& options : make_split_engine_options()) {
    const TemporaryJournal journal(read_v3_journal_fixture());
    journal.write_checkpoints(read_v3_checkpoints_fixture());
    CHECK_FALSE(journal.get_merge_report().count);
    const CountReport report =
        count_with_report({.n = 12}, make_journal_options(journal.get_path(), options));
    CHECK(report.count == published_counts[12].total);
    CHECK(report.unit_scheme == "colour-split-2");
    CHECK(report.core_seconds > 1000);  // The checkpoint records 1000 s.
    CHECK(journal.get_merge_report().count == published_counts[12].total);
    CHECK(audit({{journal.get_path()}, 1000}).wrong.empty());
  }
}

TEST_CASE("an unknown record is preserved in version 3 and rejected in version 1") {
  const TemporaryJournal journal(read_v3_journal_fixture());
  static_cast<void>(merge({.journals = {journal.get_path()}, .output = journal.get_path()}));
  CHECK(journal.read_text() == read_v3_journal_fixture());

  const io::JournalCodec v1_lines({io::JournalCodec::kind, core::Units(12), 1}, 32);
  journal.write_text(v1_lines.get_header() + '\n' +
                     v1_lines.format_line(io::UnknownRecord{"remark"}) + '\n');
  check_throws([&] { return journal.get_merge_report(); }, "line 2");
}

TEST_CASE("a count uses the unit scheme of its journal or of Options::done") {
  const Problem shard_problem{.n = 20, .shard = Shard{99'999, 100'000}};
  const std::string header = io::JournalCodec(core::Units(20)).get_header() + '\n';
  REQUIRE(header.starts_with("nqueens-journal 3 n=20 units=colour-split-1:1640 "));
  const TemporaryJournal old_scheme_journal(header);
  const TemporaryJournal empty_journal;
  const auto get_unit_scheme = [&](const Options& options) {
    return count_with_report(shard_problem, options).unit_scheme;
  };
  CHECK(get_unit_scheme({.done = {empty_journal.get_path()}}) == "colour-split-2");
  CHECK(get_unit_scheme({.journal = old_scheme_journal.get_path()}) == "colour-split-1");
  CHECK(get_unit_scheme({.done = {empty_journal.get_path(), old_scheme_journal.get_path()}}) ==
        "colour-split-1");
  CHECK(get_unit_scheme({.journal = empty_journal.get_path(),
                         .done = {empty_journal.get_path(), old_scheme_journal.get_path()}}) ==
        "colour-split-1");
  CHECK(empty_journal.read_text().starts_with(header));
}

TEST_CASE("mixing unit schemes is rejected, and the journals are unchanged") {
  const std::string text = make_journal_text({.n = 12, .shard = Shard{0, 2}});
  const TemporaryJournal row_set_journal(text);
  const TemporaryJournal walk_journal(read_v3_journal_fixture());
  const std::string expected_message = "with the units colour-split-2, which never add up";
  check_throws([&] { return merge({{row_set_journal.get_path(), walk_journal.get_path()}}); },
               expected_message);
  check_throws([&] { return audit({{row_set_journal.get_path(), walk_journal.get_path()}}); },
               expected_message);
  check_throws(
      [&] { return TemporaryJournal(text + read_v3_journal_fixture()).get_merge_report(); },
      expected_message);
  check_throws(
      [&] {
        return count_with_report(
            {.n = 12}, {.journal = walk_journal.get_path(), .done = {row_set_journal.get_path()}});
      },
      expected_message);
  row_set_journal.write_checkpoints(read_v3_checkpoints_fixture());
  check_throws([&] { return row_set_journal.count_solutions({.n = 12}); }, expected_message);
  CHECK(row_set_journal.read_text() == text);
  CHECK(walk_journal.read_text() == read_v3_journal_fixture());
}

}  // namespace nqueens::test
