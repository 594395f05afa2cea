#include "api/reading/completeness.hpp"

#include "api/request.hpp"
#include "core/board/constraints.hpp"
#include "core/format_text.hpp"
#include "core/join_text.hpp"

namespace nqueens::api {
namespace {

std::string_view to_string_view(Solution key) {
  return {reinterpret_cast<const char*>(key.data()), key.size()};
}

}  // namespace

CompletenessCheck::CompletenessCheck(const Problem& problem) : problem_(problem) {
  if (problem.unique) core::validate_board_size(problem.n);
  if (problem.n > max_n && core::is_constrained(problem))
    large_board_ = validate_request(Operation::list, problem, {}).large_board;
}

std::optional<std::uint64_t> CompletenessCheck::add_solution(const std::vector<int>& columns) {
  if (problem_.n <= max_n || large_board_) return add_solution(Solution(make_key(columns)));
  // An unconstrained board with n > max_n has too many solutions for any file to be complete, so
  // the boards are only counted.
  ++board_count_;
  return std::nullopt;
}

std::string CompletenessCheck::get_error_message(int base, bool is_by_column,
                                                 const Options& options) const {
  const auto [total, bound_qualifier] = compute_solution_count_or_bound(options);
  if (!bound_qualifier.empty())
    return format_text("the file has {} of {} {} solutions", board_count_, bound_qualifier,
                       to_string(total));
  if (total < board_count_)
    return format_text("the file has {} boards for {} solutions, so some repeat", board_count_,
                       to_string(total));
  if (total > board_count_)
    return format_text(
        "the file has {} of the {} solutions{}", board_count_, to_string(total),
        board_count_ <= max_cached_boards
            ? "; it lacks " + format_first_missing_solution(base, is_by_column, options)
            : "");
  if (detects_all_duplicates() || compute_reference_fingerprint(options) == fingerprint_) return "";
  return "the file repeats some solutions, and lacks as many others";
}

std::vector<std::uint8_t> CompletenessCheck::make_key(std::span<const int> columns) const {
  if (!large_board_) return {columns.begin(), columns.end()};
  const auto& [rows, free_columns] = large_board_->get_free_lines();
  std::vector<std::uint8_t> key(max_n);
  for (std::size_t index = 0; index < rows.size(); ++index)
    key[index] = static_cast<std::uint8_t>(std::ranges::find(free_columns, columns[rows[index]]) -
                                           free_columns.begin());
  return key;
}

std::optional<std::uint64_t> CompletenessCheck::add_key(Solution key) {
  const std::string_view board = to_string_view(key);
  const Fingerprint::Trials factors = fingerprint_.compute_factors(key);
  if (factors == previous_factors_ && board == previous_key_) return board_count_;
  const bool is_sorted = is_sorted_ && previous_key_ < board;
  if (!is_sorted && cache_filter_[factors[0] % hash_slot_count]) {
    if (const auto iter = cached_boards_.find(std::string(board)); iter != cached_boards_.end())
      return iter->second;
  }
  if (++board_count_ <= max_cached_boards) {
    cached_boards_.emplace(board, board_count_);
    cache_filter_[factors[0] % hash_slot_count] = true;
  }
  is_sorted_ = is_sorted;
  if (previous_key_.empty()) previous_key_.resize(board.size());
  board.copy(previous_key_.data(), board.size());
  previous_factors_ = factors;
  fingerprint_.multiply_by_factors(factors);
  return std::nullopt;
}

std::pair<Count, std::string_view> CompletenessCheck::compute_solution_count_or_bound(
    const Options& options) const {
  Problem reference_problem = problem_;
  if (core::is_constrained(reference_problem) || reference_problem.symmetry) {
    reference_problem.limit = board_count_ + 100'000;
    const Count total = count(reference_problem, options);
    return {total, total == reference_problem.limit ? "at least" : ""};
  }
  // Q(n) increases for n >= 7, so the count for a smaller n is a lower bound.
  for (reference_problem.n = std::min(problem_.n, 16);; ++reference_problem.n) {
    const Count total = count(reference_problem, options);
    if (reference_problem.n == problem_.n) return {total, ""};
    if (total > board_count_) return {total, "more than"};
  }
}

core::Fingerprint CompletenessCheck::compute_reference_fingerprint(const Options& options) const {
  Fingerprint reference = empty_fingerprint_;
  std::string previous_key;
  const auto add_reference_solution = [&](Solution key) {
    if (to_string_view(key) <= previous_key)
      throw Mismatch(format_text(
          "MISMATCH: the reference listing for n = {} is not in strictly increasing order",
          problem_.n));
    previous_key = to_string_view(key);
    reference.multiply_by_factors(reference.compute_factors(key));
  };
  const auto add_large_solution = [&](std::span<const int> columns) {
    add_reference_solution(make_key(columns));
  };
  if (large_board_) {
    for_each(problem_, add_large_solution, options);
  } else {
    for_each(problem_, add_reference_solution, options);
  }
  return reference;
}

std::string CompletenessCheck::format_first_missing_solution(int base, bool is_by_column,
                                                             const Options& options) const {
  std::vector<int> columns(problem_.n);
  const auto visit_solution = [&](std::span<const int> solution) {
    for (int row = 0; row < problem_.n; ++row)
      columns[is_by_column ? solution[row] : row] = (is_by_column ? row : solution[row]) + base;
    return cached_boards_.contains(std::string(to_string_view(make_key(solution))));
  };
  for_each(problem_, visit_solution, options);
  return join_text(columns, " ");
}

}  // namespace nqueens::api
