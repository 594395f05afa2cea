#include "parallel/sample/indexed_solutions.hpp"

#include <algorithm>
#include <bit>

#include "core/board/published.hpp"
#include "core/format_text.hpp"
#include "core/split/list/picker.hpp"
#include "parallel/count/split_count.hpp"
#include "parallel/list/listings.hpp"

namespace nqueens::parallel {
namespace {

using SolutionIndices = std::span<const core::Uint128>;

// Returns one SolutionRequest per element of `indices`, sorted by solution index. The request for
// `indices[i]` has the destination `columns + i * n`.
std::vector<core::SolutionRequest> make_sorted_solution_requests(SolutionIndices indices,
                                                                 std::uint8_t* columns, int n) {
  std::vector<core::SolutionRequest> solution_requests(indices.size());
  for (std::size_t index = 0; index < solution_requests.size(); ++index)
    solution_requests[index] = {indices[index], columns + index * n};
  std::ranges::sort(solution_requests, {}, &core::SolutionRequest::index);
  return solution_requests;
}

// A row set that contains at least one requested solution.
struct RowSetRequests {
  const RowSetCount* row_set;
  std::span<const core::SolutionRequest> solution_requests;
};

// Groups the sorted `solution_requests` by row set, and makes each index relative to the start of
// its row set. `row_set` points to the first element of the array of all row sets.
std::vector<RowSetRequests> group_requests_by_row_set(
    std::span<core::SolutionRequest> solution_requests, const RowSetCount* row_set) {
  std::vector<RowSetRequests> selections;
  core::Uint128 first_index = 0;
  for (; !solution_requests.empty(); ++row_set) {
    std::size_t request_count = 0;
    while (request_count < solution_requests.size() &&
           solution_requests[request_count].index - first_index < row_set->solution_count)
      solution_requests[request_count++].index -= first_index;
    if (request_count > 0) selections.push_back({row_set, solution_requests.first(request_count)});
    solution_requests = solution_requests.subspan(request_count);
    first_index += row_set->solution_count;
  }
  return selections;
}

// Writes the requested solutions of `selections`, whose row sets must all belong to one group of
// units, so that they share probes.
void extract_requested_solutions(std::span<const RowSetRequests> selections,
                                 const core::Units& units, core::Picker& picker,
                                 core::HalfFinder& finder, const Job& job) {
  const auto get_even_cell = [&](const RowSetRequests& selection) {
    return units[selection.row_set->unit].even_rows_cell;
  };
  for (const RowSetRequests& selection : selections)
    picker.register_row_set(get_even_cell(selection), selection.row_set->odd_rows_cell,
                            selection.solution_requests);
  const core::Unit first_unit = units[selections.front().row_set->unit];
  const core::CellRange even_cells{get_even_cell(selections.back()), first_unit.even_rows_cell + 1};
  constexpr double cached_tile_bytes = 2e6;
  for (const auto& columns : core::Picker::make_slice_pairs(first_unit.stratum)) {
    if (job.is_stop_requested()) return;
    finder.run_task(
        {&first_unit.stratum, columns, even_cells, first_unit.odd_rows_cells, cached_tile_bytes});
  }
  for (const RowSetRequests& selection : selections) {
    const core::Uint128 observed_count =
        picker.unregister_row_set(get_even_cell(selection), selection.row_set->odd_rows_cell);
    if (observed_count != selection.row_set->solution_count && !job.is_stop_requested())
      throw Mismatch(format_text(
          "MISMATCH: a row set of unit {} has {} solutions when listed, but {} when counted",
          selection.row_set->unit, observed_count, selection.row_set->solution_count));
  }
}

Solutions select_solutions_by_joins(const core::Board& board, const core::Units& units,
                                    const std::vector<RowSetCount>& row_sets,
                                    SolutionIndices indices, const Options& options) {
  const int n = board.get_board_size();
  // The halves omit given queens, so initialise each row of `columns` with its first open column.
  // The Picker overwrites the rows without a given queen.
  std::vector<std::uint8_t> columns(indices.size() * n);
  for (std::size_t index = 0; index < columns.size(); ++index)
    columns[index] = static_cast<std::uint8_t>(
        std::countr_zero(board.get_open_columns(static_cast<int>(index % n))));
  std::vector<core::SolutionRequest> solution_requests =
      make_sorted_solution_requests(indices, columns.data(), n);
  const std::vector<RowSetRequests> selections =
      group_requests_by_row_set(solution_requests, row_sets.data());

  Job job(options);
  const std::size_t max_task_size = job.get_thread_count() == 1
                                        ? selections.size()
                                        : selections.size() / 4 / job.get_thread_count() + 1;
  const auto get_unit_group = [&](const RowSetRequests& selection) {
    return units.get_group_start(selection.row_set->unit);
  };
  std::vector<std::span<const RowSetRequests>> tasks;
  for (const RowSetRequests& selection : selections) {
    if (tasks.empty() || tasks.back().size() == max_task_size ||
        get_unit_group(tasks.back()[0]) != get_unit_group(selection))
      tasks.emplace_back(&selection, 0);
    tasks.back() = {tasks.back().data(), &selection + 1};
  }
  std::atomic<std::size_t> next_task = 0;
  job.run_workers([&] {
    core::Picker picker;
    const auto finder = core::make_half_finder(options.simd, {}, job.get_stop_token(), picker);
    for (std::size_t task = next_task++; task < tasks.size() && !job.is_stop_requested();
         task = next_task++) {
      extract_requested_solutions(tasks[task], units, picker, *finder, job);
      job.advance_progress(static_cast<double>(tasks[task].size()) /
                           static_cast<double>(selections.size()));
    }
  });
  return Solutions(n, std::move(columns));
}

Solutions select_solutions_by_listing(core::CheckedRequest request, SolutionIndices indices,
                                      const Options& options) {
  request.options = options;
  std::vector<std::uint8_t> columns(indices.size() * request.problem.n);
  const std::vector<core::SolutionRequest> solution_requests =
      make_sorted_solution_requests(indices, columns.data(), request.problem.n);
  auto next_request = solution_requests.begin();
  core::Uint128 first_index = 0;
  list_sorted_solutions(request, {}, [&](const Solutions& batch, std::string_view /*bytes*/) {
    for (; next_request != solution_requests.end() &&
           next_request->index - first_index < batch.size();
         ++next_request)
      std::ranges::copy(batch[static_cast<std::size_t>(next_request->index - first_index)],
                        next_request->columns);
    first_index += batch.size();
    return next_request != solution_requests.end();
  });
  if (next_request != solution_requests.end())
    throw Mismatch(
        format_text("MISMATCH: the listing and the count disagree: solution index {} was "
                    "requested, but the listing has only {} solutions",
                    next_request->index, first_index));
  return Solutions(request.problem.n, std::move(columns));
}

}  // namespace

IndexedSolutions index_solutions_by_joins(const core::CheckedRequest& request) {
  Job job(request.options);
  SplitCount split(core::Units(request.board), request.options.simd);
  std::vector<RowSetCount> row_sets = split.count_row_sets(job);
  core::Uint128 size = 0;
  for (const RowSetCount& row_set : row_sets) size += row_set.solution_count;
  if (request.board.is_unconstrained())
    core::check_against_published_count(request.board.get_board_size(), false,
                                        core::convert_to_count(size));
  return {size, std::bind_front(select_solutions_by_joins, request.board, split.units,
                                std::move(row_sets))};
}

IndexedSolutions index_solutions_by_listing(const core::CheckedRequest& request,
                                            core::Uint128 size) {
  return {size, std::bind_front(select_solutions_by_listing, request)};
}

}  // namespace nqueens::parallel
