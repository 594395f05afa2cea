// A libFuzzer target: a reader may reject its input, but must not crash.

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "io/journal/checkpoint_file.hpp"
#include "nqueens/nqueens.hpp"

namespace {

template <class Read>
void try_read_input(const std::string& bytes, const Read& read) {
  std::istringstream input(bytes);
  try {
    read(input);
  } catch (const std::invalid_argument&) {
    return;
  }
}

void check_problem(std::istream& input) {
  const nqueens::Problem problem = nqueens::read_problem(input);
  if (problem.n < 1 || problem.n > nqueens::max_constrained_n) std::abort();
  for (const auto* squares : {&problem.queens, &problem.blocked}) {
    for (const auto [row, column] : *squares) {
      if (std::min(row, column) < 0 || std::max(row, column) >= problem.n) std::abort();
    }
  }
}

void check_verdict(std::istream& input) {
  const nqueens::Verdict verdict = nqueens::verify(input);
  if (verdict.is_valid != verdict.fault.empty()) std::abort();
  if (verdict.is_valid && verdict.boards > 0 && (verdict.n == 2 || verdict.n == 3)) std::abort();
}

// Mutation cannot produce valid checksums, so one is appended to each input line.
std::string add_checksums(std::string_view kind, int n, std::istream& input) {
  const nqueens::io::Header header(kind, nqueens::core::Units(n));
  std::string text = header.get_line() + '\n';
  for (std::string line; std::getline(input, line);) text += header.append_checksum(line) + '\n';
  return text;
}

class JournalFiles {
 public:
  static constexpr int n = 10;

  JournalFiles() { create_directory(directory_); }
  ~JournalFiles() { remove_all(directory_); }

  void check_journal(const std::string& text) const {
    std::ofstream(journal_path_) << text;
    const nqueens::core::FinishedUnits finished =
        nqueens::io::read_journals({journal_path_}).finished;
    for (const std::uint64_t unit : finished.list_recorded_units()) {
      if (finished.is_disputed(unit) && finished.list_records(unit).size() < 2) std::abort();
    }
  }

  // An accepted checkpoint must be a state from which the unit can resume.
  void check_checkpoints(const std::string& text) const {
    std::ofstream(directory_ / ".journal.checkpoints") << text;
    const nqueens::io::JournalContents journal_contents{
        .board = nqueens::core::Board(n),
        .finished = nqueens::core::FinishedUnits(units_.size()),
        .files = {{journal_path_}},
        .intact_bytes = 1};
    for (const auto& [unit, checkpoint] :
         nqueens::io::CheckpointFile(journal_path_, units_).read_checkpoints(journal_contents)) {
      const nqueens::core::UnitState& state = checkpoint.state;
      if (state.partial.is_complete()) continue;
      const nqueens::core::Terms terms = state.partial.get_next_terms(units_.get_terms(unit));
      if (terms.odd_rows.empty() || terms.cells[0].size() < 1 || terms.cells[1].size() < 1) {
        std::abort();
      }
    }
  }

 private:
  std::filesystem::path directory_ =
      std::filesystem::temp_directory_path() / ("nqueens-fuzz-" + std::to_string(getpid()));
  std::filesystem::path journal_path_ = directory_ / "journal";
  nqueens::core::Units units_{n};
};

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string bytes(data, size);
  try_read_input(bytes, check_problem);
  try_read_input(bytes, check_verdict);

  static const JournalFiles files;
  try_read_input(bytes, [&](std::istream&) { files.check_journal(bytes); });
  try_read_input(bytes, [&](std::istream& input) {
    files.check_journal(add_checksums("journal", JournalFiles::n, input));
  });
  try_read_input(bytes, [&](std::istream& input) {
    files.check_checkpoints(add_checksums("checkpoints", JournalFiles::n, input));
  });
  return 0;
}
