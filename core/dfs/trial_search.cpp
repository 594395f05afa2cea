#include "core/dfs/trial_search.hpp"

#include "core/board/constraints.hpp"
#include "core/board/published.hpp"
#include "core/board/sorter.hpp"
#include "core/board/symmetry.hpp"
#include "core/classic/scalar_search.hpp"
#include "core/dfs/batch.hpp"

namespace nqueens::core {
namespace {

// The batch search needs about 0.3 ms for `max_trial_steps` queen placements.
constexpr std::int64_t max_trial_steps = 1 << 18;
// The limit on TrialResult::columns, which keeps its encoding within any listing's memory budget.
constexpr std::size_t max_trial_bytes = 1 << 15;
// Larger empty boards exceed those limits, so their trial search is skipped.
constexpr int max_trial_count_n = 12;
constexpr int max_trial_list_n = 11;

// Returns whether the scalar search of `board` finishes before a BatchSearch could be set up. Its
// tree then has at most 5! leaves, so it needs no step limit.
bool is_scalar_search_faster(const Board& board, Simd simd) {
  constexpr int max_free_rows = 5;
  return simd == Simd::automatic && count_free_rows(board) <= max_free_rows;
}

std::unique_ptr<BatchSearch> make_trial_search(const Board& board, Simd simd) {
  std::unique_ptr<BatchSearch> search = make_batch_search(board.get_board_size(), simd);
  search->set_step_limit(max_trial_steps);
  return search;
}

std::optional<TrialResult> try_collect_solutions(const Board& board, Simd simd) {
  const int n = board.get_board_size();
  if (is_scalar_search_faster(board, simd)) {
    TrialResult result{Engine::dfs_scalar};
    search_bitmasks(board, [&](Solution solution) { result.columns.append_range(solution); }, {});
    return result;
  }
  if (n > max_trial_list_n && board.is_unconstrained()) return std::nullopt;
  const std::unique_ptr<BatchSearch> search = make_trial_search(board, simd);
  std::vector<std::uint8_t> unsorted;
  if (!search->collect_solutions(board, max_trial_bytes / n, unsorted, {}) ||
      search->has_exceeded_step_limit())
    return std::nullopt;
  TrialResult result{Engine::dfs, search->get_simd_target()};
  Sorter().sort_solutions(n, unsorted, result.columns);
  return result;
}

}  // namespace

std::optional<TrialResult> try_count_solutions(const Board& board, std::uint64_t limit, Simd simd) {
  if (is_scalar_search_faster(board, simd)) {
    TrialResult result{Engine::dfs_scalar};
    search_bitmasks(board, [&](Solution /*solution*/) { ++result.solution_count; }, {});
    return result;
  }
  const int n = board.get_board_size();
  const bool is_unconstrained = board.is_unconstrained();
  if (is_unconstrained && n > max_trial_count_n) return std::nullopt;
  const std::unique_ptr<BatchSearch> search = make_trial_search(board, simd);
  TrialResult result{Engine::dfs, search->get_simd_target()};
  for (const WeightedBoard& region :
       is_unconstrained ? make_counting_regions(n) : std::vector<WeightedBoard>{{board}})
    result.solution_count += region.weight * search->count_solutions(region.board, {});
  if (search->has_exceeded_step_limit() && result.solution_count < limit) return std::nullopt;
  return result;
}

std::optional<TrialResult> try_list_solutions(const Board& board, bool is_unique, Simd simd) {
  const int n = board.get_board_size();
  std::optional<TrialResult> result = try_collect_solutions(board, simd);
  if (!result) return result;
  if (is_unique) filter_fundamental_solutions(n, result->columns);
  result->solution_count = result->columns.size() / n;
  if (board.is_unconstrained()) check_against_published_count(n, is_unique, result->solution_count);
  return result;
}

}  // namespace nqueens::core
