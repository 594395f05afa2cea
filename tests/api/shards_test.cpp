#include "core/split/units/shards.hpp"
#include "tests/support/helpers.hpp"

namespace nqueens::test {
namespace {

std::string concatenate_shards(Problem problem, int shard_count, const Listing& listing = {}) {
  const std::vector<Engine> engine_list = get_listing_engines();
  std::string bytes;
  for (int index = 0; index < shard_count; ++index) {
    problem.shard = {index, shard_count};
    bytes += write_solutions_to_string(
        problem, listing,
        {.threads = 1 + index % 3, .engine = engine_list[index % engine_list.size()]});
  }
  return bytes;
}

}  // namespace

TEST_CASE("the shards of a list concatenate to the full list on any engine") {
  for (const int n : {1, 2, 4, 6, 9, 10}) {
    for (const int shard_count : {1, 2, 7, 13}) {
      for (const bool is_unique : {false, true}) {
        CAPTURE(n);
        CAPTURE(shard_count);
        REQUIRE(concatenate_shards({n, is_unique}, shard_count) ==
                write_solutions_to_string({n, is_unique}));
      }
    }
  }
  for (const Format format : {Format::csv, Format::jsonl, Format::fen, Format::board}) {
    for (const int n : {6, 8})
      CHECK(concatenate_shards({n}, 9, {format}) == write_solutions_to_string({n}, {format}));
  }
}

TEST_CASE("a shard in a format with a header is a complete file") {
  CHECK(write_solutions_to_string({.n = 4, .shard = Shard{1, 2}}, {Format::leetcode}) ==
        R"([["..Q.","Q...","...Q",".Q.."]])"
        "\n");
}

// Shards written by different releases could not be concatenated if these sizes changed.
TEST_CASE("the shards of a list have stable boundaries") {
  std::vector<int> sizes;
  for (int index = 0; index < 5; ++index) {
    int& size = sizes.emplace_back();
    for_each({.n = 12, .shard = Shard{index, 5}}, [&](Solution) { ++size; });
  }
  CHECK(sizes == std::vector{1338, 3422, 4680, 3422, 1338});
}

TEST_CASE("the assignment of units to shards is stable") {
  const core::Units units(12);
  core::ShardAssigner assigner(units, 3);
  std::string assignments;
  while (assignments.size() < units.size())
    assignments += std::to_string(assigner.assign_next_unit());
  CHECK(assignments == "01221212020211201202100111200000");
}

}  // namespace nqueens::test
