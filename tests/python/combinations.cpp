// usage: nqueens_combinations SEED COUNT
// Prints seeded keyword combinations, one JSON line each, with the C++ and C results.
// test_front_ends.py compares them with the other front ends and a reference search. A result is a
// list of integers, or null for an invalid argument.

#include <iostream>
#include <nlohmann/json.hpp>
#include <random>

#include "nqueens/nqueens.h"
#include "nqueens/nqueens.hpp"

namespace {

using namespace nqueens;
using Json = nlohmann::json;

constexpr Sampling sampling{5, 3};

Json make_random_keywords(int n, std::mt19937& random) {
  Json keywords = Json::object();
  const auto set_randomly = [&](const char* key, unsigned inverse_probability, const Json& value) {
    if (random() % inverse_probability == 0) keywords[key] = value;
  };
  const auto make_square = [&] { return Json::array({{random() % n, random() % n}}); };
  const std::vector<int> solution = find({.n = n, .seed = random()}).value();
  std::uint64_t rows = 0;
  for (int row = 0; row < n; ++row) rows |= (row + solution[row]) % 2 == 0 ? 1U << row : 0;
  set_randomly("unique", 4, true);
  set_randomly("symmetry", 4, random() % 3 == 0 ? "quarter-turn" : "half-turn");
  set_randomly("row_set", 6, rows);
  set_randomly("shard", 5, {random() % 2, 2});
  set_randomly("queens", 8, make_square());
  set_randomly("blocked", 5, make_square());
  set_randomly("skip", 8, 1 + random() % 9);
  set_randomly("limit", 5, 1 + random() % 30);
  set_randomly("any_order", 8, true);
  set_randomly("engine", 3, name(engines()[random() % engines().size()]));
  return keywords;
}

Json run_cpp_operation(std::string_view operation, int n, const Json& keywords) try {
  Problem problem{.n = n,
                  .unique = keywords.contains("unique"),
                  .skip = keywords.value("skip", 0U),
                  .limit = keywords.value("limit", no_limit),
                  .any_order = keywords.contains("any_order")};
  if (keywords.contains("symmetry"))
    problem.symmetry = parse_symmetry(keywords.value("symmetry", ""));
  if (keywords.contains("row_set")) problem.row_set = keywords["row_set"];
  if (keywords.contains("shard")) problem.shard = {keywords["shard"][0], 2};
  for (const Json& pair : keywords.value("queens", Json()))
    problem.queens.push_back({pair[0], pair[1]});
  for (const Json& pair : keywords.value("blocked", Json()))
    problem.blocked.push_back({pair[0], pair[1]});
  const Options options{.engine = parse_engine(keywords.value("engine", "auto"))};
  if (operation == "count") return {count(problem, options).low()};
  if (operation == "list") return solve(problem, options).columns();
  if (operation == "find") return find(problem, options).value_or(std::vector<int>());
  if (operation == "sample") return sample(problem, sampling, options).columns();
  Json counts;
  for (const Count count : heatmap(problem, options).counts) counts.push_back(count.low());
  return counts;
} catch (const std::invalid_argument&) {
  return nullptr;
}

Json run_c_operation(std::string_view operation, const nqueens_problem& problem,
                     const nqueens_options& options) {
  const std::size_t n = problem.n;
  std::vector<int> result(operation == "find" ? n : 0);
  std::vector<nqueens_number> counts(operation == "count" ? 1 : operation == "heatmap" ? n * n : 0);
  std::vector<std::uint8_t> samples(operation == "sample" ? sampling.count * n : 0);
  const auto append = [](const std::uint8_t* columns, int size, void* output) {
    std::copy_n(columns, size, std::back_inserter(*static_cast<std::vector<int>*>(output)));
    return 1;
  };
  const nqueens_status status =
      operation == "count"    ? nqueens_count(&problem, &options, counts.data())
      : operation == "list"   ? nqueens_list(&problem, &options, append, &result)
      : operation == "find"   ? nqueens_find(&problem, &options, result.data(), n)
      : operation == "sample" ? nqueens_sample(&problem, &options, sampling.count, sampling.seed,
                                               samples.data(), samples.size())
                              : nqueens_heatmap(&problem, &options, counts.data(), counts.size());
  if (status == NQUEENS_NO_SOLUTION) return Json::array();
  if (status != NQUEENS_OK)
    return status == NQUEENS_INVALID_ARGUMENT ? Json() : Json(nqueens_error_message());
  for (const nqueens_number& count : counts) result.push_back(static_cast<int>(count.low));
  result.append_range(samples);
  return result;
}

Json run_c_operation(std::string_view operation, int n, const Json& keywords) {
  const auto make_square = [&](const char* key) {
    return keywords.contains(key) ? nqueens_square{keywords[key][0][0], keywords[key][0][1]}
                                  : nqueens_square{};
  };
  const nqueens_square queen = make_square("queens");
  const nqueens_square block = make_square("blocked");
  const std::string symmetry = keywords.value("symmetry", "");
  const std::string engine = keywords.value("engine", "auto");
  const std::uint64_t rows = keywords.value("row_set", 0U);
  const std::array shard = keywords.value("shard", std::array{0, 0});
  const nqueens_problem problem{sizeof problem,
                                n,
                                static_cast<int>(keywords.count("unique")),
                                &queen,
                                keywords.count("queens"),
                                &block,
                                keywords.count("blocked"),
                                symmetry.empty() ? nullptr : symmetry.c_str(),
                                shard[0],
                                shard[1],
                                keywords.contains("row_set") ? &rows : nullptr,
                                keywords.value("skip", 0U),
                                0,
                                keywords.value("limit", 0U),
                                static_cast<int>(keywords.count("any_order")),
                                nullptr,
                                nullptr,
                                0};
  nqueens_options options{};
  options.size = sizeof options;
  options.engine = engine.c_str();
  return run_c_operation(operation, problem, options);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: nqueens_combinations SEED COUNT");
  std::mt19937 random(std::stoul(argv[1]));
  for (int remaining = std::stoi(argv[2]); remaining > 0; --remaining) {
    const char* const operation =
        std::array{"count", "list", "list", "find", "sample", "heatmap"}[remaining % 6];
    const int n = 4 + static_cast<int>(random() % 6);
    const Json keywords = make_random_keywords(n, random);
    std::cout << Json{operation, n, keywords, run_cpp_operation(operation, n, keywords),
                      run_c_operation(operation, n, keywords)}
              << '\n';
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
