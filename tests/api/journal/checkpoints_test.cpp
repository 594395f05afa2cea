
#include "api/request.hpp"
#include "api/unit_count.hpp"
#include "core/join_text.hpp"
#include "tests/api/journal/support.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

// They go with half-of-14.v1.journal. A separate program made them from docs/formats.md.
std::string read_v1_checkpoints_fixture() {
  return read_file(NQUEENS_FIXTURES "/half-of-14.v1.checkpoints");
}
std::string read_v1_journal_fixture() {
  return read_file(NQUEENS_FIXTURES "/half-of-14.v1.journal");
}

std::string make_checkpoints_text(int n, const std::string& record) {
  const io::Header header("checkpoints", core::Units(n));
  return header.get_line() + '\n' + header.append_checksum(record) + '\n';
}

}  // namespace

TEST_CASE("the checkpoints of version 1 resume on any engine, and go when they are done") {
  std::vector<Options> option_sets{{.engine = Engine::split_scalar}};
  for (const Simd simd : simd_targets()) option_sets.push_back({.simd = simd});
  for (const Options& options : option_sets) {
    const TemporaryJournal journal(read_v1_journal_fixture());
    journal.write_checkpoints(read_v1_checkpoints_fixture());
    const CountReport report =
        count_with_report({.n = 14}, make_journal_options(journal.get_path(), options));
    CHECK(report.count == published_counts[14].total);
    CHECK(report.core_seconds > 3000);  // Each of the three claims 1000 s.
    CHECK_FALSE(exists(journal.get_checkpoints_path()));
  }
}

TEST_CASE("a stopped count keeps its units in progress, and ends in the right total") {
  for (const Engine engine : {Engine::split, Engine::split_scalar}) {
    const TemporaryJournal journal;
    const Problem problem{.n = 15};
    std::stop_source stop_source;
    const Options options{.threads = 1,
                          .engine = engine,
                          .stop = stop_source.get_token(),
                          .journal = journal.get_path()};
    const core::CheckedRequest request =
        api::validate_request(api::Operation::count, problem, options);
    {
      api::UnitCount unit_counter(request);
      const auto submit_and_stop = [&](const core::UnitState& state, int processor) {
        unit_counter.queue.submit_unit(state, processor);
        stop_source.request_stop();
      };
      const parallel::UnitQueue queue{unit_counter.queue.acquire_unit, submit_and_stop,
                                      std::chrono::seconds(0)};
      parallel::SplitCount split(core::Units(problem.n),
                                 core::get_join_target(engine, Simd::automatic));
      CHECK_THROWS_AS(
          split.evaluate_units(queue, open_processors(unit_counter.get_job(), problem.n, 0), 1,
                               unit_counter.get_job()),
          Stopped);
    }
    CHECK(read_file(journal.get_checkpoints_path()).contains("\nbegun 0 1 1 1 "));
    CHECK(journal.count_solutions(problem) == published_counts[problem.n].total);
    CHECK_FALSE(exists(journal.get_checkpoints_path()));
  }
}

TEST_CASE("checkpoints cut at any byte, or with any byte altered, never give a wrong total") {
  const std::string header = io::JournalCodec(core::Units(8)).get_header() + '\n';
  const std::string full_text = make_checkpoints_text(8, "begun 0 1 1 1 16 5");
  const TemporaryJournal journal;
  for (std::size_t offset = 0; offset <= full_text.size(); ++offset) {
    CAPTURE(offset);
    journal.write_text(header);
    journal.write_checkpoints(full_text.substr(0, offset));
    REQUIRE(journal.count_solutions({.n = 8}) == 92);
    if (offset + 1 >= full_text.size()) continue;

    std::string altered_text = full_text;
    altered_text[offset] ^= 1;
    journal.write_text(header);
    journal.write_checkpoints(altered_text);
    REQUIRE_THROWS_AS(static_cast<void>(journal.count_solutions({.n = 8})), std::invalid_argument);
    REQUIRE(read_file(journal.get_checkpoints_path()) == altered_text);
  }
}

TEST_CASE("checkpoints that do not fit are refused, and both files are left as they are") {
  for (const auto& [text, expected_message] : std::vector<std::pair<std::string, std::string>>{
           {make_checkpoints_text(9, "begun 0 1 1 1 0 0"), "for n = 9, not for n = 14"},
           {"nqueens-checkpoints 4 whatever comes next\n", "version 4"},
           {"my thesis\n", "not a file of checkpoints"},
           {make_checkpoints_text(14, "begun 999 1 1 1 0 0"), "line 2"},
           {make_checkpoints_text(14, "begun 1 0 1 0 0 0"), "line 2"},
           {make_checkpoints_text(14, "begun 1 1 99 1 0 0"), "line 2"},
           {make_checkpoints_text(14, "begun 1 1 1 99 0 0"), "line 2"},
           {make_checkpoints_text(14, "begun 1 1 1 0 8 0"), "line 2"}}) {
    const TemporaryJournal journal(read_v1_journal_fixture());
    journal.write_checkpoints(text);
    check_throws([&] { return journal.count_solutions({.n = 14}); }, expected_message);
    CHECK(journal.read_text() == read_v1_journal_fixture());
    CHECK(read_file(journal.get_checkpoints_path()) == text);
  }
}

TEST_CASE("an audit catches a false checkpoint, and deleting its unit's record mends it") {
  const TemporaryJournal journal(io::JournalCodec(core::Units(8)).get_header() + '\n');
  journal.write_checkpoints(make_checkpoints_text(8, "begun 0 1 1 1 1000 5"));
  CHECK_THROWS_AS(static_cast<void>(journal.count_solutions({.n = 8})), Mismatch);
  const std::vector<WrongUnit> wrong_units = audit({{journal.get_path()}}).wrong;
  REQUIRE(wrong_units.size() == 1);
  std::vector<std::string> lines = split_journal_lines(journal.read_text());
  lines[wrong_units[0].line - 1].clear();
  journal.write_text(join_text(lines, ""));
  CHECK(journal.count_solutions({.n = 8}) == 92);
}

TEST_CASE("checkpoints count for nothing beside a new journal, or one that has their units") {
  for (const auto& [text, n] :
       {std::pair{std::string(), 8}, {std::string(), 9}, {make_journal_text({.n = 8}), 8}}) {
    const TemporaryJournal journal(text);
    journal.write_checkpoints(make_checkpoints_text(n, "begun 0 1 1 1 1000 5"));
    CHECK(journal.count_solutions({.n = 8}) == 92);
    CHECK_FALSE(exists(journal.get_checkpoints_path()));
  }
}

TEST_CASE("another shard leaves checkpoints alone") {
  const TemporaryJournal journal(read_v1_journal_fixture());
  journal.write_checkpoints(read_v1_checkpoints_fixture());
  static_cast<void>(journal.count_solutions({.n = 14, .shard = Shard{0, 2}}));
  CHECK(read_file(journal.get_checkpoints_path()).contains("\nbegun 2 3 2 115 26376 "));
  CHECK(split_journal_lines(read_file(journal.get_checkpoints_path())).size() ==
        7);  // Each has gained its run.
}

TEST_CASE("a journal whose name leaves no room for checkpoints works without them") {
  const TemporaryDirectory directory;
  const Problem problem{.n = 12};
  const Options options{.journal = directory.get_path() / std::string(255, 'j')};
  const core::CheckedRequest request =
      api::validate_request(api::Operation::count, problem, options);
  api::UnitCount unit_counter(request);
  unit_counter.queue.checkpoint_interval = std::chrono::milliseconds(0);
  unit_counter.evaluate_units();
  CHECK(unit_counter.finish().count == 14200);
}

}  // namespace nqueens::test
