// NumPy's .npy format, version 1.0: a header line that describes the array, and then its elements.

#include <bit>

#include "core/format_text.hpp"
#include "io/write/encoding.hpp"

namespace nqueens::io {
namespace {

std::string make_npy_header(int n, std::uint64_t count) {
  using namespace std::string_view_literals;
  constexpr std::string_view prefix = "\x93NUMPY\x01\x00\x76\x00"sv;  // The line has 0x76 bytes.
  const std::string_view dtype = n <= 128                                     ? "|i1"
                                 : std::endian::native == std::endian::little ? "<i4"
                                                                              : ">i4";
  return format_text("{}{:117}\n", prefix,
                     format_text("{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}), }}",
                                 dtype, count, n));
}

}  // namespace

Encoding make_npy_encoding(const EncodingRequest& request) {
  const auto encode_batch = [](const Solutions& batch, std::string& bytes) {
    bytes.assign(reinterpret_cast<const char*>(batch.columns().data()), batch.columns().size());
  };
  const auto write_solution = [](Columns columns, const Sink& sink) {
    if (columns.size() <= 128) return sink(std::string(columns.begin(), columns.end()));
    sink({reinterpret_cast<const char*>(columns.data()), columns.size_bytes()});
  };
  return {.encode_batch = request.problem.n <= max_n ? Encoder(encode_batch) : nullptr,
          .write_solution = write_solution,
          .make_header = std::bind_front(make_npy_header, request.problem.n)};
}

}  // namespace nqueens::io
