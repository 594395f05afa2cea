// Tests counts through the library on emulated and real GPUs.

#include <set>

#include "nqueens/nqueens.h"
#include "tests/api/journal/support.hpp"
#include "tests/cuda/support.hpp"
#include "tests/support/published.hpp"

namespace nqueens::test {

TEST_CASE("GPUs alone give the count, and the report names them") {
  const CountReport report = count_with_report({.n = 13}, on_gpus);
  CHECK(report.count == published_counts[13].total);
  CHECK(report.engine == Engine::split);
  CHECK(report.strata == count_with_report({.n = 13}, {.engine = Engine::split}).strata);
  CHECK_FALSE(report.simd);
  CHECK(report.threads == 0);
  CHECK(report.gpu_seconds > report.core_seconds);
  REQUIRE(report.provenance.size() == list_gpus().size());
  CHECK(report.provenance.front().device == to_string(list_gpus().front()));
}

TEST_CASE("constraints, shards, limits, classes and row sets work on a GPU") {
  const Options options{.device = {Device::Kind::cuda, {list_gpus().back().index}}};
  for (const Problem& problem :
       {Problem{.n = 12, .queens = {{3, 5}}, .blocked = {{0, 0}}}, Problem{.n = 11, .unique = true},
        Problem{.n = 12, .shard = Shard{1, 3}}, make_limited_problem(100, {.n = 10}),
        Problem{.n = 14, .row_set = 0x2f10},
        Problem{.n = 12, .row_set = 0x396, .blocked = {{1, 1}}},
        Problem{.n = 8, .queens = {{0, 0}, {1, 1}}}}) {
    const CountReport report = count_with_report(problem, options);
    CHECK(report.count == count(problem, on_cpu));
    REQUIRE(report.provenance.size() == 1);
    CHECK(report.provenance.front().device == to_string(list_gpus().back()));
  }
}

TEST_CASE("a short count on all devices does not start a GPU") {
  const CountReport report = count_with_report({.n = 16}, {.device = {Device::Kind::all}});
  REQUIRE(report.provenance.size() == 1);
  CHECK(report.provenance.front().device == "cpu");
  CHECK(report.gpu_seconds == 0);
}

TEST_CASE("CPU threads and GPUs share a long count") {
  const Options options{.threads = 1, .device = {Device::Kind::all}};
  parallel::Job job(options);
  const std::vector<parallel::Processor> processors = open_processors(job, 14, 3600);
  REQUIRE(processors.size() == 1 + list_gpus().size());
  CHECK_FALSE(processors.front().gpu);
  CHECK(processors.front().thread_count == 1);
}

TEST_CASE("a count moves between a GPU and the CPU in the middle of a unit") {
  const Problem problem{.n = 13};
  for (const bool starts_on_gpu : {true, false}) {
    std::vector<parallel::Processor> processors(starts_on_gpu ? 1 : 0);
    if (starts_on_gpu) {
      cuda::Limits limits = make_limits(problem.n);
      limits.matrix_word_count = 500;
      processors[0].gpu = list_gpus().front();
      processors[0].evaluators.push_back(std::make_unique<cuda::GpuEvaluator>(
          list_gpus().front().index, limits, std::make_shared<cuda::GpuClock>()));
    }
    const TemporaryJournal journal;
    count_until_checkpoint(problem, make_journal_options(journal.get_path()), 0, processors);
    CHECK(read_file(journal.get_checkpoints_path()).contains("\nbegun "));
    CHECK(journal.count_solutions(problem, starts_on_gpu ? on_cpu : on_gpus) ==
          published_counts[problem.n].total);
  }
}

TEST_CASE("journals of GPUs and of the CPU add up, and keep their devices") {
  const TemporaryJournal first;
  const TemporaryJournal second;
  static_cast<void>(first.count_solutions({.n = 13, .shard = Shard{0, 2}}, on_gpus));
  Options options = on_cpu;
  options.done = {first.get_path()};
  CHECK(second.count_solutions({.n = 13}, options) == published_counts[13].total);

  const TemporaryDirectory directory;
  const std::filesystem::path merged = directory.get_path() / "merged";
  static_cast<void>(merge({.journals = {first.get_path(), second.get_path()}, .output = merged}));
  const MergeReport report = merge({{merged}});
  CHECK(report.count == published_counts[13].total);
  CHECK(report.repeated_units == 0);
  CHECK(report.gpu_seconds > 0);
  CHECK(report.core_seconds > 0);
  std::set<std::string> devices;
  for (const Provenance& provenance : report.provenance) devices.insert(provenance.device);
  CHECK(devices.contains("cpu"));
  CHECK(devices.contains(to_string(list_gpus().front())));
}

TEST_CASE("an audit on either device finds a wrong record of the other") {
  for (const bool counts_on_gpu : {true, false}) {
    const TemporaryJournal journal;
    static_cast<void>(journal.count_solutions({.n = 12}, counts_on_gpu ? on_gpus : on_cpu));
    journal.write_text(corrupt_unit_record(12, journal.read_text(), 3, 8));
    const TemporaryJournal audits;
    const AuditReport report =
        audit({.journals = {journal.get_path()}, .sample = 1, .units = {3}},
              make_journal_options(audits.get_path(), counts_on_gpu ? Options{} : on_gpus));
    REQUIRE(report.wrong.size() == 1);
    CHECK(report.wrong.front().unit == 3);
    CHECK(report.wrong.front().by.is_gpu() == counts_on_gpu);
    CHECK((!audits.read_text().contains("\ndevice ")) == counts_on_gpu);
    CHECK(merge({{journal.get_path(), audits.get_path()}}).count == published_counts[12].total);
  }
}

TEST_CASE("a projection on a GPU is in GPU-hours") {
  const Projection projection = project({.n = 12}, 0.01, on_gpus);
  CHECK(projection.samples == 0);
  REQUIRE(projection.gpu);
  CHECK(projection.gpu->samples >= 8);
  CHECK(projection.gpu->min_gpu_hours > 0);
  CHECK(projection.gpu->min_gpu_hours < projection.gpu->gpu_hours);
  CHECK(projection.gpu->gpu_hours < projection.gpu->max_gpu_hours);
}

TEST_CASE("progress rises on a GPU, and its callback can stop the count") {
  Options options = on_gpus;
  options.progress = [](const Progress& progress) {
    if (progress.fraction > 0) throw Stopped();
  };
  CHECK_THROWS_AS(static_cast<void>(count(is_gpu_emulated() ? 17 : 26, options)), Stopped);
}

TEST_CASE("a GPU that does not exist, or is named twice, is rejected") {
  const int index = list_gpus().front().index;
  check_throws([] { return count(8, {.device = parse_device("cuda:99")}); },
               "cuda:99 is not available; the usable GPUs are cuda:");
  check_throws([&] { return count(8, {.device = {Device::Kind::cuda, {index, index}}}); },
               "more than once");
}

TEST_CASE("C counts on a GPU") {
  nqueens_problem problem{};
  problem.size = sizeof problem;
  problem.n = 10;
  nqueens_options options{};
  options.size = sizeof options;
  options.device = "cuda";
  nqueens_number total{};
  REQUIRE(nqueens_count(&problem, &options, &total) == NQUEENS_OK);
  CHECK(total.low == 724);
  options.device = "cuda:99";
  CHECK(nqueens_count(&problem, &options, &total) == NQUEENS_INVALID_ARGUMENT);
}

}  // namespace nqueens::test
