#pragma once

// The HalfSink for samples, which finds the solutions with given indices in their row sets.

#include <map>
#include <span>
#include <utility>

#include "core/split/list/half_finder.hpp"
#include "core/uint128.hpp"

namespace nqueens::core {

/// A requested solution. `index` is its index among the solutions of a row set and their images.
struct SolutionRequest {
  Uint128 index;
  /// The output buffer for the solution's n columns.
  std::uint8_t* columns;
};

/// Numbers the solutions of a row set by task, then by term, light half, heavy half and image, with
/// halves in the order of plain backtracking. The numbering does not depend on the order in which
/// the joins find the halves, and is therefore the same on every SIMD target.
class Picker final : public HalfSink {
 public:
  /// Returns the column slices in which every row set must be joined, in this order, for the
  /// numbering to be reproducible.
  static std::vector<std::array<CellRange, 2>> make_slice_pairs(const Stratum& stratum);

  /// Registers `requests` for the row set (`even_rows`, `odd_rows`). `requests` must be sorted by
  /// `index`, and stay valid until unregister_row_set().
  void register_row_set(int even_rows, int odd_rows, std::span<const SolutionRequest> requests) {
    row_set_states_[{even_rows, odd_rows}] = {requests};
  }

  /// Unregisters a row set, and returns the number of solutions counted in it, with their images.
  Uint128 unregister_row_set(int even_rows, int odd_rows);

  bool should_join_row_set(const ListedRowSet& row_set) override {
    return row_set_states_.contains({row_set.even_rows, row_set.odd_rows});
  }
  void set_term_reflections(const std::vector<Reflections>& reflections) override;
  void begin_heavy_join(const ListedRowSet& /*row_set*/, JoinedChunks /*heavy*/) override {}
  void add_heavy_halves(const Halves& halves) override;
  /// Returns true at most once for a row set, so that each light half is counted once.
  bool should_join_light_colour() override {
    return has_heavy_halves_ && !std::exchange(has_light_halves_, true);
  }
  void add_light_halves(const Halves& halves) override;
  void end_row_set(const ListedRowSet& row_set) override;

 private:
  struct RowSetState {
    /// The requests whose solutions are not yet written.
    std::span<const SolutionRequest> requests;
    /// The number of solutions in the terms processed so far.
    Uint128 solution_count = 0;
  };

  std::map<std::pair<int, int>, RowSetState> row_set_states_;
  /// `reflections_`, `heavy_counts_` and `light_counts_` are indexed by term.
  std::vector<Reflections> reflections_;
  std::vector<std::uint64_t> heavy_counts_;
  std::vector<std::uint32_t> light_counts_;
  bool has_heavy_halves_ = false;
  bool has_light_halves_ = false;
};

}  // namespace nqueens::core
