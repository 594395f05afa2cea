#pragma once

// Defines `Poll`, the callback through which a long operation reports progress and can be
// cancelled.

#include <functional>

namespace nqueens::core {

/// A callback that long preparation steps invoke every few milliseconds. It signals that the
/// operation is still running, and may throw to cancel it.
using Poll = std::function<void()>;

inline void ignore_poll() {}

}  // namespace nqueens::core
