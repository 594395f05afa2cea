#include "tests/api/journal/support.hpp"

namespace nqueens::test {

TEST_CASE("units that other journals have finished are skipped") {
  const TemporaryJournal half_journal(make_journal_text({.n = 13, .shard = Shard{0, 2}}));
  const std::array<TemporaryJournal, 3> shard_journals;
  Count total;
  for (int index = 0; index < 3; ++index) {
    const Problem shard_problem{.n = 13, .shard = Shard{index, 3}};
    const Count sum = count_with_report(shard_problem, {.journal = shard_journals[index].get_path(),
                                                        .done = {half_journal.get_path()}})
                          .count;
    CHECK(sum == count(shard_problem));
    total += sum;
  }
  CHECK(total == 73712);
  const MergeReport report = merge({{half_journal.get_path(), shard_journals[0].get_path(),
                                     shard_journals[1].get_path(), shard_journals[2].get_path()}});
  CHECK(report.count == total);
  CHECK(report.repeated_units == 0);

  CHECK(count_with_report({.n = 13}, {.done = {half_journal.get_path()}}).count == total);
  CHECK(count_with_report({.n = 13},
                          {.journal = half_journal.get_path(), .done = {half_journal.get_path()}})
            .count == total);
  const TemporaryJournal empty_journal;
  check_throws(
      [&] {
        return count_with_report(
            {.n = 12}, {.journal = empty_journal.get_path(), .done = {half_journal.get_path()}});
      },
      "n = 13");
  const TemporaryJournal corrupt_journal(
      corrupt_unit_record(13, make_journal_text({.n = 13}), 3, 8));
  check_throws<Mismatch>(
      [&] {
        return count_with_report(
            {.n = 13}, {.journal = half_journal.get_path(), .done = {corrupt_journal.get_path()}});
      },
      "unit 3");
}

TEST_CASE("the merge report infers the shard count and counts repeated units") {
  const TemporaryJournal first_journal(make_journal_text({.n = 16, .shard = Shard{0, 4}}));
  const TemporaryJournal second_journal(make_journal_text({.n = 16, .shard = Shard{2, 4}}));
  const TemporaryJournal small_shard_journal(make_journal_text({.n = 16, .shard = Shard{0, 1000}}));
  const Merge merge_request{
      {small_shard_journal.get_path(), first_journal.get_path(), second_journal.get_path()}};
  const MergeReport report = merge(merge_request);
  CHECK(report.unfinished_shards == std::vector<Shard>{{1, 4}, {3, 4}});
  REQUIRE(report.shards.size() == 4);
  CHECK(report.shards[2].fraction == 1);
  CHECK(abs(std::chrono::system_clock::now() - report.shards[2].last_activity.value()) <
        std::chrono::hours(1));
  CHECK(!report.shards[1].last_activity);
  CHECK(report.repeated_units == 1);
  CHECK(report.core_seconds >
        merge({{first_journal.get_path(), second_journal.get_path()}}).core_seconds);
  CHECK(report.core_seconds_left.value() / report.core_seconds == doctest::Approx(1).epsilon(0.5));
  CHECK(merge({.journals = merge_request.journals, .shards = 7}).shards.size() == 7);
  CHECK(merge({{first_journal.get_path(), first_journal.get_path()}}).repeated_units == 0);
}

TEST_CASE("merge writes one journal and never overwrites unmerged records") {
  const TemporaryDirectory directory;
  const std::filesystem::path merged_path = directory.get_path() / "all";
  const TemporaryJournal first_journal(make_journal_text({.n = 12, .shard = Shard{0, 3}}) +
                                       "unit 1");
  const TemporaryJournal second_journal(make_journal_text({.n = 12, .shard = Shard{1, 3}}));
  const MergeReport report = merge({.journals = {first_journal.get_path()}, .output = merged_path});
  CHECK(merge({{merged_path}}).units_done == report.units_done);
  check_throws(
      [&] { return merge({.journals = {second_journal.get_path()}, .output = merged_path}); },
      "would be lost");
  {
    const io::LockedFile lock(merged_path);
    check_throws<std::system_error>(
        [&] { return merge({.journals = {merged_path}, .output = merged_path}); }, "another count");
  }
  const std::string original_text = read_file(merged_path);
  const TemporaryJournal other_n_journal(make_journal_text({.n = 8}));
  check_throws(
      [&] {
        return merge(
            {.journals = {merged_path, other_n_journal.get_path()}, .output = merged_path});
      },
      "n = 8");
  CHECK(read_file(merged_path) == original_text);
  CHECK(std::distance(std::filesystem::directory_iterator(directory.get_path()), {}) == 1);

  CHECK(merge({.journals = {merged_path, second_journal.get_path()}, .output = merged_path})
            .unfinished_shards == std::vector<Shard>{{2, 3}});
  CHECK(count_with_report({.n = 12}, make_journal_options(merged_path)).count == 14200);
  CHECK(merge({{merged_path}}).repeated_units == 0);
  CHECK(audit({{merged_path}}).wrong.empty());
}

TEST_CASE("a projection has an interval, for any board that has units") {
  for (const Problem& problem : {Problem{.n = 1},
                                 {.n = 3},
                                 {.n = 15},
                                 {.n = 14, .blocked = {{3, 3}}},
                                 {.n = 9, .queens = {{0, 0}, {1, 1}}}}) {
    const Projection projection = project(problem, 0.01);
    CHECK(projection.least_core_hours <= projection.core_hours);
    CHECK(projection.core_hours <= projection.most_core_hours);
    CHECK(projection.shards == 1);
    if (problem.n > 9) CHECK(projection.least_core_hours > 0);
  }
  check_throws([] { return project({.n = 33}); }, "up to 32");
}

TEST_CASE("a count reports progress and can be stopped during initialization" *
          doctest::test_suite("slow")) {
  std::stop_source stop_source;
  int report_count = 0;
  const Options options{.stop = stop_source.get_token(), .progress = [&](const Progress& progress) {
                          report_count += progress.fraction == 0 ? 1 : 0;
                          stop_source.request_stop();
                        }};
  const TemporaryJournal journal;
  CHECK_THROWS_AS(
      static_cast<void>(count_with_report({.n = 32, .shard = Shard{0, max_shards}},
                                          make_journal_options(journal.get_path(), options))),
      Stopped);
  CHECK(report_count == 1);
  CHECK(!read_file(journal.get_path()).contains("run"));
}

}  // namespace nqueens::test
