#include <thread>

#include "nqueens/nqueens.h"
#include "tests/support/constraints.hpp"

namespace nqueens::test {
namespace {

nqueens_problem make_c_problem(int n) {
  nqueens_problem problem{};
  problem.size = sizeof problem;
  problem.n = n;
  return problem;
}

nqueens_options make_c_options() {
  nqueens_options options{};
  options.size = sizeof options;
  return options;
}

void check_c_invalid_argument(nqueens_status status, const std::string& expected_message) {
  INFO(std::string(nqueens_error_message()));
  CHECK(status == NQUEENS_INVALID_ARGUMENT);
  CHECK(std::string(nqueens_error_message()).contains(expected_message));
}

}  // namespace

TEST_CASE("C: count, list and find, with constraints") {
  const std::array<nqueens_square, 2> given_queens{{{3, 3}, {4, 1}}};
  nqueens_problem problem = make_c_problem(8);
  nqueens_number number{};
  REQUIRE(nqueens_count(&problem, nullptr, &number) == NQUEENS_OK);
  CHECK(Count(number.high, number.low) == 92);
  CHECK(std::string(number.decimal) == "92");

  problem.queens = given_queens.data();
  problem.queen_count = given_queens.size();
  const Problem cpp_problem{.n = 8, .queens = {{3, 3}, {4, 1}}};
  Columns listed_solutions;
  const auto append_solution = [](const uint8_t* columns, int n, void* context) {
    auto& solutions = *static_cast<Columns*>(context);
    solutions.insert(solutions.end(), columns, columns + n);
    return 1;
  };
  CHECK(nqueens_list(&problem, nullptr, append_solution, &listed_solutions) == NQUEENS_OK);
  CHECK(listed_solutions == solve(cpp_problem).columns());

  std::array<int, 8> columns{};
  CHECK(nqueens_find(&problem, nullptr, columns.data(), 8) == NQUEENS_OK);
  CHECK(is_valid_solution(cpp_problem, columns));
  problem.blocked = given_queens.data();
  problem.blocked_count = 1;
  CHECK(nqueens_find(&problem, nullptr, columns.data(), 8) == NQUEENS_NO_SOLUTION);
  CHECK(nqueens_version() == version());
}

TEST_CASE("C: a visit in any order gives each thread a state, and combines them") {
  const nqueens_problem problem = make_c_problem(11);
  nqueens_options options = make_c_options();
  options.engine = "split";
  options.memory_limit = 64 << 20;
  using FirstRowCounts = std::array<int, 11>;
  const auto count_first_rows = [](const uint8_t* columns, size_t count, int n, void* state,
                                   void* /*context*/) {
    for (size_t index = 0; index < count; ++index)
      ++(*static_cast<FirstRowCounts*>(state))[columns[index * n]];
    return 1;
  };
  const auto combine_counts = [](void* state, void* context) {
    auto& total = *static_cast<FirstRowCounts*>(context);
    std::ranges::transform(total, *static_cast<FirstRowCounts*>(state), total.begin(),
                           std::plus<>());
  };
  FirstRowCounts total{};
  CHECK(nqueens_reduce(&problem, &options, sizeof total, count_first_rows, combine_counts,
                       &total) == NQUEENS_OK);
  CHECK(total == FirstRowCounts{96, 219, 209, 295, 346, 350, 346, 295, 209, 219, 96});

  const nqueens_problem large_problem = make_c_problem(is_sanitized ? 20 : 26);
  const auto stop_visiting = [](const uint8_t*, size_t, int, void*, void*) { return 0; };
  CHECK(nqueens_reduce(&large_problem, nullptr, 0, stop_visiting, nullptr, nullptr) == NQUEENS_OK);
  check_c_invalid_argument(nqueens_reduce(&problem, nullptr, 0, nullptr, nullptr, nullptr),
                           "visitor");
}

TEST_CASE("C: heat map, sample and list with skip") {
  const nqueens_problem problem = make_c_problem(6);
  std::array<nqueens_number, 36> counts{};
  REQUIRE(nqueens_heatmap(&problem, nullptr, counts.data(), counts.size()) == NQUEENS_OK);
  CHECK(std::string(counts[0].decimal) == "0");
  CHECK(counts[1].low == 1);
  check_c_invalid_argument(nqueens_heatmap(&problem, nullptr, counts.data(), 35), "6 * 6, not 35");

  Columns columns(18);
  REQUIRE(nqueens_sample(&problem, nullptr, 3, 7, columns.data(), columns.size()) == NQUEENS_OK);
  CHECK(columns == sample({6}, {3, 7}).columns());
  check_c_invalid_argument(nqueens_sample(&problem, nullptr, 4, 7, columns.data(), columns.size()),
                           "4 * 6, not 18");
  const nqueens_problem unsolvable_problem = make_c_problem(3);
  CHECK(nqueens_sample(&unsolvable_problem, nullptr, 1, 7, columns.data(), columns.size()) ==
        NQUEENS_NO_SOLUTION);

  const auto store_solution = [](const uint8_t* solution, int n, void* context) {
    static_cast<Columns*>(context)->assign(solution, solution + n);
    return 0;
  };
  nqueens_problem skipping_problem = problem;
  skipping_problem.skip = 3;
  CHECK(nqueens_list(&skipping_problem, nullptr, store_solution, &columns) == NQUEENS_OK);
  CHECK(columns == Columns{4, 2, 0, 5, 3, 1});
}

TEST_CASE("C: invalid arguments give a status and a message") {
  nqueens_problem problem = make_c_problem(65);
  nqueens_options options = make_c_options();
  nqueens_number number{};
  int column = 0;
  check_c_invalid_argument(nqueens_count(&problem, nullptr, &number), "not 65");
  problem.n = 8;
  check_c_invalid_argument(nqueens_count(nullptr, nullptr, &number), "null");
  check_c_invalid_argument(nqueens_count(&problem, nullptr, nullptr), "null");
  check_c_invalid_argument(nqueens_list(&problem, nullptr, nullptr, nullptr), "null");
  check_c_invalid_argument(nqueens_find(&problem, nullptr, &column, 1), "1 * 8, not 1");
  options.engine = "warp";
  check_c_invalid_argument(nqueens_count(&problem, &options, &number), "warp");
  problem.queen_count = 1;
  check_c_invalid_argument(nqueens_count(&problem, nullptr, &number), "null");
  problem.size = 0;
  check_c_invalid_argument(nqueens_count(&problem, nullptr, &number), "sizeof");
  std::thread([] { CHECK(std::string(nqueens_error_message()).empty()); }).join();
}

TEST_CASE("C: a struct is read only as far as its size") {
  nqueens_problem problem = make_c_problem(6);
  problem.limit = 1;
  problem.size = offsetof(nqueens_problem, row_set);
  nqueens_number number{};
  CHECK(nqueens_count(&problem, nullptr, &number) == NQUEENS_OK);
  CHECK(number.low == 4);
  problem.size = sizeof problem + 8;
  check_c_invalid_argument(nqueens_count(&problem, nullptr, &number), "sizeof");
}

TEST_CASE("C: limits, timeouts and large boards") {
  nqueens_problem problem = make_c_problem(40);
  nqueens_number number{};
  problem.limit = 3;
  CHECK(nqueens_count(&problem, nullptr, &number) == NQUEENS_OK);
  CHECK(number.low == 3);
  problem.limit = 0;
  nqueens_options options = make_c_options();
  options.timeout_seconds = 0.02;
  CHECK(nqueens_count(&problem, &options, &number) == NQUEENS_TIMED_OUT);
  options.timeout_seconds = -1;
  check_c_invalid_argument(nqueens_count(&problem, &options, &number), "timeout");

  problem = make_c_problem(300);
  std::vector<int> columns(300);
  const std::uint64_t seed = 7;
  problem.seed = &seed;
  CHECK(nqueens_find(&problem, nullptr, columns.data(), columns.size()) == NQUEENS_OK);
  problem.seed = nullptr;
  CHECK(columns == find({.n = 300, .seed = 7}));
  std::vector<nqueens_square> queens;
  for (int row = 1; row < 300; ++row) queens.push_back({row, columns[row]});
  problem.queens = queens.data();
  problem.queen_count = queens.size();
  std::vector<int> listed_solutions;
  const auto append_solution = [](const int* solution, int n, void* context) {
    std::copy_n(solution, n, std::back_inserter(*static_cast<std::vector<int>*>(context)));
    return 1;
  };
  CHECK(nqueens_list_completions(&problem, nullptr, append_solution, &listed_solutions) ==
        NQUEENS_OK);
  CHECK(listed_solutions == columns);
}

TEST_CASE("C: estimates and symmetric solutions") {
  nqueens_problem problem = make_c_problem(12);
  nqueens_count_estimate result{};
  CHECK(nqueens_estimate(&problem, nullptr, 0, 5000, 1, &result) == NQUEENS_OK);
  CHECK(result.ln_count == estimate({.n = 12}, {.samples = 5000, .seed = 1}).ln_count);
  problem.symmetry = "quarter-turn";
  nqueens_number number{};
  CHECK(nqueens_count(&problem, nullptr, &number) == NQUEENS_OK);
  CHECK(number.low == 8);
  int visit_count = 0;
  const auto count_visit = [](const uint8_t* /*columns*/, int /*n*/, void* context) {
    return ++*static_cast<int*>(context);
  };
  CHECK(nqueens_list(&problem, nullptr, count_visit, &visit_count) == NQUEENS_OK);
  CHECK(visit_count == 8);
  check_c_invalid_argument(nqueens_estimate(&problem, nullptr, 0, 5000, 1, &result), "symmetry");
}

TEST_CASE("C: one buffer, formats and verification") {
  nqueens_problem problem = make_c_problem(6);
  nqueens_solutions solutions{};
  REQUIRE(nqueens_solve(&problem, nullptr, &solutions) == NQUEENS_OK);
  CHECK(Columns(solutions.columns, solutions.columns + solutions.count * solutions.n) ==
        solve(6).columns());
  nqueens_solutions_free(&solutions);
  CHECK(solutions.count == 0);
  CHECK(nqueens_is_solution(std::array{1, 3, 0, 2}.data(), 4) == 1);
  CHECK(nqueens_is_solution(std::array{1, 3, 2, 0}.data(), 4) == 0);

  std::string text;
  const nqueens_listing listing{sizeof listing, "fen", 0, 0, 3};
  const auto append_text = [](const char* bytes, size_t size, void* context) {
    static_cast<std::string*>(context)->append(bytes, size);
    return 1;
  };
  CHECK(nqueens_write(&problem, nullptr, &listing, append_text, &text) == NQUEENS_OK);
  CHECK(text == write_solutions_to_string({6}, {.format = Format::fen, .limit = 3}));
  nqueens_verdict verdict{};
  CHECK(nqueens_verify(nullptr, nullptr, 0, text.data(), text.size(), &verdict) == NQUEENS_OK);
  CHECK((verdict.is_valid == 1 && verdict.boards == 3));
  const TemporaryDirectory directory;
  directory.write_file("boards", text);
  const std::string path = directory.get_path() / "boards";
  CHECK(nqueens_verify_files(&problem, nullptr, 1, std::array{path.c_str()}.data(), 1, &verdict) ==
        NQUEENS_OK);
  CHECK(std::string(verdict.fault).ends_with("it lacks 5 3 1 6 4 2"));
  problem = make_c_problem(25);
  CHECK(nqueens_solve(&problem, nullptr, &solutions) == NQUEENS_OUT_OF_MEMORY);
}

TEST_CASE("C: the options for reading") {
  const int base = 1;
  nqueens_options options{};
  options.size = sizeof options;
  options.base = &base;
  options.pairs = "blocks";
  options.by_column = 1;
  const std::string text = "queens: 1 2\nWalls\n4 3\n";
  nqueens_problem problem = make_c_problem(0);
  CHECK(nqueens_read_problem(text.data(), text.size(), 6, nullptr, &problem) ==
        NQUEENS_INVALID_ARGUMENT);
  REQUIRE(nqueens_read_problem(text.data(), text.size(), 6, &options, &problem) == NQUEENS_OK);
  REQUIRE((problem.n == 6 && problem.queen_count == 1 && problem.blocked_count == 1));
  CHECK((problem.queens[0].row == 1 && problem.blocked[0].column == 3));
  const std::string board = "2 4 6 1 3 5";
  nqueens_verdict verdict{};
  CHECK(nqueens_verify(&problem, &options, 1, board.data(), board.size(), &verdict) == NQUEENS_OK);
  CHECK(verdict.is_valid == 1);
  nqueens_problem_free(&problem);
  CHECK(problem.queens == nullptr);
}

TEST_CASE("C: shards, journals and merge") {
  const TemporaryDirectory directory;
  const std::string first_path = directory.get_path() / "0";
  const std::string second_path = directory.get_path() / "1";
  const std::array journals{first_path.c_str(), second_path.c_str()};
  nqueens_problem problem = make_c_problem(12);
  problem.shard_count = 2;
  nqueens_number number{};
  nqueens_options options = make_c_options();
  options.journal = journals[0];
  CHECK(nqueens_count(&problem, &options, &number) == NQUEENS_OK);
  CHECK(count({.n = 12, .shard = Shard{0, 2}}) == number.low);
  nqueens_merged merged{};
  CHECK(nqueens_merge(journals.data(), 1, 0, nullptr, nullptr, &merged) == NQUEENS_OK);
  CHECK((merged.is_complete == 0 && merged.count.decimal[0] == '\0'));
  problem.shard_count = 0;
  options.journal = journals[1];
  options.done = journals.data();
  options.done_count = 1;
  CHECK(nqueens_count(&problem, &options, &number) == NQUEENS_OK);
  CHECK(nqueens_merge(journals.data(), 2, 1, nullptr, nullptr, &merged) == NQUEENS_OK);
  CHECK(merged.count.low == 1787);
  const nqueens_audit_request request{
      sizeof request, journals.data(), 2, 5, 0, nullptr, 0, 0, 0, nullptr, 0};
  nqueens_audited audited{};
  CHECK(nqueens_audit(&request, nullptr, &audited) == NQUEENS_OK);
  CHECK((audited.wrong == 0 && audited.units_audited == 5 && audited.runs_audited == 2));

  nqueens_audit_request invalid_request = request;
  invalid_request.shard_count = -1;
  check_c_invalid_argument(nqueens_audit(&invalid_request, nullptr, &audited), "shard");
}

TEST_CASE("C: boards in memory") {
  const std::array columns{1, 3, 0, 2, 0, 1, 2, 3, 2, 0, 3, 1};
  const nqueens_problem problem = make_c_problem(4);
  Columns validity_flags(3, 7);
  nqueens_verdict verdict{};
  CHECK(nqueens_verify_columns(&problem, nullptr, 0, columns.data(), 3, validity_flags.data(),
                               &verdict) == NQUEENS_OK);
  CHECK((verdict.is_valid == 0 && validity_flags == Columns{1, 0, 1}));
  std::string text;
  const auto append_text = [](const char* bytes, size_t size, void* context) {
    return static_cast<std::string*>(context)->append(bytes, size), 1;
  };
  CHECK(nqueens_write_columns(columns.data(), 2, 4, nullptr, nullptr, append_text, &text) ==
        NQUEENS_OK);
  CHECK(text == "2 4 1 3\n1 2 3 4\n");
}

TEST_CASE("C: a stopped call gives no result, and no exception escapes") {
  const nqueens_problem problem = make_c_problem(21);
  nqueens_options options = make_c_options();
  nqueens_number number{};
  options.progress = [](double /*fraction*/, void* /*context*/) { return 0; };
  CHECK(nqueens_count(&problem, &options, &number) == NQUEENS_STOPPED);

  nqueens_stop* const stop = nqueens_stop_create();
  options = make_c_options();
  options.stop = stop;
  std::thread stop_thread([stop] { nqueens_stop_request(stop); });
  CHECK(nqueens_count(&problem, &options, &number) == NQUEENS_STOPPED);
  stop_thread.join();
  nqueens_stop_destroy(stop);
  CHECK(number.low == 0);

  const auto stop_listing = [](const uint8_t* /*columns*/, int /*n*/, void* /*context*/) {
    return 0;
  };
  CHECK(nqueens_list(&problem, nullptr, stop_listing, nullptr) == NQUEENS_OK);
  const auto throw_error = [](const uint8_t* /*columns*/, int /*n*/, void* /*context*/) -> int {
    throw std::runtime_error("from the visitor");
  };
  CHECK(nqueens_list(&problem, nullptr, throw_error, nullptr) == NQUEENS_FAILED);
  CHECK(std::string(nqueens_error_message()) == "from the visitor");
}

}  // namespace nqueens::test
