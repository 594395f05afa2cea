// Reads a file of boards, either as a problem or to convert it to another format.

#include "api/document.hpp"
#include "api/reading/watching.hpp"
#include "api/time_limit.hpp"
#include "core/format_text.hpp"
#include "core/invalid_argument.hpp"

namespace nqueens {
namespace {

std::vector<int> extract_columns(const io::ParsedBoard& board, int n, std::uint64_t board_number) {
  const auto throw_board_error = [&](std::string_view error_message) {
    throw std::invalid_argument(api::format_board_error(board, board_number, error_message));
  };
  if (!board.error_message.empty()) throw_board_error(board.error_message);
  if (board.n != n) throw_board_error(format_text("has n = {}, not {}", board.n, n));
  std::vector<int> columns(n, -1);
  for (const auto [row, column] : board.queens) {
    if (std::exchange(columns[row], column) >= 0)
      throw_board_error(format_text("has two queens in row {}", row + 1));
  }
  if (std::ssize(board.queens) < n) throw_board_error(api::describe_empty_row(board));
  return columns;
}

}  // namespace

ReadReport convert(std::istream& input, const Reading& reading, const Listing& listing,
                   const Sink& sink, const Options& options) {
  const api::TimeLimit time_limit(options);
  // The header or layout of binary, npy, SVG and CSV output requires all boards to have the same n.
  const bool is_binary = listing.format == Format::binary || listing.format == Format::npy;
  const bool has_one_size =
      reading.n != 0 || is_binary || listing.format == Format::svg || listing.format == Format::csv;
  Problem problem;
  std::optional<api::Document> document;
  const auto open_document = [&](int n) {
    problem.n = reading.n != 0 ? reading.n : std::max(n, 1);
    document.emplace(problem, listing, sink, time_limit.options, true);
  };
  std::uint64_t written_count = 0;
  int last_n = 0;
  const auto convert_board = [&](const io::ParsedBoard& board) {
    if (!document) open_document(board.n);
    last_n = board.n;
    if (written_count == listing.limit) throw io::StopReading();
    ++written_count;
    document->add_board(extract_columns(board, has_one_size ? problem.n : board.n, written_count));
  };
  const auto convert_plain_boards = [&](std::span<const std::uint8_t> columns) -> std::size_t {
    if (last_n != problem.n || !document->supports_batches()) return 0;
    const std::size_t max_count =
        std::min<std::uint64_t>(columns.size() / last_n, listing.limit - written_count);
    std::size_t valid_count = 0;
    while (valid_count < max_count &&
           core::is_small_solution(columns.subspan(valid_count * last_n, last_n)))
      ++valid_count;
    document->add_permutations(columns.first(valid_count * last_n));
    written_count += valid_count;
    return valid_count;
  };
  return time_limit.run_with_timeout([&] {
    const auto result = api::read_with_progress(
        input, {reading, false, convert_board, convert_plain_boards}, time_limit.options);
    if (!document) {
      if (result.lines_left_out > 0) throw_invalid_argument("the input contains no board");
      if (reading.n == 0 && result.stated_n == 0 && is_binary)
        throw_invalid_argument("the input contains no board from which to infer n; specify n");
      open_document(result.stated_n);
    }
    document->finish_output(written_count);
    return ReadReport(result);
  });
}

ProblemFile read_problem_with_report(std::istream& input, const Reading& reading) {
  Problem problem;
  const auto store_problem = [&](io::ParsedBoard& board) {
    if (problem.n != 0)
      io::throw_parse_error(board.line, "unexpected input after a board of {} rows", problem.n);
    if (board.n > max_constrained_n)
      io::throw_parse_error(board.line, "n must be from 1 to {}, not {}", max_constrained_n,
                            board.n);
    if (!board.error_message.empty())
      io::throw_parse_error(board.line, "the board {}", board.error_message);
    if (reading.n != 0 && reading.n != board.n)
      throw_invalid_argument("the board in the input has n = {}, not {}", board.n, reading.n);
    problem = {
        .n = board.n, .queens = std::move(board.queens), .blocked = std::move(board.blocked)};
  };
  const auto check_size = [](std::uint64_t byte_count) {
    if (byte_count > 128 << 20)
      throw_invalid_argument(
          "the problem file has at least {} bytes, which exceeds the size limit of 128 MiB",
          byte_count);
  };
  const ReadReport report = io::read_boards(input, {reading, true, store_problem, {}, check_size});
  if (problem.n == 0) throw_invalid_argument("the input contains no board");
  return {std::move(problem), report};
}

Problem read_problem(std::istream& input, const Reading& reading) {
  return read_problem_with_report(input, reading).problem;
}

}  // namespace nqueens
