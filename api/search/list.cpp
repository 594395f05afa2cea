#include "api/argument_checks.hpp"
#include "api/expected_time.hpp"
#include "api/request.hpp"
#include "api/search/searches.hpp"
#include "core/board/constraints.hpp"
#include "core/dfs/kth_solution.hpp"
#include "core/expected_time.hpp"
#include "core/invalid_argument.hpp"
#include "nqueens/heatmap.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens {
namespace {

using api::Operation;
using core::CheckedRequest;

void skip_solutions(CheckedRequest& request, std::uint64_t max_visited) {
  const Problem& problem = request.problem;
  if (problem.skip <= max_visited || !core::is_unfiltered(problem) || request.large_board ||
      request.trial)
    return;
  if (request.options.progress) {
    const Engine count_engine =
        api::validate_request(Operation::count, core::make_problem(request.board), {}).engine;
    api::report_time_estimate(
        request.options,
        core::estimate_engine_seconds(request.board, count_engine, Operation::heatmap) *
            api::estimate_solution_fraction(request.board, false, problem.skip.to_double()));
  }
  parallel::Job job(request.options);
  const auto count_branch = [&](const Problem& branch) {
    return count(branch, job.make_stage_options());
  };
  const auto count_solutions_by_square = [&](const Problem& board) {
    return heatmap(board, job.make_stage_options()).counts;
  };
  core::skip_solutions_by_counting(request, {count_branch, count_solutions_by_square}, max_visited);
}

// Lists the solutions of `request.board`, which for n > max_n is the subgrid of the free lines.
std::uint64_t list_board_solutions(CheckedRequest& request, const Encoder& encode,
                                   const parallel::BatchConsumer& consume,
                                   std::uint64_t max_visited) {
  skip_solutions(request, max_visited);
  const std::uint64_t limit = request.problem.limit;
  std::uint64_t consumed_count = 0;
  const auto consume_batch_up_to_limit = [&](const Solutions& batch, std::string_view bytes) {
    const std::size_t accepted_count =
        std::min<std::uint64_t>(batch.size(), limit - consumed_count);
    consumed_count += accepted_count;
    if (accepted_count == batch.size()) return consume(batch, bytes) && consumed_count < limit;
    const Solutions truncated_batch(batch.n(), {batch[0].data(), batch[accepted_count].data()});
    std::string truncated_bytes;
    if (encode) encode(truncated_batch, truncated_bytes);
    consume(truncated_batch, truncated_bytes);
    return false;
  };
  if (limit == 0) return 0;
  api::report_time_estimate(request, Operation::list);
  std::mutex mutex;
  bool should_continue = true;
  const BlockVisitor visit = [&, bytes = std::string()](const Solutions& block) mutable {
    if (encode) encode(block, bytes);
    const std::scoped_lock lock(mutex);
    // The exchange leaves `should_continue` false if `consume` throws.
    if (!std::exchange(should_continue, false)) return false;
    should_continue = consume_batch_up_to_limit(block, bytes);
    return should_continue;
  };
  if (request.problem.any_order) {
    parallel::list_unsorted_solutions(request, [&] { return BlockVisitor(visit); });
  } else {
    parallel::list_sorted_solutions(request, encode, consume_batch_up_to_limit);
  }
  return consumed_count;
}

// Calls `visit` for each solution in `batch`. Returns false if `visit` returns false or `stop` is
// requested. Checks `stop` before each solution, so that cancellation waits for at most one call of
// `visit`.
bool visit_solutions(const Solutions& batch, const std::stop_token& stop, const auto& visit) {
  return std::all_of(batch.begin(), batch.end(),
                     [&](Solution solution) { return !stop.stop_requested() && visit(solution); });
}

}  // namespace

std::uint64_t api::list_solutions(CheckedRequest request, const Encoder& encode,
                                  const parallel::BatchConsumer& consume,
                                  std::uint64_t max_visited) {
  if (!request.large_board) return list_board_solutions(request, encode, consume, max_visited);
  const int n = request.problem.n;
  if (n > max_byte_n)
    throw_invalid_argument(
        "n = {} exceeds {}, so a column index does not fit in a byte; use the int overload, or "
        "write the solutions to a stream",
        n, max_byte_n);
  return list_solution_columns(std::move(request), [&](std::span<const int> columns) {
    const Solutions single_solution(n, {columns.begin(), columns.end()});
    std::string bytes;
    if (encode) encode(single_solution, bytes);
    return consume(single_solution, bytes);
  });
}

std::uint64_t api::list_solution_columns(CheckedRequest request,
                                         const std::function<bool(std::span<const int>)>& consume) {
  const auto consume_batch = [&](const Solutions& batch, std::string_view /*bytes*/) {
    return visit_solutions(batch, request.options.stop, [&](Solution solution) {
      return consume(request.large_board ? request.large_board->make_solution(solution)
                                         : std::vector<int>(solution.begin(), solution.end()));
    });
  };
  return list_board_solutions(request, {}, consume_batch, 1 << 16);
}

bool for_each(const Problem& problem, const std::function<bool(Solution)>& visit,
              const Options& options) {
  api::check_callback(visit, "for_each: the visitor must be a non-empty function");
  return api::execute_request(
      Operation::list, problem, options, [&](const CheckedRequest& request) {
        bool should_continue = true;
        api::list_solutions(request, {}, [&](const Solutions& batch, std::string_view /*bytes*/) {
          should_continue = visit_solutions(batch, request.options.stop, visit);
          return should_continue;
        });
        return should_continue;
      });
}

bool for_each(const Problem& problem, const ColumnsVisitor& visitor, const Options& options) {
  api::check_callback(visitor.visit, "for_each: the visitor must be a non-empty function");
  return api::execute_request(Operation::list, problem, options,
                              [&](const CheckedRequest& request) {
                                bool should_continue = true;
                                api::list_solution_columns(request, [&](auto columns) {
                                  should_continue = visitor.visit(columns);
                                  return should_continue;
                                });
                                return should_continue;
                              });
}

bool for_each_block(const Problem& problem, const MakeBlockVisitor& make_visitor,
                    const Options& options) {
  api::check_callback(make_visitor, "for_each_block: make_visitor must be a non-empty function");
  const auto make_checked_visitor = [&] {
    BlockVisitor visit = make_visitor();
    api::check_callback(visit, "for_each_block: make_visitor returned an empty visitor");
    return visit;
  };
  Problem unsorted_problem = problem;
  unsorted_problem.any_order |= problem.shard || problem.limit == no_limit;
  return api::execute_request(
      Operation::list, unsorted_problem, options, [&](const CheckedRequest& request) {
        if (problem.skip == 0 && problem.limit == no_limit && !request.large_board) {
          api::report_time_estimate(request, Operation::list);
          return parallel::list_unsorted_solutions(request, make_checked_visitor);
        }
        bool should_continue = true;
        const BlockVisitor visit = make_checked_visitor();
        api::list_solutions(request, {}, [&](auto& block, auto /*bytes*/) {
          should_continue = visit(block);
          return should_continue;
        });
        return should_continue;
      });
}

std::uint64_t stream(const Problem& problem, const Encoder& encode, const Sink& sink,
                     std::uint64_t limit, const Options& options) {
  api::check_callback(encode && sink,
                      "stream: the encoder and the sink must be non-empty functions");
  const auto encode_batch = [&](const Solutions& batch, std::string& bytes) {
    bytes.clear();
    encode(batch, bytes);
  };
  return api::execute_request(Operation::list, problem, options, [&](CheckedRequest& request) {
    request.problem.limit = std::min(problem.limit, limit);
    const auto write_bytes = [&](const auto& /*batch*/, auto bytes) {
      sink(bytes);
      return true;
    };
    return api::list_solutions(request, encode_batch, write_bytes);
  });
}

}  // namespace nqueens
