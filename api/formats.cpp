#include <cmath>
#include <numeric>

#include "api/document.hpp"
#include "api/expected_time.hpp"
#include "api/output_size.hpp"
#include "api/request.hpp"
#include "api/search/searches.hpp"
#include "api/time_limit.hpp"
#include "core/board/constraints.hpp"
#include "core/invalid_argument.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens {
namespace {

using api::Document;
using api::Operation;

// Returns the value for Document::first_solution_prefix. Shards without a header are meant to be
// concatenated, so only the first solution of the whole list loses its separator. The result is the
// prefix that identifies that solution, or std::nullopt if this shard must keep all separators.
std::optional<std::string> get_first_solution_prefix(core::CheckedRequest request,
                                                     const io::Encoding& encoding) {
  Problem& full_problem = request.problem;
  const int shard_index = std::exchange(full_problem.shard, {}).value_or(Shard{}).index;
  if (shard_index == 0 || !encoding.header.empty() || encoding.separator_size == 0 ||
      full_problem.limit == 0 || full_problem.skip != 0)
    return "";
  if (full_problem.any_order) return std::nullopt;
  full_problem.limit = 1;
  request.options.progress = nullptr;
  std::string prefix;
  api::list_solutions(request, encoding.encode_batch,
                      [&](const Solutions& /*encoded_solution*/, std::string_view bytes) {
                        prefix = bytes;
                        return true;
                      });
  return prefix;
}

std::uint64_t write_batches(core::CheckedRequest& request, Document& document,
                            std::size_t chunk_size) {
  // All permutations have the same encoded size, so encode `diagonal` to measure that size.
  std::vector<std::uint8_t> diagonal(request.problem.n);
  std::ranges::iota(diagonal, 0);
  std::string encoded_solution;
  document.encoding.encode_batch(Solutions(request.problem.n, std::move(diagonal)),
                                 encoded_solution);
  request.encoded_size = encoded_solution.size();
  const std::size_t max_chunk_bytes =
      chunk_size == 0 ? SIZE_MAX / 2
                      : std::max<std::size_t>(1, chunk_size / encoded_solution.size()) *
                            encoded_solution.size();
  return api::list_solutions(request, document.encoding.encode_batch,
                             [&](const auto& /*batch*/, auto bytes) {
                               for (std::size_t offset = 0;
                                    offset < bytes.size() && !request.options.stop.stop_requested();
                                    offset += max_chunk_bytes)
                                 document.add_encoded_bytes(bytes.substr(offset, max_chunk_bytes));
                               return true;
                             });
}

std::uint64_t compute_list_length(const core::CheckedRequest& original_request) {
  api::report_time_estimate(original_request, Operation::list);
  parallel::Job job(original_request.options);
  core::CheckedRequest request = original_request;
  request.options = job.make_stage_options();
  Problem& problem = request.problem;
  if (problem.shard) return api::count_solutions_by_listing(request).low();
  const std::uint64_t limit = std::exchange(problem.limit, core::get_list_end(problem));
  const Count skip = std::exchange(problem.skip, 0);
  if (limit == 0) return 0;
  // With Engine::split, an unordered listing reaches `limit` solutions sooner than count() returns,
  // unless fail-first search finds them in less time than the joins need for their first solution.
  // That holds below `min_join_limit`, measured for n from 22 to 30. A fundamental solution costs
  // fail-first search eight solutions.
  const double min_join_limit = std::exp2(problem.n / 1.5) / (problem.unique ? 8 : 1);
  problem.any_order = skip == 0 && static_cast<double>(limit) >= min_join_limit &&
                      limit != no_limit && request.engine == Engine::split;
  if (problem.any_order)
    return api::count_solutions_by_listing(
               api::validate_request(Operation::list, problem, request.options))
        .low();
  const Count total = count(problem, request.options);
  return total > skip ? std::min<Count>(total - skip, limit).low() : 0;
}

void add_boards(const Boards& boards, std::size_t board_count, Document& document) {
  std::vector<int> columns(boards.n());
  for (std::size_t board_index = 0; board_index < board_count; ++board_index) {
    for (int row = 0; row < boards.n(); ++row) columns[row] = boards.column(board_index, row);
    document.add_board(columns);
  }
}

}  // namespace

std::uint64_t write_solutions(const Problem& problem, const Listing& listing, const Sink& sink,
                              const Options& options) {
  return api::execute_request(
      Operation::list, problem, options, [&](core::CheckedRequest& request) {
        request.problem.limit = std::min(problem.limit, listing.limit);
        Document document(problem, listing, sink, request.options, request.problem.any_order);
        api::check_list_size(request, listing);
        document.first_solution_prefix = get_first_solution_prefix(request, document.encoding);
        if (document.encoding.make_header) document.board_count = compute_list_length(request);
        // Image formats and boards with n > max_n are encoded one board at a time, because an
        // encoded batch would exceed the listing's memory limit.
        const auto add_board = [&](std::span<const int> columns) {
          document.add_board(columns);
          return true;
        };
        return document.finish_output(document.supports_batches()
                                          ? write_batches(request, document, listing.piece_size)
                                          : api::list_solution_columns(request, add_board));
      });
}

std::uint64_t write_solutions(const Boards& boards, const Listing& listing, const Sink& sink,
                              const Options& options) {
  const std::size_t board_count = std::min<std::uint64_t>(boards.size(), listing.limit);
  for (std::size_t board_index = 0; board_index < board_count; ++board_index) {
    for (int row = 0; row < boards.n(); ++row) {
      if (const int column = boards.column(board_index, row); column < 0 || column >= boards.n())
        throw_invalid_argument("column index {} is out of range; the index must be from 0 to {}",
                               column, boards.n() - 1);
    }
  }
  const api::TimeLimit time_limit(options);
  const Problem problem{.n = boards.n()};
  Document document(problem, listing, sink, time_limit.options, true);
  document.board_count = board_count;
  time_limit.run_with_timeout([&] { add_boards(boards, board_count, document); });
  return time_limit.run_with_timeout([&] { return document.finish_output(board_count); });
}

bool write_sample(const Problem& problem, const Sampling& sampling, const Listing& listing,
                  const Sink& sink, const Options& options) {
  return api::execute_request(
      Operation::sample, problem, options, [&](const core::CheckedRequest& request) {
        if (listing.format == Format::svg && sampling.count > io::max_svg_boards)
          throw_invalid_argument("the sample count must be at most {} with the format svg, not {}",
                                 io::max_svg_boards, sampling.count);
        Document document(problem, listing, sink, request.options, true);
        api::check_output_size(problem.n, static_cast<double>(sampling.count), listing);
        document.board_count = sampling.count;
        const auto add_batch = [&](const Solutions& batch) {
          add_boards(batch, batch.size(), document);
        };
        if (!api::sample_solutions(request, sampling, add_batch)) return false;
        document.finish_output(sampling.count);
        return true;
      });
}

bool write_one_solution(const Problem& problem, const Listing& listing, const Sink& sink,
                        const Options& options) {
  return api::execute_request(
      Operation::find, problem, options, [&](const core::CheckedRequest& request) {
        Document document(problem, listing, sink, request.options, false);
        const std::optional<std::vector<int>> columns = api::find_solution(request).columns;
        if (!columns) return false;
        document.board_count = 1;
        document.add_board(*columns);
        document.finish_output(1);
        return true;
      });
}

}  // namespace nqueens
