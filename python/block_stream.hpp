#pragma once

// A bounded producer-consumer queue of solution blocks, which backs the Python iterators.

#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <condition_variable>
#include <deque>

#include "nqueens/nqueens.hpp"

namespace nqueens::python {

/// Runs `work` in an arena of `thread_count` slots that are all reserved, so that oneTBB's workers
/// cannot join. The calling thread and `thread_count` - 1 new threads fill the slots.
inline void run_on_new_threads(int thread_count, const std::function<void()>& work) {
  struct WorkerThread {
    tbb::task_group group;
    std::jthread thread;
    /// A deferred task that never runs. Until this handle is destroyed, `thread` waits for `group`
    /// and meanwhile executes the arena's tasks.
    tbb::task_handle deferred_task;
  };
  tbb::task_arena arena(thread_count, thread_count);
  arena.execute([&] {
    std::list<WorkerThread> workers(thread_count - 1);
    for (WorkerThread& worker : workers) {
      worker.deferred_task = worker.group.defer([] {});
      worker.thread = std::jthread([&] { arena.execute([&] { worker.group.wait(); }); });
    }
    // A library call that is made from inside a task uses that task's arena.
    tbb::task_group().run_and_wait(work);
  });
}

/// Lists solutions in the background, a few blocks ahead of the consumer. It runs no Python code,
/// so any Python thread may destroy it at any time. It uses dedicated threads, because they block
/// while the consumer pauses, and other calls need oneTBB's workers.
class BlockStream {
 public:
  /// Concatenated solutions. Each column is one byte if n is at most `max_byte_column_n`, and an
  /// int otherwise.
  using Block = std::vector<std::uint8_t>;
  /// Must equal _MAX_INT8_N in nqueens/__init__.py.
  static constexpr int max_byte_column_n = 128;

  BlockStream(const Problem& problem, const Options& options)
      : producer_(
            [=, this](const std::stop_token& stop) { produce_blocks(problem, options, stop); }) {}

  /// Returns the next block, or an empty block if none arrives within `timeout`. After
  /// the last block, returns std::nullopt, or rethrows the exception that ended the listing.
  std::optional<Block> pop_block(std::chrono::duration<double> timeout) {
    std::unique_lock lock(mutex_);
    if (!state_changed_.wait_for(lock, timeout, [&] { return outcome_ || !queue_.empty(); }))
      return Block();
    if (queue_.empty() && *outcome_) std::rethrow_exception(*outcome_);
    if (queue_.empty()) return std::nullopt;
    Block block = std::move(queue_.front());
    queue_.pop_front();
    state_changed_.notify_all();
    return block;
  }

 private:
  /// Runs the listing on the producer thread, and stores its outcome in `outcome_`.
  void produce_blocks(const Problem& problem, Options options, const std::stop_token& stop) {
    options.stop = stop;
    std::exception_ptr error;
    try {
      const int thread_count = options.threads != 0 ? options.threads : default_threads();
      run_on_new_threads(std::clamp(thread_count, 1, tbb::info::default_concurrency()),
                         [&] { list_solutions(problem, options); });
    } catch (...) {
      error = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    outcome_ = error;
    state_changed_.notify_all();
  }

  void list_solutions(const Problem& problem, const Options& options) {
    // Each thread accumulates blocks of up to 1 MiB, which amortises Python's overhead per block.
    // The capacity starts small and doubles, so that the first solutions arrive with low latency.
    std::list<Block> thread_blocks(1);
    const auto append_chunk = [&](Block& block, std::span<const std::byte> chunk) {
      if (const std::size_t capacity = block.capacity(); block.size() + chunk.size() > capacity) {
        push_block(std::exchange(block, {}), options.stop);
        block.reserve(std::min<std::size_t>(2 * capacity + chunk.size(), 1 << 20));
      }
      const auto* const bytes = reinterpret_cast<const std::uint8_t*>(chunk.data());
      block.insert(block.end(), bytes, bytes + chunk.size());
      return true;
    };
    const auto make_visitor = [&] {
      return [&, &thread_block = thread_blocks.emplace_back()](const Solutions& block) {
        return append_chunk(thread_block, as_bytes(std::span(block.columns())));
      };
    };
    const auto append_solution = [&](auto columns) {
      append_chunk(thread_blocks.front(), as_bytes(columns));
    };
    if (problem.n > max_byte_column_n) {
      for_each(problem, std::function<void(std::span<const int>)>(append_solution), options);
    } else if (problem.any_order) {
      for_each_block(problem, make_visitor, options);
    } else {
      for_each(problem, append_solution, options);
    }
    for (Block& remaining_block : thread_blocks)
      push_block(std::move(remaining_block), options.stop);
  }

  /// Enqueues `block`, waiting while the queue is full. Discards it if the queue is still full when
  /// `stop` is requested.
  void push_block(Block block, const std::stop_token& stop) {
    constexpr std::size_t max_queue_size = 4;
    std::unique_lock lock(mutex_);
    if (!state_changed_.wait(lock, stop, [&] { return queue_.size() < max_queue_size; })) return;
    queue_.push_back(std::move(block));
    state_changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable_any state_changed_;
  std::deque<Block> queue_;
  /// Set once the listing has ended: its exception, or null on success.
  std::optional<std::exception_ptr> outcome_;
  /// Declared last, so that it starts after the other members exist and joins before they are
  /// destroyed.
  std::jthread producer_;
};

}  // namespace nqueens::python
