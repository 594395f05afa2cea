#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/monitor.hpp"
#include "cli/values.hpp"
#include "tests/support/shell.hpp"

namespace nqueens::test {

TEST_SUITE_BEGIN("program");

TEST_CASE("count prints the bare number") {
  CHECK(run_and_capture_stdout("nqueens count 8") == "92\n");
  CHECK(run_and_capture_stdout(
            "nqueens count 14 --row-set 2f10; nqueens count 14 --row-set 0x2DF") == "47\n9\n");
  CHECK(run_and_capture_stdout("nqueens count 3") == "0\n");
  CHECK(run_and_capture_stdout("nqueens count 010") == "724\n");
  CHECK(run_and_capture_stdout("nqueens -t 7 count 8 --unique --engine attack-map") == "12\n");
}

TEST_CASE("count --json reports the result, engine, SIMD target and provenance") {
  auto json = nlohmann::json::parse(
      run_and_capture_stdout("nqueens count 9 --json -t 5 --engine dfs --simd portable"));
  CHECK(json["seconds"] > 0);
  CHECK(json["version"] == version());
  CHECK(json["commit"] == commit());
  CHECK(json["provenance"].at(0)["simd"] == "portable");
  for (const char* key : {"seconds", "core_seconds", "version", "commit", "provenance"}) {
    json.erase(key);
  }
  CHECK(json == R"({"n": 9, "unique": false, "count": "352", "engine": "dfs", "simd": "portable",
                    "threads": 5, "gpu_seconds": 0,
                    "checks": {"published": true, "modulo_8": false}})"_json);
}

TEST_CASE("core_seconds is most of the CPU time that the shell measures, on each kind of engine") {
  for (const std::string arguments : {is_sanitized ? "15" : "17", "13 --engine dfs-scalar"}) {
    std::istringstream output(run_and_capture_stdout("TIMEFORMAT='%U %S'; { time nqueens count " +
                                                     arguments + " -t 2 --json; } 2>&1"));
    nlohmann::json json;
    double user_seconds = 0;
    double system_seconds = 0;
    output >> json >> user_seconds >> system_seconds;
    CHECK(json["core_seconds"] > user_seconds / 4);
    CHECK(json["core_seconds"] < user_seconds + system_seconds + 0.02);
  }
}

TEST_CASE("the output of list matches the library's") {
  CHECK(run_and_capture_stdout("nqueens list 2").empty());
  CHECK(run_and_capture_stdout("nqueens list 6 --limit 1 --zero-based") == "1 3 5 0 2 4\n");
  for (const Format format : formats()) {
    CHECK(run_and_capture_stdout("nqueens list 9 --unique -t 3 --format " +
                                 std::string(name(format))) ==
          write_solutions_to_string({.n = 9, .unique = true}, {.format = format}));
  }
}

TEST_CASE("memory sizes accept fractions and unit suffixes") {
  for (const char* size :
       {"1536M", "1536mb", "1.5G", "1.5 GiB", "1.5gb", "1572864k", "1610612736", "1610612736B"}) {
    CHECK(cli::parse_memory_size(size) == 1536 << 20);
  }
  CHECK(run_shell("nqueens list 10 --any-order --engine split --memory 16M | nqueens verify - "
                  "--complete --memory 1T")
            .stdout_text == "valid and complete: 724 boards for n = 10\n");
}

TEST_CASE("info, the version and the help") {
  CHECK(run_and_capture_stdout("nqueens info | grep -c '^simd: .*portable$'") == "1\n");
  CHECK(run_and_capture_stdout("nqueens --version") == "nqueens " + std::string(version()) + "\n");
  CHECK(run_and_capture_stdout("nqueens list -h").contains("--zero-based"));
  CHECK(run_and_capture_stdout("nqueens help count") ==
        run_and_capture_stdout("nqueens count --help"));
  CHECK(run_and_capture_stdout("nqueens help") == run_and_capture_stdout("nqueens --help"));
}

TEST_CASE("progress and time go to standard error") {
  const ShellResult result = run_shell("nqueens count 12 --progress --time");
  CHECK(result.stdout_text == "14200\n");
  CHECK(result.stderr_text.contains("100.0%"));
  CHECK(result.stderr_text.contains("time: "));
  CHECK(cli::format_progress_line({0.25, 70, 210}) ==
        "[#####---------------] 25.0%  1m 10s elapsed, 3m 30s left");
  CHECK(cli::format_duration(7800) == "2h 10m");
  CHECK(cli::format_duration(1e8) == "3.17 years");
}

TEST_CASE("a usage error exits with status 2 and a one-line message") {
  for (const std::string n : {"0", "-1", "65", "8x", "1e99", "99999999999999999999", "0x8"}) {
    check_failure("nqueens count " + n, 2, "from 1 to 64");
  }
  check_failure("nqueens", 2, "a command is required");
  check_failure("nqueens solve 8", 2, "solve");
  check_failure("nqueens list", 2, "N is required");
  check_failure("nqueens count $'8\\n9'", 2, "8?9");
  check_failure("nqueens count 8 --engine warp", 2, "unknown engine 'warp'");
  check_failure("nqueens count 8 -t 0", 2, "--threads");
  check_failure("nqueens count 8 --format csv", 2, "--format");
  check_failure("nqueens count 8 --simd mmx", 2, "unknown SIMD target 'mmx'");
  check_failure("nqueens count 8 --simd neon >/dev/null && nqueens count 8 --simd avx2", 2,
                "does not support the SIMD target");
  check_failure("nqueens count 33 --engine split", 2, "up to 32");
  check_failure("nqueens count 8 --row-set 3g", 2, "hexadecimal");
  check_failure("nqueens list 8 --engine split-scalar", 2, "only exact counts");
  for (const std::string size : {"lots", "1e9", "8X", "nan", "''", "1,5G"}) {
    check_failure("nqueens list 8 --memory " + size, 2, "a size such as 512M");
  }
  for (const std::string size : {"512", "0", "15M", "-1G"}) {
    check_failure("nqueens list 8 --memory=" + size, 2, "at least 16M");
  }
  check_failure("nqueens list 8 --format xml", 2, "unknown format 'xml'");
  check_failure("nqueens list 8 --format xml -o absent/x", 2, "--format: unknown");
  check_failure("nqueens list 8 -o absent/x.png", 2, "does not support the extension .png");
  check_failure("nqueens list 8 --limit -3", 2, "--limit");
  check_failure("nqueens list 8 --format leetcode --zero-based", 2, "zero-based");
}

TEST_SUITE_END();

}  // namespace nqueens::test
