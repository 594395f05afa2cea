#pragma once

// Validates the arguments that do not depend on the operation or the board.

#include <span>
#include <stdexcept>

#include "nqueens/options.hpp"
#include "nqueens/problem.hpp"

namespace nqueens::api {

/// Validates `options` independently of any problem. Throws std::invalid_argument.
void check_options(const Options& options);

/// Throws std::invalid_argument if `shard.count` exceeds max_shards, or if `shard.index` or one of
/// `extra_indices` is not in [0, `shard.count`).
void check_shard(Shard shard, std::span<const int> extra_indices = {});

/// Throws std::invalid_argument with the message `message` if `callback` is empty.
void check_callback(const auto& callback, const char* message) {
  if (!callback) throw std::invalid_argument(message);
}

}  // namespace nqueens::api
