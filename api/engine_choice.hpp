#pragma once

// Selects the engine for a validated request.

#include "core/request.hpp"

namespace nqueens::api {

/// Sets `request.engine` to the requested engine or, for Engine::automatic, to the one expected to
/// be fastest. Throws std::invalid_argument if the requested engine does not support the request.
/// The choice depends only on the request, not on the machine.
void choose_engine(core::Operation operation, core::CheckedRequest& request);

}  // namespace nqueens::api
