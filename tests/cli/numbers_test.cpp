#include <nlohmann/json.hpp>

#include "tests/support/published.hpp"
#include "tests/support/shell.hpp"

namespace nqueens::test {

TEST_SUITE("program") {
  TEST_CASE("a range of N prints an OEIS b-file") {
    CHECK(run_and_capture_stdout("nqueens count 1..6") == "1 1\n2 0\n3 0\n4 2\n5 10\n6 4\n");
    CHECK(run_and_capture_stdout("nqueens count 7..8 --unique") == "7 6\n8 12\n");
    CHECK(run_and_capture_stdout("nqueens count 12..12 --symmetry quarter-turn") == "12 8\n");
    CHECK(run_and_capture_stdout("nqueens count 4..6 --json | wc -l") == "3\n");
    CHECK(run_and_capture_stdout("nqueens count 4..6 --limit 5") == "4 2\n# 5: at least 5\n6 4\n");
    check_failure("nqueens count 8..4", 2, "the end of the range");
    check_failure("nqueens count 1..33 --engine split", 2, "up to 32");
    check_failure("nqueens count 4..8 --journal j", 2, "range");
    check_failure("nqueens list 4..8", 2, "'4..8'");
  }

  TEST_CASE("symmetric solutions, and the classes in JSON") {
    CHECK(run_and_capture_stdout("nqueens list 8 --symmetry half-turn --unique") ==
          "3 5 2 8 1 7 4 6\n");
    check_failure("nqueens count 8 --symmetry mirror", 2, "half-turn, quarter-turn");
    for (const char* script :
         {"nqueens count 12 --unique --json",
          "nqueens count 12 --journal j >/dev/null; nqueens merge j --check --json"}) {
      const auto json = nlohmann::json::parse(run_and_capture_stdout(script));
      CHECK(json["half_turn"] == "80");
      CHECK(json["quarter_turn"] == "8");
      CHECK(json["classes"] == R"({"2":"4","4":"18","8":"1765"})"_json);
    }
  }

  TEST_CASE("estimate prints text or JSON and is reproducible from its seed") {
    CHECK(run_and_capture_stdout("nqueens estimate 20 --seconds 0.1").starts_with("an estimated "));
    const ShellResult unseeded_result = run_shell("nqueens estimate 20 --samples 1000");
    CHECK(run_and_capture_stdout(
              "nqueens estimate 20 --samples 1000 " +
              unseeded_result.stderr_text.substr(unseeded_result.stderr_text.find("--seed"))) ==
          unseeded_result.stdout_text);
    const auto json = nlohmann::json::parse(
        run_and_capture_stdout("nqueens estimate 8 --samples 9000 --seed 1 --json"));
    CHECK(json["ln_count"].get<double>() == doctest::Approx(4.52).epsilon(0.02));
    CHECK(json["ln_error"] > 0);
    CHECK(run_shell("nqueens estimate 3 --samples 100").exit_status == 1);
    check_failure("nqueens estimate 8 --samples 9 --seconds 1", 2, "excludes");
  }
}

}  // namespace nqueens::test
