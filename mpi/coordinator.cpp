#include "mpi/coordinator.hpp"

#include <sstream>
#include <thread>

namespace nqueens::mpi {
namespace {

// A blocking receive would busy-wait and take a core from this rank's own counting threads.
constexpr std::chrono::microseconds poll_interval{200};

// Receives a Tag::hello message, registers its processor with `unit_count`, and returns its index.
int receive_hello_message(const MPI_Status& message_status, const std::string& label_prefix,
                          api::UnitCount& unit_count) {
  int byte_count = 0;
  MPI_Get_count(&message_status, MPI_CHAR, &byte_count);
  std::string text(byte_count, ' ');
  MPI_Recv(text.data(), byte_count, MPI_CHAR, message_status.MPI_SOURCE, message_status.MPI_TAG,
           MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  Provenance provenance{.label = label_prefix + (label_prefix.empty() ? "rank " : ", rank ") +
                                 std::to_string(message_status.MPI_SOURCE)};
  int thread_count = 0;
  std::istringstream stream(text);
  stream >> provenance.version >> provenance.commit >> provenance.engine >> provenance.simd >>
      thread_count >> std::ws;
  std::getline(stream, provenance.device);
  std::getline(stream, provenance.cpu);
  return unit_count.add_processor(provenance, thread_count);
}

}  // namespace

Coordinator::Coordinator() {
  MPI_Comm_size(MPI_COMM_WORLD, &active_rank_count_);
  --active_rank_count_;
}

void Coordinator::serve_workers(api::UnitCount& unit_count, const Settings& settings,
                                const std::string& label_prefix) {
  has_broadcast_ = true;
  broadcast_settings(settings);
  // No rank sends Tag::leave before it has received Tag::complete.
  int unnotified_rank_count = active_rank_count_;
  while (active_rank_count_ > 0 && !unit_count.get_job().is_stop_requested()) {
    while (unnotified_rank_count > 0 && unit_count.queue.completion.stop_requested()) {
      send_message(unnotified_rank_count, Tag::complete);
      --unnotified_rank_count;
    }
    int has_message = 0;
    MPI_Status message_status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_message, &message_status);
    if (has_message != 0) {
      handle_message(message_status, label_prefix, unit_count);
    } else {
      std::this_thread::sleep_for(poll_interval);
    }
  }
}

bool Coordinator::release_workers() {
  if (std::exchange(has_broadcast_, true)) return active_rank_count_ == 0;
  broadcast_settings({});
  return true;
}

void Coordinator::handle_message(const MPI_Status& message_status, const std::string& label_prefix,
                                 api::UnitCount& unit_count) {
  const auto tag = static_cast<Tag>(message_status.MPI_TAG);
  if (tag == Tag::hello) {
    processor_indices_by_rank_[message_status.MPI_SOURCE].push_back(
        receive_hello_message(message_status, label_prefix, unit_count));
    return;
  }
  const auto [state, argument] = receive_message(message_status.MPI_SOURCE, tag);
  if (tag == Tag::submit_unit) {
    unit_count.submit_remote_unit(
        processor_indices_by_rank_.at(message_status.MPI_SOURCE).at(argument), state);
  } else if (tag == Tag::acquire_unit) {
    const parallel::Assignment assignment =
        unit_count.queue.acquire_unit(argument != 0).value_or(parallel::Assignment{{no_unit}});
    send_message(message_status.MPI_SOURCE, Tag::unit,
                 {assignment.state, assignment.is_backup ? 1 : 0});
  } else {
    --active_rank_count_;
  }
}

}  // namespace nqueens::mpi
