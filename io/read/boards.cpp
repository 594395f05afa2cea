#include "io/read/boards.hpp"

#include "core/format_text.hpp"
#include "core/join_text.hpp"
#include "io/read/assembler.hpp"

namespace nqueens::io {
namespace {

void read_text(ByteSource& bytes, const ReadRequest& request, ReadResult& result) {
  TextSource text(bytes);
  if (pattern::param_start.find(text.peek_text(4096))) {
    if (!request.is_problem)
      throw_parse_error(1, "a .param file is a problem, with no solutions to verify");
    result.form = "a .param file";
    return read_param(text, request);
  }
  BoardAssembler boards(text, request, result);
  const auto describe_ignored_data = [&] {
    if (!boards.ignored_columns.empty())
      result.form += ", ignoring the table's " + join_text(boards.ignored_columns, " and ");
    if (!boards.ignored_keys.empty())
      result.form += ", ignoring the lists under " + join_text(boards.ignored_keys, " and ");
  };
  try {
    scan_text(text, boards);
    boards.finish_input();
  } catch (const StopReading&) {
    describe_ignored_data();
    throw;
  }
  describe_ignored_data();
}

}  // namespace

void ParsedBoard::add_list(std::span<const int> columns, const ReadRequest& request) {
  expect_rows(n);
  queens.reserve(n);
  for (int index = 0; index < n && error_message.empty(); ++index) {
    const int other = columns[index] - base;
    if (other < 0 && request.is_problem) continue;
    queens.push_back(request.by_column ? Square{other, index} : Square{index, other});
    if (other >= 0 && other < n) continue;
    error_message =
        format_text("has a {} outside {} to {} in {} {}", request.by_column ? "row" : "column",
                    base, base + n - 1, request.by_column ? "column" : "row", index + 1);
  }
}

int check_size(int n, const ReadRequest& request, std::uint64_t line) {
  const int max_value = request.is_problem ? max_constrained_n : max_huge_n;
  if (n > max_huge_n) throw_parse_error(line, "a number is past the limit of {}", max_huge_n);
  if (n < 1 || n > max_value)
    throw_parse_error(line, "n must be from 1 to {}, not {}", max_value, n);
  return n;
}

ReadResult read_boards(std::istream& input, const ReadRequest& request) {
  if (request.n != 0) check_size(request.n, request, 0);
  if (const int base = request.base.value_or(0); base != 0 && base != 1)
    throw_parse_error(0, "the base must be 0 or 1, not {}", base);
  ByteSource bytes(input, request.on_read);
  ReadResult result{{.form = "no boards"}};
  // A prefix of the magic number suffices, so that a damaged binary file is not read as text.
  const std::string_view start = bytes.peek_bytes(256);
  auto read = pattern::xml_start.find(start) ? read_svg : read_text;
  if (start.starts_with("\x89NQS")) read = read_binary;
  if (start.starts_with("\x93NUMPY")) read = read_npy;
  try {
    read(bytes, request, result);
  } catch (const StopReading&) {
    return result;
  }
  return result;
}

}  // namespace nqueens::io
