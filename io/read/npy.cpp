// Reads NumPy arrays of integers that have a list of columns in each row, as numpy.lib.format
// specifies them.

#include <bit>

#include "core/format_text.hpp"
#include "io/read/text_source.hpp"

namespace nqueens::io {
namespace {

struct NpyHeader {
  std::uint64_t board_count = 1;
  int n = 0;
  std::size_t element_size = 1;
  bool is_signed = false;
  bool is_big_endian = false;
  bool is_fortran_order = false;
};

NpyHeader read_npy_header(ByteSource& bytes, const ReadRequest& request) {
  bytes.read_bytes(6);  // The magic string.
  const std::uint64_t major = bytes.read_number(1);
  const std::uint64_t minor = bytes.read_number(1);
  if (major < 1 || major > 3 || minor != 0)
    throw_parse_error(0, "the NumPy file has version {}.{}; expected 1.0, 2.0 or 3.0", major,
                      minor);
  const std::string_view dictionary = bytes.read_bytes(bytes.read_number(major == 1 ? 2 : 4));
  const Match type = pattern::npy_type.find(dictionary);
  const Match order = pattern::npy_order.find(dictionary);
  const Match shape = pattern::npy_shape.find(dictionary);
  if (!type)
    throw_parse_error(0, "the NumPy header's 'descr' must be an integer type, such as '<i8'");
  if (!order) throw_parse_error(0, "the NumPy header's 'fortran_order' must be True or False");
  if (!shape) throw_parse_error(0, "the NumPy header's 'shape' must be (boards, n) or (n,)");
  if (!pattern::npy_dictionary.find(dictionary))
    throw_parse_error(
        0, "the header of a NumPy array must have only 'descr', 'fortran_order' and 'shape'");
  const bool is_native_order = type[1] != "<" && type[1] != ">";
  return {
      .board_count = shape[1].empty() ? 1 : parse_saturated(shape[1], UINT64_MAX),
      .n = check_size(parse_saturated(shape[2]), request, 0),
      .element_size = parse_saturated(type[3], sizeof(std::uint64_t)),
      .is_signed = type[2] == "i",
      .is_big_endian = is_native_order ? std::endian::native == std::endian::big : type[1] == ">",
      .is_fortran_order = order[1] == "True"};
}

// Returns element `index` of `data`, or -1 if it is negative or exceeds `max_huge_n`.
int decode_npy_element(std::string_view data, std::size_t index, const NpyHeader& header) {
  const std::size_t size = header.element_size;
  std::uint64_t value = 0;
  for (std::size_t byte = 0; byte < size; ++byte) {
    const std::size_t offset = index * size + (header.is_big_endian ? byte : size - 1 - byte);
    value = value << 8 | static_cast<unsigned char>(data[offset]);
  }
  const bool is_negative = header.is_signed && value >> (8 * size - 1) != 0;
  return is_negative || value > max_huge_n ? -1 : static_cast<int>(value);
}

int infer_npy_base(std::span<const int> columns, const ReadRequest& request) {
  const auto n = std::ssize(columns);
  const auto zero_count = std::ranges::count(columns, 0);
  if (n == 2 || (n > 2 && zero_count >= n - 1))
    throw_parse_error(0,
                      "the NumPy array is pairs or a grid; expected a list of columns in each row");
  return request.base.value_or(zero_count == 0 && std::ranges::max(columns) == n ? 1 : 0);
}

}  // namespace

void read_npy(ByteSource& bytes, const ReadRequest& request, ReadResult& result) {
  if (request.is_problem)
    throw_parse_error(0, "a NumPy array holds solutions, not a board with constraints");
  const NpyHeader header = read_npy_header(bytes, request);
  const int n = result.stated_n = header.n;
  const std::size_t board_size = n * header.element_size;
  if (header.board_count > SIZE_MAX / board_size)
    throw_parse_error(0, "the NumPy shape ({}, {}) is too large", header.board_count, n);
  // In Fortran order, each board is spread over the whole array, which therefore cannot stream.
  const std::size_t boards_per_block = header.is_fortran_order ? header.board_count : 1;
  std::string_view block;
  std::vector<int> columns;
  ParsedBoard board;
  for (std::uint64_t index = 0; index < header.board_count; ++index) {
    const std::size_t index_in_block = header.is_fortran_order ? index : 0;
    if (index_in_block == 0) block = bytes.read_bytes(boards_per_block * board_size);
    columns.resize(n);
    for (int row = 0; row < n; ++row)
      columns[row] = decode_npy_element(block, row * boards_per_block + index_in_block, header);
    if (index == 0) {
      board.base = infer_npy_base(columns, request);
      result.form = format_text("a NumPy array of {} from {}",
                                request.by_column ? "rows" : "columns", board.base);
    }
    board.start(n, 0);
    board.add_list(columns, request);
    request.on_board(board);
  }
  if (!bytes.peek_bytes(1).empty())
    throw_parse_error(0, "the NumPy file has data after the end of its array");
}

}  // namespace nqueens::io
