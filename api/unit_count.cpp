#include "api/unit_count.hpp"

#include "api/expected_time.hpp"
#include "api/provenance.hpp"
#include "api/total_check.hpp"
#include "core/engines.hpp"
#include "core/format_text.hpp"
#include "core/split/units/finished_units.hpp"
#include "core/split/units/shards.hpp"
#include "core/split/units/stratum_sums.hpp"
#include "io/journal/findings.hpp"
#include "io/journal/reader.hpp"
#include "parallel/count/processors.hpp"

namespace nqueens::api {
namespace {

// Reports the time forecast and returns true, unless Options::done or an existing Options::journal
// may reduce the remaining work. It is called before the joins are planned, which takes seconds.
bool report_time_estimate_unless_resuming(const core::CheckedRequest& request,
                                          double work_fraction) {
  const Options& options = request.options;
  std::error_code ignored_error;
  if (!options.done.empty() || (options.journal && exists(*options.journal, ignored_error)))
    return false;
  report_time_estimate(request, core::Operation::count, work_fraction);
  return true;
}

}  // namespace

UnitCount::UnitCount(const core::CheckedRequest& request, int process_count)
    : request_(request),
      is_estimate_reported_(report_time_estimate_unless_resuming(request, 1.0 / process_count)),
      engine_(parallel::make_unit_engine(
          journal_ ? journal_->get_units() : contents_.make_units(),
          core::get_join_target(request.engine, request.options.simd), job_.make_poll_callback())),
      is_in_shard_(engine_->units.size(), true) {
  if (!contents_.scheme) contents_.finished = core::FinishedUnits(engine_->units.size());
  if (shards_.shard_count > 1) {
    total_work_fraction_ = 0;
    core::assign_units_to_shards(engine_->units, shards_.shard_count, job_.make_poll_callback(),
                                 [&](std::uint64_t unit, int shard) {
                                   is_in_shard_[unit] = shards_.contains_shard(shard);
                                   if (is_in_shard_[unit])
                                     total_work_fraction_ += engine_->get_work_fraction(unit);
                                 });
  }
  if (journal_) queue.checkpoint_interval = parallel::UnitQueue::default_checkpoint_interval;
  if (journal_) {
    for (const auto& [unit, checkpoint] : journal_->get_initial_checkpoints())
      checkpoints_[unit] = checkpoint.state;
  }
  double completed_fraction = 0;
  for (const auto& [unit, state] : checkpoints_)
    completed_fraction += get_unit_job_fraction(unit) * state.partial.get_completed_fraction();
  for (const std::uint64_t unit : contents_.finished.list_recorded_units()) {
    if (unit % 1024 == 0) job_.poll_cancellation();
    if (!contents_.finished.is_suspect(unit)) completed_fraction += get_unit_job_fraction(unit);
  }
  if (!is_estimate_reported_)
    report_time_estimate(request, core::Operation::count, (1 - completed_fraction) / process_count);
  job_.restore_progress(completed_fraction, contents_.seconds);
  queue.completion = dispatcher_.get_completion_token();
  // Engine::split_scalar runs only on explicit request, so it must not be replaced by a GPU. With
  // `expected_core_seconds_` left at 0, open_processors() opens no GPU automatically.
  if (request.engine == Engine::split) {
    expected_core_seconds_ = engine_->estimate_offloadable_seconds() * total_work_fraction_ *
                             (1 - completed_fraction) / process_count;
  }
  processors_ =
      parallel::open_processors(job_, request.board.get_board_size(), expected_core_seconds_);
  for (const parallel::Processor& processor : processors_) {
    add_processor(make_provenance(request.engine, engine_->simd, request.options, processor.gpu),
                  processor.thread_count);
  }
}

// Rereads the journals, because an audit may have refuted records while this count was running.
void UnitCount::read_new_findings() {
  const Options& options = request_.options;
  std::vector<std::filesystem::path> journals = io::expand_directories(options.done);
  std::error_code ignored_error;
  const auto is_present = [&](const auto& path) { return is_regular_file(path, ignored_error); };
  if (options.journal && std::ranges::any_of(io::list_findings_paths(*options.journal), is_present))
    journals.push_back(*options.journal);
  // Reread only regular files, because a pipe can be read only once.
  std::erase_if(journals, std::not_fn(is_present));
  if (journals.empty()) return;
  contents_.board = engine_->units.get_board();
  contents_.scheme = get_scheme();
  contents_ =
      io::read_journals(journals, {.poll = job_.make_poll_callback()}, std::move(contents_));
}

CountReport UnitCount::make_final_report() {
  job_.throw_if_failed();
  if (journal_) journal_->close_journal();
  journal_.reset();
  read_new_findings();
  std::vector<std::uint64_t> contested_units = contents_.finished.list_contested_units();
  std::erase_if(contested_units, [&](std::uint64_t unit) { return !is_in_shard_[unit]; });
  contents_.reject_disputed_units(contested_units);
  CountReport report{.engine = request_.engine, .simd = engine_->simd, .threads = thread_count_};
  if (processors_.front().gpu) report.simd.reset();
  report.provenance = contents_.list_provenances();
  report.unit_scheme = get_scheme_name(get_scheme());
  core::WorkTime time;
  for (std::uint64_t unit = 0; unit < is_in_shard_.size(); ++unit) {
    if (!is_in_shard_[unit]) continue;
    const core::UnitRecord* unit_record = contents_.finished.find_accepted_record(unit);
    if (contents_.finished.is_suspect(unit)) {
      throw Mismatch(
          format_text("unit {} depends on a run that a concurrent audit marked as faulty; run the "
                      "same command again to recount such units",
                      unit));
    }
    if (unit_record == nullptr)
      throw std::logic_error(format_text("unit {} was never evaluated", unit));
    report.count += unit_record->value;
    time.add_record(*unit_record);
  }
  report.core_seconds = time.core_seconds;
  report.gpu_seconds = time.gpu_seconds;
  if (!request_.problem.shard)
    report.strata = sum_units_by_stratum(engine_->units, contents_.finished);
  if (engine_->units.is_half_turn() && !request_.problem.shard)
    check_half_turn_total(request_.problem, report, job_);
  return finalize_count_report(request_, std::move(report), job_);
}

std::optional<parallel::Assignment> UnitCount::assign_unit(bool is_gpu) {
  const std::scoped_lock lock(mutex_);
  return dispatcher_.assign_unit(acquire_next_unit(is_gpu), is_gpu);
}

std::optional<core::UnitState> UnitCount::acquire_next_unit(bool is_gpu) {
  while (next_unit_ < is_in_shard_.size()) {
    const std::uint64_t unit = next_unit_++;
    // A disputed unit is skipped: only an audit can resolve it.
    if (!is_in_shard_[unit] || contents_.finished.find_accepted_record(unit) != nullptr ||
        contents_.finished.is_disputed(unit))
      continue;
    const auto iter = checkpoints_.find(unit);
    if (iter == checkpoints_.end()) return core::UnitState{unit};
    // A UnitRecord holds either CPU time or GPU time, so `state.microseconds` is reset to 0 if the
    // checkpoint's processor type (`was_gpu`) differs from `is_gpu`.
    core::UnitState state = iter->second;
    const std::vector<std::string>& run_ids = journal_->get_initial_checkpoints().at(unit).run_ids;
    const bool was_gpu =
        !run_ids.empty() &&
        contents_.get_provenance(contents_.add_run({.id = run_ids.back()})).is_gpu();
    if (was_gpu != is_gpu) state.microseconds = 0;
    return state;
  }
  return std::nullopt;
}

int UnitCount::add_processor(const Provenance& provenance, int thread_count) {
  const std::scoped_lock lock(mutex_);
  if (!provenance.is_gpu()) thread_count_ += thread_count;
  const io::RunRecord run =
      io::make_run_record(provenance, thread_count, {shards_.indices.front(), shards_.shard_count});
  run_ids_.push_back(run.id);
  contents_.add_run(run);
  if (journal_) journal_->record_run(run, std::span(shards_.indices).subspan(1));
  return static_cast<int>(run_ids_.size()) - 1;
}

double UnitCount::record_unit_progress(const core::UnitState& state, int processor) {
  const std::scoped_lock lock(mutex_);
  if (!dispatcher_.accept_unit_state(state)) return 0;
  const double previous_fraction =
      std::exchange(checkpoints_[state.unit], state).partial.get_completed_fraction();
  if (state.partial.is_complete()) {
    checkpoints_.erase(state.unit);
    core::UnitRecord unit_record{state.get_result().value, state.microseconds,
                                 contents_.run_index_by_id.at(run_ids_[processor])};
    unit_record.is_gpu = contents_.get_provenance(unit_record.run).is_gpu();
    contents_.finished.add_record(state.unit, unit_record);
  }
  if (journal_) journal_->record_unit_state(state, run_ids_[processor]);
  return (state.partial.get_completed_fraction() - previous_fraction) *
         get_unit_job_fraction(state.unit);
}

double UnitCount::get_unit_job_fraction(std::uint64_t unit) const {
  return is_in_shard_[unit] && total_work_fraction_ > 0
             ? engine_->get_work_fraction(unit) / total_work_fraction_
             : 0;
}

}  // namespace nqueens::api
