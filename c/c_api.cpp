// The C interface to the searches, the stop token, the error message and the version.

#include <list>

#include "c/translation.hpp"

using namespace nqueens;
using namespace nqueens::c;

namespace {

// Calls `operation` with `problem` and `options` converted to C++, and returns the resulting
// status. Rejects a null `output`, which is the caller's output pointer or visitor.
nqueens_status execute_request(const nqueens_problem* problem, const nqueens_options* options,
                               auto* output, const auto& operation) {
  return translate_exceptions_to_status([&] {
    require_non_null(output, "the visitor or output pointer");
    return operation(to_problem(problem), to_options(options));
  });
}

// Throws std::invalid_argument if `capacity` < `row_count` * `n`. The test divides by `n`, because
// the product could overflow. It is skipped for `n` <= 0, which the C++ interface rejects later.
void check_capacity(std::size_t capacity, int n, std::size_t row_count) {
  if (n > 0 && capacity / n < row_count)
    throw_invalid_argument("capacity must be at least {} * {}, not {}", row_count, n, capacity);
}

// Implements nqueens_list and nqueens_list_completions. `Columns` is the view of one solution.
template <class Columns>
nqueens_status list_solutions(const nqueens_problem* problem, const nqueens_options* options,
                              auto* visit, void* context) {
  return execute_request(problem, options, visit,
                         [&](const Problem& cpp_problem, const Options& cpp_options) {
                           const auto forward_callback = [&](Columns solution) {
                             return visit(solution.data(), cpp_problem.n, context) != 0;
                           };
                           for_each(cpp_problem, forward_callback, cpp_options);
                         });
}

}  // namespace

nqueens_status nqueens_count(const nqueens_problem* problem, const nqueens_options* options,
                             nqueens_number* count) {
  return execute_request(problem, options, count,
                         [&](const Problem& cpp_problem, const Options& cpp_options) {
                           *count = to_number(nqueens::count(cpp_problem, cpp_options));
                         });
}

nqueens_status nqueens_estimate(const nqueens_problem* problem, const nqueens_options* options,
                                double seconds, uint64_t samples, uint64_t seed,
                                nqueens_count_estimate* estimate) {
  return execute_request(
      problem, options, estimate, [&](const Problem& cpp_problem, const Options& cpp_options) {
        const CountEstimate result =
            nqueens::estimate(cpp_problem, {seconds, samples, seed}, cpp_options);
        *estimate = {result.ln_count.value_or(-std::numeric_limits<double>::infinity()),
                     result.ln_error, result.is_error_reliable ? 1 : 0, result.samples};
      });
}

nqueens_status nqueens_list_completions(const nqueens_problem* problem,
                                        const nqueens_options* options,
                                        nqueens_completion_visitor visit, void* context) {
  return list_solutions<std::span<const int>>(problem, options, visit, context);
}

nqueens_status nqueens_list(const nqueens_problem* problem, const nqueens_options* options,
                            nqueens_visitor visit, void* context) {
  return list_solutions<Solution>(problem, options, visit, context);
}

nqueens_status nqueens_heatmap(const nqueens_problem* problem, const nqueens_options* options,
                               nqueens_number* counts, size_t capacity) {
  return execute_request(
      problem, options, counts, [&](const Problem& cpp_problem, const Options& cpp_options) {
        check_capacity(capacity, cpp_problem.n, cpp_problem.n);
        std::ranges::transform(heatmap(cpp_problem, cpp_options).counts, counts, to_number);
      });
}

nqueens_status nqueens_sample(const nqueens_problem* problem, const nqueens_options* options,
                              size_t count, uint64_t seed, uint8_t* columns, size_t capacity) {
  return execute_request(problem, options, columns,
                         [&](const Problem& cpp_problem, const Options& cpp_options) {
                           if (count == 0)
                             throw_invalid_argument("the count must be at least 1, not 0");
                           check_capacity(capacity, cpp_problem.n, count);
                           const Solutions result = sample(cpp_problem, {count, seed}, cpp_options);
                           std::ranges::copy(result.columns(), columns);
                           return !result.empty();
                         });
}

nqueens_status nqueens_reduce(const nqueens_problem* problem, const nqueens_options* options,
                              size_t state_size, nqueens_block_visitor visit,
                              nqueens_combiner combine, void* context) {
  return execute_request(
      problem, options, visit, [&](const Problem& cpp_problem, const Options& cpp_options) {
        // Each state occupies whole cache lines, to prevent false sharing between threads.
        struct alignas(128) CacheLine : std::array<std::byte, 128> {};
        std::list<std::vector<CacheLine>> states;
        const auto make_visitor = [&] {
          return [=, thread_state = states.emplace_back(state_size / sizeof(CacheLine) + 1).data()](
                     const auto& block) {
            return visit(block.columns().data(), block.size(), block.n(), thread_state, context) !=
                   0;
          };
        };
        for_each_block(cpp_problem, make_visitor, cpp_options);
        if (combine == nullptr) return;
        for (std::vector<CacheLine>& state : states) combine(state.data(), context);
      });
}

nqueens_status nqueens_find(const nqueens_problem* problem, const nqueens_options* options,
                            int* columns, size_t capacity) {
  return execute_request(
      problem, options, columns, [&](const Problem& cpp_problem, const Options& cpp_options) {
        check_capacity(capacity, cpp_problem.n, 1);
        const std::optional<std::vector<int>> result = find(cpp_problem, cpp_options);
        if (result) std::ranges::copy(*result, columns);
        return result.has_value();
      });
}

nqueens_status nqueens_solve(const nqueens_problem* problem, const nqueens_options* options,
                             nqueens_solutions* solutions) {
  return execute_request(problem, options, solutions,
                         [&](const Problem& cpp_problem, const Options& cpp_options) {
                           auto* const owner = new Solutions(solve(cpp_problem, cpp_options));
                           *solutions = {owner->columns().data(), owner->size(), owner->n(), owner};
                         });
}

void nqueens_solutions_free(nqueens_solutions* solutions) {
  if (solutions != nullptr) delete static_cast<Solutions*>(std::exchange(*solutions, {}).owner);
}

int nqueens_is_solution(const int* columns, size_t n) {
  const auto check_solution = [&] { return is_solution(to_span(columns, n, "columns")); };
  return translate_exceptions_to_status(check_solution) == NQUEENS_OK ? 1 : 0;
}

nqueens_stop* nqueens_stop_create() {
  try {
    return new nqueens_stop;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void nqueens_stop_request(nqueens_stop* stop) {
  if (stop != nullptr) stop->source.request_stop();
}

void nqueens_stop_destroy(nqueens_stop* stop) { delete stop; }
const char* nqueens_error_message() { return last_error_message.data(); }
const char* nqueens_version() { return NQUEENS_VERSION; }
