#include <array>
#include <cmath>
#include <random>

#include "core/estimate/population.hpp"
#include "parallel/count/counts.hpp"

namespace nqueens::parallel {
namespace {

// With fewer than `min_population_count` populations, the variance estimate is unreliable.
constexpr std::uint64_t min_population_count = 64;
constexpr double min_effective_population_count = 24;
constexpr double max_population_size = 4096;

/// Accumulates the mean and variance of values given as natural logarithms. Values are divided by
/// exp(`ln_scale`), the largest value so far, so that the sums do not overflow.
struct LogMeanAccumulator {
  double count = 0;
  double ln_scale = 0;
  double sum = 0;
  double sum_of_squares = 0;

  void add_sample(double logarithm) {
    ++count;
    if (std::isinf(logarithm)) return;
    if (sum == 0) ln_scale = logarithm;
    const double rescale_factor = std::exp(std::min(0.0, ln_scale - logarithm));
    ln_scale = std::max(ln_scale, logarithm);
    const double value = std::exp(logarithm - ln_scale);
    sum = sum * rescale_factor + value;
    sum_of_squares = sum_of_squares * rescale_factor * rescale_factor + value * value;
  }

  [[nodiscard]] CountEstimate get_estimate() const {
    if (sum == 0) return {};
    // The effective sample size: the number of equal values with the same sum and sum of squares.
    const double effective_count = sum * sum / sum_of_squares;
    return {.ln_count = ln_scale + std::log(sum / count),
            .ln_error = std::sqrt(std::max(0.0, count / effective_count - 1) / (count - 1)),
            .is_error_reliable =
                effective_count >= std::max(min_effective_population_count, std::sqrt(count))};
  }
};

std::uint64_t derive_population_seed(std::uint64_t seed, std::uint64_t population_index) {
  std::seed_seq seed_sequence{seed & UINT32_MAX, seed >> 32, population_index & UINT32_MAX,
                              population_index >> 32};
  std::array<std::uint32_t, 2> seed_words{};
  seed_sequence.generate(seed_words.begin(), seed_words.end());
  return std::uint64_t{seed_words[0]} << 32 | seed_words[1];
}

}  // namespace

CountEstimate estimate_count(const Problem& problem, const Estimation& estimation, Job& job) {
  const core::ProposalDistribution proposal{core::LargeBoard(problem)};
  const bool is_timed = estimation.samples == 0;
  const double sample_count = is_timed ? estimation.seconds * job.get_thread_count() /
                                             estimate_seconds_per_sample(problem.n)
                                       : static_cast<double>(estimation.samples);
  const auto population_size = static_cast<int>(
      std::clamp(std::ceil(sample_count / min_population_count), 1.0, max_population_size));
  const std::uint64_t population_count =
      is_timed ? min_population_count
               : std::max(min_population_count, (estimation.samples - 1) / population_size + 1);

  const auto needs_population = [&](std::uint64_t index) {
    return index < population_count || (is_timed && job.get_elapsed_seconds() < estimation.seconds);
  };
  std::atomic<Simd> simd = job.get_options().simd;
  const auto make_executor = [&] {
    const std::shared_ptr<core::Population> population = core::make_population(proposal, simd);
    simd = population->get_simd_target();
    return [&, population](std::uint64_t index) {
      return population->estimate_ln_count(
          population_size, derive_population_seed(estimation.seed, index), job.get_stop_token());
    };
  };
  LogMeanAccumulator accumulator;
  job.run_tasks(make_index_generator(needs_population), make_executor,
                [&](std::uint64_t /*index*/, double ln_count) {
                  accumulator.add_sample(ln_count);
                  job.advance_progress_to_fraction(
                      std::min(accumulator.count / static_cast<double>(population_count),
                               is_timed ? job.get_elapsed_seconds() / estimation.seconds : 1));
                });
  CountEstimate estimate = accumulator.get_estimate();
  estimate.samples = static_cast<std::uint64_t>(accumulator.count) * population_size;
  estimate.simd = simd;
  return estimate;
}

}  // namespace nqueens::parallel
