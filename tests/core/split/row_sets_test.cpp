#include <array>
#include <map>

#include "tests/support/helpers.hpp"

namespace nqueens::test {
namespace {

struct RowSet {
  int n;
  std::uint64_t rows;
  std::uint64_t solution_count;
};

// A separate scalar program computed the counts in `reference_row_sets`.
constexpr std::array reference_row_sets{
    RowSet{14, 0x2f10, 47},
    RowSet{14, 0x2df, 9},
    RowSet{14, 0xedf, 0},
    RowSet{15, 0x342d, 874},
    RowSet{15, 0x707b, 396},
    RowSet{15, 0x4fbd, 0},
    RowSet{16, 0x6f3, 572},
    RowSet{16, 0x4af7, 133},
    RowSet{16, 0x9f7b, 0},
    RowSet{17, 0xdc1e, 11742},
    RowSet{17, 0x1be59, 332},
    RowSet{17, 0x1f9fc, 0},
    RowSet{18, 0x1cf2, 22943},
    RowSet{18, 0x5fb2, 8957},
    RowSet{18, 0x3fcf0, 3},
    RowSet{19, 0x36658, 142144},
    RowSet{19, 0x6df6, 8638},
    RowSet{19, 0x37b5b, 670},
    RowSet{20, 0x61f26, 582452},
    RowSet{20, 0x1f78e, 44421},
    RowSet{20, 0xff27c, 366},
    RowSet{21, 0x10c1fb, 589514},
    RowSet{21, 0xed57a, 239124},
    RowSet{21, 0x7cfdb, 0},
    RowSet{22, 0x1297a1, 10511761},
    RowSet{22, 0x292dcd, 8343023},
    RowSet{22, 0x2f48df, 921941},
    RowSet{23, 0x285c67, 31251874},
    RowSet{23, 0x25b97c, 16166640},
    RowSet{23, 0x167deb, 68332},
    RowSet{24, 0xe13f60, 150063971},
    RowSet{24, 0x71e8f3, 81072884},
    RowSet{24, 0x23dfb7, 8227},
    RowSet{25, 0x9843df, 179609436},
    RowSet{25, 0x1f4b363, 206978006},
    RowSet{25, 0xf95edb, 920630},
    RowSet{26, 0x287a855, 4640876660},
    RowSet{26, 0x261b5bc, 4007361339},
    RowSet{26, 0x1cb9da7, 419779308},
    RowSet{27, 0x6ca451b, 26957490398},
    RowSet{27, 0x27fa435, 11732637564},
    RowSet{28, 0x31d60bb, 154609171152},
};

void check_reference_row_sets(int first_n, int last_n, const Options& options) {
  for (const RowSet& reference : reference_row_sets) {
    if (reference.n < first_n || reference.n > last_n) continue;
    INFO("n = ", reference.n, " by ", options.engine, " on ", options.simd);
    CHECK(count({.n = reference.n, .row_set = reference.rows}, options) ==
          reference.solution_count);
  }
}

}  // namespace

TEST_CASE("a row set counts the listed solutions that have it") {
  for (const int n : {1, 4, 5, 8, 9}) {
    std::map<std::uint64_t, std::uint64_t> expected_counts;
    for (const Solution solution : solve(n)) {
      std::uint64_t rows = 0;
      for (int row = 0; row < n; ++row)
        rows |= (row + solution[row]) % 2 == 0 ? core::make_bit(row) : 0;
      ++expected_counts[rows];
    }
    for (std::uint64_t rows = 0; rows < core::make_bit(n); ++rows) {
      for (const Engine engine : {Engine::split, Engine::split_scalar}) {
        REQUIRE(count({.n = n, .row_set = rows}, {.threads = 1, .engine = engine}) ==
                expected_counts[rows]);
      }
    }
  }
}

TEST_CASE("the reference row set counts match on every SIMD target") {
  for (const Simd simd : simd_targets()) check_reference_row_sets(14, 22, {.simd = simd});
  check_reference_row_sets(14, 21, {.engine = Engine::split_scalar});
  check_reference_row_sets(14, 18, {.threads = 16});
}

TEST_CASE("the reference row set counts of large boards match" * doctest::test_suite("slow")) {
  check_reference_row_sets(23, 28, {});
}

TEST_CASE("the split engines reject unsupported requests") {
  CHECK_THROWS_AS((void)count(33, {.engine = Engine::split}), std::invalid_argument);
  CHECK_THROWS_AS((void)solve(8, {.engine = Engine::split_scalar}), std::invalid_argument);
  CHECK_THROWS_AS((void)count({.n = 8, .unique = true, .row_set = 3}), std::invalid_argument);
  CHECK_THROWS_AS((void)count({.n = 8, .row_set = 0x100}), std::invalid_argument);
}

}  // namespace nqueens::test
