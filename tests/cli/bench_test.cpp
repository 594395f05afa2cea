// Tests the command `bench` and its output formats.

#include <nlohmann/json.hpp>

#include "cli/bench_report.hpp"
#include "cli/escaping.hpp"
#include "tests/support/published.hpp"
#include "tests/support/shell.hpp"

namespace nqueens::test {
namespace {

nlohmann::json run_bench_as_json(const std::string& arguments) {
  return nlohmann::json::parse(run_and_capture_stdout("nqueens bench --json " + arguments));
}

cli::Measurement make_measurement(int thread_count, double median_seconds, double scaling = 1) {
  return {.job = "count",
          .n = 19,
          .engine = Engine::split,
          .requested_threads = thread_count,
          .report = {.count = 4'000'000},
          .median_seconds = median_seconds,
          .scaling = scaling};
}

}  // namespace

TEST_SUITE_BEGIN("program");

TEST_CASE("bench runs every combination of its arguments") {
  const auto json = run_bench_as_json("8..9 --threads 1,2 --repetitions 3");
  CHECK(json["workload"].is_null());
  CHECK(json["score"].is_null());
  REQUIRE(json["results"].size() == 12);
  CHECK(json["results"][11]["job"] == "list");
  CHECK(json["results"][11]["threads"] == 2);
  CHECK(json["results"][0]["seconds"].size() == 3);
  CHECK(json["results"][11]["scaling"] ==
        json["results"][10]["median"].get<double>() / json["results"][11]["median"].get<double>());
  CHECK(run_and_capture_stdout(
            "nqueens bench --engine dfs,line-flags 8 --simd auto,portable -t 1 | grep -c ^count") ==
        "3\n");
}

TEST_CASE("a bench workload's score is millions of solutions per second" *
          doctest::test_suite("slow")) {
  const auto json = run_bench_as_json("--workload small -t 1 --repetitions 1");
  CHECK(json["workload"] == "small");
  CHECK(json["score"].get<double>() * 1e6 * json["results"][0]["median"].get<double>() ==
        doctest::Approx(static_cast<double>(published_counts[19].total)));
}

TEST_CASE("bench reports the best row's score with the workload") {
  const cli::BenchReport report{"small", 1,  "",
                                "",      "", {make_measurement(2, 0.5), make_measurement(1, 1)}};
  CHECK(cli::format_bench_score(report) ==
        "score: 8 million solutions a second (workload small, n = 19)");
}

TEST_CASE("the default bench workload is independent of --threads") {
  const std::string expected_workload = cli::apply_sweep_defaults({}).workload;
  for (const auto& thread_counts : {std::vector{1, 2}, std::vector{1}, std::vector{200}})
    CHECK(cli::apply_sweep_defaults({.sweep = {.thread_counts = thread_counts}}).workload ==
          expected_workload);
}

TEST_CASE("bench --engine all compares the engines at one board size") {
  const auto rows = run_bench_as_json("8 --engine all -t 1")["results"];
  REQUIRE(rows.size() == engines().size());
  double min_seconds = rows[0]["median"];
  for (const auto& row : rows) min_seconds = std::min(min_seconds, row["median"].get<double>());
  for (const auto& row : rows) CHECK(row["ratio"] == row["median"].get<double>() / min_seconds);
  CHECK(rows.front()["nodes"].is_null());
  CHECK(rows.back()["nodes"] == 2056);
  CHECK(run_and_capture_stdout("nqueens bench 8 --engine line-flags -t 1")
            .ends_with(" 1.00          2056\n"));
  CHECK(
      cli::apply_sweep_defaults({.sweep = {.engines = {Engine::split, Engine::dfs}}}).board_sizes ==
      std::vector{16});
}

TEST_CASE("bench prints times with three significant digits") {
  CHECK(cli::format_bench_row(make_measurement(1, 0.00001234)).contains(" 0.0000123 s"));
  CHECK(cli::format_bench_row(make_measurement(1, 0.9996)).contains(" 1.00 s"));
  CHECK(cli::format_bench_row(make_measurement(1, 1234.4)).contains(" 1234 s"));
}

TEST_CASE("bench accepts thread ranges and selects CSV by the file extension") {
  CHECK(run_and_capture_stdout("nqueens bench 6 --engine dfs -t 1..3,5 --label =A1 -o result.csv; "
                               "cut -d , -f 1,6,15 result.csv") ==
        "job,requested_threads,label\ncount,1,'=A1\ncount,2,'=A1\ncount,3,'=A1\ncount,5,'=A1\n");
}

TEST_CASE("a label remains text in CSV and SVG") {
  for (const std::string formula : {"=1+1", "+1", "-1", "@A1", " =1"})
    CHECK(cli::escape_csv_field(formula) == '\'' + formula);
  CHECK(cli::escape_csv_field("Zen-3 é") == "Zen-3 é");
  CHECK(cli::escape_csv_field("a,\"b\"\n") == "\"a,\"\"b\"\"\ufffd\"");
  CHECK(cli::escape_xml_text("\x01\xff\uffff") == "\ufffd\ufffd\ufffd");
  CHECK(run_and_capture_stdout("nqueens bench 6 -t 1,2 --label '<b>&' --format svg")
            .contains(">&lt;b&gt;&amp;</text>"));
}

TEST_CASE("the bench plot orders its points by thread count") {
  const cli::BenchReport report{
      "", 1,  "",
      "", "", {make_measurement(1, 1), make_measurement(4, 0.5, 2), make_measurement(2, 1)}};
  CHECK(cli::format_bench_svg(report).contains(R"(points="225.0,320.0 380.0,320.0 690.0,230.0 ")"));
}

TEST_CASE("bench rejects invalid arguments") {
  check_failure("nqueens bench 30", 2, "from 1 to 29");
  check_failure("nqueens bench --workload tiny", 2, "unknown workload");
  check_failure("nqueens bench -t 4..2", 2, "the end of the range");
  check_failure("nqueens bench -t 1..1025", 2, "to 1024");
  check_failure("nqueens bench --format npy", 2, "must be text, csv, json or svg");
  check_failure("nqueens bench --format csv --json", 2, "excludes");
  check_failure("nqueens bench -t 2,2 -o plot.svg", 2, "two different thread counts");
  check_failure("nqueens bench --engine dfs,orbits", 2, "requires a symmetry");
  check_failure("nqueens bench --label " + std::string(201, 'x'), 2, "at most 200 bytes");
}

TEST_CASE("bench keeps the existing output file after a timeout") {
  CHECK(run_shell(
            "echo old >result.csv; nqueens --timeout 0.1 bench --workload server -o result.csv; "
            "echo $?; cat *")
            .stdout_text == "4\nold\n");
}

TEST_CASE("info and the completions list every engine and the values of bench options") {
  CHECK(run_and_capture_stdout("nqueens info").contains(" orbits\n"));
  CHECK(run_and_capture_stdout("nqueens --completions count --engine ''").contains("orbits\n"));
  CHECK(run_and_capture_stdout("nqueens --completions bench --engine ''").starts_with("all\n"));
  CHECK(run_and_capture_stdout("nqueens --completions bench --workload ''").contains("laptop\n"));
  CHECK(run_and_capture_stdout("nqueens --completions bench --format ''").contains("svg\n"));
}

TEST_SUITE_END();

}  // namespace nqueens::test
