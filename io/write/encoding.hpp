#pragma once

// The interface of the output formats for solutions, and a factory function for each format.

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "nqueens/formats.hpp"

namespace nqueens::io {

/// One solution for any n: the 0-based column of each row's queen.
using Columns = std::span<const int>;

/// Long output is passed to the sink in chunks of about this size, in bytes.
inline constexpr std::size_t output_chunk_size = 1 << 16;

inline constexpr std::size_t max_svg_boards = 10'000;

/// An output format, configured for one problem.
struct Encoding {
  std::string header{};
  /// Encodes a batch of solutions, which is the fast path. It is empty for a picture format, and
  /// unusable if n exceeds `max_n`. Unlike a caller's Encoder, it replaces the string's contents,
  /// so that a reused string need not be zero-filled first.
  Encoder encode_batch{};
  /// Writes one solution for any n.
  std::function<void(Columns, const Sink&)> write_solution{};
  /// The size in bytes of the separator with which `encode_batch` and `write_solution` start each
  /// solution. The caller removes it from the first solution.
  std::size_t separator_size = 0;
  /// Writes the end of the output, given the number of solutions written. May be empty.
  std::function<void(std::uint64_t, const Sink&)> write_footer{};
  /// Returns the header for a given number of solutions. It replaces `header` in a format whose
  /// header contains that number, and is otherwise empty.
  std::function<std::string(std::uint64_t)> make_header{};
};

/// The parameters from which an Encoding is created.
struct EncodingRequest {
  const Problem& problem;
  const Listing& listing;
  Simd simd = Simd::automatic;
  /// Whether the solutions may be out of order. The binary header records this.
  bool is_unordered = false;
};

Encoding make_columns_encoding(const EncodingRequest& request);
Encoding make_csv_encoding(const EncodingRequest& request);
Encoding make_jsonl_encoding(const EncodingRequest& request);
Encoding make_board_encoding(const EncodingRequest& request);
Encoding make_leetcode_encoding(const EncodingRequest& request);
Encoding make_fen_encoding(const EncodingRequest& request);
Encoding make_binary_encoding(const EncodingRequest& request);
Encoding make_npy_encoding(const EncodingRequest& request);
Encoding make_svg_encoding(const EncodingRequest& request);
Encoding make_pretty_encoding(const EncodingRequest& request);

}  // namespace nqueens::io
