#pragma once

// Describes the build and the processor that computed a result.

#include <optional>

#include "nqueens/device.hpp"
#include "nqueens/options.hpp"
#include "nqueens/search.hpp"

namespace nqueens::api {

/// Returns the provenance of work done by this build on `gpu`, or on the CPU if `gpu` is empty.
Provenance make_provenance(Engine engine, std::optional<Simd> simd, const Options& options,
                           const std::optional<Gpu>& gpu = {});

}  // namespace nqueens::api
