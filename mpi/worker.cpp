#include "mpi/worker.hpp"

#include <tbb/global_control.h>

#include <condition_variable>
#include <deque>
#include <format>
#include <future>
#include <mutex>

#include "api/provenance.hpp"
#include "core/engines.hpp"
#include "mpi/protocol.hpp"
#include "parallel/count/processors.hpp"
#include "parallel/count/unit_engine.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens::mpi {
namespace {

// A worker rank's proxy for the coordinator's unit queue. Worker threads delegate their MPI calls
// to the main thread.
class RemoteQueue {
 public:
  std::optional<parallel::Assignment> acquire_unit(bool is_gpu) {
    Message reply;
    call_on_main_thread([&] {
      send_message(coordinator_rank, Tag::acquire_unit, {.argument = is_gpu ? 1 : 0});
      reply = receive_message(coordinator_rank, Tag::unit);
    });
    if (reply.state.unit == no_unit) return std::nullopt;
    return parallel::Assignment{reply.state, reply.argument != 0};
  }

  void submit_unit(const core::UnitState& state, int processor_index) {
    call_on_main_thread(
        [&] { send_message(coordinator_rank, Tag::submit_unit, {state, processor_index}); });
  }

  [[nodiscard]] std::stop_token get_completion_token() const {
    return completion_source_.get_token();
  }

  /// Runs `work` on another thread, and executes the delegated MPI calls on this one. Returns when
  /// the whole count is complete, or rethrows as soon as `work` throws.
  void run_event_loop(const std::function<void()>& work) {
    std::packaged_task<void()> task(work);
    bool has_ended = false;
    const std::jthread worker_thread([&] {
      task();
      call_on_main_thread([&] { has_ended = true; });
    });
    while (!has_ended) {
      poll_completion();
      std::unique_lock lock(mutex_);
      if (!call_condition_.wait_for(lock, poll_interval,
                                    [this] { return !pending_calls_.empty(); }))
        continue;
      std::packaged_task<void()> call = std::move(pending_calls_.front());
      pending_calls_.pop_front();
      lock.unlock();
      call();
    }
    task.get_future().get();
    while (!poll_completion()) std::this_thread::sleep_for(poll_interval);
  }

 private:
  // A blocking receive would busy-wait and take a core from the count.
  static constexpr std::chrono::milliseconds poll_interval{10};

  bool poll_completion() {
    int has_message = 0;
    MPI_Iprobe(coordinator_rank, static_cast<int>(Tag::complete), MPI_COMM_WORLD, &has_message,
               MPI_STATUS_IGNORE);
    if (has_message != 0) {
      receive_message(coordinator_rank, Tag::complete);
      completion_source_.request_stop();
    }
    return completion_source_.stop_requested();
  }

  void call_on_main_thread(const std::function<void()>& call) {
    std::unique_lock lock(mutex_);
    std::future<void> call_future = pending_calls_.emplace_back(call).get_future();
    call_condition_.notify_one();
    lock.unlock();
    call_future.get();
  }

  std::mutex mutex_;
  std::condition_variable call_condition_;
  std::deque<std::packaged_task<void()>> pending_calls_;
  std::stop_source completion_source_;
};

}  // namespace

void run_worker_rank(int default_thread_count) {
  const Settings settings = broadcast_settings({});
  if (!settings.board) return;
  const Options options{
      .threads = settings.thread_count != 0 ? settings.thread_count : default_thread_count,
      .device = settings.device};
  const tbb::global_control thread_limit(tbb::global_control::max_allowed_parallelism,
                                         options.threads);
  parallel::Job job(options);
  const auto unit_engine =
      parallel::make_unit_engine(core::Units(*settings.board, settings.scheme),
                                 core::get_join_target(settings.engine, settings.simd));

  const std::vector<parallel::Processor> processors =
      parallel::open_processors(job, settings.board->get_board_size(), settings.core_seconds);
  for (const parallel::Processor& processor : processors) {
    const Provenance provenance =
        api::make_provenance(settings.engine, unit_engine->simd, options, processor.gpu);
    const std::string hello_message = std::format(
        "{} {} {} {} {} {}\n{}", provenance.version, provenance.commit, provenance.engine,
        provenance.simd, processor.thread_count, provenance.device, provenance.cpu);
    MPI_Send(hello_message.data(), static_cast<int>(hello_message.size()), MPI_CHAR,
             coordinator_rank, static_cast<int>(Tag::hello), MPI_COMM_WORLD);
  }

  RemoteQueue queue;
  const parallel::UnitQueue unit_queue{std::bind_front(&RemoteQueue::acquire_unit, &queue),
                                       std::bind_front(&RemoteQueue::submit_unit, &queue),
                                       parallel::UnitQueue::default_checkpoint_interval,
                                       queue.get_completion_token()};
  queue.run_event_loop([&] { unit_engine->evaluate_units(unit_queue, processors, 1, job); });
  send_message(coordinator_rank, Tag::leave);
}

}  // namespace nqueens::mpi
