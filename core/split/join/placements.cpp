#include "core/split/join/placements.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace nqueens::core {
namespace {

// The maximum size of `placements_` for which a comparison sort is faster than a counting sort.
constexpr std::size_t max_comparison_sort_size = 12;

}  // namespace

SquareClass::SquareClass(const Stratum& stratum, Colour colour, Parity row_parity,
                         LineSet white_rows, CellRange range)
    : n(stratum.n),
      axis_parity(get_class_column_parity(colour, row_parity)),
      rows(stratum.list_rows(colour, row_parity, white_rows)) {
  for (int column = 0; column < get_line_count(n, axis_parity); ++column)
    column_keys[column] =
        (colour == stratum.heavy ? 1 : -1) * compute_moment(n, axis_parity, 1U << column);
  for (const int row : rows)
    open_squares.push_back(stratum.board.get_open_columns(row, axis_parity));
  cells.reserve(range.size());
  for (int cell = range.begin; cell < range.end; ++cell) {
    cells.push_back(
        stratum.board.columns[axis_parity].get_lines(colour, stratum.axes[axis_parity].sets[cell]));
  }
}

SquareClass::SquareClass(int board_size, Parity parity, std::vector<int> row_numbers,
                         std::span<const LineSet> column_sets)
    : n(board_size),
      axis_parity(parity),
      column_keys{1},
      rows(std::move(row_numbers)),
      open_squares(rows.size(), get_all_lines(n, parity)),
      cells(column_sets.begin(), column_sets.end()) {}

const std::vector<Placement>& PlacementLister::list_placements(const SquareClass& squares,
                                                               const std::stop_token& stop) {
  select_class(squares);
  return list_placements(Prefix{}, stop);
}

void PlacementLister::select_class(const SquareClass& squares) {
  open_squares_ = squares.open_squares;
  row_diagonals_.clear();
  for (const int row : squares.rows)
    row_diagonals_.push_back(get_first_diagonals(squares.n, row, squares.axis_parity));
  row_buffers_.resize(std::max(row_buffers_.size(), row_diagonals_.size()));
  cell_count_ = squares.cells.size();
  index_cells(squares);
}

const std::vector<Placement>& PlacementLister::list_placements(Prefix prefix,
                                                               const std::stop_token& stop) {
  Placement root{};
  for (int row = 0; row < prefix.row_count; ++row) {
    const LineSet queen = 1U << prefix.get_column(row);
    root.columns |= prefix.get_column(row) << 4 * row;
    root.rising |= std::rotl(queen, row_diagonals_[row].rising);
    root.falling |= std::rotl(queen, row_diagonals_[row].falling);
    root.cell |= queen;
  }
  stop_ = &stop;
  placements_.clear();
  if (cell_count_ > 0) extend_placements(prefix.row_count, {&root, 1});

  for (Placement& placement : placements_) placement.cell = cell_by_mask_[placement.cell];
  return sort_placements_by_cell();
}

const std::vector<Placement>& PlacementLister::sort_placements_by_cell() {
  if (placements_.size() <= max_comparison_sort_size) {
    std::ranges::sort(placements_, {}, &Placement::cell);
    return placements_;
  }
  // If `cell_count_` exceeds 4 times the number of placements, as for a long prefix, scanning one
  // counter per cell would dominate the time. A two-pass radix sort then needs fewer counters.
  const int bit_count = std::bit_width(cell_count_);
  if (placements_.size() * 4 < cell_count_) {
    sort_placements_by_digit(0, bit_count / 2);
    placements_.swap(sorted_placements_);
    sort_placements_by_digit(bit_count / 2, bit_count);
  } else {
    sort_placements_by_digit(0, bit_count);
  }
  return sorted_placements_;
}

// Sorts `placements_` into `sorted_placements_` by bits [`low_bit`, `high_bit`) of the cell, with a
// stable counting sort.
void PlacementLister::sort_placements_by_digit(int low_bit, int high_bit) {
  const std::uint32_t mask = (1U << high_bit) - 1;
  const auto get_digit = [=](const Placement& placement) {
    return (placement.cell & mask) >> low_bit;
  };
  digit_offsets_.assign((std::min<std::size_t>(mask, cell_count_) >> low_bit) + 1, 0);
  for (const Placement& placement : placements_) ++digit_offsets_[get_digit(placement)];
  std::exclusive_scan(digit_offsets_.begin(), digit_offsets_.end(), digit_offsets_.begin(), 0U);
  sorted_placements_.resize(placements_.size());
  for (const Placement& placement : placements_)
    sorted_placements_[digit_offsets_[get_digit(placement)]++] = placement;
}

// Fills `cell_by_mask_` and `extensions_` for the cells from `squares.first_requested_cell` on.
void PlacementLister::index_cells(const SquareClass& squares) {
  const std::size_t mask_count = get_all_lines(squares.n, squares.axis_parity) + 1;
  extensions_.assign(mask_count, 0);
  cell_by_mask_.resize(mask_count);
  std::vector<LineSet> pending_masks;
  for (std::size_t cell = squares.first_requested_cell; cell < squares.cells.size(); ++cell) {
    cell_by_mask_[pending_masks.emplace_back(squares.cells[cell])] =
        static_cast<std::uint16_t>(cell);
  }
  while (!pending_masks.empty()) {
    const LineSet set = pending_masks.back();
    pending_masks.pop_back();
    for (LineSet remaining_columns = set; remaining_columns != 0;
         remaining_columns &= remaining_columns - 1) {
      const LineSet column = remaining_columns & -remaining_columns;
      if (extensions_[set ^ column] == 0) pending_masks.push_back(set ^ column);
      extensions_[set ^ column] |= static_cast<std::uint16_t>(column);
    }
  }
}

// Appends to `placements_` all completions of `partial_placements`, which have queens in the rows
// before index `row`. During the search, Placement::cell holds the column mask instead of the cell
// index.
void PlacementLister::extend_placements(std::size_t row,
                                        std::span<const Placement> partial_placements) {
  if (row == row_diagonals_.size()) {
    placements_.append_range(partial_placements);
    return;
  }
  std::vector<Placement>& children = row_buffers_[row];
  children.resize(max_children);
  for (std::size_t batch_begin = 0;
       batch_begin < partial_placements.size() && !stop_->stop_requested();
       batch_begin += batch_size) {
    const auto parents = partial_placements.subspan(
        batch_begin, std::min(batch_size, partial_placements.size() - batch_begin));
    extend_placements(row + 1,
                      {children.data(), place_queens_in_row(row, parents, children.data())});
  }
}

// Writes to `children` every extension of `parents` by a queen in `row`, and returns their number.
// In each pass, every parent with a free square left uses its lowest one, so that no loop's trip
// count depends on a single parent.
std::size_t PlacementLister::place_queens_in_row(std::size_t row,
                                                 std::span<const Placement> parents,
                                                 Placement* children) const {
  constexpr int index_shift = 16;
  constexpr std::uint32_t square_mask = (1U << index_shift) - 1;
  const Diagonals row_diagonals = row_diagonals_[row];
  const LineSet open_squares = open_squares_[row];
  std::array<std::uint32_t, batch_size> worklist;
  std::size_t count = 0;
  for (std::uint32_t index = 0; index < parents.size(); ++index) {
    const Placement& parent = parents[index];
    worklist[index] = index << index_shift | (extensions_[parent.cell] & open_squares &
                                              ~(std::rotr(parent.rising, row_diagonals.rising) |
                                                std::rotr(parent.falling, row_diagonals.falling)));
  }
  for (std::size_t index = 0; index < parents.size(); ++index) {
    const std::uint32_t entry = worklist[index];
    worklist[count] = entry;
    count += (entry & square_mask) != 0 ? 1 : 0;
  }

  Placement* output = children;
  while (count > 0) {
    std::size_t remaining_count = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const std::uint32_t entry = worklist[index];
      const Placement parent = parents[entry >> index_shift];
      const LineSet queen = entry & -entry;
      const auto column = static_cast<std::uint64_t>(std::countr_zero(queen));
      *output++ = {parent.columns | column << 4 * row,
                   parent.rising | std::rotl(queen, row_diagonals.rising),
                   parent.falling | std::rotl(queen, row_diagonals.falling), parent.cell | queen};
      worklist[remaining_count] = entry ^ queen;
      remaining_count += (entry & square_mask) != queen ? 1 : 0;
    }
    count = remaining_count;
  }
  return output - children;
}

}  // namespace nqueens::core
