#include "core/dfs/fail_first.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <type_traits>

#include "core/board/random.hpp"
#include "core/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/dfs/fail_first.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nqueens::core::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The board is stored twice: by rows (axis 0) and by columns (axis 1). The next line to fill is the
// one with the smallest key. The key's fields, most significant first, are: `filled_flag`, number
// of open squares, distance from the centre, axis and line index. Central lines are preferred
// because their queens attack the most squares.
using Key = std::uint32_t;
constexpr Key filled_flag = Key{1} << 24;
constexpr int open_count_shift = 16;

// Returns the `Key` of `line` with an open-square count of 0, or `filled_flag` if `line` >= `n`.
constexpr Key make_base_key(int n, int axis, int line) {
  const int offset = 2 * line - n + 1;
  return line >= n ? filled_flag : (offset < 0 ? -offset : offset) << 8 | axis << 6 | line;
}

// A `Word` is the mask of one line. A SIMD vector holds twice as many 32-bit words as 64-bit words.
template <class Word>
constexpr int max_line_count = 8 * sizeof(Word);

template <class Word>
struct alignas(64) Lines : std::array<Word, max_line_count<Word>> {};

// Element `max_n - 1 - line + other` is the distance between the lines `line` and `other`.
template <class Word>
constexpr auto distances = [] {
  std::array<Word, 2 * max_n> table{};
  for (int index = 0; index < max_n; ++index) {
    table[max_n - 1 - index] = table[max_n - 1 + index] = index;
  }
  return table;
}();

// In `AttacksByShifts` and `AttacksByTable`, `get_masks(first_line)` returns a vector with the
// squares that one queen attacks in consecutive lines, starting at line `first_line`.
template <class Word>
struct AttacksByShifts {
  int line;
  Word queen;

  [[nodiscard]] HWY_INLINE auto get_masks(int first_line) const {
    const hn::ScalableTag<Word> tag;
    const auto queen_masks = hn::Set(tag, queen);
    const auto distance = hn::LoadU(tag, &distances<Word>[max_n - 1 - line + first_line]);
    return hn::Or3(queen_masks, hn::Shl(queen_masks, distance), hn::Shr(queen_masks, distance));
  }
};

template <class Word>
struct AttacksByTable {
  const Word* masks;

  [[nodiscard]] HWY_INLINE auto get_masks(int first_line) const {
    return hn::LoadU(hn::ScalableTag<Word>(), masks + first_line);
  }
};

// Copies the lines of one axis from `source` to `destination`, closing the squares in `attacks`.
// Returns the smallest key of those lines.
template <class Word, class Attacks>
HWY_INLINE Key apply_attacks(int n, const Lines<Word>& source, const Lines<Word>& base_keys,
                             Attacks attacks, Lines<Word>& destination) {
  const hn::ScalableTag<Word> tag;
  // AVX2 has no minimum instruction for 64-bit lanes, so compare 32-bit lanes. The upper half of a
  // 64-bit element of `base_keys` is set to `filled_flag`, so that half is never the minimum.
  const hn::ScalableTag<std::conditional_t<HWY_TARGET == HWY_SCALAR, Word, std::uint32_t>> key_tag;
  auto min_keys = hn::BitCast(key_tag, hn::Set(tag, ~Word{0}));
  for (int line = 0; line < n; line += static_cast<int>(hn::Lanes(tag))) {
    const auto open_squares = hn::AndNot(attacks.get_masks(line), hn::Load(tag, &source[line]));
    hn::Store(open_squares, tag, &destination[line]);
    const auto key = hn::Or(hn::ShiftLeft<open_count_shift>(hn::PopulationCount(open_squares)),
                            hn::Load(tag, &base_keys[line]));
    min_keys = hn::Min(min_keys, hn::BitCast(key_tag, key));
  }
  return static_cast<Key>(hn::GetLane(hn::MinOfLanes(key_tag, min_keys)));
}

template <class Word, bool IsOnSubgrid>
class FailFirstOnTarget final : public FailFirstSearch {
  using LinesByAxis = std::array<Lines<Word>, 2>;

 public:
  explicit FailFirstOnTarget(const Subgrid* subgrid) : subgrid_(subgrid) {}

  [[nodiscard]] Simd get_simd_target() const override { return convert_to_simd_target(HWY_TARGET); }

  Result explore_branch(const Branch& branch, const Limits& limits) override {
    n_ = branch.board.get_board_size();
    limits_ = limits;
    result_ = {};
    LinesByAxis root{};
    for (int line = 0; line < max_line_count<Word>; ++line) {
      for (const int axis : {0, 1})
        base_keys_[axis][line] =
            static_cast<Word>(std::uint64_t{filled_flag} << 32 | make_base_key(n_, axis, line));
      root[0][line] = static_cast<Word>(branch.board.get_open_columns(line));
      for (Mask open_squares = root[0][line]; open_squares != 0; open_squares &= open_squares - 1) {
        root[1][std::countr_zero(open_squares)] |= Word{1} << line;
      }
    }
    constexpr AttacksByShifts<Word> no_attacks{0, 0};
    const Key key = std::min(apply_attacks(n_, root[0], base_keys_[0], no_attacks, levels_[0][0]),
                             apply_attacks(n_, root[1], base_keys_[1], no_attacks, levels_[0][1]));
    if (key >> open_count_shift == 0) return {};
    if (branch.restart_seed) {
      run_search_with_restarts(key, *branch.restart_seed);
    } else {
      fill_line<false>(0, key, branch.work_fraction);
      result_.step_count = limits.max_steps - limits_.max_steps;
    }
    return std::move(result_);
  }

 private:
  // Repeats a randomised search until it finds a solution or the attempts total `limits_.max_steps`
  // steps. `attempt_budget` starts at 3n steps and grows by 25% per restart. Restarts help because
  // the run time is heavy-tailed: most attempts need little more than n steps, but some take years.
  void run_search_with_restarts(Key key, std::uint64_t seed) {
    generator_.emplace(seed);
    limits_.max_solutions = 1;
    limits_.should_store_solutions = true;
    const std::uint64_t total_budget = limits_.max_steps;
    for (std::uint64_t attempt_budget = 3 * n_;
         result_.solution_count == 0 && result_.step_count < total_budget;
         attempt_budget += attempt_budget / 4) {
      const std::uint64_t clamped_budget = limits_.max_steps =
          std::min(attempt_budget, total_budget - result_.step_count);
      fill_line<true>(0, key, 0);
      result_.step_count += clamped_budget - limits_.max_steps;
    }
  }

  // Tries each open square of the line encoded in `key`.
  template <bool IsRandomized>
  void fill_line(int depth, Key key, double work_fraction) {
    const auto axis = static_cast<int>(key >> 6 & 1);
    const auto line = static_cast<int>(key & 63);
    work_fraction /= static_cast<double>(key >> open_count_shift);
    for (Mask untried = levels_[depth][axis][line]; untried != 0;) {
      if (limits_.max_steps == 0 || result_.solution_count == limits_.max_solutions) {
        if (!IsRandomized)
          defer_branch(depth, axis, line, untried, work_fraction * std::popcount(untried));
        return;
      }
      --limits_.max_steps;
      const int crossing =
          std::countr_zero(IsRandomized ? clear_random_low_bits(untried) : untried);
      untried ^= make_bit(crossing);
      place_queen<IsRandomized>(depth, axis == 0 ? line : crossing, axis == 0 ? crossing : line,
                                work_fraction);
    }
  }

  Mask clear_random_low_bits(Mask bits) {
    for (int skip_count = draw_random_index(std::popcount(bits), *generator_); skip_count > 0;
         --skip_count)
      bits &= bits - 1;
    return bits;
  }

  [[nodiscard]] HWY_INLINE auto get_attacks(int axis, int line, int crossing) const {
    if constexpr (IsOnSubgrid) {
      return AttacksByTable<Word>{subgrid_->get_attacks<Word>(axis, line, crossing)};
    } else {
      return AttacksByShifts<Word>{line, Word{1} << crossing};
    }
  }

  template <bool IsRandomized>

  HWY_INLINE void place_queen(int depth, int row, int column, double work_fraction) {
    solution_[row] = static_cast<std::uint8_t>(column);
    if (depth + 1 == n_) return record_solution();
    const LinesByAxis& parent = levels_[depth];
    LinesByAxis& child = levels_[depth + 1];
    base_keys_[0][row] ^= filled_flag;
    base_keys_[1][column] ^= filled_flag;
    const Key key = std::min(
        apply_attacks(n_, parent[0], base_keys_[0], get_attacks(0, row, column), child[0]),
        apply_attacks(n_, parent[1], base_keys_[1], get_attacks(1, column, row), child[1]));
    if (key >> open_count_shift != 0) fill_line<IsRandomized>(depth + 1, key, work_fraction);
    base_keys_[0][row] ^= filled_flag;
    base_keys_[1][column] ^= filled_flag;
  }

  void record_solution() {
    ++result_.solution_count;
    if (!limits_.should_store_solutions) return;
    result_.columns.insert(result_.columns.end(), solution_.begin(), solution_.begin() + n_);
  }

  HWY_NOINLINE void defer_branch(int depth, int axis, int line, Mask untried,
                                 double work_fraction) {
    Board board(n_);
    for (int row = 0; row < n_; ++row) {
      const bool has_queen = (base_keys_[0][row] & filled_flag) != 0;
      board.close_squares(row, ~(has_queen ? make_bit(solution_[row]) : levels_[depth][0][row]));
      if (axis == 1 && (untried & make_bit(row)) == 0) board.close_squares(row, make_bit(line));
    }
    if (axis == 0) board.close_squares(line, ~untried);
    result_.remaining_branches.push_back({board, work_fraction});
  }

  std::array<LinesByAxis, max_line_count<Word>> levels_{};
  LinesByAxis base_keys_{};
  std::array<std::uint8_t, max_n> solution_{};
  int n_ = 0;
  Limits limits_;
  Result result_;
  const Subgrid* subgrid_;
  // Empty until a restart, because seeding takes as long as searching a small board.
  std::optional<std::mt19937_64> generator_;
};

template <class Word>
std::unique_ptr<FailFirstSearch> make_fail_first_search_for_word(const Subgrid* subgrid) {
  if (subgrid != nullptr) return std::make_unique<FailFirstOnTarget<Word, true>>(subgrid);
  return std::make_unique<FailFirstOnTarget<Word, false>>(nullptr);
}

std::unique_ptr<FailFirstSearch> make_fail_first_search_on_target(int n, const Subgrid* subgrid) {
  return n <= 32 ? make_fail_first_search_for_word<std::uint32_t>(subgrid)
                 : make_fail_first_search_for_word<std::uint64_t>(subgrid);
}

}  // namespace
}  // namespace nqueens::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::core {

std::unique_ptr<FailFirstSearch> make_fail_first_search(int n, Simd simd, const Subgrid* subgrid) {
  return NQUEENS_DISPATCH(make_fail_first_search_on_target, simd)(n, subgrid);
}

}  // namespace nqueens::core
#endif
