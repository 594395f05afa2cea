#include <numeric>

#include "io/journal/locked_file.hpp"
#include "tests/api/journal/support.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {

TEST_CASE("a journal gives the published counts when created, reused and merged") {
  for (int n = 1; n <= 12; ++n) {
    const TemporaryJournal journal;
    CHECK(journal.count_solutions({.n = n}) == published_counts[n].total);
    CHECK(journal.count_solutions({.n = n, .unique = true}) == published_counts[n].fundamental);
    CHECK(journal.get_merge_report().count == published_counts[n].total);
  }
}

TEST_CASE("a count resumes on any engine, SIMD target and thread count without recomputing units") {
  std::vector<Options> option_sets{{.threads = 5, .engine = Engine::split_scalar}};
  for (const Simd simd : simd_targets()) option_sets.push_back({.threads = 3, .simd = simd});
  const TemporaryJournal journal(make_journal_text({.n = 13}));
  const std::uint64_t unit_count = journal.get_merge_report().units;
  std::size_t retained_line_count = 5;
  for (const Options& options : option_sets) {
    const std::vector<std::string> previous_lines = split_journal_lines(journal.read_text());
    journal.write_text(std::accumulate(previous_lines.begin(),
                                       previous_lines.begin() + (retained_line_count += 6),
                                       std::string()));
    REQUIRE_FALSE(journal.get_merge_report().count);
    CHECK(journal.count_solutions({.n = 13}, options) == published_counts[13].total);
    CHECK(std::ranges::count_if(
              split_journal_lines(journal.read_text()),
              [](const std::string& line) { return line.starts_with("unit "); }) == unit_count);
  }
}

TEST_CASE("a stopped count records no partial unit" * doctest::test_suite("slow")) {
  const TemporaryJournal journal;
  for (int stop_count = 0; stop_count < 2; ++stop_count) {
    std::stop_source stop_source;
    const Options options{.threads = 1,
                          .stop = stop_source.get_token(),
                          .progress = [&](const Progress&) { stop_source.request_stop(); }};
    CHECK_THROWS_AS(static_cast<void>(journal.count_solutions({.n = 19, .unique = true}, options)),
                    Stopped);
  }
  CHECK(journal.count_solutions({.n = 19, .unique = true}) == published_counts[19].fundamental);
}

TEST_CASE("time, progress and provenance persist across runs") {
  const io::JournalCodec journal_lines{core::Units(22)};
  const Provenance earlier_provenance{"0.0.1", "abc", "split", "avx1024"};
  std::string text = journal_lines.get_header() + '\n' +
                     journal_lines.format_line(io::RunRecord{"then", earlier_provenance, 1, {}}) +
                     '\n' + journal_lines.format_line(std::chrono::hours(1)) + '\n';
  for (std::uint64_t unit = 0; unit < 2000; ++unit) {
    text += journal_lines.format_line(core::UnitResult{unit, 0, 1'000'000}) + '\n';
  }
  const TemporaryJournal journal(text);
  const MergeReport initial_report = journal.get_merge_report();
  CHECK(initial_report.core_seconds == doctest::Approx(2000));
  CHECK(initial_report.provenance == std::vector{earlier_provenance});

  Progress first_progress;
  const auto stop_at_first_progress = [&](const Progress& progress) {
    if (progress.fraction == 0) return;  // The count is still planning.
    first_progress = progress;
    throw Stopped();
  };
  CHECK_THROWS_AS(
      static_cast<void>(journal.count_solutions({.n = 22}, {.progress = stop_at_first_progress})),
      Stopped);
  // Work fractions depend slightly on the SIMD width, which merge cannot know.
  CHECK(initial_report.fraction > 0.3);
  CHECK(std::abs(first_progress.fraction - initial_report.fraction) < 0.1);
  CHECK(first_progress.seconds > 3600);
  CHECK(first_progress.seconds_left > 0);
  CHECK(journal.get_merge_report().provenance.size() == 2);
}

TEST_CASE("a journal has one writer at a time, and can be read meanwhile") {
  const TemporaryJournal journal(make_journal_text({.n = 8}));
  const io::LockedFile writer(journal.get_path());
  check_throws<std::system_error>([&] { return journal.count_solutions({.n = 8}); },
                                  "another count");
  CHECK(journal.get_merge_report().count == 92);
}

TEST_CASE("a count that does not support a journal is rejected without creating one") {
  const TemporaryDirectory directory;
  const auto check_rejected = [&](const Problem& problem, const Options& options,
                                  const char* expected_message) {
    check_throws(
        [&] {
          return count_with_report(problem,
                                   make_journal_options(directory.get_path() / "j", options));
        },
        expected_message);
  };
  CHECK(can_have_journal({.n = 32}));
  CHECK_FALSE(can_have_journal({.n = 33}));
  check_rejected({.n = 33}, {}, "up to 32");
  check_rejected({.n = 8}, {.engine = Engine::dfs}, "split");
  check_rejected({.n = 8, .symmetry = Symmetry::quarter_turn}, {}, "no units");
  check_rejected({.n = 8, .blocked = {{0, 1}}, .symmetry = Symmetry::half_turn}, {}, "no units");
  check_rejected({.n = 8}, {.threads = -1}, "threads");
  CHECK(std::filesystem::is_empty(directory.get_path()));
}

TEST_CASE("the journal of version 1 resumes and merges") {
  const TemporaryJournal journal(read_file(NQUEENS_FIXTURES "/half-of-14.v1.journal"));
  const MergeReport partial_report = journal.get_merge_report();
  CHECK(partial_report.n == 14);
  CHECK(partial_report.unfinished_shards == std::vector<Shard>{{1, 2}});
  CHECK(audit({{journal.get_path()}, 1000}).wrong.empty());
  CHECK(journal.count_solutions({.n = 14}) == published_counts[14].total);
  CHECK(journal.get_merge_report().count == published_counts[14].total);
}

}  // namespace nqueens::test
