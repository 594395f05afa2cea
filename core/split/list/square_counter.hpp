#pragma once

#include <vector>

#include "core/split/list/half_finder.hpp"
#include "core/uint128.hpp"

namespace nqueens::core {

/// The HalfSink for heat maps. The number of solutions that contain a half is the number of halves
/// of the other colour in its term. That number is added to the counters of the half's two
/// placements, and close_list() adds each placement's counter to its squares once.
class SquareCounter final : public HalfSink {
 public:
  explicit SquareCounter(int n) : n_(n), square_counts_(static_cast<std::size_t>(n) * n) {}

  /// Returns the count for each square, row-major; valid after finish_tasks(). A solution adds its
  /// number of images to its own squares, and nothing to the squares of those images.
  [[nodiscard]] const std::vector<Uint128>& get_square_counts() const { return square_counts_; }
  /// Returns the number of solutions, including images. It is up to date after each task.
  [[nodiscard]] Uint128 get_solution_count() const { return solution_count_; }

  void set_term_reflections(const std::vector<Reflections>& reflections) override;
  void open_list(ClassList& list) override { list.solution_counts.assign(list.bytes.size(), 0); }
  void close_list(ClassList& list) override;
  void begin_heavy_join(const ListedRowSet& row_set, JoinedChunks heavy) override;
  void add_heavy_halves(const Halves& halves) override;
  bool should_join_light_colour() override { return heavy_count_ > 0; }
  void add_light_halves(const Halves& halves) override;
  void end_heavy_join() override;

 private:
  struct HalfCounts {
    std::uint32_t heavy;
    std::uint32_t light;
  };
  struct HeavyHalf {
    Half half;
    std::uint32_t term;
  };

  int n_;
  std::vector<Uint128> square_counts_;
  Uint128 solution_count_ = 0;

  /// Indexed by term. A term has 2^(`column_shifts_[term]` + `row_shift_`) images.
  std::vector<std::uint8_t> column_shifts_;
  std::vector<HalfCounts> counts_;
  int row_shift_ = 0;
  JoinedChunks heavy_;
  std::vector<HeavyHalf> heavy_halves_;
  std::size_t heavy_count_ = 0;
};

}  // namespace nqueens::core
