#include <cstring>

#include "core/simd/bytes.hpp"
#include "io/binary_layout.hpp"
#include "io/write/encoding.hpp"

namespace nqueens::io {
namespace {

void append_little_endian_integer(std::string& bytes, std::uint64_t value, int size) {
  for (int index = 0; index < size; ++index) bytes += static_cast<char>(value >> (8 * index));
}

// Writes `columns` to `output` with `column_bits` bits each, least significant bit first.
template <class Column>
void pack_columns(std::span<const Column> columns, int column_bits, char* output) {
  std::uint64_t pending = 0;
  int pending_bits = 0;
  for (const std::uint64_t column : columns) {
    pending |= column << pending_bits;
    for (pending_bits += column_bits; pending_bits >= 8; pending_bits -= 8, pending >>= 8) {
      *output++ = static_cast<char>(pending);
    }
  }
  if (pending_bits > 0) *output = static_cast<char>(pending);
}

// Packs eight columns at a time into `column_bits` bytes, by removing the unused bits within groups
// of two, four and eight columns. Reads up to eight bytes beyond the end of `solution`, and writes
// up to eight bytes beyond the end of the record at `output`.
void pack_columns_swar(Solution solution, int column_bits, char* output) {
  for (std::size_t row = 0; row < solution.size(); row += 8, output += column_bits) {
    std::uint64_t bits = core::load_uint64<std::endian::little>(solution.data() + row);
    if (solution.size() - row < 8) bits &= (std::uint64_t{1} << 8 * (solution.size() - row)) - 1;
    bits = (bits & 0x00FF00FF00FF00FF) | (bits & 0xFF00FF00FF00FF00) >> (8 - column_bits);
    bits = (bits & 0x0000FFFF0000FFFF) | (bits & 0xFFFF0000FFFF0000) >> (16 - 2 * column_bits);
    bits = (bits & 0x00000000FFFFFFFF) | (bits & 0xFFFFFFFF00000000) >> (32 - 4 * column_bits);
    bits = core::convert_byte_order<std::endian::little>(bits);
    std::memcpy(output, &bits, sizeof bits);
  }
}

}  // namespace

Encoding make_binary_encoding(const EncodingRequest& request) {
  const Problem& problem = request.problem;
  const int flags = (problem.unique ? binary::unique_flag : 0) |
                    (request.is_unordered ? binary::any_order_flag : 0);
  const int column_bits = binary::get_column_bits(problem.n);
  const std::size_t record_size = binary::get_record_size(problem.n);

  std::string header(binary::magic);
  append_little_endian_integer(header, binary::get_min_version(flags), 2);
  append_little_endian_integer(header, flags, 1);
  append_little_endian_integer(header, column_bits, 1);
  append_little_endian_integer(header, problem.n, 4);

  const auto encode_batch = [=](const Solutions& batch, std::string& bytes) {
    bytes.resize(batch.size() * record_size);
    char* output = bytes.data();
    const char* const end = bytes.data() + bytes.size();
    for (const Solution solution : batch) {
      const bool has_padding = output + record_size + 8 <= end;
      has_padding ? pack_columns_swar(solution, column_bits, output)
                  : pack_columns(solution, column_bits, output);
      output += record_size;
    }
  };
  const auto write_solution = [=](Columns columns, const Sink& sink) {
    std::string bytes(record_size, '\0');
    pack_columns(columns, column_bits, bytes.data());
    sink(bytes);
  };
  // The end marker is a record with all bits set, which is never a solution. The marker and `count`
  // let a reader detect a truncated file.
  const auto write_footer = [=](std::uint64_t count, const Sink& sink) {
    std::string bytes;
    append_little_endian_integer(bytes, count, 8);
    sink(bytes.insert(0, record_size, '\xff'));
  };
  return {.header = header,
          .encode_batch = encode_batch,
          .write_solution = write_solution,
          .write_footer = write_footer};
}

}  // namespace nqueens::io
