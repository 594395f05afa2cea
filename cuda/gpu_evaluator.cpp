#include "cuda/gpu_evaluator.hpp"

#include <numeric>

#include "core/format_text.hpp"

namespace nqueens::cuda {
namespace {

using core::merged::ColourPlan;
using core::merged::StepPlan;

constexpr CounterFormat wide_format{.cell_bits = 1, .counter_bits = 32};

std::size_t count_words_per_matrix(const ColourPlan& colour, CounterFormat format) {
  const std::size_t row_count = ((colour.cells.tile_sets.size() - 1) >> format.cell_bits) + 1;
  return row_count * colour.cells.probe_sets.size();
}

std::size_t count_matrix_words(const StepPlan& plan, CounterFormat format) {
  std::size_t word_count = 0;
  for (const ColourPlan& colour : plan.colours)
    word_count += count_words_per_matrix(colour, format) * colour.get_matrix_count();
  return word_count;
}

core::ShapeIndex stage_shapes(Workspace& workspace, const core::ShapeTables& shapes) {
  return {workspace.stage_table(shapes.tile_sets), workspace.stage_table(shapes.probe_sets),
          workspace.stage_table(shapes.tile_cell_of_mask),
          workspace.stage_table(shapes.probe_cell_of_mask)};
}

}  // namespace

GpuEvaluator::GpuEvaluator(int device, const Limits& limits, std::shared_ptr<GpuClock> clock)
    : workspace_(device, limits), clock_(std::move(clock)) {}

std::array<int, 2> GpuEvaluator::plan_terms(const core::Terms& terms, std::uint64_t /*task*/) {
  return core::merged::choose_slice_cells(
      terms, static_cast<double>(workspace_.limits.matrix_word_count) * max_cells_per_word);
}

void GpuEvaluator::sum_terms(const core::Terms& terms, const std::stop_token& stop,
                             const core::OnStep& on_step) {
  core::Uint128 sum = 0;
  {
    const GpuClock::BusyScope busy(*clock_, microseconds_);
    sum = sum_terms_with_retries(terms, {2, workspace_.limits.counter_bits}, stop);
  }
  on_step(sum, static_cast<int>(terms.odd_rows.size()));
}

std::uint64_t GpuEvaluator::read_clock() { return static_cast<std::uint64_t>(microseconds_); }

core::Uint128 GpuEvaluator::sum_terms_with_retries(const core::Terms& terms, CounterFormat format,
                                                   const std::stop_token& stop) {
  const std::optional<StepPlan> plan = core::merged::plan_step(terms);
  if (!plan) return 0;
  while (count_matrix_words(*plan, format) <= workspace_.limits.matrix_word_count) {
    if (const std::optional<core::Uint128> sum = run_step(*plan, format, stop)) return *sum;
    if (format.counter_bits == wide_format.counter_bits)
      throw_device_error(workspace_.device, "a join", "checksum mismatch with 32-bit counters");
    ++retries_.widened_counters;
    format = wide_format;
  }
  const auto halves = core::merged::bisect_terms(terms);
  if (!halves)
    throw_device_error(
        workspace_.device, "a join",
        format_text("the smallest matrices require {} words, but matrix_word_count is {}",
                    count_matrix_words(*plan, format), workspace_.limits.matrix_word_count)
            .c_str());
  ++retries_.bisected_steps;
  return sum_terms_with_retries((*halves)[0], format, stop) +
         sum_terms_with_retries((*halves)[1], format, stop);
}

std::optional<core::Uint128> GpuEvaluator::run_step(const StepPlan& plan, CounterFormat format,
                                                    const std::stop_token& stop) {
  const Workspace::TableScope scope(workspace_);
  Word64* const checksum = workspace_.stage_counters(checksum_size + limb_count);
  const std::size_t word_count = count_matrix_words(plan, format);
  Word64* const words = workspace_.clear_matrices(word_count);

  std::array<Matrices, 2> matrices{};
  Word64* next_word = words;
  for (const int colour : {0, 1}) {
    const ColourPlan& colour_plan = plan.colours[colour];
    const std::size_t words_per_matrix = count_words_per_matrix(colour_plan, format);
    matrices[colour] = {next_word, static_cast<std::uint32_t>(words_per_matrix),
                        static_cast<int>(colour_plan.cells.probe_sets.size())};
    next_word += words_per_matrix * colour_plan.get_matrix_count();
    joins_[colour].fill_matrices(colour_plan, matrices[colour], format, checksum, stop);
  }

  workspace_.launch_kernel(
      MultiplyArguments{.white = matrices[0],
                        .black = matrices[1],
                        .white_shapes = stage_shapes(workspace_, plan.colours[0].cells.shapes),
                        .black_shapes = stage_shapes(workspace_, plan.colours[1].cells.shapes),
                        .format = format,
                        .even_factors = workspace_.stage_table(plan.factors[core::even]),
                        .odd_factors = workspace_.stage_table(plan.factors[core::odd]),
                        .even_cell_count = static_cast<int>(plan.factors[core::even].size()),
                        .odd_cell_count = static_cast<int>(plan.factors[core::odd].size()),
                        .products = workspace_.stage_table(plan.products),
                        .walk_boundaries = workspace_.stage_table(plan.walk_boundaries),
                        .walk_count = static_cast<int>(plan.walk_boundaries.size()) - 1,
                        .limbs = checksum + checksum_size});
  workspace_.launch_kernel(ChecksumArguments{words, word_count, format, checksum});

  const std::vector<Word64> counters =
      workspace_.fetch_counters(checksum, checksum_size + limb_count);
  if (std::reduce(counters.begin(), counters.begin() + checksum_size) != 0) return std::nullopt;
  core::Uint128 sum = 0;
  for (int limb = 0; limb < limb_count; ++limb)
    sum += core::Uint128{counters[checksum_size + limb]} << 32 * limb;
  return sum;
}

}  // namespace nqueens::cuda
