#include "api/journal/open_journals.hpp"

#include <utility>
#include "io/journal/reader.hpp"

namespace nqueens::api {

io::JournalContents open_journals(const std::vector<std::filesystem::path>& input_paths,
                                  io::JournalReadOptions read_options, parallel::Job& job,
                                  std::optional<io::Journal>& journal) {
  read_options.poll = job.make_poll_callback();
  io::JournalContents contents =
      io::read_journals(io::expand_directories(input_paths), read_options);
  contents.seconds = 0;
  if (!job.get_options().journal) return contents;
  read_options.board = contents.board;
  read_options.is_half_turn = contents.is_half_turn;
  journal.emplace(*job.get_options().journal, read_options, std::move(contents),
                  job.get_stop_token());
  return std::move(journal->get_contents());
}

}  // namespace nqueens::api
