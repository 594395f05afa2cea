#pragma once

// oneTBB's process-wide thread limit.

#include <tbb/global_control.h>

namespace nqueens::cli {

/// Sets oneTBB's thread limit to `thread_count`, or to default_threads() if `thread_count` is 0,
/// for the lifetime of the result. Running more threads than cores requires this call. The limit is
/// process-wide, so the program sets it and the library must not.
[[nodiscard]] tbb::global_control make_thread_limit(int thread_count);

}  // namespace nqueens::cli
