#include "parallel/count/unit_queue.hpp"

#include "parallel/count/cpu_evaluators.hpp"
#include "parallel/count/split_count.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {
namespace {

core::UnitState make_unit_state(std::uint64_t unit, int parts_done) {
  return {unit, {.slice_counts = {1, 1}, .part_count = 4, .parts_done = parts_done}};
}

}  // namespace

TEST_CASE("a GPU backs up each unit of a CPU thread once, from the state that it was assigned in") {
  parallel::UnitDispatcher dispatcher;
  CHECK_FALSE(dispatcher.assign_unit(make_unit_state(0, 1), false)->is_backup);
  CHECK_FALSE(dispatcher.assign_unit(make_unit_state(1, 0), true)->is_backup);
  CHECK(dispatcher.accept_unit_state(make_unit_state(0, 2)));
  CHECK_FALSE(dispatcher.assign_unit(std::nullopt, false));

  const parallel::Assignment backup = dispatcher.assign_unit(std::nullopt, true).value();
  CHECK(backup.is_backup);
  CHECK(backup.state.unit == 0);
  CHECK(backup.state.partial.parts_done == 1);
  CHECK_FALSE(dispatcher.assign_unit(std::nullopt, true));

  CHECK(dispatcher.accept_unit_state(make_unit_state(0, 4)));
  CHECK_FALSE(dispatcher.accept_unit_state(make_unit_state(0, 3)));
  CHECK_FALSE(dispatcher.accept_unit_state(make_unit_state(0, 4)));
  CHECK_FALSE(dispatcher.get_completion_token().stop_requested());
  CHECK(dispatcher.accept_unit_state(make_unit_state(1, 4)));
  CHECK(dispatcher.get_completion_token().stop_requested());
}

TEST_CASE("a count ends without the CPU thread whose unit a GPU has finished") {
  parallel::SplitCount split(core::Units(12), Simd::automatic);
  // A backtracking evaluator simulates the GPU.
  std::vector<parallel::Processor> processors(2);
  processors[0].thread_count = 1;
  processors[1].gpu = Gpu{};
  processors[1].evaluators.push_back(parallel::make_backtracking_evaluator(false));

  std::mutex mutex;
  parallel::UnitDispatcher dispatcher;
  // Unit 0 is assigned to the CPU thread first, and that thread blocks until the count is complete.
  const std::optional<parallel::Assignment> stalled_assignment =
      dispatcher.assign_unit(core::UnitState{0}, false);
  std::uint64_t next_unit = 1;
  Count total;
  const auto acquire_unit = [&](bool is_gpu) {
    if (!is_gpu) {
      CHECK_FALSE(parallel::sleep_until(parallel::Clock::now() + std::chrono::minutes(1),
                                        dispatcher.get_completion_token()));
      return stalled_assignment;
    }
    const std::scoped_lock lock(mutex);
    return dispatcher.assign_unit(
        next_unit < split.units.size() ? std::optional(core::UnitState{next_unit++}) : std::nullopt,
        true);
  };
  const auto submit_unit = [&](const core::UnitState& state, int processor) {
    const std::scoped_lock lock(mutex);
    if (!dispatcher.accept_unit_state(state)) return;
    CHECK(processor == 1);
    total += state.get_result().value;
  };
  const Options options{.threads = 1};
  parallel::Job job(options);
  split.evaluate_units({acquire_unit, submit_unit, {}, dispatcher.get_completion_token()},
                       processors, 1, job);
  CHECK(total == published_counts[12].total);
}

}  // namespace nqueens::test
