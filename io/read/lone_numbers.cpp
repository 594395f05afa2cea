#include "io/read/lone_numbers.hpp"

#include "core/board/published.hpp"

namespace nqueens::io {

void LoneNumbers::add_number(std::uint64_t number, std::uint64_t line) {
  const std::uint64_t boards_since_number = board_count_ - board_count_at_last_number_;
  // There may be a total of the boards before, a size, and a total of the boards after.
  if (boards_since_number > 0 || pending_numbers_.size() == 3) resolve_pending();
  if (boards_since_number == 0 ||
      (number != boards_since_number && number != board_count_ && !is_total(last_n_, number)))
    pending_numbers_.emplace_back(number, line);
  board_count_at_last_number_ = board_count_;
}

void LoneNumbers::add_boards(int n, std::uint64_t count) {
  if (count == 0) return;
  std::erase_if(pending_numbers_, [&](const auto& pending) {
    return pending.first > 1 && (std::cmp_equal(pending.first, n) || is_total(n, pending.first));
  });
  board_count_ += count;
  last_n_ = n;
}

bool LoneNumbers::resolve_pending() {
  const std::uint64_t boards_after_number = board_count_ - board_count_at_last_number_;
  for (const auto& [number, line] : std::exchange(pending_numbers_, {})) {
    if (boards_after_number == 1 && number == board_count_) continue;  // It numbers its board.
    if (number <= 1 && request_.n <= 1 &&
        (number == 1 || board_count_ == 0 || boards_after_number > 0)) {
      if (std::exchange(has_made_board_, true)) throw_unexpected_number(number, line);
      ParsedBoard board{.n = 1, .line = line, .queens = {{0, 0}}};
      request_.on_board(board);
    } else if (number != boards_after_number &&
               (boards_after_number > 0 || !std::cmp_equal(number, request_.n))) {
      throw_unexpected_number(number, line);
    }
  }
  return has_made_board_;
}

bool LoneNumbers::is_total(int n, std::uint64_t number) {
  return core::matches_published_count(n, false, number) ||
         core::matches_published_count(n, true, number);
}

}  // namespace nqueens::io
