#pragma once

// Resumable counts: projection, merging and auditing; see docs/long-counts.md. The glossary in
// docs/counting.md defines "unit". In this header, a "run" is one process's work on the CPU or on
// one GPU, as recorded in a journal.
//
// A count with journals, merge() and audit() throw as the functions of search.hpp do, and also
//  - std::invalid_argument for a file that is unreadable, is not a journal, is corrupt, is from a
//    newer release, or has a different board or unit scheme than the others;
//  - Mismatch if two records give one unit different values and no audit has resolved the conflict
//    (audit() reports conflicts in its result instead);
//  - std::system_error if a journal cannot be written, or another call is writing it.

#include "nqueens/estimate.hpp"
#include "nqueens/search.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

/// The projected cost of a count on a single GPU.
struct GpuProjection {
  /// The GPU that was measured.
  Gpu gpu{};
  /// The expected busy time of the GPU, in hours.
  double gpu_hours = 0;
  /// The bounds of an approximate 95% confidence interval for `gpu_hours`.
  double min_gpu_hours = 0;
  double max_gpu_hours = 0;
  /// The suggested number of shards, for about 8 GPU-hours each.
  int shards = 1;
  /// The number of samples that were timed.
  int samples = 0;
};

/// The projected cost of a count by Engine::split on this machine. All fields except `units` and
/// `gpu` describe the CPU alone; with Device::Kind::cuda they are not measured, and `samples` is 0.
struct Projection {
  /// The expected CPU time, in hours, summed over threads.
  double core_hours = 0;
  /// The bounds of an approximate 95% confidence interval for `core_hours`.
  double least_core_hours = 0;
  double most_core_hours = 0;
  /// The peak memory per thread during sampling, in bytes. A full count can use somewhat more.
  std::uint64_t bytes_per_thread = 0;
  /// The additional memory that the threads of each process share, in bytes.
  std::uint64_t shared_bytes = 0;
  /// The suggested number of shards, for about 128 core-hours each.
  int shards = 1;
  /// The number of units of the whole count, in all shards.
  std::uint64_t units = 0;
  /// The number of samples that were timed.
  int samples = 0;
  /// The duration of the longest sampled step, in seconds. Cancelling a count discards the work of
  /// the step in progress.
  double longest_step_seconds = 0;
  /// The SIMD target that was measured.
  Simd simd = Simd::automatic;
  /// The projection for the first GPU that the count would use; empty if it would use none.
  std::optional<GpuProjection> gpu{};
};

/// Returns the projected cost of counting `problem`, or its shards, with `options`. Times at least
/// eight samples of the count, for about `seconds` of wall-clock time. Less time gives smaller
/// samples and a wider confidence interval. If the count would use both a GPU and the CPU, each
/// gets half of the time. Reads no journal.
///
/// Throws as the functions of search.hpp do, and DeviceError. Throws std::invalid_argument unless
/// `seconds` is above 0 and at most 10^9, the engine is Engine::split or Engine::automatic,
/// `problem` has no limit, and either it has no symmetry and n is at most 32, or it has
/// Symmetry::half_turn, no constraints and n at most 48.
[[nodiscard]] Projection project(const Problem& problem, double seconds = 5,
                                 const Options& options = {});

/// Returns whether count() accepts `problem` and `options` once Options::journal is set. Returns
/// false, instead of throwing, for invalid arguments. Does not count, and opens no journal.
[[nodiscard]] bool can_have_journal(const Problem& problem, const Options& options = {});

/// Returns the expected wall-clock time, in seconds, of count(`problem`, `options`) with no
/// finished units, accurate to a small factor; or std::nullopt if the count has no units. GPUs are
/// included only with Device::Kind::cuda. Takes milliseconds, and throws std::invalid_argument as
/// count() does.
[[nodiscard]] std::optional<double> estimate_resumable_seconds(const Problem& problem,
                                                               const Options& options = {});

/// The parameters of merge(). Use designated initialisers: later releases may add fields.
struct Merge {
  /// The journals of one count, or directories that contain them.
  std::vector<std::filesystem::path> journals{};
  /// Whether to derive the number of fundamental solutions; false by default. Invalid for a board
  /// with constraints.
  bool unique = false;
  /// The shard count for which to report progress, at most max_shards; or 0 (the default) for the
  /// shard count with which most of the work was done.
  int shards = 0;
  /// If set, the file to which all journals are written as one. It must not exist, or must be one
  /// of `journals` that is not in use.
  std::optional<std::filesystem::path> output{};
};

/// The unit indices from `first` to `last`, inclusive.
struct UnitRange {
  std::uint64_t first = 0;
  std::uint64_t last = 0;

  friend bool operator==(UnitRange, UnitRange) = default;
};

/// The progress of one shard of an incomplete count.
struct ShardStatus {
  /// The number of units in the shard.
  std::uint64_t units = 0;
  /// The number of those units that are finished, in any journal.
  std::uint64_t units_done = 0;
  /// The estimated fraction of the shard's work that is done, from 0 to 1.
  double fraction = 0;
  /// The time of the last record by a run with this shard index and count; empty if there is none.
  std::optional<std::chrono::sys_seconds> last_activity{};
};

/// The combined progress of all runs with the same label.
struct LabelStatus {
  /// The Options::label of the runs.
  std::string label{};
  /// The estimated fraction of the whole count that the runs have done, from 0 to 1.
  double fraction = 0;
  /// The wall-clock time, in seconds, during which at least one of the runs was running.
  double seconds = 0;
  /// Whether any of the runs has written a record in the last five minutes.
  bool is_active = false;
};

/// The result of merge(): the total of a complete count, or the status of an incomplete one.
struct MergeReport {
  /// The board size.
  int n = 0;
  /// The number of solutions, or of fundamental solutions with Merge::unique. Empty unless every
  /// unit is finished.
  std::optional<Count> count{};
  /// The checks that `count` has passed.
  Checks checks{};
  /// The number of units of the whole count.
  std::uint64_t units = 0;
  /// The number of finished units, excluding `suspect_units`.
  std::uint64_t units_done = 0;
  /// The estimated fraction of the work that is done. It is 1 only if the count is complete.
  double fraction = 0;
  /// The unfinished units.
  std::vector<UnitRange> missing{};
  /// The shards that contain missing units, for the shard count that Merge::shards selects. Empty
  /// if that shard count is 1.
  std::vector<Shard> unfinished_shards{};
  /// The recorded CPU time, in seconds, including that of units that were counted more than once.
  double core_seconds = 0;
  /// The distinct provenances of the runs.
  std::vector<Provenance> provenance{};
  /// The problem that was counted. Its constraints may differ from those given to count(), but have
  /// the same solutions.
  Problem problem{};
  /// The name of the unit scheme, such as "colour-split-1".
  std::string unit_scheme{};
  /// The number of units that were counted more than once, with equal values.
  std::uint64_t repeated_units = 0;
  /// The number of missing units that have records, but only from runs that an audit found faulty.
  std::uint64_t suspect_units = 0;
  /// The estimated remaining CPU time, in seconds, at the rate so far; empty before any work.
  std::optional<double> core_seconds_left{};
  /// The status of each shard, by shard index; empty once the count is complete.
  std::vector<ShardStatus> shards{};
  /// The equivalents of CountReport::classes and CountReport::strata. Both are empty until the
  /// count is complete.
  std::optional<SymmetryClasses> classes{};
  std::vector<Count> strata{};
  /// The estimate that the total was compared with. Set once the count is complete, unless it has a
  /// symmetry.
  CountEstimate estimate{};
  /// The equivalents of `core_seconds` and `core_seconds_left` for the units that GPUs counted.
  double gpu_seconds = 0;
  std::optional<double> gpu_seconds_left{};
  /// The status of each label, by decreasing rate of progress; empty once the count is complete.
  std::vector<LabelStatus> labels{};
  /// The expected completion time at the rates of the active labels; empty if none is active, or if
  /// the count is complete.
  std::optional<std::chrono::sys_seconds> expected_finish{};
  /// See AuditReport::doubtful_labels.
  std::vector<std::string> doubtful_labels{};
};

/// Sums the units in `request.journals`, which may overlap and may be in use, and returns the total
/// or the status of the count. docs/long-counts.md gives the conditions for a total; an incomplete
/// count is not an error.
///
/// Throws the exceptions listed at the top of this header, WrongTotal if the total fails a check,
/// and std::invalid_argument for an invalid field of `request`. Reads every record and recounts no
/// unit. A total without a symmetry is also compared with an estimate() and, with `request.unique`
/// or `options.check` or where that is cheap, with a count of the symmetric solutions.
[[nodiscard]] MergeReport merge(const Merge& request, const Options& options = {});

/// The parameters of audit(). Use designated initialisers: later releases may add fields.
struct Audit {
  /// The journals of one count, or directories that contain them.
  std::vector<std::filesystem::path> journals{};
  /// The target number of audited units, including those of earlier audits: at least 1, and 16 by
  /// default. At least one unit of each run is audited regardless. If `sample` is at least the
  /// number of recorded units, all are recomputed.
  std::uint64_t sample = 16;
  /// The random seed; 0 by default. The same seed selects the same units from the same records.
  std::uint64_t seed = 0;
  /// The indices of units to recompute in addition to the sample. Each must have a record.
  std::vector<std::uint64_t> units{};
  /// The shard of the audit to run; by default the whole audit.
  Shard shard{};
  /// Additional shard indices to run, below `shard.count`; none by default.
  std::vector<int> extra_shards{};
};

/// A journal record whose value an audit has overturned.
struct WrongUnit {
  /// The index of the unit.
  std::uint64_t unit = 0;
  /// The value in the record.
  Count recorded{};
  /// The value that is accepted as correct.
  Count recomputed{};
  /// The file and the 1-based line of the record.
  std::filesystem::path journal{};
  std::uint64_t line = 0;
  /// The run that caused the error. For a unit that was resumed from a checkpoint, it can differ
  /// from the run that wrote the record.
  Provenance by{};
  /// The other runs that worked on the unit, if the records do not show which run was wrong.
  std::vector<Provenance> also_by{};
};

/// The result of audit(). Except for `audited`, it includes the earlier audits in the journals.
struct AuditReport {
  /// The board size.
  int n = 0;
  /// The number of units that have a record.
  std::uint64_t units_recorded = 0;
  /// The indices of the units that this call recomputed, in increasing order.
  std::vector<std::uint64_t> audited{};
  /// The overturned records, by increasing unit index.
  std::vector<WrongUnit> wrong{};
  /// The units in `audited` that remain disputed, for example because their audits disagree, in
  /// increasing order.
  std::vector<std::uint64_t> disputed{};
  /// The number of units that have an audit.
  std::uint64_t units_audited = 0;
  /// The number of runs that counted units.
  std::uint64_t runs = 0;
  /// The number of those runs that have at least one audited unit.
  std::uint64_t runs_audited = 0;
  /// A 95% bound on undetected errors: a fault in more than `most_undetected` units, in any runs,
  /// would have been detected with a probability of at least 95%.
  std::uint64_t most_undetected = 0;
  /// The labels of faulty runs, if other runs with the same label still have units that no run with
  /// a different label has confirmed.
  std::vector<std::string> doubtful_labels{};
  /// The files to which this call appended its findings.
  std::vector<std::filesystem::path> marked_files{};
  /// The journals with wrong or disputed records whose findings could not be stored in any file,
  /// such as pipes.
  std::vector<std::filesystem::path> unmarked_journals{};
};

/// Recomputes the disputed units of `request.journals`, `request.units` and a random sample; then
/// every unit that depends on a run found to be faulty. Options::journal, if set, records all of
/// this work. The findings are also appended to each journal with a wrong or disputed record, so
/// that it never gives a wrong total again. Wrong records are reported in the result, not thrown.
///
/// The default engine, Engine::split_scalar, shares no join code with a count, and takes many times
/// as long per unit. Engine::split joins under a different plan, at about the count's cost per
/// unit. With Device::Kind::all, a long audit recomputes the CPU's units on a GPU, unless
/// `options.engine` is explicitly Engine::split_scalar; a GPU's units are recomputed on the CPU.
///
/// Throws the exceptions listed at the top of this header, and DeviceError. Throws
/// std::invalid_argument for any other engine, an invalid field of `request`, or journals without a
/// finished unit.
[[nodiscard]] AuditReport audit(const Audit& request, const Options& options = {});

}  // namespace nqueens
#pragma GCC visibility pop
