#include "io/binary_layout.hpp"
#include "io/read/byte_source.hpp"

namespace nqueens::io {

void read_binary(ByteSource& bytes, const ReadRequest& request, ReadResult& result) {
  result.form = "binary solutions";
  if (bytes.read_bytes(8) != binary::magic)
    throw_parse_error(0, "the file was damaged as if it were text");
  const auto version = static_cast<int>(bytes.read_number(2));
  if (version < 1 || version > binary::latest_version)
    throw_parse_error(0, "the file has version {}; this release reads 1 to {}", version,
                      binary::latest_version);
  const std::uint64_t flags = bytes.read_number(1);
  const auto column_bits = static_cast<int>(bytes.read_number(1));
  const int n = result.stated_n = static_cast<int>(bytes.read_number(4));
  if (n > max_huge_n)
    throw_parse_error(0, "the file has n = {}, past the limit of {}", n, max_huge_n);
  if (n <= 0 || flags > (binary::unique_flag | binary::any_order_flag) ||
      version != binary::get_min_version(flags) || column_bits != binary::get_column_bits(n))
    throw_parse_error(0, "the file has a damaged header");
  std::uint64_t boards = 0;
  for (ParsedBoard board{.n = n};; request.on_board(board), ++boards) {
    const std::string_view record = bytes.read_bytes(binary::get_record_size(n));
    if (record.find_first_not_of('\xff') == std::string_view::npos) break;
    board.queens.resize(n);
    std::uint64_t pending = 0;
    for (int row = 0, used = 0, bits = 0; row < n;
         ++row, pending >>= column_bits, bits -= column_bits) {
      for (; bits < column_bits; bits += 8)
        pending |= std::uint64_t{static_cast<unsigned char>(record[used++])} << bits;
      board.queens[row] = {row, static_cast<int>(pending & ((1U << column_bits) - 1))};
      if (board.queens[row].column >= n) board.error_message = "has a queen off its edge";
    }
    // The bits that fill up the last byte are zero.
    if (pending != 0) throw_parse_error(0, "the file is damaged in board {}", boards + 1);
  }
  if (const std::uint64_t count = bytes.read_number(8); count != boards)
    throw_parse_error(0, "the file has {} boards, but says that it has {}", boards, count);
  if (!bytes.peek_bytes(1).empty()) throw_parse_error(0, "the file goes on after its end");
}

}  // namespace nqueens::io
