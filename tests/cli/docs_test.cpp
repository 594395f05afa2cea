#include <sstream>

#include "tests/api/journal/support.hpp"
#include "tests/support/shell.hpp"

namespace nqueens::test {

TEST_CASE("the docs' console examples print what they show" * doctest::test_suite("slow")) {
  const std::filesystem::path source_directory = NQUEENS_SOURCE_DIRECTORY;
  // `corrupt_journal` simulates the faulty machine in the documentation's example.
  const TemporaryJournal corrupt_journal;
  static_cast<void>(corrupt_journal.count_solutions({.n = 16, .shard = Shard{1, 2}},
                                                    {.threads = 1, .label = "birch"}));
  for (std::uint64_t unit = 0; unit < core::Units(16).size(); ++unit)
    corrupt_journal.write_text(corrupt_unit_record(16, corrupt_journal.read_text(), unit, 8));

  for (const char* page : {"README.md", "docs/command-line.md", "docs/long-counts.md"}) {
    std::string script = "exec 2>&1\n";
    std::string expected_output;
    bool is_in_console_block = false;
    std::istringstream lines(read_file(source_directory / page));
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("```")) {
        is_in_console_block = line == "```console";
      } else if (is_in_console_block) {
        (line.starts_with("$ ") ? script : expected_output) +=
            line.substr(line.starts_with("$ ") ? 2 : 0) + '\n';
        if (line.contains("--label birch"))
          script += "cp '" + corrupt_journal.get_path().string() + "' 1.journal\n";
      }
    }
    REQUIRE_FALSE(expected_output.empty());
    CHECK(run_shell(script).stdout_text == expected_output);
  }
  CHECK(read_file(source_directory / "docs/eight.svg") ==
        write_solutions_to_string({8, true}, {Format::svg}));
}

}  // namespace nqueens::test
