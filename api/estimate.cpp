#include <cmath>
#include <numbers>

#include "api/expected_time.hpp"
#include "api/request.hpp"
#include "api/time_limit.hpp"
#include "core/format_text.hpp"
#include "parallel/count/counts.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens {

CountEstimate estimate(const Problem& problem, const Estimation& estimation,
                       const Options& options) {
  return api::execute_request(api::Operation::estimate, problem, options, [&](const auto& request) {
    if (estimation.samples == 0)
      api::check_duration(estimation.seconds, "the argument seconds of an estimate");
    parallel::Job job(request.options);
    const auto sample_count = static_cast<double>(estimation.samples);
    api::report_time_estimate(
        options, sample_count == 0
                     ? estimation.seconds * job.get_thread_count()
                     : sample_count * parallel::estimate_seconds_per_sample(problem.n));
    CountEstimate result = parallel::estimate_count(request.problem, estimation, job);
    job.report_completion();
    result.threads = job.get_thread_count();
    result.seconds = job.get_elapsed_seconds();
    return result;
  });
}

std::string to_string(const CountEstimate& estimate) {
  if (!estimate.ln_count)
    return format_text(
        "no estimate: none of {} samples reached a solution, which does not show that there is "
        "none",
        estimate.samples);
  // Print only the digits that are significant given `estimate.ln_error`. The calculation uses
  // logarithms, because the count may exceed the range of double.
  const int decimal_count =
      static_cast<int>(std::clamp(std::ceil(-std::log10(estimate.ln_error)), 1.0, 6.0));
  const double log10_count = *estimate.ln_count / std::numbers::ln10;
  const double exponent =
      std::floor(log10_count - std::log10(1 - 0.05 * std::pow(10, -decimal_count)));
  return format_text(
      "an estimated {:.{}f}e{} solutions, with a standard error of {:.{}f}% (natural logarithm "
      "{:.{}f} +- {:.{}f}){}",
      std::pow(10, log10_count - exponent), decimal_count, exponent + 0, 100 * estimate.ln_error,
      decimal_count - 1, *estimate.ln_count, decimal_count + 1, estimate.ln_error,
      decimal_count + 1,
      estimate.is_error_reliable
          ? ""
          : "; this error cannot be trusted, because a few samples carry nearly all the weight");
}

}  // namespace nqueens
