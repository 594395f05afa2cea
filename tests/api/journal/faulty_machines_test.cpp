// Tests counts and audits by faulty machines, on a board whose total is not checked against a
// published value or an estimate.

#include <random>

#include "core/board/constraints.hpp"
#include "tests/api/journal/support.hpp"

namespace nqueens::test {
namespace {

namespace fs = std::filesystem;

// Simulates a count on several machines. Injected errors are multiples of 8, so they pass every
// divisibility check.
class FaultyCampaign {
 public:
  [[nodiscard]] fs::path get_path(const std::string& name) const {
    return directory_.get_path() / name;
  }

  // Runs `work` with the journal `name`, and adds `error` to the values of the records that `work`
  // appends.
  void simulate_machine_run(const std::string& name, const std::string& label, int error,
                            const std::function<void(const Options&)>& work,
                            const std::function<bool(std::uint64_t)>& is_wrong = {}) const {
    const std::size_t line_count = split_journal_lines(read_file(get_path(name))).size();
    work({.threads = 1, .journal = get_path(name), .label = label});
    if (error == 0) return;
    directory_.write_file(
        name, corrupt_records(units, read_file(get_path(name)), error, line_count, is_wrong));
    if (const std::string checkpoints_name = '.' + name + ".checkpoints";
        exists(get_path(checkpoints_name)))
      directory_.write_file(
          checkpoints_name,
          corrupt_records(units, read_file(get_path(checkpoints_name)), error, 0, is_wrong));
  }

  void count_all_units(const std::string& name, const std::string& label, int error) const {
    simulate_machine_run(name, label, error, [&](const Options& options) {
      static_cast<void>(count(problem, options));
    });
  }

  // Audits a private copy of the count's journal, so that the auditor's errors conflict with no
  // other audit.
  void audit_private_copy(const std::string& name, const std::string& label, int error,
                          Engine engine = Engine::automatic,
                          const std::function<bool(std::uint64_t)>& is_wrong = {}) const {
    const TemporaryJournal journal_copy(valid_journal_text_);
    simulate_machine_run(
        name, label, error,
        [&](Options options) {
          options.engine = engine;
          const TemporaryJournal audit_journal;
          options.journal = audit_journal.get_path();
          static_cast<void>(audit({{journal_copy.get_path()}, 1000}, options));
          directory_.write_file(name, read_file(get_path(name)) + audit_journal.read_text());
        },
        is_wrong);
  }

  [[nodiscard]] AuditReport audit_all_units(const std::string& label = "") const {
    return audit({{directory_.get_path()}, 1000}, {.threads = 1, .label = label});
  }

  // Returns the merged total of `paths`, or std::nullopt if the count is incomplete or has a
  // conflict.
  [[nodiscard]] static std::optional<Count> merge_files(const std::vector<fs::path>& paths) try {
    return merge({paths}, {.threads = 1}).count;
  } catch (const Mismatch&) {
    return std::nullopt;
  }
  [[nodiscard]] std::optional<Count> merge_all_journals() const {
    return merge_files({directory_.get_path()});
  }

  const Problem problem{.n = 10, .blocked = {{0, 1}}};
  const core::Units units{core::make_board(problem)};
  const Count expected_total = count(problem, {.engine = Engine::dfs_scalar});

 private:
  TemporaryDirectory directory_;
  std::string valid_journal_text_ = make_journal_text(problem);
};

void run_random_step(const FaultyCampaign& campaign, std::mt19937& rng, int seed) {
  // Machines 0 and 1 are faulty, and `is_wrong` selects a different set of units for each.
  const int machine = static_cast<int>(rng() % 4);
  const int error = machine < 2 ? 8 * (machine + 1) : 0;
  const auto is_wrong = [&](std::uint64_t unit) { return (unit + seed) % (machine + 2) == 0; };
  const std::string label = "machine " + std::to_string(machine);
  const std::string name = std::to_string(rng() % 4) + ".journal";
  const fs::path path = campaign.get_path(name);
  Problem shard_problem = campaign.problem;
  shard_problem.shard = Shard{static_cast<int>(rng() % 2), 2};
  try {
    switch (rng() % 7) {
      case 0:
        campaign.simulate_machine_run(
            name, label, error,
            [&](const Options& options) {
              count_until_checkpoint(shard_problem, options, static_cast<int>(rng() % 4));
            },
            is_wrong);
        break;
      case 1: campaign.audit_private_copy(name, label, error, Engine::split, is_wrong); break;
      case 2:
        if (exists(path)) fs::copy(path, campaign.get_path(std::to_string(rng()) + ".journal"));
        break;
      case 3:
        if (exists(path))
          static_cast<void>(merge({.journals = {path.parent_path()}, .output = path}));
        break;
      default:
        campaign.simulate_machine_run(
            name, label, error,
            [&](const Options& options) { static_cast<void>(count(shard_problem, options)); },
            is_wrong);
    }
  } catch (const Mismatch&) {
    // A conflict produces no total, which is permitted: only an incorrect total fails the test.
    return;
  }
}

}  // namespace

TEST_CASE("after an audit has found a wrong record, its journal never gives the wrong total") {
  for (const bool has_own_journal : {false, true}) {
    const FaultyCampaign campaign;
    campaign.count_all_units("bad", "birch", 8);
    const fs::path corrupt_path = campaign.get_path("bad");
    fs::copy(corrupt_path, campaign.get_path("copy"));
    Options options;
    if (has_own_journal) options.journal = campaign.get_path("audits");
    const AuditReport report = audit({{corrupt_path, campaign.get_path("copy")}, 1}, options);
    CHECK_FALSE(report.wrong.empty());
    CHECK(report.marked_files.size() == 2);
    CHECK(merge({{corrupt_path}}).count == campaign.expected_total);
    CHECK(merge({{campaign.get_path("copy")}}).count == campaign.expected_total);
    CHECK(count(campaign.problem, make_journal_options(corrupt_path)) == campaign.expected_total);

    const std::size_t line_count = split_journal_lines(read_file(campaign.get_path("copy"))).size();
    static_cast<void>(audit({.journals = {campaign.get_path("copy")}, .sample = 1}));
    CHECK(read_file(campaign.get_path("copy")).contains("\naudit "));
    CHECK(split_journal_lines(read_file(campaign.get_path("copy"))).size() <= line_count + 6);
  }
}

TEST_CASE(
    "findings about a locked journal go to a sidecar file, removed when the journal is replaced") {
  const FaultyCampaign campaign;
  campaign.count_all_units("bad", "birch", 8);
  const fs::path corrupt_path = campaign.get_path("bad");
  const std::string text = read_file(corrupt_path);
  {
    const io::LockedFile lock(corrupt_path);
    const AuditReport report = audit({{corrupt_path}, 1});
    CHECK(report.marked_files == std::vector{canonical(campaign.get_path(".bad.findings"))});
  }
  CHECK(read_file(corrupt_path) == text);
  CHECK(merge({{corrupt_path}}).count == campaign.expected_total);
  CHECK(count(campaign.problem, make_journal_options(corrupt_path)) == campaign.expected_total);
  fs::remove(corrupt_path);
  CHECK(count(8, make_journal_options(corrupt_path)) == 92);
  CHECK_FALSE(exists(campaign.get_path(".bad.findings")));
}

TEST_CASE("an audit without mismatches leaves the journals unchanged") {
  const FaultyCampaign campaign;
  campaign.count_all_units("good", "alder", 0);
  const std::string text = read_file(campaign.get_path("good"));
  CHECK(campaign.audit_all_units().marked_files.empty());
  CHECK(read_file(campaign.get_path("good")) == text);
}

TEST_CASE("a full trusted audit overrides a faulty machine's self-audit") {
  for (const std::string label : {"", "birch"}) {
    const FaultyCampaign campaign;
    campaign.count_all_units("bad", label, 8);
    campaign.audit_private_copy("own", label, 8);
    const AuditReport report = campaign.audit_all_units();
    CHECK(report.audited.size() == campaign.units.size());
    CHECK_FALSE(report.wrong.empty());
    CHECK(report.disputed.empty());
    CHECK(campaign.merge_all_journals() == campaign.expected_total);
  }
}

TEST_CASE(
    "repeated audits by a faulty machine leave a conflict that three other machines resolve") {
  const FaultyCampaign campaign;
  campaign.count_all_units("bad", "birch", 8);
  for (int round = 0; round < 3; ++round) campaign.audit_private_copy("own", "birch", 8);
  CHECK_FALSE(campaign.audit_all_units("alder").disputed.empty());
  CHECK_FALSE(campaign.merge_all_journals());
  CHECK_FALSE(campaign.audit_all_units("cedar").disputed.empty());
  CHECK(campaign.audit_all_units("elm").disputed.empty());
  CHECK(campaign.merge_all_journals() == campaign.expected_total);
}

TEST_CASE("a sampled audit does not count a machine's self-audit") {
  const FaultyCampaign campaign;
  campaign.count_all_units("bad", "birch", 8);
  campaign.audit_private_copy("own", "birch", 8);
  CHECK_FALSE(audit({{campaign.get_path("")}}, {.label = "alder"}).wrong.empty());
  CHECK(campaign.merge_all_journals() == campaign.expected_total);
}

TEST_CASE("an audit does not write a faulty auditor's verdict to a correct journal") {
  const FaultyCampaign campaign;
  campaign.count_all_units("good", "alder", 0);
  for (const char* name : {"first", "second"}) campaign.audit_private_copy(name, "birch", 8);
  const std::string text = read_file(campaign.get_path("good"));
  const AuditReport report = audit({{campaign.get_path("")}}, {.label = "cedar"});
  for (const WrongUnit& wrong_unit : report.wrong) CHECK(wrong_unit.by.label != "alder");
  CHECK_FALSE(report.disputed.empty());
  CHECK(read_file(campaign.get_path("good")) == text);
  CHECK(campaign.merge_all_journals().value_or(campaign.expected_total) == campaign.expected_total);
}

TEST_CASE("findings are written to the audit's own journal and to one with corrupt checkpoints") {
  const FaultyCampaign campaign;
  campaign.count_all_units("bad", "birch", 8);
  const fs::path corrupt_path = campaign.get_path("bad");
  const fs::path copy_path = campaign.get_path("copy");
  fs::copy(corrupt_path, copy_path);
  std::ofstream(campaign.get_path(".bad.checkpoints")) << "junk\n";
  CHECK_FALSE(audit({{corrupt_path}}).wrong.empty());
  CHECK(merge({{corrupt_path}}).count == campaign.expected_total);
  CHECK_FALSE(audit({{corrupt_path}}, make_journal_options(copy_path)).wrong.empty());
  CHECK(merge({{copy_path}}).count == campaign.expected_total);
}

TEST_CASE("a count applies the findings of a concurrent audit") {
  for (const bool is_own_journal : {true, false}) {
    const FaultyCampaign campaign;
    campaign.count_all_units("bad", "birch", 8);
    const fs::path corrupt_path = campaign.get_path("bad");
    const Options options =
        is_own_journal ? make_journal_options(corrupt_path) : Options{.done = {corrupt_path}};
    const core::CheckedRequest request =
        api::validate_request(api::Operation::count, campaign.problem, options);
    api::UnitCount unit_counter(request);
    unit_counter.evaluate_units();
    static_cast<void>(audit({{corrupt_path}}));
    CHECK(unit_counter.make_final_report().count == campaign.expected_total);
  }
}

TEST_CASE("a label is doubtful while units depend only on its other runs") {
  const FaultyCampaign campaign;
  for (const int index : {0, 1}) {
    campaign.simulate_machine_run(std::to_string(index), "birch", index * 8,
                                  [&](const Options& options) {
                                    Problem shard_problem = campaign.problem;
                                    shard_problem.shard = Shard{index, 2};
                                    static_cast<void>(count(shard_problem, options));
                                  });
  }
  const std::vector paths{campaign.get_path("0"), campaign.get_path("1")};
  CHECK(audit({paths, 1}).doubtful_labels == std::vector<std::string>{"birch"});
  CHECK(merge({paths}).doubtful_labels == std::vector<std::string>{"birch"});
  CHECK(campaign.audit_all_units().doubtful_labels.empty());
}

TEST_CASE("a resumed unit depends on the run that began it") {
  for (const int finished_unit_count : {0, 3}) {
    const FaultyCampaign campaign;
    campaign.simulate_machine_run("journal", "birch", 8, [&](const Options& options) {
      count_until_checkpoint(campaign.problem, options, finished_unit_count);
    });
    REQUIRE(exists(campaign.get_path(".journal.checkpoints")));
    campaign.count_all_units("journal", "alder", 0);
    const AuditReport report = audit({{campaign.get_path("journal")}, 1});
    REQUIRE_FALSE(report.wrong.empty());
    for (const WrongUnit& wrong_unit : report.wrong) {
      CHECK(wrong_unit.by.label == "birch");
      CHECK(wrong_unit.also_by.empty());
    }
    CHECK(campaign.merge_all_journals() == campaign.expected_total);
  }
}

TEST_CASE("a total that contradicts the board's symmetries is rejected") {
  for (const auto& [problem, error] :
       {std::pair{Problem{.n = 10, .blocked = {{0, 0}}}, 1}, {{.n = 9, .blocked = {{2, 4}}}, 1}}) {
    const core::Units units(core::make_board(problem));
    const TemporaryJournal journal(corrupt_records(units, make_journal_text(problem), error, 0,
                                                   [](std::uint64_t unit) { return unit == 1; }));
    check_throws<WrongTotal>([&] { return journal.get_merge_report(); }, "a multiple of 2");
    check_throws<WrongTotal>([&] { return journal.count_solutions(problem); }, "a multiple of 2");
  }
}

// Tests the invariant of docs/long-counts.md: once a trusted machine has audited every unit,
// merge() returns the correct total or no total, regardless of earlier or later runs.
TEST_CASE("no campaign gives a wrong total after a trusted audit of everything" *
          doctest::test_suite("slow")) {
  int wrong_before_count = 0;
  int correct_after_count = 0;
  constexpr int campaign_count = 40;
  for (int seed = 0; seed < campaign_count; ++seed) {
    CAPTURE(seed);
    std::mt19937 rng(seed);
    const FaultyCampaign campaign;
    for (int step = 0; step < 7; ++step) run_random_step(campaign, rng, seed);
    try {
      static_cast<void>(count(campaign.problem, {.journal = campaign.get_path("rest.journal"),
                                                 .done = {campaign.get_path("")},
                                                 .label = "machine 3"}));
    } catch (const Mismatch&) {
      CHECK_FALSE(campaign.merge_all_journals());
    }
    wrong_before_count +=
        campaign.merge_all_journals().value_or(campaign.expected_total) != campaign.expected_total
            ? 1
            : 0;

    const AuditReport report =
        audit({{campaign.get_path("")}, 1000},
              {.journal = campaign.get_path("trusted.journal"), .label = "trusted"});
    correct_after_count += campaign.merge_all_journals() == campaign.expected_total ? 1 : 0;
    for (const WrongUnit& wrong_unit : report.wrong)
      CHECK(FaultyCampaign::merge_files({wrong_unit.journal}).value_or(campaign.expected_total) ==
            campaign.expected_total);
    for (int step = 0; step < 5; ++step) {
      CHECK(campaign.merge_all_journals().value_or(campaign.expected_total) ==
            campaign.expected_total);
      run_random_step(campaign, rng, seed);
    }
  }
  CHECK(wrong_before_count >= campaign_count / 10);
  CHECK(correct_after_count >= campaign_count / 2);
}

}  // namespace nqueens::test
