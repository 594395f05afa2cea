#include <nlohmann/json.hpp>

#include "tests/api/journal/support.hpp"
#include "tests/support/shell.hpp"

namespace nqueens::test {

TEST_SUITE_BEGIN("program");

TEST_CASE("a shard prints a partial sum, not a count") {
  CHECK(run_and_capture_stdout("nqueens count 8 --shard 1/2") ==
        "partial sum of shard 1/2 for n = 8 in colour-split-1 units: 20\n");
  const auto json =
      nlohmann::json::parse(run_and_capture_stdout("nqueens count 8 --shard 1/2 --json"));
  CHECK(json["partial_sum"] == "20");
  CHECK(json["unit_scheme"] == "colour-split-1");
  CHECK_FALSE(json.contains("count"));
  for (const std::string shard : {"2/2", "-1/2", "0/0", "1", "1/2/3", "a/b", "0/1000001"}) {
    check_failure("nqueens count 8 --shard " + shard, 2, "--shard");
  }
}

TEST_CASE("merge reports missing units, or the total when complete") {
  const ShellResult result = run_shell(R"(
    for i in 0 2; do nqueens count 12 --shard $i/3 --journal $i.j >/dev/null; done
    nqueens merge *.j; echo $?
    nqueens merge *.j --json | grep -c '"count"'
    nqueens count 12 --shard 1/3 --journal 1.j >/dev/null
    nqueens merge *.j --check; nqueens merge --unique *.j)");
  CHECK(result.stdout_text == "3\n0\n14200\n1787\n");
  CHECK(result.stderr_text.contains("22 of 32 units"));
  CHECK(result.stderr_text.contains("missing units: 1, 4, 6, 12-13,"));
  CHECK(result.stderr_text.contains("unfinished shards of 3: 1\n"));
}

TEST_CASE("an incorrect unit record fails merge, count and audit") {
  const TemporaryJournal valid_journal(make_journal_text({.n = 8}));
  const TemporaryJournal corrupt_journal(corrupt_unit_record(8, valid_journal.read_text(), 1, 8));
  const std::string path_assignments = "good=" + valid_journal.get_path().string() +
                                       " bad=" + corrupt_journal.get_path().string() + "; ";
  check_failure(path_assignments + "nqueens merge $good $bad", 1, "CONFLICT");
  for (const char* command : {"nqueens merge $bad", "nqueens count 8 --journal $bad"}) {
    const ShellResult rejected_result = run_shell(path_assignments + command);
    CHECK((rejected_result.exit_status == 1 && rejected_result.stdout_text.empty()));
    CHECK(rejected_result.stderr_text.contains(R"("rejected_total":"100","strata":[)"));
    CHECK(run_shell(path_assignments + command + " --json").stdout_text.contains("rejected_total"));
  }
  check_failure(path_assignments + "nqueens count 9 --journal $good", 2, "for n = 8");
  check_failure("nqueens merge absent", 2, "No such file");
  CHECK(run_shell(path_assignments + "nqueens audit $good --sample 3 --seed 7").stdout_text ==
        "recomputed 3 of 8 units for n = 8 with seed 7: all agree\n");
  const ShellResult audit_result = run_shell(path_assignments + "nqueens audit $bad --sample 8");
  CHECK(audit_result.exit_status == 1);
  CHECK(audit_result.stdout_text.starts_with("unit 1 is 20, but"));
}

TEST_CASE("a full disk is an error, and leaves the journal resumable") {
  const ShellResult result = run_shell(R"(
    (ulimit -f 1; nqueens count 14 --journal j); echo $?
    stat -c %s j; nqueens count 14 --journal j)");
  CHECK(result.stdout_text == "1\n1024\n365596\n");
  CHECK(result.stderr_text.contains("File too large"));
}

TEST_CASE("a signal closes the journal and prints how to resume") {
  const ShellResult result = run_shell(R"(
    for signal in INT TERM; do
      rm -f j; env --default-signal=INT nqueens count 22 --journal j &
      until grep -qs ^run j; do sleep 0.02; done
      nqueens count 22 --journal j; echo $?
      kill -$signal $!; wait $!; echo $?; tail -n 1 j | cut -c -4
    done)");
  CHECK(result.stdout_text == "1\n130\ntime\n1\n143\ntime\n");
  CHECK(result.stderr_text.contains("another count is writing"));
  CHECK(result.stderr_text.contains("run the same command again"));
}

TEST_SUITE_END();

TEST_CASE("200 SIGKILLs at random moments always end in the correct total" *
          doctest::test_suite("slow")) {
  CHECK(run_and_capture_stdout(R"sh(
    RANDOM=1; kills=0; targets=($(nqueens info | sed -n 's/^simd: //p'))
    while ((kills < 200)); do
      nqueens count 18 --journal j -t $((1 + RANDOM % 4)) \
        --simd ${targets[RANDOM % 2 % ${#targets[@]}]} >>totals &
      printf -v delay 0.%04d $((RANDOM % 600)); sleep $delay
      kill -KILL $! 2>/dev/null; wait $! 2>/dev/null
      case $? in
        137) kills=$((kills + 1)) ;;
        0) nqueens merge j >>totals; rm j ;;
        *) exit 1 ;;
      esac
    done 2> >(grep -v Killed >&2)
    nqueens count 18 --journal j >>totals; sort -u totals)sh") == "666090624\n");
}

}  // namespace nqueens::test
