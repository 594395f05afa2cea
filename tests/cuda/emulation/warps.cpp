// Runs each lane of a warp as a fiber. A lane runs until its next warp-level call and then yields
// to the next lane, so a missing __syncwarp() causes an incorrect result.

#include <array>
#include <boost/context/fiber.hpp>

#include "cuda_runtime.h"

namespace nqueens::test::emulation {
namespace {

constexpr unsigned lane_count = 32;

// The fibers of one host thread, which run every warp of its grids.
class Warp {
 public:
  Warp() {
    for (Lane& lane : lanes_) {
      lane.fiber = boost::context::fiber(
          [this, &lane](boost::context::fiber&& scheduler) -> boost::context::fiber {
            lane.scheduler = std::move(scheduler);
            // The destructor of the fiber ends this loop.
            while (true) {
              (*thread_)();
              ++finished_count_;
              lane.scheduler = std::move(lane.scheduler).resume();
            }
          });
    }
  }
  Warp(const Warp&) = delete;
  Warp& operator=(const Warp&) = delete;

  // Returns false if only some lanes reach a warp-level call.
  bool run_threads(unsigned first_thread, const std::function<void()>& thread) {
    thread_ = &thread;
    for (finished_count_ = 0; finished_count_ == 0; ++round_) {
      for (unsigned index = 0; index < lane_count; ++index) {
        threadIdx.x = first_thread + index;
        lanes_[index].fiber = std::move(lanes_[index].fiber).resume();
      }
    }
    return finished_count_ == lane_count;
  }

  std::span<const std::uint64_t, lane_count> exchange_values(std::uint64_t value) {
    // `values_` is double-buffered, because a lane may write its next value before a later lane has
    // read the current values.
    std::array<std::uint64_t, lane_count>& values = values_[round_ % 2];
    values[threadIdx.x % lane_count] = value;
    Lane& lane = lanes_[threadIdx.x % lane_count];
    lane.scheduler = std::move(lane.scheduler).resume();
    return values;
  }

 private:
  struct Lane {
    boost::context::fiber scheduler;
    boost::context::fiber fiber;
  };

  std::array<std::array<std::uint64_t, lane_count>, 2> values_{};
  const std::function<void()>* thread_ = nullptr;
  unsigned finished_count_ = 0;
  unsigned round_ = 0;
  std::array<Lane, lane_count> lanes_;
};

thread_local constinit Warp* current_warp = nullptr;

}  // namespace

std::span<const std::uint64_t, 32> exchange_values(std::uint64_t value) {
  return current_warp->exchange_values(value);
}

bool run_grid(dim3 grid, unsigned block_size, const std::function<void()>& thread) {
  thread_local Warp warp;
  current_warp = &warp;
  for (blockIdx.z = 0; blockIdx.z < grid.z; ++blockIdx.z) {
    for (blockIdx.y = 0; blockIdx.y < grid.y; ++blockIdx.y) {
      for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x) {
        for (unsigned first_thread = 0; first_thread < block_size; first_thread += lane_count) {
          if (!warp.run_threads(first_thread, thread)) return false;
        }
      }
    }
  }
  return true;
}

}  // namespace nqueens::test::emulation
