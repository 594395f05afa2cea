#include "api/argument_checks.hpp"
#include "api/expected_time.hpp"
#include "api/journal/open_journals.hpp"
#include "api/provenance.hpp"
#include "api/time_limit.hpp"
#include "core/engines.hpp"
#include "core/expected_time.hpp"
#include "core/invalid_argument.hpp"
#include "core/split/units/audit_sample.hpp"
#include "core/split/units/shard_set.hpp"
#include "io/journal/findings.hpp"
#include "io/journal/journal.hpp"
#include "nqueens/journal.hpp"
#include "parallel/count/processors.hpp"
#include "parallel/count/unit_engine.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens {
namespace {

using UnitIndices = std::vector<std::uint64_t>;

// The ways to recompute a unit.
enum class Method { backtracking, cpu_joins, gpu };

Engine get_engine(Method method) {
  return method == Method::backtracking ? Engine::split_scalar : Engine::split;
}

Method get_method(const Provenance& provenance) {
  if (provenance.is_gpu()) return Method::gpu;
  return provenance.engine == name(Engine::split) ? Method::cpu_joins : Method::backtracking;
}

// Runs one audit: selects units, recomputes them, resolves disagreements and stores the findings.
class Auditor {
 public:
  Auditor(const Audit& request, const Options& options) : request_(request), job_(options) {}

  AuditReport run_audit() {
    if (finished_units_.list_recorded_units().empty())
      throw_invalid_argument(
          "the journals have 0 finished units, but an audit requires at least 1");
    if (contents_.is_half_turn && job_.get_options().device.kind == Device::Kind::cuda)
      throw_invalid_argument("the device cuda cannot audit a count with the symmetry half-turn");
    for (const std::uint64_t unit : request_.units) {
      if (unit >= finished_units_.get_unit_count() || finished_units_.list_records(unit).empty())
        throw_invalid_argument("the journals have no record of unit {}", unit);
    }
    const Method cpu_method =
        job_.get_options().engine == Engine::split ? Method::cpu_joins : Method::backtracking;
    UnitIndices initial_units = list_disputed_units();
    const std::size_t dispute_count = initial_units.size();
    for (const UnitIndices& extra_units :
         {request_.units, select_sample_units(), select_overturned_units()})
      initial_units.append_range(extra_units);
    open_gpus_for_units(initial_units, cpu_method);
    // Skip disputed units that an interrupted audit has already recomputed by the method from
    // choose_method(). The loop below recomputes those units by `second_method`.
    const auto disputes_end = initial_units.begin() + static_cast<std::ptrdiff_t>(dispute_count);
    const auto is_audited = [&](std::uint64_t unit) {
      return has_audit_by_method(unit, choose_method(unit, cpu_method));
    };
    initial_units.erase(std::remove_if(initial_units.begin(), disputes_end, is_audited),
                        disputes_end);
    recompute_units_on_other_device(initial_units, cpu_method);

    // A recomputed value that matches no record must be confirmed by `second_method`. Once a run
    // has one wrong record, recompute_suspect_units() recomputes the units that depend on that run.
    const Method second_method =
        cpu_method == Method::cpu_joins ? Method::backtracking : Method::cpu_joins;
    if (has_confirmed_faulty_record())
      recompute_units_on_other_device(finished_units_.list_contested_units(), cpu_method);
    while (recompute_units(list_unresolved_units(), second_method) ||
           recompute_units(list_unresolved_units(), cpu_method) || recompute_suspect_units()) {
    }
    if (journal_) journal_->close_journal();
    journal_.reset();
    store_findings();
    job_.report_completion();
    return make_audit_report();
  }

 private:
  [[nodiscard]] bool is_in_shard(std::uint64_t unit) const {
    return shards_.contains_shard(static_cast<int>(unit % shards_.shard_count));
  }

  // Returns the `units` that satisfy `predicate` and either belong to the audit's shards or have
  // already been recomputed by this audit.
  [[nodiscard]] UnitIndices filter_units(UnitIndices units, const auto& predicate) const {
    std::erase_if(units, [&](std::uint64_t unit) {
      return !predicate(unit) || (!is_in_shard(unit) && !methods_by_unit_.contains(unit));
    });
    return units;
  }

  [[nodiscard]] UnitIndices list_disputed_units() const {
    return filter_units(finished_units_.list_contested_units(),
                        [&](std::uint64_t unit) { return finished_units_.is_disputed(unit); });
  }

  // Returns the disputed units, and the units for which a record of this audit is tainted,
  // that is, depends on a run that conflict resolution has marked as faulty.
  [[nodiscard]] UnitIndices list_unresolved_units() const {
    return filter_units(finished_units_.list_contested_units(), [&](std::uint64_t unit) {
      return finished_units_.is_disputed(unit) ||
             std::ranges::any_of(finished_units_.list_records(unit),
                                 [&](const core::UnitRecord* record) {
                                   return record->run >= first_local_run_ &&
                                          finished_units_.is_tainted(unit, *record);
                                 });
    });
  }

  // Returns a random sample of the recorded units. If `request_.sample` is at least the number of
  // recorded units, returns all those in `shards_` for which is_audited_in_local_journal() is
  // false.
  [[nodiscard]] UnitIndices select_sample_units() const {
    const UnitIndices recorded_units = finished_units_.list_recorded_units();
    if (request_.sample >= recorded_units.size())
      return filter_units(recorded_units,
                          [&](std::uint64_t unit) { return !is_audited_in_local_journal(unit); });
    const std::vector runs(std::from_range, contents_.run_index_by_id | std::views::values);
    return select_audit_units(finished_units_, runs, request_.sample, request_.seed, shards_,
                              std::bind_front(&Auditor::has_valid_audit_record, this));
  }

  // Returns whether `unit` has a valid audit record. A tainted record is invalid. A record whose
  // label equals that of a run that counted `unit` may come from the same machine, so it is valid
  // only if that label also equals Options::label of the current audit.
  [[nodiscard]] bool has_valid_audit_record(std::uint64_t unit) const {
    const std::vector<const core::UnitRecord*> records = finished_units_.list_records(unit);
    const auto has_label_counted_unit = [&](const std::string& label) {
      const auto has_label = [&](std::uint32_t run) {
        return contents_.get_provenance(run).label == label;
      };
      return std::ranges::any_of(records, [&](const core::UnitRecord* record) {
        return !record->is_audit &&
               std::ranges::any_of(finished_units_.list_contributors(unit, *record), has_label);
      });
    };
    return std::ranges::any_of(records, [&](const core::UnitRecord* record) {
      if (!record->is_audit || finished_units_.is_tainted(unit, *record)) return false;
      const std::string& label = contents_.get_provenance(record->run).label;
      return label == job_.get_options().label || !has_label_counted_unit(label);
    });
  }

  // Returns, for each run with an overturned record, one unit whose accepted value differs from
  // that record. This audit recomputes those units to verify other machines' findings before it
  // reports or stores them.
  [[nodiscard]] UnitIndices select_overturned_units() const {
    std::set<std::uint32_t> covered_runs;
    UnitIndices units;
    for (const std::uint64_t unit : finished_units_.list_contested_units()) {
      const core::UnitRecord* const accepted_record = finished_units_.find_accepted_record(unit);
      for (const core::UnitRecord* record : finished_units_.list_records(unit)) {
        if (accepted_record != nullptr && record->value != accepted_record->value &&
            covered_runs.insert(record->run).second)
          units.push_back(unit);
      }
    }
    return units;
  }

  // Returns whether this audit has reproduced the value of a record by a run in
  // `initially_faulty_runs_`.
  [[nodiscard]] bool has_confirmed_faulty_record() const {
    return std::ranges::any_of(finished_units_.list_contested_units(), [&](std::uint64_t unit) {
      const std::vector<const core::UnitRecord*> records = finished_units_.list_records(unit);
      return std::ranges::any_of(records, [&](const core::UnitRecord* record) {
        return initially_faulty_runs_.contains(record->run) && methods_by_unit_.contains(unit) &&
               !is_record_contradicted(unit, *record);
      });
    });
  }

  // Returns whether this audit has computed a value for `unit` that differs from `record.value`.
  [[nodiscard]] bool is_record_contradicted(std::uint64_t unit,
                                            const core::UnitRecord& record) const {
    return std::ranges::any_of(
        finished_units_.list_records(unit), [&](const core::UnitRecord* local_record) {
          return local_record->run >= first_local_run_ && local_record->value != record.value;
        });
  }

  // Returns whether `journal_` already has an audit record of `unit` with this audit's
  // Options::label. Returns false if the label is empty, because the record could then be from
  // another machine.
  [[nodiscard]] bool is_audited_in_local_journal(std::uint64_t unit) const {
    const std::string& label = job_.get_options().label;
    return journal_ && !label.empty() &&
           std::ranges::any_of(
               finished_units_.list_records(unit), [&](const core::UnitRecord* record) {
                 return record->is_audit && !finished_units_.is_tainted(unit, *record) &&
                        contents_.get_provenance(record->run).label == label &&
                        contents_.files[contents_.last_journal_index].runs.contains(record->run);
               });
  }

  // Stores the findings for each journal that contains a contradicted run: one whose record differs
  // from this audit's value, where the run is faulty or the unit is disputed. The journals already
  // in `findings_by_journal_` are updated too, because later findings may show that a run was
  // correct.
  void store_findings() {
    std::set<std::uint32_t> contradicted_runs;
    for (const std::uint64_t unit : finished_units_.list_contested_units()) {
      for (const core::UnitRecord* record : finished_units_.list_records(unit)) {
        if (!is_record_contradicted(unit, *record)) continue;
        for (const std::uint32_t run : finished_units_.list_contributors(unit, *record)) {
          if (finished_units_.is_faulty(run) || finished_units_.is_disputed(unit))
            contradicted_runs.insert(run);
        }
      }
    }
    for (const io::JournalFile& file : contents_.files) {
      const bool has_contradicted_run = std::ranges::any_of(
          file.runs, [&](std::uint32_t run) { return contradicted_runs.contains(run); });
      std::error_code ignored_error;
      const bool is_local_journal =
          journal_ && equivalent(file.path, *job_.get_options().journal, ignored_error);
      if (!file.is_findings && !is_local_journal &&
          (has_contradicted_run || findings_by_journal_.contains(file.path)))
        findings_by_journal_[file.path] = io::store_findings(file.path, contents_);
    }
  }

  [[nodiscard]] bool has_audit_by_method(std::uint64_t unit, Method method) const {
    return std::ranges::any_of(
        finished_units_.list_records(unit), [&](const core::UnitRecord* record) {
          return record->is_audit && get_method(contents_.get_provenance(record->run)) == method;
        });
  }

  // Returns whether a GPU may recompute `unit`. Unless Device::Kind::cuda is requested, a GPU never
  // audits a GPU's record, because a defect in the merged join would reproduce the wrong value.
  [[nodiscard]] bool can_use_gpu(std::uint64_t unit) const {
    return job_.get_options().device.kind == Device::Kind::cuda ||
           std::ranges::none_of(
               finished_units_.list_records(unit),
               [](const core::UnitRecord* record) { return record->is_gpu && !record->is_audit; });
  }

  [[nodiscard]] Method choose_method(std::uint64_t unit, Method cpu_method) const {
    return !gpus_.empty() && can_use_gpu(unit) ? Method::gpu : cpu_method;
  }

  [[nodiscard]] double estimate_core_seconds(Method method) const {
    if (contents_.is_half_turn)
      return core::estimate_half_turn_seconds(contents_.board.get_board_size(), get_engine(method));
    return core::estimate_engine_seconds(contents_.board, get_engine(method),
                                         core::Operation::count);
  }

  // Opens the GPUs of Options::device for the `units` that satisfy can_use_gpu().
  // parallel::open_gpus() decides from the estimated run time of those units by `cpu_method`.
  void open_gpus_for_units(const UnitIndices& units, Method cpu_method) {
    const auto unit_count =
        std::ranges::count_if(units, [&](std::uint64_t unit) { return can_use_gpu(unit); });
    if (unit_count == 0 || !gpus_.empty() || contents_.is_half_turn ||
        job_.get_options().engine == Engine::split_scalar)
      return;
    const double work_fraction =
        static_cast<double>(unit_count) / static_cast<double>(finished_units_.get_unit_count());
    gpus_ = parallel::open_gpus(
        job_.get_options().device, contents_.board.get_board_size(),
        work_fraction * estimate_core_seconds(cpu_method) / job_.get_thread_count());
  }

  // recompute_suspect_units(), recompute_units_on_other_device() and recompute_units() skip each
  // unit for which `methods_by_unit_` contains the method, and return whether they recomputed any
  // unit.
  bool recompute_suspect_units() {
    // Recomputing the suspect units can take days and may be interrupted, so store the findings
    // first.
    store_findings();
    const UnitIndices units =
        filter_units(finished_units_.list_recorded_units(),
                     [&](std::uint64_t unit) { return finished_units_.is_suspect(unit); });
    open_gpus_for_units(units, Method::cpu_joins);
    return recompute_units_on_other_device(units, Method::cpu_joins);
  }

  bool recompute_units_on_other_device(const UnitIndices& units, Method cpu_method) {
    std::map<Method, UnitIndices> units_by_method;
    for (const std::uint64_t unit : units)
      units_by_method[choose_method(unit, cpu_method)].push_back(unit);
    const bool has_new_gpu_unit = recompute_units(units_by_method[Method::gpu], Method::gpu);
    return recompute_units(units_by_method[cpu_method], cpu_method) || has_new_gpu_unit;
  }

  bool recompute_units(UnitIndices units, Method method) {
    std::erase_if(
        units, [&](std::uint64_t unit) { return !methods_by_unit_[unit].insert(method).second; });
    if (units.empty()) return false;
    const Engine engine = get_engine(method);
    const auto unit_engine = parallel::make_unit_engine(
        contents_.make_units(), core::get_join_target(engine, job_.get_options().simd),
        job_.make_poll_callback());
    unit_engine->uses_alternative_plans = true;
    double work_fraction = 0;
    for (const std::uint64_t unit : units) work_fraction += unit_engine->get_work_fraction(unit);
    // Each unit runs on one thread, so threads are idle if there are fewer units than threads.
    const double idle_factor =
        method == Method::gpu
            ? 1
            : std::max(1.0, job_.get_thread_count() / static_cast<double>(units.size()));
    job_.report_forecast(idle_factor *
                         api::estimate_wall_seconds(job_.get_options(),
                                                    work_fraction * estimate_core_seconds(method),
                                                    method == Method::gpu));

    const parallel::Processor cpu{.thread_count = job_.get_thread_count()};
    const auto processors =
        method == Method::gpu ? std::span(std::as_const(gpus_)) : std::span(&cpu, 1);
    std::vector<std::string> run_ids;
    for (const parallel::Processor& processor : processors) {
      const io::RunRecord run = io::make_run_record(
          api::make_provenance(engine, unit_engine->simd, job_.get_options(), processor.gpu),
          processor.thread_count);
      run_ids.push_back(run.id);
      contents_.add_run(run);
      if (journal_) journal_->record_run(run);
    }
    const auto record_audit = [&](const core::UnitState& state, int processor) {
      core::UnitRecord record{state.get_result().value, state.microseconds,
                              contents_.run_index_by_id.at(run_ids[processor])};
      record.is_audit = true;
      record.is_gpu = method == Method::gpu;
      finished_units_.add_record(state.unit, record);
      if (journal_) journal_->record_unit_state(state, run_ids[processor], true);
    };
    unit_engine->evaluate_units(parallel::make_unit_queue(units, record_audit), processors,
                                work_fraction, job_);
    contents_.resolve_conflicts();
    return true;
  }

  [[nodiscard]] AuditReport make_audit_report() const {
    const auto [unit_count, run_count, audited_run_count, max_undetected] = compute_audit_coverage(
        finished_units_, std::bind_front(&Auditor::has_valid_audit_record, this));
    AuditReport report{
        .units_audited = unit_count, .runs = run_count, .runs_audited = audited_run_count};
    report.n = contents_.board.get_board_size();
    report.units_recorded = finished_units_.list_recorded_units().size();
    report.most_undetected = max_undetected;
    for (const auto& [unit, methods] : methods_by_unit_) report.audited.push_back(unit);
    for (const std::uint64_t unit : finished_units_.list_contested_units()) {
      const core::UnitRecord* const accepted_record = finished_units_.find_accepted_record(unit);
      if (finished_units_.is_disputed(unit) && methods_by_unit_.contains(unit))
        report.disputed.push_back(unit);
      for (const core::UnitRecord* record : finished_units_.list_records(unit)) {
        if (accepted_record == nullptr || record->value == accepted_record->value) continue;
        WrongUnit& wrong_unit = report.wrong.emplace_back(
            WrongUnit{unit, record->value, accepted_record->value,
                      contents_.files[record->file_index].path, record->line_number});
        for (const std::uint32_t run : finished_units_.list_responsible_runs(unit, *record))
          wrong_unit.also_by.push_back(contents_.get_provenance(run));
        wrong_unit.by = wrong_unit.also_by.front();
        wrong_unit.also_by.erase(wrong_unit.also_by.begin());
      }
    }
    report.doubtful_labels = contents_.list_doubtful_labels();
    for (const auto& [journal, findings] : findings_by_journal_)
      (findings ? report.marked_files : report.unmarked_journals)
          .push_back(findings.value_or(journal));
    return report;
  }

  const Audit& request_;
  core::ShardSet shards_{request_.shard, request_.extra_shards};
  parallel::Job job_;
  std::optional<io::Journal> journal_;
  io::JournalContents contents_ = api::open_journals(request_.journals, {}, job_, journal_);
  core::FinishedUnits& finished_units_ = contents_.finished;
  /// The index in `contents_.runs` of the first run that this audit creates.
  std::size_t first_local_run_ = contents_.runs.size();
  std::set<std::uint32_t> initially_faulty_runs_ = finished_units_.get_faulty_runs();
  /// Maps a journal's path to the path of its findings file, or to std::nullopt if no findings file
  /// could be written.
  std::map<std::filesystem::path, std::optional<std::filesystem::path>> findings_by_journal_;
  /// Maps a unit to the methods by which this audit has recomputed it.
  std::map<std::uint64_t, std::set<Method>> methods_by_unit_;
  std::vector<parallel::Processor> gpus_;
};

}  // namespace

AuditReport audit(const Audit& request, const Options& options) {
  api::check_options(options);
  api::check_shard(request.shard, request.extra_shards);
  if (request.sample == 0)
    throw_invalid_argument("the sample size of an audit must be at least 1, not 0");
  if (options.engine != Engine::automatic && !core::is_split_engine(options.engine))
    throw_invalid_argument("an audit needs the engine split or split-scalar, not {}",
                           name(options.engine));
  const api::TimeLimit time_limit(options);
  return time_limit.run_with_timeout(
      [&] { return Auditor(request, time_limit.options).run_audit(); });
}

}  // namespace nqueens
