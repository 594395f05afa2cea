#pragma once

// Helpers shared by verify() and convert(): reading with progress, and error messages for boards.

#include <istream>

#include "core/board/attacks.hpp"
#include "core/format_text.hpp"
#include "io/read/boards.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens::api {

/// Calls io::read_boards(), reports the fraction of `input` read to `options.progress` (0 if
/// `input` is not seekable), and throws Stopped if `options.stop` is requested.
inline io::ReadResult read_with_progress(std::istream& input, io::ReadRequest request,
                                         const Options& options) {
  std::streambuf* const buffer = options.progress ? input.rdbuf() : nullptr;
  const auto seek_input = [&](std::streamoff offset, std::ios::seekdir origin) -> std::streamoff {
    return buffer->pubseekoff(offset, origin, std::ios::in);
  };
  const std::streamoff start_offset = buffer != nullptr ? seek_input(0, std::ios::cur) : -1;
  const auto total_bytes =
      static_cast<double>(start_offset >= 0 ? seek_input(0, std::ios::end) - start_offset : 0);
  if (start_offset >= 0) buffer->pubseekpos(start_offset, std::ios::in);
  parallel::Job job(options, 1);
  request.on_read = [&](std::uint64_t bytes_read) {
    job.throw_if_failed();
    job.advance_progress_to_fraction(total_bytes > 0 ? static_cast<double>(bytes_read) / total_bytes
                                                     : 0);
  };
  io::ReadResult result = io::read_boards(input, request);
  job.report_completion();
  return result;
}

/// Returns an error message such as "line 3: board 2 has no rows". `board_number` counts from 1.
inline std::string format_board_error(const io::ParsedBoard& board, std::uint64_t board_number,
                                      std::string_view error_message) {
  return format_text("{}board {} {}", board.line == 0 ? "" : format_text("line {}: ", board.line),
                     board_number, error_message);
}

/// Returns the error text that names the first row of `board` without a queen.
inline std::string describe_empty_row(const io::ParsedBoard& board) {
  return format_text("has no queen in row {}",
                     core::find_first_unused_line(board.n, board.queens, &Square::row) + 1);
}

}  // namespace nqueens::api
