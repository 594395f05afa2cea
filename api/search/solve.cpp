// The library's functions that return every solution at once.

#include <memory>

#include "api/request.hpp"
#include "api/search/searches.hpp"
#include "api/short_calls.hpp"
#include "core/board/constraints.hpp"
#include "core/format_text.hpp"
#include "os/system.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens {
namespace {

void check_result_size(const Problem& problem, double bytes, std::uint64_t limit) {
  if (bytes <= static_cast<double>(limit)) return;
  throw std::length_error(
      format_text("the solutions for n = {} need at least {:.3g} bytes, and the memory limit is {} "
                  "bytes; stream the solutions with for_each instead",
                  problem.n, bytes, limit));
}

// Returns the number of solutions. Throws std::length_error if, at `bytes_per_solution` bytes per
// solution, they exceed the memory limit.
std::size_t count_solutions_within_memory_limit(const Problem& problem, double bytes_per_solution,
                                                const Options& options) {
  const std::uint64_t limit = api::get_result_memory_limit(options);
  parallel::Job job(options);
  // The lower bound `min_count` rejects an oversized result without an exact count, which could
  // take hours. Every known ratio Q(n) / Q(n - 1) for n >= 14 exceeds n / 3, and the ratio tends to
  // 0.39 n (Simkin, 2021).
  Problem full_problem{.n = std::min(problem.n, 13), .unique = problem.unique};
  double min_count =
      full_problem.n < problem.n ? count(full_problem, job.make_stage_options()).to_double() : 0;
  while (full_problem.n < problem.n) {
    ++full_problem.n;
    min_count *= full_problem.n / 3.0;
  }
  check_result_size(full_problem, min_count * bytes_per_solution, limit);
  const Count total = count(full_problem, job.make_stage_options());
  check_result_size(full_problem, total.to_double() * bytes_per_solution, limit);
  return total.to_uint64();
}

// Reserves `size` bytes, in huge pages where they fit, which take fewer page faults to fill.
void reserve_huge_pages(std::vector<std::uint8_t>& columns, std::size_t size) {
  constexpr std::size_t huge_page_bytes = 2 << 20;
  columns.reserve(size);
  if (void* start = columns.data(); std::align(huge_page_bytes, huge_page_bytes, start, size))
    os::advise_huge_pages(start, size - size % huge_page_bytes);
}

Solutions collect_all_solutions(core::CheckedRequest& request) {
  const Problem& problem = request.problem;
  // Compute `total` in advance only for the complete list of an empty board, for which counting is
  // much faster than listing. Without a memory limit, a finished trial search makes it redundant.
  std::optional<std::size_t> total;
  if (!problem.shard && !problem.symmetry && problem.skip == 0 && problem.limit == no_limit &&
      !core::is_constrained(problem) && (!request.trial || request.options.memory_limit != 0))
    total = count_solutions_within_memory_limit(problem, problem.n, request.options);
  std::uint64_t limit = api::get_result_memory_limit(request.options, request.trial.has_value());
  if (std::uint64_t& budget = request.options.memory_limit; budget != 0) {
    // If `total` is unknown, a quarter of Options::memory_limit is reserved for list_solutions().
    limit = total ? *total * problem.n : budget - budget / 4;
    budget = std::max(least_listing_memory, budget - limit);
  }
  std::vector<std::uint8_t> columns;
  if (total) reserve_huge_pages(columns, *total * problem.n);
  api::list_solutions(request, {}, [&](const Solutions& batch, std::string_view /*bytes*/) {
    const std::size_t size = columns.size() + batch.columns().size();
    if (!total) check_result_size(problem, static_cast<double>(size), limit);
    // Reallocation holds the old and new buffers at once, so reserve all `limit` bytes as soon as
    // `size` exceeds `limit` / 4.
    if (size > columns.capacity()) columns.reserve(size > limit / 4 ? limit : 2 * size);
    columns.append_range(batch.columns());
    return true;
  });
  if (total && columns.size() != *total * problem.n)
    throw Mismatch(format_text("MISMATCH: the listing has {} solutions, but the count is {}",
                               columns.size() / problem.n, *total));
  return Solutions(problem.n, std::move(columns));
}

}  // namespace

Solutions solve(const Problem& problem, const Options& options) {
  return api::execute_search(api::Operation::list, problem, options, collect_all_solutions);
}

std::optional<Solutions> api::try_solve(const Problem& problem, const Options& options) {
  return try_search(Operation::list, problem, options, collect_all_solutions);
}

std::vector<std::vector<std::string>> solve_n_queens(int n) {
  using Rows = std::vector<std::string>;
  const Problem problem{.n = n};
  const std::size_t board_size = core::validate_board_size(n);
  constexpr std::size_t heap_overhead = 16;
  const std::size_t row_heap_bytes =
      board_size > std::string().capacity() ? board_size + heap_overhead : 0;
  const std::size_t board_bytes =
      sizeof(Rows) + heap_overhead + board_size * (sizeof(std::string) + row_heap_bytes);

  std::vector<Rows> boards;
  boards.reserve(
      count_solutions_within_memory_limit(problem, static_cast<double>(board_bytes), {}));
  for_each(problem, [&](Solution solution) {
    Rows& rows = boards.emplace_back(board_size, std::string(board_size, '.'));
    for (std::size_t row = 0; row < board_size; ++row) rows[row][solution[row]] = 'Q';
  });
  return boards;
}

}  // namespace nqueens
