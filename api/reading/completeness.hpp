#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/board/fingerprint.hpp"
#include "core/board/symmetry.hpp"
#include "core/large/large_board.hpp"
#include "core/request.hpp"
#include "nqueens/search.hpp"

namespace nqueens::api {

/// Checks, in bounded memory, that a list contains every solution of a problem exactly once. The
/// check is exact if the list is sorted or has at most `max_cached_boards` boards, and otherwise
/// compares randomised fingerprints.
class CompletenessCheck {
 public:
  /// The capacity of `cached_boards_`, which exceeds the number of solutions for every n <= 12.
  static constexpr std::size_t max_cached_boards = 1 << 14;

  /// `problem` must outlive this object.
  explicit CompletenessCheck(const Problem& problem);

  /// Adds the solution `columns`. If `columns` is detected as a duplicate, returns the 1-based
  /// number of the earlier board instead.
  std::optional<std::uint64_t> add_solution(const std::vector<int>& columns);

  /// Adds `solution` as the overload above adds `columns`. Requires n <= max_n.
  std::optional<std::uint64_t> add_solution(Solution solution) {
    return problem_.unique ? add_key(core::find_min_image(solution)) : add_key(solution);
  }

  /// Returns whether add_solution() is certain to have reported every duplicate.
  [[nodiscard]] bool detects_all_duplicates() const {
    return is_sorted_ || board_count_ <= max_cached_boards;
  }

  /// Returns why the list is not exactly the set of solutions, or "" if it is. A missing board is
  /// printed in the file's convention: indices start at `base`, and `is_by_column` transposes it.
  [[nodiscard]] std::string get_error_message(int base, bool is_by_column,
                                              const Options& options) const;

 private:
  using Fingerprint = core::Fingerprint;

  static constexpr std::size_t hash_slot_count = 64 * max_cached_boards;

  /// Returns the key that identifies a solution: its columns or, for n > max_n, its columns within
  /// the subgrid of the free lines.
  [[nodiscard]] std::vector<std::uint8_t> make_key(std::span<const int> columns) const;

  std::optional<std::uint64_t> add_key(Solution key);

  /// Returns the number of solutions and "", or a lower bound that exceeds `board_count_` and the
  /// words "at least" or "more than". The bound avoids a long count for a short list of a large
  /// board.
  [[nodiscard]] std::pair<Count, std::string_view> compute_solution_count_or_bound(
      const Options& options) const;

  /// Returns the fingerprint of a reference listing of all solutions. The joins may have produced
  /// both the input and the reference listing, so a duplicate in both could go undetected. The
  /// function therefore throws Mismatch unless the reference listing is strictly increasing.
  [[nodiscard]] Fingerprint compute_reference_fingerprint(const Options& options) const;

  [[nodiscard]] std::string format_first_missing_solution(int base, bool is_by_column,
                                                          const Options& options) const;

  const Problem& problem_;
  std::shared_ptr<const core::LargeBoard> large_board_;
  std::uint64_t board_count_ = 0;
  std::string previous_key_;
  Fingerprint::Trials previous_factors_{};
  bool is_sorted_ = true;
  /// Maps each of the first `max_cached_boards` keys to its 1-based board number. `cache_filter_`
  /// has a bit set for the hash of each cached key, so that most other keys need no map lookup.
  std::unordered_map<std::string, std::uint64_t> cached_boards_;
  std::vector<bool> cache_filter_ = std::vector<bool>(hash_slot_count);
  Fingerprint empty_fingerprint_{std::min(problem_.n, max_n)};
  Fingerprint fingerprint_ = empty_fingerprint_;
};

}  // namespace nqueens::api
