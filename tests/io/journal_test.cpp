#include "io/journal/journal.hpp"

#include <thread>

#include "tests/api/journal/support.hpp"

namespace nqueens::test {

// On CIFS a locked path cannot be reopened. The test simulates that by removing the file.
TEST_CASE("a locked journal is read through the descriptor that holds the lock") {
  const TemporaryJournal journal(make_journal_text({.n = 8}));
  const io::LockedFile file(journal.get_path());
  remove(journal.get_path());
  CHECK(io::read_journals({file.get_path()}, {.locked_file = &file})
            .finished.list_recorded_units()
            .size() == 8);
}

TEST_CASE("a stop request syncs the journal immediately, while units still run") {
  using namespace std::chrono_literals;
  const TemporaryJournal temporary_journal;
  std::stop_source stop_source;
  io::Journal journal(temporary_journal.get_path(), {core::Board(14)}, {}, stop_source.get_token(),
                      1h);
  journal.record_unit_state({.unit = 2, .partial = {{1, 1}, 5, 1, 40}}, "");
  CHECK_FALSE(exists(temporary_journal.get_checkpoints_path()));
  stop_source.request_stop();
  for (int attempt = 0; attempt < 6000 && !exists(temporary_journal.get_checkpoints_path());
       ++attempt) {
    std::this_thread::sleep_for(10ms);
  }
  CHECK(read_file(temporary_journal.get_checkpoints_path()).contains("\nbegun 2 1 1 1 40 "));
}

}  // namespace nqueens::test
