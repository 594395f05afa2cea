#include "parallel/count/cpu_evaluators.hpp"

#include "core/split/plan/planner.hpp"
#include "parallel/runtime/clock.hpp"

namespace nqueens::parallel {
namespace {

class CpuEvaluator : public core::Evaluator {
 public:
  [[nodiscard]] std::uint64_t read_clock() final { return get_thread_cpu_microseconds(); }
};

class JoinEvaluator final : public CpuEvaluator {
 public:
  JoinEvaluator(Simd simd, JoinPlanner planner)
      : joiner_(core::make_joiner(simd)), planner_(std::move(planner)) {}

  std::array<int, 2> plan_terms(const core::Terms& terms, std::uint64_t task) override {
    setup_ = planner_(terms, task);
    return setup_.plan.slice_cells;
  }

  void sum_terms(const core::Terms& terms, const std::stop_token& stop,
                 const core::OnStep& on_step) override {
    joiner_->sum_terms(terms, setup_.plan, setup_.probes, stop, on_step);
  }

 private:
  std::unique_ptr<core::Joiner> joiner_;
  JoinPlanner planner_;
  JoinSetup setup_;
};

class BacktrackingEvaluator final : public CpuEvaluator {
 public:
  explicit BacktrackingEvaluator(bool has_checkpoints) : has_checkpoints_(has_checkpoints) {}

  std::array<int, 2> plan_terms(const core::Terms& terms, std::uint64_t /*task*/) override {
    const core::Stratum& stratum = *terms.stratum;
    if (has_checkpoints_) return choose_backtracking_slice_cells(stratum);
    return {stratum.axes[core::even].size(), stratum.axes[core::odd].size()};
  }

  void sum_terms(const core::Terms& terms, const std::stop_token& stop,
                 const core::OnStep& on_step) override {
    sum_terms_with_backtracking(terms, stop, on_step);
  }

 private:
  bool has_checkpoints_;
};

}  // namespace

std::unique_ptr<core::Evaluator> make_join_evaluator(Simd simd, JoinPlanner planner) {
  return std::make_unique<JoinEvaluator>(simd, std::move(planner));
}

std::unique_ptr<core::Evaluator> make_backtracking_evaluator(bool has_checkpoints) {
  return std::make_unique<BacktrackingEvaluator>(has_checkpoints);
}

}  // namespace nqueens::parallel
