#include <cmath>
#include <random>

#include "api/expected_time.hpp"
#include "api/request.hpp"
#include "api/search/searches.hpp"
#include "api/short_calls.hpp"
#include "core/board/constraints.hpp"
#include "core/format_text.hpp"
#include "parallel/runtime/job.hpp"
#include "parallel/sample/indexed_solutions.hpp"

namespace nqueens {
namespace {

// Drawing `max_short_sample_count` samples takes about as long as the longest trial search.
constexpr std::uint64_t max_short_sample_count = 1 << 12;

// Returns an exactly uniform integer in [0, `bound`). Unlike the standard distributions, it gives
// the same sequence with every standard library.
core::Uint128 draw_uniform_integer(core::Uint128 bound, std::mt19937_64& generator) {
  core::Uint128 mask = bound - 1;
  for (int shift = 1; shift < 128; shift *= 2) mask |= mask >> shift;
  while (true) {
    const core::Uint128 high_bits = generator();
    if (const core::Uint128 number = (high_bits << 64 | generator()) & mask; number < bound)
      return number;
  }
}

parallel::IndexedSolutions build_solution_index(core::CheckedRequest request,
                                                const Options& options) {
  request.options = options;
  request.problem.seed.reset();
  if (request.trial)
    return parallel::index_solutions_by_listing(request, request.trial->solution_count);
  if (request.engine == Engine::split && core::is_unfiltered(request.problem))
    return parallel::index_solutions_by_joins(request);
  const Count solution_count = request.problem.shard ? api::count_solutions_by_listing(request)
                                                     : count(request.problem, options);
  request.fail_first_seconds /= 2;  // The other half is the time to compute `solution_count`.
  return parallel::index_solutions_by_listing(request, core::convert_to_uint128(solution_count));
}

Solutions collect_samples(const Sampling& sampling, const core::CheckedRequest& request) {
  const int n = request.problem.n;
  if (const std::uint64_t max_bytes =
          api::get_result_memory_limit(request.options, sampling.count <= max_short_sample_count);
      sampling.count > max_bytes / n)
    throw std::length_error(
        format_text("{} solutions for n = {} exceed the memory limit of {} bytes", sampling.count,
                    n, max_bytes));
  std::vector<std::uint8_t> columns;
  api::sample_solutions(request, sampling, [&](const Solutions& batch) {
    columns.reserve(sampling.count * n);
    columns.append_range(batch.columns());
  });
  return Solutions(n, std::move(columns));
}

}  // namespace

bool api::sample_solutions(const CheckedRequest& request, const Sampling& sampling,
                           const std::function<void(const Solutions&)>& consume) {
  report_time_estimate(request,
                       core::is_unfiltered(request.problem) ? Operation::sample : Operation::list);
  // build_solution_index() and each batch of `batch_size` samples advance progress by
  // `work_fraction`.
  constexpr std::uint64_t batch_size = 1 << 20;
  const double work_fraction =
      1 / (1 + std::ceil(static_cast<double>(sampling.count) / batch_size));
  parallel::Job job(request.options, 1);
  const auto solutions = build_solution_index(request, job.make_stage_options(0, work_fraction));
  std::mt19937_64 generator(sampling.seed);
  double completed_fraction = work_fraction;
  for (std::uint64_t remaining_count = solutions.size > 0 ? sampling.count : 0; remaining_count > 0;
       completed_fraction += work_fraction) {
    std::vector<core::Uint128> numbers(std::min(remaining_count, batch_size));
    for (core::Uint128& number : numbers) number = draw_uniform_integer(solutions.size, generator);
    consume(solutions.get_solutions(
        numbers, job.make_stage_options(completed_fraction, completed_fraction + work_fraction)));
    remaining_count -= numbers.size();
  }
  job.report_completion();
  return solutions.size > 0;
}

Solutions sample(const Problem& problem, const Sampling& sampling, const Options& options) {
  const auto collect = std::bind_front(collect_samples, sampling);
  return sampling.count <= max_short_sample_count
             ? api::execute_search(api::Operation::sample, problem, options, collect)
             : api::execute_request(api::Operation::sample, problem, options, collect);
}

std::optional<Solutions> api::try_sample(const Problem& problem, const Sampling& sampling,
                                         const Options& options) {
  if (sampling.count > max_short_sample_count) return std::nullopt;
  return try_search(Operation::sample, problem, options,
                    std::bind_front(collect_samples, sampling));
}

}  // namespace nqueens
