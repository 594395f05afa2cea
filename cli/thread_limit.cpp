#include "cli/thread_limit.hpp"

#include <cstddef>

#include "nqueens/nqueens.hpp"

namespace nqueens::cli {

tbb::global_control make_thread_limit(int thread_count) {
  return {tbb::global_control::max_allowed_parallelism,
          static_cast<std::size_t>(thread_count != 0 ? thread_count : default_threads())};
}

}  // namespace nqueens::cli
