// Compares the joins' counts, heat maps, skips and samples with backtracking on seeded boards.

#include <map>
#include <numeric>

#include "api/request.hpp"
#include "api/search/searches.hpp"
#include "parallel/sample/indexed_solutions.hpp"
#include "tests/support/constraints.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

// Returns empty boards, boards with blocked squares or given queens, and large boards with few free
// rows.
std::vector<Problem> make_seeded_boards() {
  std::mt19937 rng(15);
  std::vector<Problem> boards;
  for (int n = 1; n <= (is_sanitized ? 9 : 11); ++n) {
    boards.push_back({n});
    for (const auto& [queen_count, blocked_percent] :
         {std::pair{0, 3}, {0, 25}, {1, 0}, {1, 8}, {2, 0}}) {
      boards.push_back(make_random_problem(rng, n, queen_count, blocked_percent));
    }
  }
  for (const int n : {13, 18, 25, 31, 32}) {
    std::vector<int> columns = find(n).value();
    for (const int given_row_count : {n - 11, n - 6, n}) {
      Problem problem{.n = n};
      std::vector<int> rows(n);
      std::ranges::iota(rows, 0);
      std::shuffle(rows.begin(), rows.end(), rng);
      for (const int row : std::span(rows).first(given_row_count))
        problem.queens.push_back({row, columns[row]});
      boards.push_back(problem);
    }
  }
  return boards;
}

Solutions list_solutions_by_backtracking(const Problem& problem) {
  return solve(problem, {.engine = Engine::dfs_scalar});
}

Heatmap compute_reference_heatmap(const Solutions& solutions) {
  const int n = solutions.n();
  std::vector<std::uint64_t> counts(static_cast<std::size_t>(n) * n);
  const Columns& columns = solutions.columns();
  for (std::size_t index = 0; index < columns.size(); ++index)
    ++counts[index % n * n + columns[index]];
  return {n, solutions.size(), {counts.begin(), counts.end()}};
}

Columns list_solutions_after_skip(Count skip, Problem problem, std::uint64_t max_visited,
                                  std::uint64_t limit) {
  problem.skip = skip;
  problem.limit = limit;
  Columns columns;
  const auto append_batch = [&](const Solutions& batch, std::string_view /*bytes*/) {
    columns.append_range(batch.columns());
    return true;
  };
  api::list_solutions(api::validate_request(api::Operation::list, problem, {}), {}, append_batch,
                      max_visited);
  return columns;
}

Columns slice_solutions(const Solutions& solutions, std::size_t first_index, std::size_t count) {
  const auto get_iterator = [&](std::size_t index) {
    return solutions.columns().begin() +
           static_cast<std::ptrdiff_t>(std::min(index, solutions.size()) * solutions.n());
  };
  return {get_iterator(first_index), get_iterator(first_index + count)};
}

}  // namespace

TEST_CASE("the joins compute the count and heat map of any board") {
  for (const Problem& problem : make_seeded_boards()) {
    INFO("n = ", problem.n, ", ", problem.queens.size(), " queens, ", problem.blocked.size(),
         " blocks");
    const Heatmap expected = compute_reference_heatmap(list_solutions_by_backtracking(problem));
    CHECK(count(problem, {.engine = Engine::split_scalar}) == expected.total);
    CHECK((heatmap(problem) == expected));
    for (const Simd simd : simd_targets()) {
      CAPTURE(simd);
      CHECK(count(problem, {.engine = Engine::split, .simd = simd}) == expected.total);
      CHECK((heatmap(problem, {.engine = Engine::split, .simd = simd}) == expected));
    }
  }
}

TEST_CASE("the joins agree with backtracking on larger boards" * doctest::test_suite("slow")) {
  std::mt19937 rng(16);
  for (const auto& [n, queen_count, blocked_percent] :
       {std::array{14, 0, 2}, {15, 0, 15}, {16, 1, 5}, {17, 0, 35}, {19, 3, 0}, {20, 2, 40}}) {
    const Problem problem = make_random_problem(rng, n, queen_count, blocked_percent);
    const Heatmap expected = heatmap(problem, {.engine = Engine::dfs});
    for (const Simd simd : simd_targets()) {
      INFO("n = ", problem.n, " on ", simd);
      CHECK(count(problem, {.engine = Engine::split, .simd = simd}) == expected.total);
      CHECK((heatmap(problem, {.engine = Engine::split, .simd = simd}) == expected));
    }
  }
}

TEST_CASE("an entry of a heat map is the count with a queen there" * doctest::test_suite("slow")) {
  const Heatmap actual = heatmap({17});
  CHECK(actual.total == published_counts[17].total);
  for (const Square square : {Square{0, 0}, {8, 8}, {3, 12}}) {
    CHECK(actual.at(square.row, square.column) ==
          count({.n = 17, .queens = {square}}, {.engine = Engine::dfs}));
  }
}

TEST_CASE("the heat map of a long shard has each solution once" * doctest::test_suite("slow")) {
  Problem problem{.n = 16, .blocked = {{7, 7}}};
  const Count total = count(problem);
  problem.shard = Shard{0, 1};
  CHECK(heatmap(problem).total == total);
}

TEST_CASE("a heat map's first row is OEIS A059963, and its picture has each square and a legend") {
  const Heatmap actual = heatmap({11}, {.engine = Engine::split});
  CHECK(std::vector(actual.counts.begin(), actual.counts.begin() + 11) ==
        std::vector<Count>{96, 219, 209, 295, 346, 350, 346, 295, 209, 219, 96});
  const std::string svg = to_string(actual, {11}, HeatmapFormat::svg);
  CHECK(svg.contains("<title>1,2: 219</title>"));
  CHECK(svg.contains(">350</text>"));
  check_throws([&] { return to_string(actual, {12}); }, "but the problem has n = 12");
  CHECK(heatmap({.n = 8, .unique = true}).total == 12);
}

TEST_CASE("a list starts after any number of solutions") {
  std::mt19937 rng(17);
  for (const Problem& problem : make_seeded_boards()) {
    const Solutions solutions = list_solutions_by_backtracking(problem);
    for (const std::size_t skip :
         {std::size_t{1}, rng() % (solutions.size() + 1),
          solutions.size() - (solutions.empty() ? 0 : 1), solutions.size(), solutions.size() + 1}) {
      INFO("n = ", problem.n, ", after ", skip, " of ", solutions.size());
      CHECK(list_solutions_after_skip(skip, problem, rng() % 3, 40) ==
            slice_solutions(solutions, skip, 40));
    }
  }
  CHECK(list_solutions_after_skip(300, {11, true}, 0, no_limit) ==
        slice_solutions(solve({11, true}), 300, 99));
}

TEST_CASE("skip and limit partition a long list into equal parts" * doctest::test_suite("slow")) {
  const Solutions solutions = solve(15, {.engine = Engine::dfs});
  const std::size_t chunk_size = solutions.size() / 3 + 1;
  for (std::size_t first_index = 0; first_index < solutions.size(); first_index += chunk_size)
    CHECK((list_solutions_after_skip(first_index, {15}, 1 << 16, chunk_size) ==
           slice_solutions(solutions, first_index, chunk_size)));

  // The last solution is the left-right reflection of the first solution.
  Columns last_solution =
      list_solutions_after_skip(published_counts[18].total - 1, {18}, 1 << 16, no_limit);
  for (std::uint8_t& column : last_solution) column = static_cast<std::uint8_t>(17 - column);
  CHECK(last_solution == list_solutions_after_skip(0, {18}, 0, 1));
  // n = 24 is too large to count in a test.
  CHECK(list_solutions_after_skip(70'000, {24}, 100, 5) ==
        list_solutions_after_skip(70'000, {24}, no_limit, 5));
}

// sample() draws indices uniformly, so it is uniform if every solution has exactly one index.
TEST_CASE("the joins index every solution once, identically on every SIMD target") {
  for (const Problem& problem : make_seeded_boards()) {
    INFO("n = ", problem.n, ", ", problem.queens.size(), " queens, ", problem.blocked.size(),
         " blocks");
    const Solutions expected = list_solutions_by_backtracking(problem);
    std::vector<core::Uint128> indices(expected.size());
    std::ranges::iota(indices | std::views::reverse, 0);
    std::vector<Columns> results;
    for (const Simd simd : simd_targets()) {
      const Options options{
          .threads = 1 + static_cast<int>(results.size()), .engine = Engine::split, .simd = simd};
      const auto numbering = parallel::index_solutions_by_joins(
          api::validate_request(api::Operation::heatmap, problem, options));
      REQUIRE((numbering.size == expected.size()));
      results.push_back(numbering.get_solutions(indices, options).columns());
      CHECK((results.back() == results.front()));
    }
    CHECK((sort_solutions(problem.n, results.front()) == expected.columns()));
    const Columns listed_columns =
        parallel::index_solutions_by_listing(
            api::validate_request(api::Operation::list, problem, {}), expected.size())
            .get_solutions(indices, {})
            .columns();
    CHECK((sort_solutions(problem.n, listed_columns) == expected.columns()));
  }
}

TEST_CASE("a sample draws each solution about equally often") {
  const Solutions samples = sample({7}, {.count = 8000, .seed = 3});
  std::map<Columns, int> frequencies;
  for (const Solution solution : samples) ++frequencies[{solution.begin(), solution.end()}];
  REQUIRE(frequencies.size() == 40);
  double chi_square = 0;
  for (const auto& [solution, count] : frequencies)
    chi_square += (count - 200.0) * (count - 200.0) / 200;
  // The bounds are the 0.1% and 99.9% quantiles of the chi-squared distribution with 39 degrees of
  // freedom.
  CHECK(chi_square > 17.3);
  CHECK(chi_square < 72.1);
  CHECK(sample({7}, {.count = 10, .seed = 3}).columns() == slice_solutions(samples, 0, 10));
  CHECK(sample({7}, {.count = 10, .seed = 4}).columns() != slice_solutions(samples, 0, 10));
  CHECK(sample({3}, {}).empty());
  check_throws([] { return sample({7}, {}, {.engine = Engine::dfs}); }, "a choice of engine");
  check_throws<std::length_error>([] { return sample({7}, {.count = UINT64_MAX}); },
                                  "memory limit");
}

TEST_CASE("samples of a large board are valid and identical on every SIMD target" *
          doctest::test_suite("slow")) {
  for (const Problem& problem : {Problem{17}, Problem{.n = 16, .blocked = {{3, 4}}}}) {
    const Solutions expected = sample(problem, {500, 1}, {.threads = 1});
    CHECK(std::ranges::all_of(
        expected, [&](Solution solution) { return is_valid_solution(problem, solution); }));
    for (const Simd simd : simd_targets())
      CHECK((sample(problem, {500, 1}, {.threads = 3, .simd = simd}) == expected));
  }
}

TEST_CASE("heat maps, samples and skips can be stopped") {
  const auto check_stops = [](const std::function<void(const Options&)>& call) {
    std::stop_source stop_source;
    const auto stop_after_start = [&](const Progress& progress) {
      if (progress.seconds > 0) stop_source.request_stop();
    };
    CHECK_THROWS_AS(call({.stop = stop_source.get_token(), .progress = stop_after_start}), Stopped);
  };
  check_stops([](const Options& options) { (void)heatmap({24}, options); });
  check_stops([](const Options& options) { (void)sample({22}, {}, options); });
  check_stops([](const Options& options) {
    const auto throw_on_visit = [](Solution) -> bool {
      throw std::logic_error("the skip was not stopped");
    };
    for_each({.n = 22, .skip = published_counts[22].total / 2}, throw_on_visit, options);
  });
}

}  // namespace nqueens::test
