#include <nlohmann/json.hpp>

#include "tests/support/shell.hpp"

namespace nqueens::test {

TEST_SUITE("program") {
  TEST_CASE("a timeout has its own exit status, and gives no count and no file") {
    check_failure("nqueens count 40 --timeout 0.1", 4, "timed out after 0.1 s");
    check_failure("nqueens count 40 --timeout 0.1 --json", 4, "timed out");
    check_failure("nqueens list 60 --limit 1000 --timeout 0.1 -o f; s=$?; ls -A; exit $s", 4,
                  "not complete");
    check_failure("nqueens find 5000000 --seed 1 --timeout 0.001", 4, "timed out");
    check_failure("nqueens count 22 --journal j --timeout 0.2", 4, "to resume");
    CHECK(run_and_capture_stdout("nqueens count 8 --timeout 1000") == "92\n");
    for (const std::string invalid_timeout : {"0", "-1", "nan", "1s", "1e10"}) {
      check_failure("nqueens find 8 --timeout=" + invalid_timeout, 2, "--timeout must be");
    }
  }

  TEST_CASE("count --limit reports when the limit is reached") {
    CHECK(run_and_capture_stdout("nqueens count 8 --queen 4,4 --queen 5,2 --limit 2") ==
          "at least 2\n");
    CHECK(run_and_capture_stdout("nqueens count 8 --queen 4,4 --queen 5,2 --limit 3") == "2\n");
    const auto json =
        nlohmann::json::parse(run_and_capture_stdout("nqueens count 8 --limit 5 --json"));
    CHECK(json["at_least"] == "5");
    CHECK(!json.contains("count"));
    CHECK(run_and_capture_stdout("nqueens count 8 --limit 2 --journal j") == "at least 2\n");
  }

  TEST_CASE("find --json reports the board file, and null if there is no solution") {
    auto json = nlohmann::json::parse(
        run_and_capture_stdout("echo 1Q2/4/4/4 >b.fen; nqueens find --board b.fen --json 2>said"));
    CHECK(json["board"] == "b.fen");
    CHECK(json["solution"].get<std::vector<int>>() == std::vector{2, 4, 1, 3});
    CHECK(json["nodes"] == 4);
    const ShellResult unsolvable_result =
        run_shell("nqueens find 4 --queen 1,1 --json -o f; s=$?; cat f; exit $s");
    CHECK(unsolvable_result.exit_status == 1);
    CHECK(nlohmann::json::parse(unsolvable_result.stdout_text)["solution"].is_null());
    json =
        nlohmann::json::parse(run_and_capture_stdout("nqueens count 8 --engine attack-map --json"));
    CHECK(json["nodes"] == 2056);
    check_failure("nqueens find 8 --json --format csv", 2, "--format");
  }

  TEST_CASE("the program completes large boards") {
    CHECK(
        run_shell("nqueens find 100000 --queen 70000,5 --seed 3 | nqueens verify -").stdout_text ==
        "valid: 1 board for n = 100000\n");
    CHECK(run_and_capture_stdout(
              "nqueens find 300 --format board | sed '1,2y/Q/./' >b; nqueens count --board b "
              "2>said") == "1\n");
    CHECK(run_and_capture_stdout(
              "nqueens find 100 --queen 80,90 --format pretty | grep -c '(♛)'") == "1\n");
    check_failure("nqueens count 100 --queen 1,1", 2, "at most 64, not 99");
  }
}

}  // namespace nqueens::test
