#pragma once

#include "io/read/boards.hpp"

namespace nqueens::io {

[[noreturn]] inline void throw_unexpected_number(std::uint64_t number, std::uint64_t line) {
  throw_parse_error(line, "{} is no size or total that fits; put a board on one line, or state n",
                    number);
}

/// Validates the numbers on lines of their own among solutions. Each must be a size, a total or a
/// board with n = 1.
class LoneNumbers {
 public:
  explicit LoneNumbers(const ReadRequest& request) : request_(request) {}

  void add_number(std::uint64_t number, std::uint64_t line);

  void add_boards(int n, std::uint64_t count);

  /// Throws for a pending number that has no explanation. Returns whether any number was a board.
  bool resolve_pending();

 private:
  // Returns whether `number` is a published count for `n`, which programs often print after a few
  // solutions.
  static bool is_total(int n, std::uint64_t number);

  const ReadRequest& request_;
  /// The numbers that the preceding boards do not explain, with their line numbers.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> pending_numbers_;
  std::uint64_t board_count_ = 0, board_count_at_last_number_ = 0;
  int last_n_ = 0;
  bool has_made_board_ = false;
};

}  // namespace nqueens::io
