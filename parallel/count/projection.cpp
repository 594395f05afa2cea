#include "parallel/count/projection.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "core/split/plan/bundles.hpp"
#include "core/split/plan/planner.hpp"

namespace nqueens::parallel {

std::uint64_t draw_unit(const SplitCount& split, int index) {
  return split.plans.sample_unit(split.units, std::fmod(index * std::numbers::phi, 1),
                                 std::fmod(index * std::numbers::sqrt2, 1));
}

core::Terms sample_unit_terms(const SplitCount& split, std::uint64_t unit) {
  std::mt19937 random(unit);
  core::Terms terms = split.units.get_terms(unit);
  const core::Plan plan = split.get_plan(unit, terms);
  // Select complete bundles around a random row set, enough to amortize listing the tiles.
  const std::size_t row_set_count = terms.odd_rows.size();
  const auto min_row_set_count =
      std::min<std::size_t>(row_set_count, 1 << std::clamp(29 - terms.stratum->n, 0, 7));
  const std::size_t first_index = random() % (row_set_count - min_row_set_count + 1);
  std::vector<core::Terms::OddRows> selected_row_sets;
  for (std::size_t end = 0; const core::Bundle bundle : make_bundles(terms, plan.heavy)) {
    end += bundle.size();
    if (end > first_index && selected_row_sets.size() < min_row_set_count)
      selected_row_sets.append_range(bundle);
  }
  terms.odd_rows = selected_row_sets;
  for (const core::Parity parity : {core::even, core::odd}) {
    const int slice_count = terms.cells[parity].get_slice_count(plan.slice_cells[parity]);
    terms.cells[parity] =
        terms.get_slice(parity, static_cast<int>(random() % slice_count), slice_count);
  }
  return terms;
}

Timing time_terms(const core::Terms& terms, const core::Plan& plan, double probe_user_count,
                  core::Joiner& joiner, const std::stop_token& stop) {
  double listing_seconds = 0;
  const core::ProbeStore probe_store = make_probe_store(terms.stratum->n);
  const auto get_probes_timed = [&](auto colour, auto odd_rows, auto if_busy,
                                    const auto& make_probes) {
    return probe_store(colour, odd_rows, if_busy, [&] {
      listing_seconds -= get_thread_cpu_seconds();
      core::SharedProbes probes = make_probes();
      listing_seconds += get_thread_cpu_seconds();
      return probes;
    });
  };
  Timing timing;
  const double start_time = get_thread_cpu_seconds();
  joiner.sum_terms(terms, plan, get_probes_timed, stop,
                   [&](core::Uint128 /*sum_terms*/, int /*part_count*/) {
                     const double previous_seconds =
                         std::exchange(timing.seconds, get_thread_cpu_seconds() - start_time);
                     timing.longest_step_seconds =
                         std::max(timing.longest_step_seconds, timing.seconds - previous_seconds);
                   });
  timing.seconds -= listing_seconds * (1 - 1 / probe_user_count);
  return timing;
}

namespace {

// Returns the planner's expected cycles per row set of `terms` under `plan`.
double estimate_cycles_per_row_set(const core::Terms& terms, const core::Plan& plan,
                                   int tile_width) {
  return core::Planner(*terms.stratum, sample_statistics(terms), tile_width,
                       static_cast<int>(terms.odd_rows.size()), core::ProbeUse::once)
      .adapt_plan(plan)
      .cost;
}

// Repeatedly reduces `terms` to a random half of the longer axis, and then to half of the row sets,
// until the expected time is at most `seconds`. Returns the expected ratio of the time per row set
// before the reduction to that after it.
double shrink_sample(core::Terms& terms, const core::Plan& plan, int tile_width, double seconds,
                     std::uint64_t seed) {
  // In narrower slices, fixed costs would dominate.
  constexpr int min_halved_cell_count = 128;
  std::mt19937 random(seed);
  const double full_cycles = estimate_cycles_per_row_set(terms, plan, tile_width);
  double cycles = full_cycles;
  while (cycles * static_cast<double>(terms.odd_rows.size()) * core::UnitPlans::seconds_per_cycle >
         seconds) {
    const core::Parity longer_axis =
        terms.cells[core::even].size() >= terms.cells[core::odd].size() ? core::even : core::odd;
    if (terms.cells[longer_axis].size() >= min_halved_cell_count)
      terms.cells[longer_axis] = terms.get_slice(longer_axis, static_cast<int>(random() % 2), 2);
    else if (terms.odd_rows.size() > 1)
      terms.odd_rows.resize(terms.odd_rows.size() / 2);
    else
      break;
    cycles = estimate_cycles_per_row_set(terms, plan, tile_width);
  }
  // Small slices fit the caches better than the model predicts. Fitted to n = 26 to 28.
  constexpr double cache_exponent = 1.1;
  return cycles > 0 ? std::pow(full_cycles / cycles, cache_exponent) : 1;
}

struct CpuSample {
  /// `timing.seconds` is the time of the full count, extrapolated from this unit alone.
  Timing timing{};
  /// The factor by which the planner's model scaled the measured time up to a full step.
  double extrapolation = 1;
};

CpuSample time_cpu_sample(const SplitCount& split, std::uint64_t unit, double max_seconds,
                          core::Joiner& joiner, Job& job) {
  const core::Terms full_terms = split.units.get_terms(unit);
  const core::Plan plan = split.get_plan(unit, full_terms);
  const int part_count = divide_into_parts(full_terms, plan.slice_cells).part_count;
  if (part_count == 0 || split.get_work_fraction(unit) <= 0) return {};
  core::Terms terms = sample_unit_terms(split, unit);
  const double extrapolation = shrink_sample(terms, plan, split.tile_width, max_seconds, unit);
  const double probe_user_count = split.plans.estimate_units_per_probe_list(split.units[unit]);
  Timing timing = time_terms(terms, plan, probe_user_count, joiner, job.get_stop_token());
  timing.seconds *= extrapolation * part_count / static_cast<double>(terms.odd_rows.size()) /
                    split.get_work_fraction(unit);
  timing.longest_step_seconds *= extrapolation;
  return {timing, extrapolation};
}

// Times one row set of the unit of `draw`. Units are drawn as by draw_unit().
CpuSample time_half_turn_sample(const HalfTurnCount& count, int draw,
                                core::half_turn::Counter& counter, Job& job) {
  const std::uint64_t unit = count.find_unit_at_fraction(std::fmod(draw * std::numbers::phi, 1));
  const std::vector<core::half_turn::RowSet> row_sets =
      core::half_turn::list_row_sets(count.units.get_board().get_board_size(), unit);
  const double start_time = get_thread_cpu_seconds();
  counter.count_row_set(row_sets[draw % row_sets.size()], job.get_stop_token());
  const double unit_seconds =
      (get_thread_cpu_seconds() - start_time) * static_cast<double>(row_sets.size());
  return {{unit_seconds / count.get_work_fraction(unit), unit_seconds}};
}

// Collects estimates of the full count's time, one from each drawn unit.
class TimeSamples {
 public:
  // `seconds` is the time budget. Sampling represents the job's progress from `progress_begin` to
  // `progress_end`.
  TimeSamples(const core::Units& units, double seconds, Job& job, double progress_begin,
              double progress_end)
      : unit_count_(units.size()),
        job_(job),
        budget_seconds_(seconds),
        progress_range_{progress_begin, progress_end} {}

  [[nodiscard]] bool needs_sample(std::uint64_t index) const {
    // Beyond `min_sample_count`, more samples than units would only repeat units.
    return index < min_sample_count ||
           (job_.get_elapsed_seconds() < start_seconds_ + budget_seconds_ && index < unit_count_);
  }

  // Returns the time limit per sample that lets `thread_count` threads take `min_sample_count`
  // samples within `budget_seconds_`.
  [[nodiscard]] double get_sample_seconds(int thread_count) const {
    return budget_seconds_ * std::min(0.25, 0.5 * thread_count / min_sample_count);
  }

  void add_sample(double seconds, double extrapolation = 1) {
    doubling_count_ += std::log2(std::max(1.0, extrapolation));
    sum_ += seconds;
    sum_of_squares_ += seconds * seconds;
    ++sample_count_;
    const double fraction =
        std::min(1.0 * sample_count_ / min_sample_count,
                 (job_.get_elapsed_seconds() - start_seconds_) / budget_seconds_);
    job_.advance_progress_to_fraction(
        std::lerp(progress_range_[0], progress_range_[1], std::min(1.0, fraction)));
  }

  [[nodiscard]] int get_count() const { return sample_count_; }
  [[nodiscard]] double get_mean_hours() const { return sum_ / sample_count_ / 3600; }

  // Returns the factor f for which [mean / f, mean * f] is a 95% confidence interval.
  [[nodiscard]] double compute_confidence_factor() const {
    const double mean = sum_ / sample_count_;
    const double variance = std::max(0.0, sum_of_squares_ / sample_count_ - mean * mean);
    const double error = std::sqrt(variance / (sample_count_ - 1));
    // Timing varies between runs, regardless of the sample count.
    constexpr double timing_error = 0.05;
    // The model's error is similar in all samples, so more samples do not reduce it.
    constexpr double error_per_doubling = 0.05;
    const double model_error = error_per_doubling * doubling_count_ / sample_count_;
    // 2 + 3 / sample_count_ approximates the quantile of Student's t-distribution.
    return mean > 0 ? std::exp((2 + 3.0 / sample_count_) *
                               std::hypot(error / mean, timing_error, model_error))
                    : 1;
  }

 private:
  static constexpr int min_sample_count = 8;

  std::uint64_t unit_count_;
  Job& job_;
  double start_seconds_ = job_.get_elapsed_seconds();
  double budget_seconds_;
  std::array<double, 2> progress_range_;
  int sample_count_ = 0;
  double doubling_count_ = 0;
  double sum_ = 0;
  double sum_of_squares_ = 0;
};

// Returns the number of shards that take `shard_hours` each, capped so that each shard has
// `min_shard_units` units. Shards with few units would be unbalanced.
int suggest_shard_count(double hours, double shard_hours, double unit_count) {
  constexpr double min_shard_units = 100;
  return static_cast<int>(std::clamp<double>(
      std::min(std::ceil(hours / shard_hours), unit_count / min_shard_units), 1, max_shards));
}

// Times one pair of slices of each drawn unit, which is often the entire unit. All host threads of
// the GPU run concurrently, as they do in a count.
GpuProjection project_gpu_time(const SplitCount& split, const Processor& processor, double fraction,
                               TimeSamples samples, Job& job) {
  std::mutex mutex;
  int draw_count = 0;
  run_workers_on_processors(
      {&processor, 1}, job, {}, [&](core::Evaluator& evaluator, int /*index*/) {
        std::unique_lock lock(mutex);
        while (!job.is_stop_requested() && samples.needs_sample(draw_count)) {
          const std::uint64_t unit = draw_unit(split, ++draw_count);
          lock.unlock();
          const std::uint64_t start_time = evaluator.read_clock();
          const core::Terms terms = split.units.get_terms(unit);
          core::PartialSum partial = divide_into_parts(terms, evaluator.plan_terms(terms, unit));
          const int step_count = partial.slice_counts[core::even] * partial.slice_counts[core::odd];
          if (partial.part_count > 0) {
            partial.parts_done =
                static_cast<int>(std::mt19937(unit)() % step_count * terms.odd_rows.size());
            evaluator.sum_terms(partial.get_next_terms(terms), job.get_stop_token(),
                                [](auto... /*sum_terms*/) {});
          }
          const double seconds =
              step_count * static_cast<double>(evaluator.read_clock() - start_time) / 1e6;
          lock.lock();
          samples.add_sample(
              split.get_work_fraction(unit) > 0 ? seconds / split.get_work_fraction(unit) : 0);
        }
      });
  const double hours = samples.get_mean_hours() * fraction;
  constexpr double shard_gpu_hours = 8;
  return {.gpu = processor.gpu.value(),
          .gpu_hours = hours,
          .min_gpu_hours = hours / samples.compute_confidence_factor(),
          .max_gpu_hours = hours * samples.compute_confidence_factor(),
          .shards = suggest_shard_count(hours, shard_gpu_hours,
                                        static_cast<double>(split.units.size()) * fraction),
          .samples = samples.get_count()};
}

// Fills the CPU's fields of `projection`. Each thread calls `make_sampler()` once, for a function
// that returns the CpuSample of a draw, given the draw's index from 1.
void project_cpu_time(const auto& make_sampler, double fraction, TimeSamples samples, Job& job,
                      Projection& projection) {
  const std::uint64_t initial_resident_bytes = os::get_resident_bytes();
  std::uint64_t peak_resident_bytes = initial_resident_bytes;
  const auto get_next_draw =
      make_index_generator([&](std::uint64_t index) { return samples.needs_sample(index); });
  const auto make_executor = [&] {
    return [time_draw = make_sampler()](std::uint64_t index) {
      return time_draw(static_cast<int>(index) + 1);
    };
  };
  job.run_tasks(get_next_draw, make_executor,
                [&](std::uint64_t /*index*/, const CpuSample& sample) {
                  const Timing& timing = sample.timing;
                  samples.add_sample(timing.seconds, sample.extrapolation);
                  projection.longest_step_seconds =
                      std::max(projection.longest_step_seconds, timing.longest_step_seconds);
                  projection.samples = samples.get_count();
                  peak_resident_bytes = std::max(peak_resident_bytes, os::get_resident_bytes());
                });

  projection.core_hours = samples.get_mean_hours() * fraction;
  projection.least_core_hours = projection.core_hours / samples.compute_confidence_factor();
  projection.most_core_hours = projection.core_hours * samples.compute_confidence_factor();
  projection.bytes_per_thread = (peak_resident_bytes - initial_resident_bytes) /
                                std::min(job.get_thread_count(), projection.samples);
  // Eight hours on a node with 16 cores.
  constexpr double shard_core_hours = 128;
  projection.shards = suggest_shard_count(projection.core_hours, shard_core_hours,
                                          static_cast<double>(projection.units) * fraction);
}

}  // namespace

Projection project_count_cost(const SplitCount& split, double fraction, double seconds, Job& job) {
  Projection projection{.units = split.units.size(), .simd = split.simd.value()};
  if (projection.units == 0) return projection;
  const Device& device = job.get_options().device;
  const bool uses_cpu = device.kind != Device::Kind::cuda;
  double gpu_progress = 0;
  if (const std::vector<Processor> gpus =
          open_gpus(device, split.units.get_board().get_board_size(),
                    split.plans.estimate_core_seconds() * fraction / job.get_thread_count());
      !gpus.empty()) {
    gpu_progress = uses_cpu ? 0.5 : 1;
    projection.gpu =
        project_gpu_time(split, gpus.front(), fraction,
                         {split.units, seconds * gpu_progress, job, 0, gpu_progress}, job);
  }
  if (!uses_cpu) return projection;
  const TimeSamples samples(split.units, seconds * (1 - gpu_progress), job, gpu_progress, 1);
  const auto make_sampler = [&] {
    return [&, joiner = core::make_joiner(projection.simd)](int draw) {
      return time_cpu_sample(split, draw_unit(split, draw),
                             samples.get_sample_seconds(job.get_thread_count()), *joiner, job);
    };
  };
  project_cpu_time(make_sampler, fraction, samples, job, projection);
  for (int draw = 1; draw <= projection.samples; ++draw) {
    const double shared_probe_bytes = 2 * split.get_shared_probe_bytes(draw_unit(split, draw));
    projection.shared_bytes =
        std::max(projection.shared_bytes, static_cast<std::uint64_t>(shared_probe_bytes));
  }
  return projection;
}

Projection project_count_cost(const HalfTurnCount& count, double fraction, double seconds,
                              Job& job) {
  Projection projection{.units = count.units.size(), .simd = count.simd.value()};
  const auto make_sampler = [&] {
    return [&, counter = count.make_counter()](int draw) {
      return time_half_turn_sample(count, draw, *counter, job);
    };
  };
  project_cpu_time(make_sampler, fraction, {count.units, seconds, job, 0, 1}, job, projection);
  return projection;
}

}  // namespace nqueens::parallel
