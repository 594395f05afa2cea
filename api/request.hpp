#pragma once

// Validates a caller's arguments, turns them into a CheckedRequest and selects its engine.

#include <optional>

#include "api/time_limit.hpp"
#include "core/request.hpp"
#include "nqueens/search.hpp"

namespace nqueens::api {

using core::CheckedRequest;
using core::Operation;

/// Validates the arguments and returns them with the board and the engine. Throws
/// std::invalid_argument if a value or a combination is invalid or exceeds a limit.
CheckedRequest validate_request(Operation operation, Problem problem, const Options& options);

/// The first step of a call: validates the arguments and runs the trial search, if one applies. The
/// result has an engine only if that search has finished and set CheckedRequest::trial.
CheckedRequest start_request(Operation operation, const Problem& problem, const Options& options);

/// Chooses the engine of `request`, unless it has one or `operation` needs none. Throws
/// std::invalid_argument if Options::engine does not support the request.
void plan_request(Operation operation, CheckedRequest& request);

/// The second step of a call: returns `body(request)` after plan_request(), subject to
/// Options::timeout.
auto finish_request(Operation operation, CheckedRequest& request, const auto& body) {
  const TimeLimit time_limit(std::move(request.options));
  request.options = time_limit.options;
  plan_request(operation, request);
  return time_limit.run_with_timeout([&] { return body(request); });
}

/// Runs both steps of a call.
auto execute_request(Operation operation, const Problem& problem, const Options& options,
                     const auto& body) {
  CheckedRequest request = start_request(operation, problem, options);
  return finish_request(operation, request, body);
}

/// Like execute_request(), for a `body` that takes negligible time if CheckedRequest::trial is set.
/// Options::timeout then needs no timer thread.
auto execute_search(Operation operation, const Problem& problem, const Options& options,
                    const auto& body) {
  CheckedRequest request = start_request(operation, problem, options);
  return request.trial ? body(request) : finish_request(operation, request, body);
}

/// Like execute_search(), but returns std::nullopt if the trial search does not finish.
auto try_search(Operation operation, const Problem& problem, const Options& options,
                const auto& body)
    -> std::optional<decltype(body(std::declval<CheckedRequest&>()))> {
  if (problem.n > max_n) return std::nullopt;
  CheckedRequest request = start_request(operation, problem, options);
  if (!request.trial) return std::nullopt;
  return body(request);
}

}  // namespace nqueens::api
