#include <nlohmann/json.hpp>

#include "tests/support/shell.hpp"

namespace nqueens::test {

TEST_SUITE_BEGIN("program");

TEST_CASE("constraints are 1-based, and options and files can be combined") {
  CHECK(run_and_capture_stdout("nqueens count --queen 4,4 --queen 5,2 8") == "2\n");
  CHECK(run_and_capture_stdout("nqueens list 4 --block 1,2") == "3 1 4 2\n");
  CHECK(run_and_capture_stdout(
            "echo 8/8/8/3Q4/8/8/8/8 | nqueens count --board - --queen 5,2 2>said") == "2\n");
  CHECK(run_and_capture_stdout(
            "echo 'letting n = 4 letting init = [[0,2]]' >b; nqueens find 4 --board b 2>said") ==
        "3 1 4 2\n");
  CHECK(run_and_capture_stdout("nqueens count 8 --queen 1,1 --queen 1,1") == "4\n");
  const ShellResult conflict_result =
      run_shell("nqueens count 8 --queen 1,1 --queen 2,5 --queen 3,3");
  CHECK(conflict_result.exit_status == 0);
  CHECK(conflict_result.stdout_text == "0\n");
  CHECK(conflict_result.stderr_text ==
        "nqueens: the given queens at 1,1 and 3,3 attack each other\n");
  check_failure("nqueens count 8 --queen 9,1", 2, "--queen 9,1 is outside the board for n = 8");
  check_failure("nqueens count 8 --block 0,1", 2, "--block: the row");
  check_failure("nqueens count 8 --queen 11", 2, "R,C");
  check_failure("echo 4/4/4/4 >b; nqueens count 5 --board b", 2,
                "'b': the board in the input has n = 4");
  check_failure("nqueens count --board absent", 2, "'absent': No such file");
  check_failure("nqueens count --board /dev/zero", 2, "line 1");
}

TEST_CASE("a count with constraints has shards, journals and audits") {
  const std::string shard_script =
      "for i in 0 1; do nqueens count 10 --queen 1,1 --block 2,3 --shard $i/2 --journal j$i "
      ">/dev/null; done;";
  CHECK(run_and_capture_stdout(shard_script + "nqueens merge j0 j1") ==
        run_and_capture_stdout("nqueens count 10 --queen 1,1 --block 2,3 --engine dfs"));
  CHECK(run_and_capture_stdout(shard_script + "nqueens merge j0 j1 --json")
            .starts_with(R"({"n":10,"unique":false,"queens":[[1,1]],"blocked":[[2,3]],)"));
  CHECK(run_shell(shard_script + "nqueens audit j0 j1").stdout_text.ends_with("all agree\n"));
  check_failure(shard_script + "nqueens count 10 --queen 1,1 --journal j0", 2,
                "other given queens or blocked squares");
  check_failure(shard_script + "nqueens merge j0 j1 --unique", 2, "symmetries would be broken");
}

TEST_CASE("heatmap, sample and --skip") {
  CHECK(run_and_capture_stdout("nqueens heatmap 4 --block 1,2") ==
        "0 0 1 0\n1 0 0 0\n0 0 0 1\n0 1 0 0\n");
  CHECK(run_and_capture_stdout("nqueens heatmap 8 | head -1") == " 4  8 16 18 18 16  8  4\n");
  CHECK(run_and_capture_stdout("nqueens heatmap 8 --format csv | head -1") ==
        "4,8,16,18,18,16,8,4\n");
  const auto json =
      nlohmann::json::parse(run_and_capture_stdout("nqueens heatmap 8 --queen 1,3 --format json"));
  CHECK(json["count"] == "16");
  CHECK(json["counts"][0][2] == "16");
  CHECK(json["queens"] == R"([[1, 3]])"_json);
  check_failure("nqueens heatmap 8 --format board", 2, "choose from text, csv, json, svg");

  CHECK(run_and_capture_stdout("nqueens list 6 --skip 3") == "5 3 1 6 4 2\n");
  CHECK(run_and_capture_stdout(
            "nqueens list 6 --skip 340282366920938463463374607431768211455 --format leetcode") ==
        "[]\n");
  check_failure("nqueens list 6 --skip 340282366920938463463374607431768211456", 2, "2^128 - 1");
  check_failure("nqueens list 6 --skip 1 --any-order --shard 0/2", 2,
                "in the shard is unspecified");

  const ShellResult unseeded_result = run_shell("nqueens sample 9 --count 20");
  CHECK(run_and_capture_stdout("nqueens sample 9 --count 20 " +
                               unseeded_result.stderr_text.substr(unseeded_result.stderr_text.find(
                                   "--seed"))) == unseeded_result.stdout_text);
  check_failure("nqueens sample 3 --format binary", 1, "no solution");
  check_failure("nqueens sample 8 --count 0", 2, "--count");
}

TEST_CASE("find fails if there is no solution, and leaves the output file unchanged") {
  CHECK(run_and_capture_stdout("nqueens find 4") == "2 4 1 3\n");
  check_failure("nqueens find 3", 1, "no solution");
  CHECK(run_shell("echo old >f; nqueens find 4 --queen 1,1 -o f; echo $?; cat f; ls -A")
            .stdout_text == "1\nold\nf\n");
  check_failure("nqueens find 100000001", 2, "from 1 to 100000000");
  check_failure("nqueens find 1000001 --queen 1,1", 2, "from 1 to 1000000 with");
}

TEST_CASE("verify accepts several files and reports their formats") {
  const ShellResult shard_result = run_shell(
      "for i in 0 1; do nqueens list 8 --shard $i/2 --format binary -o $i; done; nqueens verify 0 "
      "1 --complete");
  CHECK(shard_result.stdout_text == "valid and complete: 92 boards for n = 8\n");
  CHECK(shard_result.stderr_text.ends_with(
      "nqueens: read '1' as binary solutions, and left out 0 lines\n"));
  CHECK(run_shell("echo 2413 >a; echo 2143 >b; nqueens verify a b")
            .stdout_text.starts_with("invalid: 'b': line 1: board 2"));
  CHECK(run_shell("echo 2413 | nqueens verify - --queen 1,2 --complete").exit_status == 0);
  const auto json = nlohmann::json::parse(
      run_shell("printf 'Title\\n1 3 2 0' | nqueens verify - --json").stdout_text);
  CHECK(json["valid"] == false);
  CHECK(json["line"] == 2);
  CHECK(json["files"] ==
        R"([{"name":"-","form":"lists of columns from 0","lines_left_out":1}])"_json);
  CHECK(run_shell("nqueens list 6 --format binary | nqueens convert - --format fen").stdout_text ==
        run_and_capture_stdout("nqueens list 6 --format fen"));
  CHECK(run_and_capture_stdout("echo 1 3 0 2 | nqueens count --board - --base 0 2>&1") ==
        "nqueens: read standard input as a list of columns from 0, and left out 0 lines: n = 4, 4 "
        "queens, 0 blocks\n1\n");
  CHECK(run_shell("echo 0 1 | nqueens list 4 --board - --pairs blocks --by-column").stdout_text ==
        "2 4 1 3\n");
  CHECK(run_shell("nqueens find 4 >a; nqueens find 5 >b; nqueens verify a b").stdout_text ==
        "valid: 2 boards of several sizes\n");
  check_failure("nqueens verify - -", 2, "only once");
}

TEST_CASE("verify's exit status") {
  CHECK(run_shell("nqueens list 8 | nqueens verify - --complete").stdout_text ==
        "valid and complete: 92 boards for n = 8\n");
  CHECK(run_shell("nqueens find 100003 --format binary -o f; nqueens verify f").stdout_text ==
        "valid: 1 board for n = 100003\n");
  CHECK(run_shell("nqueens list 3 | nqueens verify - --complete -n 3").stdout_text ==
        "valid and complete: 0 boards for n = 3\n");
  const ShellResult invalid_result = run_shell("echo 4 3 2 1 | nqueens verify -");
  CHECK(invalid_result.exit_status == 1);
  CHECK(invalid_result.stdout_text.starts_with("invalid: line 1: "));
  check_failure("echo queens | nqueens verify -", 2, "standard input: the input contains no board");
  check_failure("nqueens verify .", 2, "directory");
  check_failure("nqueens verify - <.", 2, "cannot be read");
}

TEST_CASE("pretty has colour on a terminal, unless NO_COLOR is set") {
  const std::string colour_count_script =
      " script -qc 'nqueens find 4 --format pretty' /dev/null | grep -c 48.5;:";
  CHECK(run_and_capture_stdout("NO_COLOR= TERM=xterm" + colour_count_script) == "4\n");
  CHECK(run_and_capture_stdout("NO_COLOR=1 TERM=xterm" + colour_count_script) == "0\n");
}

TEST_SUITE_END();

TEST_CASE("verify streams in constant memory" * doctest::test_suite("slow")) {
  const std::string peak_kibibytes =
      run_and_capture_stdout(R"(mkfifo fifo; nqueens verify fifo --complete &>/dev/null &
    exec 3>fifo; nqueens list 14 --format leetcode >&3
    awk '/VmHWM/ { print $2 }' /proc/$!/status; exec 3>&-; wait $!)");
  CHECK(std::stoi(peak_kibibytes) < 16 * 1024);
}

}  // namespace nqueens::test
