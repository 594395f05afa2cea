
#include <format>

#include "tests/support/shell.hpp"

namespace nqueens::test {

TEST_SUITE_BEGIN("program");

TEST_CASE("a closed pipe ends the program quietly, even with nothing to write") {
  CHECK(run_and_capture_stdout(
            "nqueens list 24 --timeout 999 | head -c 6; echo ${PIPESTATUS[0]}") == "1 3 5 141\n");
  CHECK(run_and_capture_stdout("nqueens list 64 --timeout 999 | true; echo ${PIPESTATUS[0]}") ==
        "141\n");
  CHECK(run_and_capture_stdout("nqueens count 22 | true; echo ${PIPESTATUS[0]}") == "141\n");
}

TEST_CASE("a full disk is an error") {
  for (const std::string arguments :
       {"count 8 >", "info >", "--help >", "list 8 >", "list 24 --timeout 999 >", "list 8 -o "}) {
    check_failure("nqueens " + arguments + "/dev/full", 1, "No space left");
  }
  check_failure("nqueens count 8 >&-", 1, "standard output");
}

TEST_CASE("an unwritable file is rejected before the search") {
  check_failure("nqueens list 64 -o missing/file", 1, "'missing/file': No such file");
  check_failure("nqueens list 64 -o .", 1, "Is a directory");
}

TEST_CASE("a read-only directory is reported, even if the output file is writable") {
  check_failure(R"(mkdir kept; touch kept/file; chmod 555 kept; trap 'chmod 755 kept' EXIT
    ((EUID == 0)) && without_privilege='setpriv --bounding-set -dac_override'
    $without_privilege nqueens list 64 -o kept/file)",
                1, "/work/kept': Permission denied");
}

TEST_CASE("the file extension selects the format unless --format is given") {
  for (const auto& [command, name, format] : {std::array{"list 6", "o.csv", "csv"},
                                              {"list 6", "o.SVG", "svg"},
                                              {"list 6", "o.nqs", "binary"},
                                              {"list 6", "o.json", "leetcode"},
                                              {"list 6", "o.csv.3", "columns"},
                                              {"find 6", "o.fen", "fen"},
                                              {"sample 6 --seed 1", "o.jsonl", "jsonl"},
                                              {"heatmap 6", "o.json", "json"},
                                              {"heatmap 6", "o.txt", "text"},
                                              {"list 6 --format board", "o.npy", "board"}}) {
    const std::string base_command =
        std::string(command).substr(0, std::string(command).find(" --format"));
    CHECK(run_and_capture_stdout(
              std::format("nqueens {0} -o {1} && nqueens {2} --format {3} | cmp - {1}", command,
                          name, base_command, format))
              .empty());
  }
  for (const std::string command : {"list 6 -o o.npz", "find 6 -o o.csv.gz", "heatmap 6 -o o.fen"})
    check_failure("nqueens " + command + "; s=$?; ls -A; exit $s", 2,
                  "does not support the extension");
}

TEST_CASE("file names with brackets and punctuation are taken literally") {
  for (const std::string name : {"'[a]'", "'[a,b]'", "'[]'", "'{}'", "%%", "++"}) {
    CHECK(run_and_capture_stdout(std::format("nqueens list 4 -o {0} && nqueens verify {0} 2>&-",
                                             name)) == "valid: 2 boards for n = 4\n");
    CHECK(run_and_capture_stdout(std::format("nqueens count 6 --journal {0}; nqueens merge {0}; "
                                             "nqueens count 6 --done={0}",
                                             name)) == "4\n4\n4\n");
  }
}

TEST_CASE(
    "merge preserves permissions, reads from a pipe, and rejects concatenated journals of "
    "different n") {
  CHECK(run_and_capture_stdout(R"(nqueens count 8 --journal a; chmod 600 a
    nqueens merge a -o a; stat -c %a a
    nqueens merge <(cat a) --json | grep -o '"count":"92"')") == "92\n92\n600\n\"count\":\"92\"\n");
  check_failure(
      "for n in 8 9; do nqueens count $n --journal $n >/dev/null; done; cat 8 9 >j; nqueens merge "
      "j",
      2, " on is a journal for n = 9, not for n = 8");
}

TEST_CASE("a timeout expires while the output or input is blocked") {
  // The process at the other end of the pipe waits until the program has exited.
  const std::string wait_script = "until [[ -s status ]]; do sleep 0.05; done";
  const ShellResult list_result =
      run_shell("{ nqueens list 16 --timeout 0.5; echo $? >status; } | { " + wait_script +
                "; nqueens verify - 2>&-; }; cat status");
  CHECK(list_result.stdout_text.starts_with("valid: "));
  CHECK(list_result.stdout_text.ends_with("n = 16\n4\n"));
  check_failure(
      wait_script +
          " | { nqueens count --board - --timeout 0.1; echo $? >status; }; exit $(<status)",
      4, "timed out");
}

TEST_CASE("a long command prints a time estimate before it starts") {
  for (const std::string command :
       {"count 30 --no-journal", "count 30 --journal j", "count 22 --engine line-flags",
        "count 40 --queen 3,3", "count 40 --symmetry half-turn --no-journal", "count 20..30",
        "sample 30", "heatmap 28", "list 27", "list 26 --any-order",
        "list 30 --limit 1 --skip 100000000000000000000", "estimate 100 --seconds 99999",
        "bench 26"}) {
    CAPTURE(command);
    const std::string diagnostic = run_and_capture_stdout(
        "mkfifo said; nqueens " + command + " -t 2 2>said >/dev/null & head -n 1 said; kill $!");
    CHECK(diagnostic.starts_with("nqueens: this will take long, roughly "));
  }
  CHECK(run_and_capture_stdout("nqueens list 28 --limit 1 | wc -l; nqueens count 40 --limit 5") ==
        "1\nat least 5\n");
  check_failure("nqueens sample 30 --count 10001 --format svg", 2, "at most 10000");
}

TEST_CASE("a failure preserves the existing output file and leaves no temporary file") {
  const ShellResult result = run_shell(R"(
    echo good >file
    (ulimit -f 8; nqueens list 12 -o file); echo $?
    nqueens list 8 --format fen --zero-based -o file; echo $?
    cat file; ls -A)");
  CHECK(result.stdout_text == "1\n2\ngood\nfile\n");
  CHECK(result.stderr_text.contains("File too large"));
}

TEST_CASE("-o keeps permissions and links, and writes to devices and FIFOs") {
  const std::string expected_list = "2 4 1 3\n3 1 4 2\n";
  CHECK(run_and_capture_stdout("umask 027; nqueens list 4 -o file; stat -c %a file") == "640\n");
  CHECK(run_and_capture_stdout(
            "echo old >file; chmod 604 file; ln -s file link; nqueens list 4 -o link;"
            "stat -c %a file; readlink link; cat file") == "604\nfile\n" + expected_list);
  CHECK(run_and_capture_stdout("nqueens list 8 -o /dev/null && test -c /dev/null").empty());
  CHECK(run_and_capture_stdout(
            "mkfifo fifo; cat fifo & nqueens list 4 -o fifo; wait; test -p fifo") == expected_list);
  CHECK(run_and_capture_stdout("echo old >file; nqueens list 4 -o /dev/stdout >>file; cat file") ==
        "old\n" + expected_list);
  CHECK(run_and_capture_stdout("echo old >file; nqueens list 4 -o /dev/fd/3 3>>file; cat file") ==
        "old\n" + expected_list);
}

TEST_CASE("diagnostics are not written to a file when standard error is closed") {
  CHECK(run_and_capture_stdout("nqueens list 4 --progress -o file 2>&-; cat file;"
                               "nqueens count 8 --progress --journal j 2>&-; nqueens merge j") ==
        "2 4 1 3\n3 1 4 2\n92\n92\n");
}

TEST_CASE("an unexpected argument is reported with the relevant help command") {
  check_failure("nqueens cuont 8", 2, "the command 'cuont' was not expected; see nqueens --help");
  check_failure("nqueens count 8 --format csv", 2,
                "option '--format' was not expected; see nqueens count --help");
  check_failure("nqueens verify 2 4 1 3", 2, "'2': No such file");
  check_failure("nqueens count --format csv 8", 2, "option '--format' was not expected");
  check_failure("nqueens find --engine orbits 8", 2, "requires a symmetry");
}

TEST_CASE("a count shows progress before its first step is done") {
  CHECK(run_and_capture_stdout(R"(nqueens count 32 --progress --engine split-scalar 2>log &
    until grep -qs % log; do sleep 0.02; done; kill $!; wait $!; echo $?)") == "143\n");
}

TEST_CASE("a signal ends the program with no result and no modified file") {
  // The first line of progress shows that the search has begun.
  const std::string interrupt_script = R"(
    interrupt() {
      rm -f ../log; env --default-signal=INT nqueens "${@:2}" --progress 2>../log &
      until [ -s ../log ]; do sleep 0.02; done
      kill -$1 $!; wait $!; echo $?
    }
  )";
  CHECK(run_and_capture_stdout(interrupt_script +
                               "interrupt INT count 24; interrupt TERM count 64") == "130\n143\n");
  CHECK(run_and_capture_stdout(
            interrupt_script +
            "echo good >file; interrupt INT list 40 --limit 1000 -o file; cat file; ls -A") ==
        "130\ngood\nfile\n");
  CHECK(run_and_capture_stdout(interrupt_script +
                               "interrupt USR1 list 40 --limit 1000 -o file; ls -A") == "138\n");
}

TEST_CASE("Ctrl-C ends a shell's loop of counts") {
  // The script sends SIGINT to both the shell and its command, as a terminal does on Ctrl-C.
  CHECK(run_and_capture_stdout(R"(
    env --default-signal=INT setsid bash -c 'for n in 24 8; do nqueens count $n --progress; done' 2>log &
    until grep -qs % log; do sleep 0.02; done
    kill -INT -- -$!; wait $!; echo $?)") == "130\n");
}

TEST_CASE("a signal that was inherited as ignored remains ignored") {
  CHECK(run_and_capture_stdout(R"(
    nohup nqueens count 24 --progress 2>log &
    until grep -qs % log; do sleep 0.02; done
    kill -HUP $!; sleep 0.2; kill -TERM $!; wait $!; echo $?)") == "143\n");
}

TEST_CASE("a signal ends a program that is blocked on its reader") {
  CHECK(run_and_capture_stdout(R"(
    mkfifo fifo; env --default-signal=INT nqueens list 16 >fifo &
    exec 3<fifo; read -r -u 3; sleep 0.2
    kill -INT $!; wait $!; echo $?)") == "130\n");
}

TEST_SUITE_END();

// Sanitizers reserve terabytes of address space and quarantine freed memory, so the memory tests
// run only in builds without sanitizers.
TEST_CASE("count and list succeed with 64 requested threads under an address space limit" *
          doctest::test_suite("slow")) {
  CHECK(run_and_capture_stdout(
            "ulimit -v 1000000; nqueens count 15 -t 64; nqueens list 12 -t 64 -o file;"
            "wc -l <file; ls -A") == "2279184\n14200\nfile\n");
}

TEST_CASE("a thread creation failure is an error and leaves no temporary file" *
          doctest::test_suite("slow")) {
  const ShellResult result = run_shell(
      "ulimit -d 100000; nqueens list 17 --any-order --memory 1G -t 200 -o file; echo $?; ls -A");
  CHECK(result.stdout_text == "1\n");
  CHECK(result.stderr_text.starts_with("nqueens: "));
}

TEST_CASE("listing stays under 128 MiB, however slow the reader" * doctest::test_suite("slow")) {
  for (const std::string n : {"15", "18", "26"}) {
    const std::string peak_kibibytes = run_and_capture_stdout(
        "mkfifo fifo; nqueens list " + n + R"( -t 2 --format leetcode >fifo 2>/dev/null &
      exec 3<fifo; head -c 50M <&3 >/dev/null; sleep 0.5
      awk '/VmHWM/ { print $2 }' /proc/$!/status; exec 3<&-; wait)");
    CHECK(std::stoi(peak_kibibytes) < 128 * 1024);
  }
}

TEST_CASE("a list stays within its memory budget" * doctest::test_suite("slow")) {
  const auto measure_peak_mebibytes = [](const std::string& arguments) {
    return std::stoi(run_and_capture_stdout("/usr/bin/time -f %M -o peak nqueens list " +
                                            arguments + " >/dev/null; cat peak")) /
           1024.0;
  };
  for (const int mebibytes : {16, 40}) {
    for (const std::string list_arguments :
         {"16", "14 --format leetcode", "16 --unique", "17 --any-order", "24 --limit 200000",
          "22 --any-order --limit 100000000", "14 --block 1,1 --engine fail-first",
          "15 --format svg --limit 10000", "17 --engine dfs --limit 5000000"}) {
      CAPTURE(list_arguments);
      CHECK(measure_peak_mebibytes(list_arguments + " -t 16 --memory " + std::to_string(mebibytes) +
                                   'M') < mebibytes);
    }
  }
  CHECK(measure_peak_mebibytes("24 --any-order -t 1 --shard 5/1000000") < 64);
}

TEST_CASE("the search for the first solution stays within the memory budget" *
          doctest::test_suite("slow")) {
  // The search cannot finish within the timeout.
  const std::string status_and_peak = run_and_capture_stdout(
      "/usr/bin/time -q -f '%x %M' -o peak nqueens list 60 --limit 1 --timeout 1 -t 16 "
      "--memory 16M 2>/dev/null; cat peak");
  REQUIRE(status_and_peak.starts_with("4 "));
  CHECK(std::stoi(status_and_peak.substr(2)) < 16 * 1024);
}

TEST_CASE("counting stays under 256 MiB at n = 22 on two threads" * doctest::test_suite("slow")) {
  // Shard 0/50 has units of every stratum and group, so it allocates shared probe lists of every
  // size.
  const std::string peak_kibibytes = run_and_capture_stdout(
      "/usr/bin/time -f %M -o peak nqueens count 22 --shard 0/50 -t 2 >/dev/null; cat peak");
  CHECK(std::stoi(peak_kibibytes) < 256 * 1024);
}

}  // namespace nqueens::test
