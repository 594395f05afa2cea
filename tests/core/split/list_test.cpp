#include <numeric>
#include <random>

#include "core/split/list/matcher.hpp"

#include "core/split/list/sort_keys.hpp"
#include "tests/support/helpers.hpp"

namespace nqueens::test {

TEST_CASE("tasks of any slices and parts list each solution once") {
  for (const int n : {8, 9, 10, 11}) {
    const Columns expected = solve(n, {.engine = Engine::dfs}).columns();
    for (const Simd simd : simd_targets()) {
      Columns solutions;
      const auto matcher = core::make_matcher(
          core::Board(n), false, simd, {}, [&](Columns& block) { solutions.append_range(block); });
      const auto finder = core::make_half_finder(simd, {}, {}, *matcher);
      core::ListTasks tasks(core::Board(n), 1, 0);
      while (const std::optional<core::ListTask> full_task = tasks.get_next_task(1e9)) {
        core::ListTask task = *full_task;
        task.chunk_size = 5;
        task.max_cached_tile_bytes = n % 2 * 1e9;
        for (const core::CellRange even_cells :
             core::divide_into_slices(full_task->columns[core::even], 3)) {
          for (const core::CellRange odd_cells :
               core::divide_into_slices(full_task->columns[core::odd], 4)) {
            task.columns = {even_cells, odd_cells};
            finder->run_task(task);
          }
        }
      }
      finder->finish_tasks();
      INFO("n = ", n, " on ", simd);
      CHECK((sort_solutions(n, solutions) == expected));
    }
  }
}

TEST_CASE("buckets and keys preserve the order of permutations and unpack to them") {
  std::mt19937 random(20);
  for (int n = 1; n <= core::SortKeys::max_n; ++n) {
    CAPTURE(n);
    const core::SortKeys keys(n);
    Columns columns(n);
    std::ranges::iota(columns, 0);
    std::shuffle(columns.begin(), columns.end(), random);
    const std::uint32_t bucket = keys.get_bucket({columns.begin(), columns.end()});
    Columns permutations;
    for (int index = 0; index < 600; ++index) {
      // Every second permutation differs from the previous one only in the last 4 rows.
      std::shuffle(columns.begin() + std::max(keys.get_top_row_count(), index % 2 * (n - 4)),
                   columns.end(), random);
      permutations.append_range(columns);
    }
    Columns expected = sort_solutions(n, permutations);

    core::SortKeys::PackedSolutions packed;
    std::vector<std::uint32_t> bucket_sizes(keys.get_bucket_count());
    keys.pack_solutions(permutations, {bucket, bucket + 1}, packed, bucket_sizes);
    REQUIRE(packed.size == 600);
    CHECK(bucket_sizes[bucket] == 600);
    std::vector<std::uint64_t> scratch;
    core::sort_keys(packed.keys, scratch);
    keys.unpack_solutions(bucket, packed.keys, permutations);
    CHECK(permutations == expected);

    for (std::uint64_t& key : packed.keys) key = keys.get_reflected_key(key);
    for (std::uint8_t& column : expected) column = static_cast<std::uint8_t>(n - 1 - column);
    keys.unpack_solutions(keys.get_reflected_bucket(bucket), packed.keys, permutations);
    CHECK(permutations == expected);
  }
}

}  // namespace nqueens::test
