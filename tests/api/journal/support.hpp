#pragma once

#include <algorithm>
#include <sstream>

#include "api/request.hpp"
#include "api/unit_count.hpp"
#include "core/uint128.hpp"
#include "io/journal/records.hpp"
#include "parallel/count/split_count.hpp"
#include "tests/support/helpers.hpp"

namespace nqueens::test {

/// A journal in its own temporary directory.
class TemporaryJournal {
 public:
  explicit TemporaryJournal(const std::string& text = "") { write_text(text); }

  [[nodiscard]] std::filesystem::path get_path() const { return directory_.get_path() / "journal"; }
  [[nodiscard]] std::string read_text() const { return read_file(get_path()); }
  void write_text(const std::string& text) const { directory_.write_file("journal", text); }

  [[nodiscard]] std::filesystem::path get_checkpoints_path() const {
    return directory_.get_path() / ".journal.checkpoints";
  }
  void write_checkpoints(const std::string& text) const {
    directory_.write_file(".journal.checkpoints", text);
  }

  [[nodiscard]] Count count_solutions(const Problem& problem, const Options& options = {}) const {
    return count_with_report(problem, make_journal_options(get_path(), options)).count;
  }
  [[nodiscard]] MergeReport get_merge_report() const { return merge({{get_path()}}); }

 private:
  TemporaryDirectory directory_;
};

/// Returns the options for Engine::split_scalar, and for the default engine on each SIMD target.
inline std::vector<Options> make_split_engine_options() {
  std::vector<Options> option_sets{{.engine = Engine::split_scalar}};
  for (const Simd simd : simd_targets()) option_sets.push_back({.simd = simd});
  return option_sets;
}

/// Counts `problem` with a new journal, and returns the journal's text.
inline std::string make_journal_text(const Problem& problem) {
  const TemporaryJournal journal;
  static_cast<void>(journal.count_solutions(problem, {.threads = 1}));
  return journal.read_text();
}

inline std::vector<std::string> split_journal_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line + '\n');
  return lines;
}

/// Returns `text`, a journal or checkpoint file, with `error` added to each non-zero value for
/// which `is_wrong(unit)` is true. Lines before the 0-based index `first_line` are unchanged.
inline std::string corrupt_records(const core::Units& units, const std::string& text, int error,
                                   std::size_t first_line = 0,
                                   const std::function<bool(std::uint64_t)>& is_wrong = {}) {
  const io::Header header(text.starts_with("nqueens-journal") ? "journal" : "checkpoints", units);
  std::string result;
  for (std::size_t index = 0; std::string line : split_journal_lines(text)) {
    line.pop_back();
    const io::Words words = header.split_verified_line(line);
    const std::string_view kind = words.empty() ? "" : words[0];
    const std::size_t position = kind == "begun" ? 5 : 2;
    if (index++ >= first_line && (kind == "unit" || kind == "audit" || kind == "begun") &&
        words[position] != "0" && (!is_wrong || is_wrong(std::stoull(std::string(words[1]))))) {
      std::string record;
      for (std::size_t word_index = 0; word_index < words.size(); ++word_index) {
        record += word_index == 0 ? "" : " ";
        record += word_index == position ? to_string(parse_count(words[word_index]) + error)
                                         : std::string(words[word_index]);
      }
      line = header.append_checksum(record);
    }
    result += line + '\n';
  }
  return result;
}

/// Starts a count on one thread, and stops it at its first checkpoint after `unit_count` units.
inline void count_until_checkpoint(const Problem& problem, Options options, int unit_count = 0,
                                   const std::vector<parallel::Processor>& gpus = {}) {
  std::stop_source stop_source;
  options.stop = stop_source.get_token();
  options.threads = 1;
  const core::CheckedRequest request =
      api::validate_request(api::Operation::count, problem, options);
  api::UnitCount unit_counter(request);
  const auto record_and_stop = [&](const core::UnitState& state, int /*processor*/) {
    unit_counter.queue.submit_unit(state, 0);
    if (state.partial.is_complete())
      --unit_count;
    else if (unit_count <= 0 && state.partial.sum != 0)
      stop_source.request_stop();
  };
  parallel::SplitCount split(core::Units(request.board), Simd::automatic);
  const parallel::Processor cpu{.thread_count = 1};
  try {
    split.evaluate_units(
        {unit_counter.queue.acquire_unit, record_and_stop, std::chrono::seconds(0)},
        gpus.empty() ? std::span(&cpu, 1) : std::span(gpus), 1, unit_counter.get_job());
  } catch (const Stopped&) {
    return;
  }
}

/// Returns `text` with `increment` added to the value of `unit`, and a valid checksum.
inline std::string corrupt_unit_record(int n, const std::string& text, std::uint64_t unit,
                                       Count increment) {
  const io::JournalCodec journal_lines{core::Units(n)};
  std::string result;
  for (std::string line : split_journal_lines(text)) {
    if (line.starts_with("unit " + std::to_string(unit) + ' ')) {
      auto record =
          std::get<core::UnitResult>(*journal_lines.parse_line(line.substr(0, line.size() - 1)));
      record.value += increment;
      line = journal_lines.format_line(record) + '\n';
    }
    result += line;
  }
  return result;
}

}  // namespace nqueens::test
