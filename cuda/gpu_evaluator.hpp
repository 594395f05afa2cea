#pragma once

// Sums terms by the merged join on a GPU.

#include <memory>
#include <optional>

#include "core/split/units/evaluator.hpp"
#include "cuda/colour_join.hpp"
#include "cuda/gpu_clock.hpp"

namespace nqueens::cuda {

/// The evaluator of one host thread on a GPU. sum_terms() evaluates all its row sets in one step,
/// because they share their prefixes. If the GPU fails, the methods throw DeviceError and report no
/// sum.
class GpuEvaluator final : public core::Evaluator {
 public:
  /// The workers of one `device` share `clock`.
  GpuEvaluator(int device, const Limits& limits, std::shared_ptr<GpuClock> clock);

  std::array<int, 2> plan_terms(const core::Terms& terms, std::uint64_t task) override;
  void sum_terms(const core::Terms& terms, const std::stop_token& stop,
                 const core::OnStep& on_step) override;
  [[nodiscard]] std::uint64_t read_clock() override;

  [[nodiscard]] const RetryCounts& get_retry_counts() const { return retries_; }

 private:
  /// Returns the sum of `terms`. Bisects `terms` until the matrices fit their buffer, and widens
  /// `format` if an entry overflows.
  core::Uint128 sum_terms_with_retries(const core::Terms& terms, CounterFormat format,
                                       const std::stop_token& stop);
  /// Returns the sum that `plan` defines, or std::nullopt if an entry has overflowed. The matrices
  /// of `plan` must fit their buffer.
  std::optional<core::Uint128> run_step(const core::merged::StepPlan& plan, CounterFormat format,
                                        const std::stop_token& stop);

  Workspace workspace_;
  RetryCounts retries_;
  /// Indexed by Colour.
  std::array<ColourJoin, 2> joins_{{{workspace_, retries_}, {workspace_, retries_}}};
  std::shared_ptr<GpuClock> clock_;
  double microseconds_ = 0;
};

}  // namespace nqueens::cuda
