// Each test makes one buffer or counter too small. The sums must stay correct, and the retry counts
// confirm that the overflow occurred.

#include "core/split/units/units.hpp"
#include "tests/cuda/support.hpp"

namespace nqueens::test {
namespace {

// Checks a few row sets of one unit of each scheme under `limits`, and returns the evaluator's
// retry counts.
cuda::RetryCounts check_sums_with_limits(const cuda::Limits& limits) {
  cuda::GpuEvaluator evaluator = make_gpu_evaluator(limits);
  for (const core::Units& units : {core::Units(17), core::Units(16, core::UnitScheme::walks)}) {
    // This stratum has five queens in the odd rows of a colour, and so a stored prefix level.
    const int k = units.get_board().get_board_size() == 17 ? 3 : 5;
    const auto stratum = std::ranges::find(units.get_strata(), k, [](const auto& units_of_stratum) {
      return units_of_stratum.stratum.k;
    });
    core::Terms terms = units.get_terms(stratum->first_unit);
    terms.odd_rows.resize(3);
    CHECK(core::convert_to_count(check_terms(evaluator, terms)) > 0);
  }
  return evaluator.get_retry_counts();
}

}  // namespace

TEST_CASE("with default limits, a small unit needs no retry") {
  const cuda::RetryCounts retries = check_sums_with_limits(make_limits(17));
  CHECK(retries.smaller_batches + retries.divided_rows + retries.bisected_steps +
            retries.widened_counters ==
        0);
}

TEST_CASE("a matrix entry that overflows is counted again with 32 bits") {
  for (const int counter_bits : {1, 2, 3}) {
    cuda::Limits limits = make_limits(17);
    limits.counter_bits = counter_bits;
    CHECK(check_sums_with_limits(limits).widened_counters > 0);
  }
}

TEST_CASE("a batch whose states overflow is repeated with fewer cells") {
  cuda::Limits limits = make_limits(17);
  limits.state_count = 1000;
  CHECK(check_sums_with_limits(limits).smaller_batches > 0);
}

TEST_CASE("if the smallest batch overflows, the open squares of its rows are divided") {
  cuda::Limits limits = make_limits(17);
  limits.state_count = 100;
  CHECK(check_sums_with_limits(limits).divided_rows > 0);
}

TEST_CASE("few lists make smaller batches") {
  cuda::Limits limits = make_limits(17);
  limits.list_count = 150;
  check_sums_with_limits(limits);
}

TEST_CASE("matrices that do not fit are bisected, also once they are widened") {
  cuda::Limits limits = make_limits(17);
  limits.matrix_word_count = 1000;
  limits.counter_bits = 1;
  const cuda::RetryCounts retries = check_sums_with_limits(limits);
  CHECK(retries.bisected_steps > 0);
  CHECK(retries.widened_counters > 0);
}

TEST_CASE("buffers that are too small for any retry give an error, and no sum") {
  cuda::Limits few_states = make_limits(17);
  few_states.state_count = 2;
  check_throws<DeviceError>([&] { return check_sums_with_limits(few_states); },
                            "capacity of the state buffers");
  cuda::Limits few_words = make_limits(17);
  few_words.matrix_word_count = 1;
  check_throws<DeviceError>([&] { return check_sums_with_limits(few_words); },
                            "but matrix_word_count is");
}

TEST_CASE("the buffers of every board fit the free memory") {
  for (const std::size_t free_mib : {512, 5500, 140'000}) {
    for (int n = 1; n <= core::max_split_n; ++n) {
      INFO("n = ", n, ", ", free_mib, " MiB");
      const cuda::Limits limits = cuda::choose_limits(n, free_mib << 20, 132);
      CHECK(limits.count_bytes_per_worker() * limits.worker_count <= (free_mib << 20) / 8 * 7);
      CHECK(limits.matrix_word_count >= 100'000);
      CHECK(limits.matrix_word_count <= UINT32_MAX);
    }
  }
}

}  // namespace nqueens::test
