#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/dfs/tree_size.hpp"
#include "core/expected_time.hpp"
#include "core/split/list/free_squares.hpp"
#include "core/split/list/list_tasks.hpp"
#include "core/split/list/sort_keys.hpp"
#include "parallel/list/key_store.hpp"
#include "parallel/list/sorting_pass.hpp"

namespace nqueens::parallel {
namespace {

// For a piece with fewer than `min_join_solution_count` solutions, a join is never faster than
// backtracking.
constexpr double min_join_solution_count = 1e6;
// The safety factor on a piece's estimated solution count. If the KeyStore overflows, the output of
// the piece's join is discarded.
constexpr double size_margin = 1.15;

// Splits `board` into at most `piece_count` boards, by the columns of the first row that has more
// than one open square.
std::vector<core::Board> partition_board(const core::Board& board, double piece_count) {
  int row = 0;
  while (std::has_single_bit(board.get_open_columns(row))) ++row;
  std::vector<core::Board> pieces;
  core::Mask remaining_columns = board.get_open_columns(row);
  for (int remaining_piece_count =
           static_cast<int>(std::min<double>(piece_count, std::popcount(remaining_columns)));
       remaining_piece_count > 0; --remaining_piece_count) {
    const core::Mask previous_columns = remaining_columns;
    for (int column_count = std::popcount(remaining_columns) / remaining_piece_count;
         column_count > 0; --column_count)
      remaining_columns &= remaining_columns - 1;
    pieces.push_back(board);
    pieces.back().close_squares(row, ~(previous_columns ^ remaining_columns));
    pieces.back() = core::place_forced_queens(pieces.back());
  }
  return pieces;
}

double estimate_join_listing_seconds(const core::Board& board) {
  return core::estimate_engine_seconds(board, Engine::split, core::Operation::list);
}

class PieceListing {
 public:
  explicit PieceListing(OrderedList& list) : list_(list) {}

  [[nodiscard]] bool can_benefit_from_joins() const {
    return is_split_engine_forced_ || get_max_piece_size() > min_join_solution_count;
  }

  void list_board(const core::Board& board, double work_fraction) {
    if (list_.job.is_stop_requested()) return;
    const int free_row_count = core::count_free_rows(board);
    const double search_seconds =
        core::estimate_engine_seconds(board, Engine::dfs, core::Operation::list);
    // The join estimate is computed on one thread, so its cost is multiplied by the thread count.
    const bool is_short_search =
        search_seconds < 30 * core::estimate_join_planning_seconds(board.get_board_size()) *
                             list_.job.get_thread_count();
    if (free_row_count < 2 || !can_benefit_from_joins() ||
        (is_short_search && !is_split_engine_forced_))
      return list_board_by_backtracking(board, work_fraction);

    // A wrong `estimated_count` is expensive, so `path_count` grows with `search_seconds`.
    const auto path_count =
        static_cast<std::uint64_t>(std::clamp(200 * search_seconds, 96.0, 3000.0));
    const double estimated_count = core::sample_fail_first_tree(board, path_count).solution_count;
    double piece_count = free_row_count > core::SortKeys::max_n
                             ? max_n
                             : std::ceil(estimated_count * size_margin / get_max_piece_size());
    if (piece_count <= 1) {
      const double full_join_seconds = estimate_join_listing_seconds(board);
      // Each of `column_pieces` has one more given queen than `board`, which makes its join several
      // times faster, so their total join time can be less than `full_join_seconds`.
      const std::vector<core::Board> column_pieces = partition_board(board, max_n);
      if (static_cast<double>(column_pieces.size()) *
                  estimate_join_listing_seconds(column_pieces[column_pieces.size() / 2]) <
              full_join_seconds &&
          !is_short_search) {
        piece_count = max_n;
      } else if (full_join_seconds > search_seconds && !is_split_engine_forced_) {
        return list_board_by_backtracking(board, work_fraction);
      } else if (list_board_by_join(board, estimated_count, work_fraction)) {
        return;
      }
    }
    const std::vector<core::Board> pieces = partition_board(board, std::max(2.0, piece_count));
    for (const core::Board& piece : pieces)
      list_board(piece, work_fraction / static_cast<double>(pieces.size()));
  }

 private:
  [[nodiscard]] double get_max_piece_size() const {
    const double required_count = static_cast<double>(list_.remaining_count) * size_margin * 1.5;
    return std::min(0.9 * list_.available_bytes / KeyStore::bytes_per_key,
                    is_split_engine_forced_ ? std::max(required_count, min_join_solution_count)
                                            : required_count);
  }

  void list_board_by_backtracking(const core::Board& board, double work_fraction) {
    list_regions_by_backtracking(list_, {{board}}, list_.full_budget_limits, work_fraction);
  }

  // Lists the first solutions of `board` by backtracking, until `budget_seconds` is exhausted and
  // more than 1000 solutions are listed. Subtracts each search's expected time from
  // `budget_seconds`.
  void list_first_solutions(const core::Board& board, std::uint64_t initial_remaining_count,
                            double& budget_seconds) {
    if (list_.job.is_stop_requested() ||
        (initial_remaining_count - list_.remaining_count > 1000 && budget_seconds < 0.01))
      return;
    const double search_seconds =
        core::estimate_engine_seconds(board, Engine::dfs, core::Operation::list);
    if (search_seconds < std::max(0.01, budget_seconds) || core::count_free_rows(board) < 2) {
      budget_seconds -= search_seconds;
      return list_board_by_backtracking(board, 0);
    }
    for (const core::Board& piece : partition_board(board, max_n))
      list_first_solutions(piece, initial_remaining_count, budget_seconds);
  }

  // Lists `board`, which has about `estimated_count` solutions, with one SortingPass. Returns false
  // if they do not fit in memory; the pass has then listed nothing.
  bool list_board_by_join(const core::Board& board, double estimated_count, double work_fraction) {
    const core::FreeSquares free_squares(board);
    const core::SortKeys keys(free_squares.get_free_row_count());
    double bucket_count = 1;
    for (int row = 0; row < keys.get_top_row_count(); ++row)
      bucket_count *=
          std::max(1.0, 0.8 * std::popcount(board.get_open_columns(free_squares.get_row(row))));
    const double join_bytes = list_.available_bytes / 16 / list_.job.get_thread_count();
    // `worker_bytes` includes two sort buffers of 8 bytes per key for the largest bucket, and a
    // third for the temporary copy during reallocation.
    const double worker_bytes = core::ListTasks(board, 1, join_bytes).get_bytes_per_thread() +
                                24 * 3 * estimated_count / bucket_count +
                                8.0 * keys.get_bucket_count();
    const int worker_count = static_cast<int>(std::clamp<double>(
        list_.available_bytes / 2 / worker_bytes, 1, list_.job.get_thread_count()));
    const double store_bytes =
        list_.available_bytes - worker_count * worker_bytes - 24.0 * keys.get_bucket_count();
    if (store_bytes <= estimated_count * size_margin * KeyStore::bytes_per_key) return false;

    if (!std::exchange(is_prefix_done_, true)) {
      const std::uint64_t initial_remaining_count = list_.remaining_count;
      // List a prefix by backtracking, so that a consumer that stops early need not wait for a
      // join. `budget_seconds` limits the overhead to 1% of the total listing time.
      const bool can_stop_early = list_.request.problem.limit == no_limit;
      double budget_seconds =
          can_stop_early ? estimate_join_listing_seconds(board) / std::max(100 * work_fraction, 4.0)
                         : 0;
      list_first_solutions(board, initial_remaining_count, budget_seconds);
      // The join finds the solutions of list_first_solutions() again, so add them to
      // `list_.skip_count`.
      list_.skip_count += initial_remaining_count - list_.remaining_count;
      list_.remaining_count = initial_remaining_count;
    }
    KeyStore store(store_bytes, 16 * estimated_count + min_join_solution_count, worker_count,
                   estimated_count / bucket_count);
    SortingPass pass{list_, board, keys, store, worker_count, join_bytes};
    return pass.list_buckets({0, keys.get_bucket_count()}, work_fraction, nullptr);
  }

  OrderedList& list_;
  const bool is_split_engine_forced_ = list_.request.options.engine == Engine::split;
  bool is_prefix_done_ = is_split_engine_forced_;
};

}  // namespace

void list_regions_by_partitioning(OrderedList& list,
                                  const std::vector<core::WeightedBoard>& regions,
                                  double work_fraction) {
  PieceListing listing(list);
  if (!listing.can_benefit_from_joins())
    return list_regions_by_backtracking(list, regions, list.full_budget_limits, work_fraction);
  for (const Task& task : make_region_tasks(regions, work_fraction))
    listing.list_board(core::place_forced_queens(task.region.board), task.work_fraction);
}

}  // namespace nqueens::parallel
