// Tests the safeguards and status messages of long counts.

#include <sys/stat.h>

#include "io/journal/journal.hpp"
#include "tests/support/shell.hpp"

namespace nqueens::test {

TEST_SUITE_BEGIN("program");

TEST_CASE("a long count keeps a journal in the state directory unless --no-journal is given") {
  const ShellResult result = run_shell(R"(
    run() { nqueens count 24 -t 1 --device cpu --timeout 1 "$@" 2>&1 | sed "s|$XDG_STATE_HOME|STATE|"; }
    run --no-journal; ls $XDG_STATE_HOME; run; run | head -1; ls $XDG_STATE_HOME/nqueens
    flock $XDG_STATE_HOME/nqueens/count-24.journal bash -c 'nqueens count 24 --timeout 0.1' 2>&1 | grep -c 'keeps no journal')");
  const std::string notice =
      " 'STATE/nqueens/count-24.journal', which is removed at the end; --no-journal turns this "
      "off\n";
  CHECK(result.stdout_text.starts_with(
      "nqueens: timed out after 1 s\nnqueens: keeping a journal in" + notice));
  CHECK(result.stdout_text.ends_with("nqueens: resuming from the journal" + notice +
                                     "count-24.journal\n1\n"));
}

TEST_CASE("the journal in the state directory is resumed, and removed after the total" *
          doctest::test_suite("slow")) {
  const ShellResult result = run_shell(R"(
    mkdir -p $XDG_STATE_HOME/nqueens
    nqueens count 20 --shard 0/50 --journal $XDG_STATE_HOME/nqueens/count-20.journal --label first >/dev/null
    nqueens count 20 --json | grep -o '"count":"[0-9]*"\|"label":"first"'; ls -A $XDG_STATE_HOME/nqueens)");
  CHECK(result.stdout_text == "\"count\":\"39029188884\"\n\"label\":\"first\"\n");
}

TEST_CASE("no output replaces a journal") {
  for (const std::string command : {"list 4", "find 8", "sample 8 --seed 1", "heatmap 6"}) {
    const ShellResult result = run_shell(
        "nqueens count 8 --journal q.journal >/dev/null; ln -s q.journal link\n"
        "for file in q.journal link; do nqueens " +
        command + " -o $file; echo $?; done; nqueens merge q.journal");
    CHECK(result.stdout_text == "2\n2\n92\n");
    CHECK(
        result.stderr_text.starts_with("nqueens: cannot overwrite the output file 'q.journal': its "
                                       "header identifies an nqueens journal file\n"));
  }
}

TEST_CASE("an output known to exceed the free disk space is rejected immediately") {
  for (const std::string command :
       {"list 26 -o big.txt", "list 27 --block 3,3 --any-order --format binary >big",
        "list 27 --unique -o big.npy", "sample 12 --count 1000000000000000 -o big.txt"})
    check_failure("nqueens " + command + " --timeout 20", 1, "the output needs at least");
  CHECK(run_and_capture_stdout(
            "nqueens list 26 --limit 2 -o few.txt; wc -l <few.txt; nqueens list 26 "
            "2>/dev/null | head -1 "
            "| wc -l") == "2\n1\n");
}

TEST_CASE("--shard takes the ranges that merge prints") {
  CHECK(
      run_shell(
          R"(mkdir q; nqueens count 12 --shard 0,5/8 --journal q/a >/dev/null; echo log >q/slurm.out
    nqueens merge q 2>status; grep never status
    nqueens count 12 --shard $(sed -n 's/.*unfinished shards of 8: //p' status)/8 --journal q/b | cut -d ' ' -f 5
    nqueens merge q; nqueens audit q --shard 0-1/3 --sample 1000 --json | grep -o '"units_audited":[0-9]*')")
          .stdout_text ==
      "nqueens: never started: 6 of 8 shards, 1-4,6-7\n1-4,6-7/8\n14200\n\"units_audited\":22\n");
  check_failure("nqueens count 8 --shard 2-1/4", 2, "the end of a range of I must be");
  check_failure("nqueens count 8 --shard 1,/4", 2, "the I of I/K must be");
  check_failure("nqueens list 8 --shard 1-2/4", 2, "a list does not support several shards");
}

TEST_CASE("the status of merge has each label's rate, and the expected finish") {
  const core::Units units(12);
  const io::JournalCodec lines(units);
  const TemporaryDirectory directory;
  const auto write_journal = [&](const std::string& label, const std::string& start_time,
                                 std::uint64_t unit) {
    directory.write_file(
        label, lines.get_header() + '\n' +
                   lines.format_line(io::RunRecord{
                       start_time, {"2", "c", "split", "none", "cpu", label}, 1, {}, label}) +
                   '\n' + lines.format_line(core::UnitResult{unit, 8, 1}) + '\n' +
                   lines.format_line(io::TimeRecord(100'000)) + '\n');
  };
  write_journal("old", "2001-01-01T00:00:00Z", 0);
  CHECK_FALSE(merge({{directory.get_path()}}).expected_finish);
  write_journal("new", io::make_run_record({}, 1).start_timestamp, 1);

  const MergeReport report = merge({{directory.get_path()}});
  REQUIRE(report.labels.size() == 2);
  const LabelStatus& active_status = report.labels[report.labels[0].label == "new" ? 0 : 1];
  CHECK(active_status.is_active);
  CHECK(active_status.seconds == 100);
  CHECK(report.labels[0].fraction + report.labels[1].fraction == doctest::Approx(report.fraction));
  const std::chrono::duration<double> remaining_time =
      report.expected_finish.value() - std::chrono::system_clock::now();
  CHECK(remaining_time.count() ==
        doctest::Approx(100 * (1 - report.fraction) / active_status.fraction).epsilon(0.05));
  const ShellResult result = run_shell("nqueens merge " + directory.get_path().string());
  CHECK(result.stderr_text.contains("rate of 'old': "));
  CHECK(result.stderr_text.contains("expected finish at the active rates: 2"));
}

TEST_CASE("an audit prints a time estimate") {
  CHECK(run_shell("nqueens count 8 --journal j; nqueens audit j")
            .stderr_text.starts_with("nqueens: this audit is expected to take about 1s\n"));
}

TEST_CASE("reading a journal from a FIFO without a writer times out") {
  const TemporaryDirectory directory;
  REQUIRE(mkfifo((directory.get_path() / "pipe").c_str(), 0600) == 0);
  const Options options{.timeout = std::chrono::milliseconds(50),
                        .journal = directory.get_path() / "j",
                        .done = {directory.get_path() / "pipe"}};
  CHECK_THROWS_AS(static_cast<void>(count(8, options)), TimedOut);
}

TEST_CASE("control characters in labels and file names do not reach the terminal") {
  const ShellResult result =
      run_shell(R"(text=$'a\xc2\x9b31m\x9b\x7f\xe2\x80\xaeb\xe2\x81\xa6\\u001b\xc3\xa9'
    nqueens verify "$text"; nqueens count 4 --label "$text" --json | LC_ALL=C grep -c '[^ -~]')");
  CHECK(result.stderr_text.starts_with("nqueens: 'a?31m\xEF\xBF\xBD??b?\\u001b\xC3\xA9': "));
  CHECK(result.stdout_text == "0\n");
}

TEST_SUITE_END();

TEST_CASE("merge tests a total for n = 30 for divisibility" * doctest::test_suite("slow")) {
  const io::JournalCodec lines{core::Units(30, core::UnitScheme::walks)};
  std::string text = lines.get_header() + '\n';
  for (std::uint64_t unit = 0; unit < lines.get_unit_count(); ++unit)
    text += lines.format_line(core::UnitResult{unit, unit == 0 ? 2 : 0, 1}) + '\n';
  const TemporaryDirectory directory;
  directory.write_file("j", text);
  check_throws<WrongTotal>([&] { return merge({{directory.get_path() / "j"}}); },
                           "a multiple of 4");
}

TEST_CASE("the test modulo 8 is the default where it costs under 1% of the count") {
  const io::JournalCodec lines{core::Units(12)};
  for (const std::uint64_t microseconds : {1, 1'000'000}) {
    std::string text = lines.get_header() + '\n';
    for (std::uint64_t unit = 0; unit < lines.get_unit_count(); ++unit)
      text +=
          lines.format_line(core::UnitResult{unit, unit == 0 ? count(12) : 0, microseconds}) + '\n';
    const TemporaryDirectory directory;
    directory.write_file("j", text);
    CHECK(merge({{directory.get_path() / "j"}}).checks.modulo_8 == (microseconds > 1));
  }
}

}  // namespace nqueens::test
