#include <numeric>

#include "tests/api/journal/support.hpp"

namespace nqueens::test {

TEST_CASE("a journal truncated at any byte resumes to the correct total") {
  const std::string full_text = make_journal_text({.n = 8});
  const TemporaryJournal journal;
  for (std::size_t size = 0; size <= full_text.size(); size += is_sanitized ? 3 : 1) {
    CAPTURE(size);
    journal.write_text(full_text.substr(0, size));
    REQUIRE(journal.count_solutions({.n = 8}) == 92);
    REQUIRE(journal.get_merge_report().count == 92);
  }
}

TEST_CASE("a journal with any byte altered is rejected unmodified, or gives the correct total") {
  const std::string full_text = make_journal_text({.n = 8});
  const TemporaryJournal journal;
  int success_count = 0;
  for (std::size_t offset = 0; offset < full_text.size(); ++offset) {
    for (const int replacement :
         {full_text[offset] ^ 1, full_text[offset] ^ 0x20, 0, +'\n', +' ', +'7'}) {
      std::string text = full_text;
      text[offset] = static_cast<char>(replacement);
      if (text == full_text) continue;
      CAPTURE(text);
      journal.write_text(text);
      try {
        REQUIRE(journal.count_solutions({.n = 8}) == 92);
        REQUIRE(journal.get_merge_report().count == 92);
        ++success_count;
      } catch (const std::invalid_argument&) {
        REQUIRE(journal.read_text() == text);
      }
    }
  }
  CHECK(success_count == 5);  // Only a change to the last line end looks like a torn record.
}

TEST_CASE("corruption is reported by line number, and deleting the line repairs the journal") {
  std::vector<std::string> lines = split_journal_lines(make_journal_text({.n = 8}));
  const auto join_lines = [&] {
    return std::accumulate(lines.begin(), lines.end(), std::string());
  };
  const TemporaryJournal journal;
  for (const std::string& corrupt_line :
       {std::string("unit 0 73 1 00000000\n"), std::string(9999, 'x') + '\n',
        split_journal_lines(make_journal_text({.n = 9}))[2]}) {
    lines[2] = corrupt_line;
    journal.write_text(join_lines());
    check_throws([&] { return journal.count_solutions({.n = 8}); }, "corrupt at line 3");
    check_throws([&] { return journal.get_merge_report(); }, "corrupt at line 3");
  }
  lines[2] = "";
  journal.write_text(join_lines());
  CHECK(journal.get_merge_report().missing == std::vector<UnitRange>{{0, 0}});
  CHECK(journal.count_solutions({.n = 8}) == 92);
}

TEST_CASE("trailing zero bytes after a power failure are treated as a torn record") {
  const TemporaryJournal journal(make_journal_text({.n = 8, .shard = Shard{0, 2}}) +
                                 std::string(8192, '\0'));
  CHECK(journal.count_solutions({.n = 8}) == 92);
  CHECK(!journal.read_text().contains('\0'));
}

TEST_CASE("files that are not journals of the problem are rejected and unchanged") {
  std::string cr_terminated_text = make_journal_text({.n = 8});
  std::ranges::replace(cr_terminated_text, '\n', '\r');
  for (const auto& [text, expected_message] : std::vector<std::pair<std::string, std::string>>{
           {make_journal_text({.n = 9}), "for n = 9, not for n = 8"},
           {"nqueens-journal 4 whatever comes next\n", "version 4"},
           {"my thesis", "not a journal"},
           {std::string(5000, '\0'), "not a journal"},
           {cr_terminated_text, "line 1"}}) {
    const TemporaryJournal journal(text);
    check_throws([&] { return journal.count_solutions({.n = 8}); }, expected_message);
    CHECK(journal.read_text() == text);
  }
  check_throws([] { return count_with_report({.n = 8}, make_journal_options("/dev/null")); },
               "not a regular file");
  check_throws([] { return merge({{"/dev/zero"}}); }, "not a journal");
  check_throws([] { return merge({{"/no/such/file"}}); }, "cannot read");
  check_throws([] { return merge({{TemporaryDirectory().get_path()}}); },
               "at least 1 non-empty journal");
  check_throws([] { return TemporaryJournal().get_merge_report(); }, "empty");
}

TEST_CASE("concatenated journals with a BOM, CRLF and blank lines are read") {
  std::string text = "\xEF\xBB\xBF";
  for (const std::string& line :
       split_journal_lines(make_journal_text({.n = 9, .shard = Shard{0, 3}}) +
                           make_journal_text({.n = 9, .shard = Shard{1, 3}}))) {
    text += line.substr(0, line.size() - 1) + "\r\n\r\n";
  }
  const TemporaryJournal journal(text);
  CHECK(journal.get_merge_report().unfinished_shards == std::vector<Shard>{{2, 3}});
  CHECK(journal.count_solutions({.n = 9}) == 352);
}

}  // namespace nqueens::test
