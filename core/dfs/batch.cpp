// Scalar backtracking is limited by branch mispredictions. `BatchSearch` therefore keeps a stack of
// nodes for each row, and expands up to `batch_size` nodes per branch-free `sweep_level()` call.

#include "core/dfs/batch.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/dfs/batch.cpp"
#include <hwy/foreach_target.h>

#include "core/dfs/sweep-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {
namespace {

template <class Lane>
class BatchSearchOnTarget final : public BatchSearch {
  using Levels = Level<Lane>[];  // NOLINT(modernize-avoid-c-arrays)

 public:
  // Zeroing `levels_` would take longer than searching a small board.
  explicit BatchSearchOnTarget(int n) : n_(n), levels_(std::make_unique_for_overwrite<Levels>(n)) {}

  [[nodiscard]] Simd get_simd_target() const override { return convert_to_simd_target(HWY_TARGET); }

  void set_step_limit(std::int64_t max_steps) override { remaining_steps_ = max_steps; }
  [[nodiscard]] bool has_exceeded_step_limit() const override { return remaining_steps_ < 0; }

  std::uint64_t count_solutions(const Board& board, const std::stop_token& stop) override {
    run_search(board, nullptr, UINT64_MAX, stop);
    return solution_count_;
  }

  bool collect_solutions(const Board& board, std::size_t capacity,
                         std::vector<std::uint8_t>& columns, const std::stop_token& stop) override {
    columns.clear();
    run_search(board, &columns, capacity, stop);
    return solution_count_ <= capacity;
  }

 private:
  using Path = PathLayout<Lane>;

  void run_search(Board board, std::vector<std::uint8_t>* columns, std::uint64_t capacity,
                  const std::stop_token& stop) {
    columns_ = columns;
    capacity_ = capacity;
    stop_ = &stop;
    solution_count_ = 0;

    // Place the leading forced rows first: each would otherwise cost path bits and a sweep.
    first_row_ = 0;
    for (; first_row_ < n_ - 1 && std::has_single_bit(board.get_open_columns(first_row_));
         ++first_row_) {
      forced_columns_[first_row_] =
          static_cast<std::uint8_t>(std::countr_zero(board.get_open_columns(first_row_)));
      board.place_queen(first_row_, forced_columns_[first_row_]);
    }
    initialize_levels(board);
    for (int row = first_row_; row < n_; ++row) expand_level_nodes(row, 0);
  }

  void initialize_levels(const Board& board) {
    Mask open_columns = 0;
    for (int row = first_row_; row < n_; ++row) open_columns |= board.get_open_columns(row);
    Mask open_below = 0;
    for (int row = n_ - 1; row >= first_row_; --row) {
      Level<Lane>& level = levels_[row];
      level.size = 0;
      level.open_columns = static_cast<Lane>(board.get_open_columns(row));
      level.required_columns = static_cast<Lane>(open_columns & ~open_below);
      open_below |= board.get_open_columns(row);
    }
    Level<Lane>& root = levels_[first_row_];
    root.columns[0] = root.rightward[0] = root.leftward[0] = 0;
    root.untried[0] = root.open_columns;
    root.size = root.open_columns != 0 ? 1 : 0;
  }

  // Expands the nodes of `levels_[row]` until at most `max_remaining` remain. Deferring those nodes
  // until the previous row adds more keeps the batches at `batch_size` nodes.
  void expand_level_nodes(int row, std::size_t max_remaining) {
    if (row == n_ - 1) return record_solutions();
    Level<Lane>& parents = levels_[row];
    Level<Lane>& children = levels_[row + 1];
    const Level<Lane>* lookahead = row + 2 < n_ ? &levels_[row + 2] : nullptr;
    while (parents.size > max_remaining && solution_count_ <= capacity_ &&
           !has_exceeded_step_limit() && !stop_->stop_requested()) {
      remaining_steps_ -= static_cast<std::int64_t>(std::min(parents.size, batch_size));
      if (columns_ == nullptr) {
        sweep_level<false>(parents, children, lookahead, 0);
      } else {
        sweep_level<true>(parents, children, lookahead, row - first_row_);
      }
      if (children.size >= batch_size) expand_level_nodes(row + 1, batch_size - 1);
    }
  }

  // Counts the nodes of the last row as solutions, since each has exactly one free column. Appends
  // them to `columns_` if it is not null and `solution_count_` is at most `capacity_`.
  void record_solutions() {
    Level<Lane>& last_level = levels_[n_ - 1];
    solution_count_ += last_level.size;
    if (columns_ != nullptr && solution_count_ <= capacity_) {
      columns_->resize(solution_count_ * n_);
      std::uint8_t* solution = columns_->data() + (solution_count_ - last_level.size) * n_;
      for (std::size_t node = 0; node < last_level.size; ++node, solution += n_) {
        decode_solution(last_level, node, solution);
      }
    }
    last_level.size = 0;
  }

  void decode_solution(const Level<Lane>& last_level, std::size_t node,
                       std::uint8_t* solution) const {
    const int step_count = n_ - 1 - first_row_;
    std::uint8_t* output = std::copy_n(forced_columns_.data(), first_row_, solution);
    for (int step = 0; step < step_count; step += Path::steps_per_word) {
      Lane word = last_level.path[step / Path::steps_per_word][node];
      for (int remaining_steps = std::min(Path::steps_per_word, step_count - step);
           remaining_steps > 0; --remaining_steps) {
        *output++ = static_cast<std::uint8_t>(word & make_low_mask(Path::bits_per_step));
        word >>= Path::bits_per_step;
      }
    }
    *output = static_cast<std::uint8_t>(std::countr_zero(last_level.untried[node]));
  }

  int n_;
  std::unique_ptr<Levels> levels_;
  std::int64_t remaining_steps_ = INT64_MAX;

  // The following fields hold the arguments and state of the current run_search() call.
  int first_row_ = 0;
  std::array<std::uint8_t, max_n> forced_columns_{};
  std::vector<std::uint8_t>* columns_ = nullptr;
  std::uint64_t capacity_ = 0;
  std::uint64_t solution_count_ = 0;
  const std::stop_token* stop_ = nullptr;
};

std::unique_ptr<BatchSearch> make_batch_search_on_target(int n) {
  if (n <= 32) return std::make_unique<BatchSearchOnTarget<std::uint32_t>>(n);
  return std::make_unique<BatchSearchOnTarget<std::uint64_t>>(n);
}

}  // namespace
}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core {

std::unique_ptr<BatchSearch> make_batch_search(int n, Simd simd) {
  return NQUEENS_DISPATCH(make_batch_search_on_target, simd)(n);
}

}  // namespace nqueens::core
#endif
