#include "tests/api/journal/support.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

std::string make_n12_shard_journal(int index, int shard_count) {
  return make_journal_text({.n = 12, .shard = Shard{index, shard_count}});
}

}  // namespace

TEST_CASE("the shard sums add up to the total") {
  for (const int shard_count : {1, 2, 3, 7, 50}) {
    Count total;
    for (int index = 0; index < shard_count; ++index) {
      total += count({.n = 12, .shard = Shard{index, shard_count}});
    }
    CHECK(total == published_counts[12].total);
  }
  check_throws([] { return count({.n = 8, .shard = Shard{2, 2}}); }, "the shard is 2/2");
  check_throws([] { return count({.n = 8, .unique = true, .shard = Shard{}}); },
               "which merge computes");
}

TEST_CASE(
    "merge accepts overlapping shards of different sizes, and gives a total only when complete") {
  const TemporaryJournal shard_0_of_2(make_n12_shard_journal(0, 2));
  const TemporaryJournal shard_1_of_4(make_n12_shard_journal(1, 4));
  const TemporaryJournal shard_1_of_2(make_n12_shard_journal(1, 2));
  const TemporaryJournal empty_journal;

  const MergeReport partial_report = merge(
      {.journals = {shard_0_of_2.get_path(), empty_journal.get_path(), shard_1_of_4.get_path()},
       .shards = 4});
  CHECK_FALSE(partial_report.count);
  CHECK(partial_report.units == 32);
  CHECK(partial_report.units_done == 23);
  CHECK(partial_report.missing.at(0) == UnitRange{2, 2});
  CHECK(partial_report.unfinished_shards == std::vector<Shard>{{0, 4}, {2, 4}, {3, 4}});
  CHECK(partial_report.fraction > 0.5);
  CHECK(partial_report.fraction < 1);

  const std::vector paths{shard_0_of_2.get_path(), shard_1_of_4.get_path(), shard_1_of_2.get_path(),
                          shard_0_of_2.get_path()};
  CHECK(merge({paths}).count == published_counts[12].total);
  CHECK(merge({paths}).checks.published);
  CHECK_FALSE(merge({paths}).checks.modulo_8);
  CHECK(merge({paths}, {.check = true}).checks.modulo_8);
  CHECK(merge({paths, true}).count == published_counts[12].fundamental);

  const TemporaryJournal other_n_journal(make_journal_text({.n = 8}));
  check_throws([&] { return merge({{shard_0_of_2.get_path(), other_n_journal.get_path()}}); },
               "for n = 8, not for n = 12");
}

TEST_CASE("a conflict is reported with its unit, values and location") {
  const TemporaryJournal valid_journal(make_journal_text({.n = 8}));
  const TemporaryJournal corrupt_journal(corrupt_unit_record(8, valid_journal.read_text(), 1, 8));
  check_throws<Mismatch>(
      [&] { return merge({{valid_journal.get_path(), corrupt_journal.get_path()}}); },
      "unit 1 is 20 in '" + valid_journal.get_path().string() + "' line 4, but 28 in");
}

TEST_CASE(
    "sums carry beyond 2^32 and 2^64, and a total that differs from the published one is "
    "rejected") {
  std::string text = make_journal_text({.n = 8});
  for (const auto& [increment, expected_sum] :
       {std::pair<Count, std::string>{UINT32_MAX, "8589934682"},
        {UINT64_MAX, "36893488156009037912"}}) {
    text = corrupt_unit_record(8, corrupt_unit_record(8, text, 2, increment), 3, increment);
    const TemporaryJournal journal(text);
    CHECK(to_string(journal.count_solutions({.n = 8, .shard = Shard{}})) == expected_sum);
    check_throws<Mismatch>([&] { return journal.get_merge_report(); },
                           expected_sum + " solutions, but 92 are");
    check_throws<Mismatch>([&] { return journal.count_solutions({.n = 8}); }, expected_sum);
  }
  const TemporaryJournal overflowing_journal(corrupt_unit_record(8, text, 4, Count(UINT64_MAX, 0)));
  CHECK_THROWS_AS(static_cast<void>(overflowing_journal.get_merge_report()), std::overflow_error);
}

TEST_CASE("the journal of a count for n = 29 merges" * doctest::test_suite("slow")) {
  const io::JournalCodec journal_lines{core::Units(29)};
  const core::Uint128 total = core::Uint128{2889891994382815832} * 10 + 8;
  std::string text = journal_lines.get_header() + '\n';
  for (std::uint64_t unit = 0; unit < journal_lines.get_unit_count(); ++unit) {
    const core::Uint128 value = (total + unit) / journal_lines.get_unit_count();
    text +=
        journal_lines.format_line(core::UnitResult{unit, core::convert_to_count(value), 1}) + '\n';
  }
  CHECK(to_string(TemporaryJournal(text).get_merge_report().count.value()) ==
        "28898919943828158328");
}

TEST_CASE("an audit detects an incorrect record with a valid checksum") {
  const std::string text = corrupt_unit_record(12, make_journal_text({.n = 12}), 3, 8);
  // audit() appends its findings to the journal, so each call gets a new copy of `text`.
  const auto audit_copy = [&](std::uint64_t sample_size, std::uint64_t seed) {
    return audit({{TemporaryJournal(text).get_path()}, sample_size, seed});
  };
  const AuditReport full_report = audit_copy(1000, 0);
  CHECK(full_report.audited.size() == 32);
  REQUIRE(full_report.wrong.size() == 1);
  CHECK(full_report.wrong[0].unit == 3);
  CHECK(full_report.wrong[0].recorded == 1414);
  CHECK(full_report.wrong[0].recomputed == 1406);
  CHECK(full_report.wrong[0].line == 6);

  int detection_count = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const AuditReport sampled_report = audit_copy(8, seed);
    REQUIRE(sampled_report.audited.size() == (sampled_report.wrong.empty() ? 8 : 32));
    REQUIRE(sampled_report.wrong.size() == std::ranges::count(sampled_report.audited, 3));
    detection_count += static_cast<int>(sampled_report.wrong.size());
  }
  CHECK(detection_count > 3);
  CHECK(detection_count < 20);
  CHECK(audit_copy(8, 1).audited == audit_copy(8, 1).audited);
}

TEST_CASE("an audit with no finished units or a sample size of 0 is rejected") {
  const TemporaryJournal journal(io::JournalCodec(core::Units(8)).get_header() + '\n');
  check_throws([&] { return audit({{journal.get_path()}}); }, "0 finished units");
  check_throws([&] { return audit({{journal.get_path()}, 0}); }, "at least 1");
}

}  // namespace nqueens::test
