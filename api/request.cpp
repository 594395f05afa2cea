#include "api/request.hpp"

#include <array>

#include "api/argument_checks.hpp"
#include "api/engine_choice.hpp"
#include "api/search_limit.hpp"
#include "core/board/constraints.hpp"
#include "core/engines.hpp"
#include "core/invalid_argument.hpp"
#include "core/join_text.hpp"
#include "core/large/large_board.hpp"
#include "core/split/units/lines.hpp"
#include "nqueens/estimate.hpp"
#include "parallel/count/processors.hpp"
#include "parallel/runtime/clock.hpp"

namespace nqueens::api {
namespace {

namespace field {
constexpr unsigned unique = 1, symmetry = 2, row_set = 4, shard = 8, skip = 16, limit = 32,
                   any_order = 64, seed = 128, journal = 256, engine = 512, constraints = 1024,
                   check = 2048, cuda = 4096, extra_shards = 8192, unsplit_symmetry = 16384;
/// The fields that select a subset of the solutions.
constexpr unsigned subset = unique | symmetry | unsplit_symmetry | row_set | shard;
/// The fields that every Operation accepts. Operations that compute no total ignore `check`.
constexpr unsigned always_accepted = constraints | check;

/// Indexed by Operation: its name in error messages, and the mask of the fields that it accepts.
constexpr auto accepted_by_operation = std::to_array<std::pair<std::string_view, unsigned>>(
    {{"a count", subset | limit | journal | engine | cuda | extra_shards},
     {"a list", subset | skip | limit | any_order | engine},
     {"find", subset | seed | engine},
     {"a sample", subset},
     {"a heat map", subset | engine},
     {"an estimate", row_set},
     {"a verification", unique | symmetry | unsplit_symmetry | row_set},
     {"a projection", unique | symmetry | row_set | shard | journal | engine | cuda | extra_shards},
     {"a count by MPI",
      unique | symmetry | row_set | shard | journal | engine | limit | cuda | extra_shards}});

/// A conflict: no field in the mask `first_mask` may be combined with a field in the mask
/// `second_mask`.
struct Conflict {
  unsigned first_mask;
  unsigned second_mask;
  std::string_view reason;
  bool is_count_only = true;
};

constexpr auto conflicts = std::to_array<Conflict>(
    {{unique, constraints | row_set, "the symmetries would be broken", false},
     {seed, engine, "a seed selects local search", false},
     {unique | check, shard, "it requires the total of all shards, which merge computes"},
     {check, constraints | row_set | symmetry,
      "the check applies only to the total of an empty board"},
     {journal | extra_shards, unsplit_symmetry, "that search has no units"},
     {cuda, symmetry, "that search runs only on the CPU"}});
}  // namespace field

bool is_count_operation(Operation operation) {
  return operation == Operation::count || operation == Operation::projection ||
         operation == Operation::mpi_count;
}

struct FieldState {
  unsigned mask;
  std::string_view name;
  bool is_set;
};

// Rejects unsupported and conflicting fields. Returns the mask of the fields that are set.
unsigned check_field_combination(Operation operation, const Problem& problem,
                                 const Options& options) {
  const auto field_states = std::to_array<FieldState>(
      {{field::unique, "unique", problem.unique},
       {field::symmetry, "a symmetry", problem.symmetry.has_value()},
       {field::unsplit_symmetry, "a quarter turn, or a symmetry with constraints",
        problem.symmetry && !core::has_half_turn_units(problem)},
       {field::row_set, "a row set", problem.row_set.has_value()},
       {field::shard, "a shard", problem.shard.has_value()},
       {field::extra_shards, "several shards", !problem.extra_shards.empty()},
       {field::skip, "a skip", problem.skip != 0},
       {field::limit, "a limit", problem.limit != no_limit},
       {field::any_order, "any order", problem.any_order},
       {field::seed, "the seed of find", problem.seed.has_value()},
       {field::journal, "a journal", options.journal || !options.done.empty()},
       {field::engine, "a choice of engine", options.engine != Engine::automatic},
       {field::constraints, "given queens or blocked squares", core::is_constrained(problem)},
       {field::check, "a check modulo 8", options.check},
       {field::cuda, "a CUDA device", options.device.kind == Device::Kind::cuda}});
  unsigned set_fields = 0;
  for (const FieldState& state : field_states) set_fields |= state.is_set ? state.mask : 0;
  const auto get_field_name = [&](unsigned fields) {
    return std::ranges::find_if(field_states,
                                [&](auto state) { return (state.mask & fields) != 0; })
        ->name;
  };
  const auto [operation_name, accepted_fields] =
      field::accepted_by_operation[static_cast<int>(operation)];
  if (const unsigned unsupported_fields = set_fields & ~(accepted_fields | field::always_accepted);
      unsupported_fields != 0)
    throw_invalid_argument("{} does not support {}", operation_name,
                           get_field_name(unsupported_fields));
  for (const auto& [first_mask, second_mask, reason, is_count_only] : field::conflicts) {
    if ((set_fields & first_mask) != 0 && (set_fields & second_mask) != 0 &&
        (is_count_operation(operation) || !is_count_only))
      throw_invalid_argument("{} cannot be combined with {}: {}",
                             get_field_name(set_fields & first_mask),
                             get_field_name(set_fields & second_mask), reason);
  }
  if ((~set_fields & (field::skip | field::shard | field::any_order)) == 0)
    throw_invalid_argument(
        "skip cannot be combined with both shard and any_order: the order of the solutions in the "
        "shard is unspecified");
  return set_fields;
}

void check_problem_values(Operation operation, const Problem& problem) {
  if (!problem.shard && !problem.extra_shards.empty())
    throw_invalid_argument("extra_shards has size {}, but must be empty if shard is not set",
                           problem.extra_shards.size());
  check_shard(problem.shard.value_or(Shard{}), problem.extra_shards);
  if (problem.symmetry) static_cast<void>(name(*problem.symmetry));
  if (is_count_operation(operation) && problem.limit == 0)
    throw_invalid_argument("the limit of a count must be at least 1, not 0");
  if (!problem.row_set) return;
  if (problem.n == 0) throw_invalid_argument("n must be from 1 to {} with a row set, not 0", max_n);
  core::validate_board_size(problem.n, max_n, " with a row set");
  if ((*problem.row_set & ~core::make_low_mask(problem.n)) != 0)
    throw_invalid_argument("the row set {:x} has a row index that is out of range for n = {}",
                           *problem.row_set, problem.n);
}

// Returns whether `operation` needs an exhaustive search engine. Otherwise `problem.n` may exceed
// max_n, and this function validates `problem.n`, `problem.queens` and `problem.blocked`.
bool needs_engine(Operation operation, const Problem& problem, Engine engine) {
  const bool is_direct_find = operation == Operation::find && !problem.symmetry && !problem.shard &&
                              (engine == Engine::automatic || engine == Engine::fail_first);
  if (operation == Operation::estimate) {
    core::validate_board_size(problem.n, max_estimate_n, " for an estimate");
  } else if (operation == Operation::verify) {
    if (problem.n == 0) return false;
    core::validate_board_size(problem.n, max_huge_n, ", or 0");
  } else if (!is_direct_find) {
    return true;
  } else if (core::is_constrained(problem) || engine == Engine::fail_first) {
    core::validate_board_size(problem.n, max_constrained_n,
                              " with given queens or blocked squares, or for fail-first");
  } else {
    core::validate_board_size(problem.n, max_huge_n);
  }
  core::check_squares(problem);
  return false;
}

void set_large_board(CheckedRequest& request) {
  Problem& problem = request.problem;
  core::validate_board_size(problem.n, max_constrained_n, " with given queens or blocked squares");
  request.large_board = std::make_shared<const core::LargeBoard>(problem);
  if (request.large_board->get_free_row_count() > max_n)
    throw_invalid_argument(
        "n = {2} exceeds {0}, so the number of rows without a given queen must be at most {0}, not "
        "{1}",
        max_n, request.large_board->get_free_row_count(), problem.n);
  if (problem.shard || problem.symmetry)
    throw_invalid_argument("a shard or a symmetry requires n <= {}, but n is {}", max_n, problem.n);
  request.board = request.large_board->make_subgrid_board();
  request.subgrid = std::make_shared<const core::Subgrid>(request.large_board->get_free_lines());
}

// Validates the arguments and returns them with the board, but without an engine.
CheckedRequest make_request(Operation operation, Problem problem, const Options& options) {
  const unsigned set_fields = check_field_combination(operation, problem, options);
  check_options(options);
  check_problem_values(operation, problem);
  const bool is_row_set_sum =
      operation == Operation::count && problem.n <= core::max_split_n &&
      (set_fields & ~(field::engine | field::limit | field::cuda)) == field::row_set &&
      (options.engine == Engine::automatic || core::is_split_engine(options.engine));
  if (!is_row_set_sum) core::block_row_set(problem);

  CheckedRequest request{std::move(problem), options, Engine::automatic};
  if (!needs_engine(operation, request.problem, options.engine)) return request;
  if (request.problem.n > max_n && core::is_constrained(request.problem) &&
      (is_count_operation(operation) || operation == Operation::list)) {
    set_large_board(request);
  } else {
    request.board = core::make_board(request.problem);
  }
  // A sorted list is a valid result for `any_order`, so `is_any_order` is cleared where only a
  // sorted listing is implemented. It is set for a heat map, which does not depend on the order.
  bool& is_any_order = request.problem.any_order;
  is_any_order = (is_any_order || (operation == Operation::heatmap && !request.problem.shard)) &&
                 (set_fields & (field::skip | field::symmetry)) == 0 && !request.large_board;
  return request;
}

// Returns whether `request` leaves the choice of the algorithm to the library, and is for a whole
// board of at most max_n rows.
bool allows_trial_search(Operation operation, const CheckedRequest& request) {
  const Problem& problem = request.problem;
  const Options& options = request.options;
  return (operation == Operation::count || operation == Operation::list ||
          operation == Operation::sample || operation == Operation::heatmap) &&
         options.engine == Engine::automatic && options.device.kind != Device::Kind::cuda &&
         !options.journal && options.done.empty() && !problem.shard && !problem.symmetry &&
         !problem.row_set && !request.large_board;
}

}  // namespace

CheckedRequest validate_request(Operation operation, Problem problem, const Options& options) {
  CheckedRequest request = make_request(operation, std::move(problem), options);
  plan_request(operation, request);
  return request;
}

CheckedRequest start_request(Operation operation, const Problem& problem, const Options& options) {
  CheckedRequest request = make_request(operation, problem, options);
  if (!allows_trial_search(operation, request)) return request;
  const parallel::Clock::time_point start_time = parallel::Clock::now();
  request.trial =
      operation == Operation::count
          ? core::try_count_solutions(request.board, get_search_limit(request), options.simd)
          : core::try_list_solutions(request.board, problem.unique, options.simd);
  if (request.trial) {
    request.trial->seconds = parallel::get_seconds_since(start_time);
    request.engine = request.trial->engine;
  }
  return request;
}

void plan_request(Operation operation, CheckedRequest& request) {
  if (!request.trial && needs_engine(operation, request.problem, request.options.engine))
    choose_engine(operation, request);
}

}  // namespace nqueens::api
