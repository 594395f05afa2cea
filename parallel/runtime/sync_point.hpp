#pragma once

// ThreadSanitizer annotations for the synchronization inside oneTBB.

#if __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#define NQUEENS_THREAD_SANITIZER
#endif

namespace nqueens::parallel {

/// Marks a point where oneTBB passes data between threads. ThreadSanitizer cannot see that
/// synchronization, because the packaged library is not instrumented. A no-op in other builds.
struct SyncPoint {
#ifdef NQUEENS_THREAD_SANITIZER
  void release() { __tsan_release(this); }
  void acquire() { __tsan_acquire(this); }
#else
  void release() {}
  void acquire() {}
#endif
};

/// Wraps a `body` that oneTBB may run on any thread. Each call acquires `fork` on entry and
/// releases `join` on exit.
template <class Body>
struct ForkJoinBody {
  struct ReleaseGuard {
    SyncPoint& join;
    ~ReleaseGuard() { join.release(); }
  };

  auto operator()(auto&&... arguments) const {
    fork.acquire();
    const ReleaseGuard release_guard{join};
    return body(arguments...);
  }

  SyncPoint& fork;
  SyncPoint& join;
  const Body& body;
};

}  // namespace nqueens::parallel
