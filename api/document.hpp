#pragma once

#include "io/write/encoding.hpp"

namespace nqueens::api {

/// Writes boards to a sink in one format, including the format's header and footer. The sink
/// receives nothing before the first board.
class Document {
 public:
  /// Throws std::invalid_argument if `listing.format` does not support `problem`.
  Document(const Problem& problem, const Listing& listing, const Sink& sink, const Options& options,
           bool is_any_order);

  /// Adds a board of any size. Its queens may attack each other.
  void add_board(std::span<const int> columns);

  /// Adds boards stored consecutively in `columns`. Requires supports_batches(), and each board
  /// must be a permutation of the columns.
  void add_permutations(const auto& columns) {
    added_count_ += columns.size() / n_;
    batch_.append_range(columns);
    if (batch_.size() >= io::output_chunk_size / 4) flush_batch();
  }

  /// Adds output of `encoding.encode_batch` or `encoding.write_solution`.
  void add_encoded_bytes(std::string_view bytes);

  /// Writes the buffered output and the footer, and returns `written_count`, the number of boards.
  /// Throws Mismatch if `board_count` is set to a different number.
  std::uint64_t finish_output(std::uint64_t written_count);

  /// Returns whether boards can be encoded by `encoding.encode_batch`, which is much faster than
  /// `encoding.write_solution`.
  [[nodiscard]] bool supports_batches() const { return encoding.encode_batch && n_ <= max_n; }

  const io::Encoding encoding;
  /// Each encoded solution starts with a separator. The first solution's separator is removed if
  /// the output starts with this prefix: always for "", never for std::nullopt.
  std::optional<std::string> first_solution_prefix = "";
  /// The number of boards, if known in advance. If the format's header needs this number and it is
  /// not set, the output is buffered in memory until finish_output().
  std::optional<std::uint64_t> board_count;

 private:
  void flush_batch();

  int n_;
  const Listing& listing_;
  const Sink& sink_;
  const Options& options_;
  bool has_started_ = false;
  std::uint64_t added_count_ = 0;
  /// The columns of the boards that flush_batch() will pass to the batch encoder.
  std::vector<std::uint8_t> batch_;
  std::string encoded_batch_;
  std::string buffered_output_;
};

}  // namespace nqueens::api
