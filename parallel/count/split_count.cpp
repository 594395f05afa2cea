#include "parallel/count/split_count.hpp"

#include <ranges>

#include "core/engines.hpp"
#include "core/split/plan/planner.hpp"
#include "core/split/units/weights.hpp"
#include "parallel/count/cpu_evaluators.hpp"

namespace nqueens::parallel {
namespace {

int get_simd_tile_width(std::optional<Simd> simd) {
  constexpr int default_tile_width = 256;
  return simd ? core::make_joiner(*simd)->get_tile_width() : default_tile_width;
}

std::unique_ptr<core::Evaluator> make_cpu_evaluator(std::optional<Simd> simd,
                                                    const JoinPlanner& planner,
                                                    bool has_checkpoints) {
  return simd ? make_join_evaluator(*simd, planner) : make_backtracking_evaluator(has_checkpoints);
}

// Adds the remaining parts of `terms` to `partial`, until `stop` is requested. `work_fraction` is
// the fraction of the job's progress that all parts of `terms` represent.
void sum_parts(const core::Terms& terms, core::PartialSum& partial, core::Evaluator& evaluator,
               double work_fraction, Job& job, const std::stop_token& stop,
               const std::function<void()>& after_step) {
  double reported_fraction = partial.get_completed_fraction();
  const auto report_progress = [&] {
    const double increment = partial.get_completed_fraction() - reported_fraction;
    reported_fraction = partial.get_completed_fraction();
    job.advance_progress(work_fraction * increment);
  };
  // Job::advance_progress() locks a mutex, and a step can take only microseconds.
  Throttle report_throttle{report_interval / 5};
  const auto on_step = [&](core::Uint128 sum, int part_count) {
    partial.add_parts(sum, part_count);
    after_step();
    if (report_throttle.try_acquire_permit()) report_progress();
  };
  try {
    while (!partial.is_complete() && !stop.stop_requested())
      evaluator.sum_terms(partial.get_next_terms(terms), stop, on_step);
  } catch (const Stopped&) {
    if (!stop.stop_requested()) throw;
  }
  report_progress();
}

}  // namespace

SplitCount::SplitCount(core::Units all_units, std::optional<Simd> target, const core::Poll& poll)
    : UnitEngine(std::move(all_units), target),
      tile_width(get_simd_tile_width(target)),
      plans(units, tile_width, poll) {}

core::Plan SplitCount::get_plan(std::uint64_t unit, const core::Terms& terms) const {
  const core::Plan& shared_plan = plans.get_plan(units[unit]);
  if (terms.odd_rows.empty()) return shared_plan;
  const core::Plan default_plan =
      shared_plan.probe_bytes > 0 ? shared_plan : core::choose_plan(terms, tile_width);
  return uses_alternative_plans ? core::choose_plan(terms, tile_width, &default_plan)
                                : default_plan;
}

void SplitCount::evaluate_units(const UnitQueue& queue, std::span<const Processor> processors,
                                double total_work_fraction, Job& job) {
  std::stop_source stop_source;
  const auto request_stop = [&stop_source] { stop_source.request_stop(); };
  const std::stop_callback on_job_end(job.get_stop_token(), request_stop);
  const std::stop_callback on_completion(queue.completion, request_stop);
  const std::stop_token stop = stop_source.get_token();

  const auto evaluate_unit = [&](Assignment assignment, core::Evaluator& evaluator, int processor) {
    const std::uint64_t unit = assignment.state.unit;
    core::PartialSum& partial = assignment.state.partial;
    const std::uint64_t start_time = evaluator.read_clock() - assignment.state.microseconds;
    const auto submit_state = [&] {
      queue.submit_unit({unit, partial, evaluator.read_clock() - start_time}, processor);
    };
    const core::Terms terms = units.get_terms(unit);
    const std::array slice_cells = evaluator.plan_terms(terms, unit);
    if (partial.parts_done == 0) partial = divide_into_parts(terms, slice_cells);
    const bool has_checkpoints = queue.checkpoint_interval && !assignment.is_backup;
    Throttle checkpoint_throttle{queue.checkpoint_interval.value_or(Clock::duration())};
    const double job_fraction = total_work_fraction > 0 && !assignment.is_backup
                                    ? get_work_fraction(unit) / total_work_fraction
                                    : 0;
    sum_parts(terms, partial, evaluator, job_fraction, job, stop, [&] {
      if (has_checkpoints && !partial.is_complete() && checkpoint_throttle.try_acquire_permit())
        submit_state();
    });
    if (partial.is_complete()) submit_state();
  };
  const JoinPlanner planner = [this](const core::Terms& terms, std::uint64_t unit) {
    return JoinSetup{get_plan(unit, terms), get_shared_probes(unit)};
  };
  run_workers_on_processors(
      processors, job,
      [&] { return make_cpu_evaluator(simd, planner, queue.checkpoint_interval.has_value()); },
      [&](core::Evaluator& evaluator, int processor) {
        const bool is_gpu = processors[processor].gpu.has_value();
        while (!stop.stop_requested()) {
          const std::optional<Assignment> assignment = queue.acquire_unit(is_gpu);
          if (!assignment) break;
          evaluate_unit(*assignment, evaluator, processor);
        }
      });
}

std::vector<RowSetCount> SplitCount::count_row_sets(Job& job) {
  const JoinPlanner planner = [this](const core::Terms& /*terms*/, std::uint64_t unit) {
    JoinSetup setup{plans.get_plan(units[unit]), get_shared_probes(unit)};
    setup.plan.heavy.bundle_size = 1;  // Makes each step exactly one row set.
    return setup;
  };
  const auto make_executor = [&] {
    return [&, evaluator = make_join_evaluator(simd.value(), planner)](std::uint64_t unit) {
      std::vector<RowSetCount> row_sets;
      const int end_cell =
          get_canonical_odd_rows(units[unit].stratum, units[unit].even_rows_cell).end;
      for (const int cell : units[unit].odd_rows_cells) {
        if (cell < end_cell) row_sets.push_back({unit, cell, 0});
      }
      const core::Terms terms = units.get_terms(unit);
      core::PartialSum partial = divide_into_parts(terms, evaluator->plan_terms(terms, unit));
      sum_parts(terms, partial, *evaluator, get_work_fraction(unit), job, job.get_stop_token(),
                [&] {
                  row_sets[(partial.parts_done - 1) % row_sets.size()].solution_count +=
                      std::exchange(partial.sum, 0);
                });
      std::erase_if(row_sets,
                    [](const RowSetCount& row_set) { return row_set.solution_count == 0; });
      return row_sets;
    };
  };
  std::vector<RowSetCount> all_row_sets;
  job.run_tasks(
      make_index_generator([&](std::uint64_t unit) { return unit < units.size(); }), make_executor,
      [&](auto /*unit*/, auto& unit_row_sets) { all_row_sets.append_range(unit_row_sets); });
  return all_row_sets;
}

double SplitCount::get_shared_probe_bytes(std::uint64_t unit) const {
  if (!simd) return 0;
  return plans.get_plan(units[unit]).probe_bytes * core::Units::get_group_size(units[unit].stratum);
}

// Returns an empty function if the probes are too large to store. Each thread then lists its own.
core::ProbeStore SplitCount::get_shared_probes(std::uint64_t unit) {
  if (get_shared_probe_bytes(unit) == 0) return {};
  return probe_cache_.get_or_create_store(
      units[unit].stratum.n,
      {units.get_group_start(unit), plans.get_probe_generation(units[unit])});
}

CountResult count_row_set(const core::CheckedRequest& request, Job& job) {
  CountResult result{
      0, resolve_join_target(core::get_join_target(request.engine, request.options.simd))};
  const core::RowSetSum sum(request.problem.n, *request.problem.row_set);
  const core::Plan plan =
      core::choose_plan(sum.get_slice_terms(0, 1), get_simd_tile_width(result.simd));
  // One row set is too little work for CPU threads to help a GPU, so they run only without GPUs.
  const double core_seconds = result.simd ? plan.cost * core::UnitPlans::seconds_per_cycle : 0;
  std::vector<Processor> processors =
      open_gpus(request.options.device, request.problem.n, core_seconds / job.get_thread_count());
  auto task_count = static_cast<int>(processors.size());
  if (processors.empty()) {
    processors.push_back({.thread_count = job.get_thread_count()});
    task_count = job.get_thread_count() == 1 ? 1 : 2 * job.get_thread_count();
  }

  std::mutex mutex;
  std::atomic<int> next_task = 0;
  std::vector<bool> is_processor_used(processors.size());
  const JoinPlanner planner = [&](auto&&... /*arguments*/) { return JoinSetup{plan}; };
  run_workers_on_processors(
      processors, job, [&] { return make_cpu_evaluator(result.simd, planner, false); },
      [&](core::Evaluator& evaluator, int processor) {
        for (int task = next_task++; task < task_count && !job.is_stop_requested();
             task = next_task++) {
          const std::uint64_t start_time = evaluator.read_clock();
          const core::Terms terms = sum.get_slice_terms(task, task_count);
          core::PartialSum partial = divide_into_parts(terms, evaluator.plan_terms(terms, task));
          sum_parts(terms, partial, evaluator, 1.0 / task_count, job, job.get_stop_token(), [] {});
          const std::scoped_lock lock(mutex);
          result.total += partial.sum;
          if (!processors[processor].gpu) continue;
          is_processor_used[processor] = true;
          result.gpu_seconds += static_cast<double>(evaluator.read_clock() - start_time) / 1e6;
        }
      });
  for (const auto& [processor, is_used] : std::views::zip(processors, is_processor_used)) {
    if (is_used && processor.gpu) result.gpus.push_back(*processor.gpu);
  }
  if (!result.gpus.empty()) result.simd.reset();
  return result;
}

}  // namespace nqueens::parallel
