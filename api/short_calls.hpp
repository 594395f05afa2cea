#pragma once

// Variants of the public searches that never take more than about a millisecond and never use
// another thread. Each returns what the public function would, or std::nullopt if that needs a
// longer search. Errors are those of the public function. The Python module starts with them.

#include "nqueens/heatmap.hpp"
#include "nqueens/search.hpp"

namespace nqueens::api {

std::optional<Count> try_count(const Problem& problem, const Options& options);
std::optional<Solutions> try_solve(const Problem& problem, const Options& options);
std::optional<FindReport> try_find(const Problem& problem, const Options& options);
std::optional<Solutions> try_sample(const Problem& problem, const Sampling& sampling,
                                    const Options& options);
std::optional<Heatmap> try_heatmap(const Problem& problem, const Options& options);

}  // namespace nqueens::api
