#include <algorithm>
#include <thread>

#include "api/request.hpp"
#include "cli/commands.hpp"
#include "mpi/coordinator.hpp"
#include "mpi/worker.hpp"
#include "parallel/runtime/machine.hpp"

namespace {

using namespace nqueens;

// Returns this rank's default thread count. The ranks of a node divide the union of their CPU sets.
int compute_rank_thread_count() {
  MPI_Comm node_communicator = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node_communicator);
  int rank_count = 1;
  MPI_Comm_size(node_communicator, &rank_count);
  os::CpuSet cpus = os::get_process_cpus();
  MPI_Allreduce(MPI_IN_PLACE, cpus.data(), static_cast<int>(cpus.size()), MPI_UINT64_T, MPI_BOR,
                node_communicator);
  MPI_Comm_free(&node_communicator);
  const int threads_per_rank = parallel::get_threads_per_process(
      rank_count, os::get_cpu_count(cpus), os::read_container_limits());
  return std::clamp(threads_per_rank, 1, default_threads());
}

int run_coordinator(mpi::Coordinator& coordinator, cli::Request request, int thread_count) {
  const int requested_thread_count = request.options.threads;
  if (requested_thread_count == 0) request.options.threads = thread_count;

  const auto count_on_all_ranks = [&](const Problem& problem, const Options& options) {
    int rank_count = 1;
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    const core::CheckedRequest checked_request =
        api::validate_request(api::Operation::mpi_count, problem, options);
    api::UnitCount unit_count(checked_request, rank_count);
    const mpi::Settings settings{checked_request.board,
                                 checked_request.engine,
                                 options.simd,
                                 requested_thread_count,
                                 unit_count.get_scheme(),
                                 options.device,
                                 unit_count.get_expected_core_seconds()};
    std::jthread count_thread([&] {
      unit_count.get_job().run_and_capture_exception([&] { unit_count.evaluate_units(); });
    });
    unit_count.get_job().run_and_capture_exception(
        [&] { coordinator.serve_workers(unit_count, settings, options.label); });
    count_thread.join();
    return unit_count.make_final_report();
  };
  return cli::run_request(request, count_on_all_ranks);
}

}  // namespace

int main(int argc, char** argv) {
  cli::install_exit_handlers();
  // Only this thread calls MPI. Under MPI_THREAD_SERIALIZED, some releases of Open MPI corrupt
  // messages.
  int thread_support = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_support);
  if (thread_support < MPI_THREAD_FUNNELED) {
    cli::print_diagnostic("this MPI does not support MPI_THREAD_FUNNELED");
    MPI_Abort(MPI_COMM_WORLD, cli::exit_failure);
  }
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int thread_count = compute_rank_thread_count();

  mpi::Coordinator coordinator;
  const bool is_coordinator = rank == mpi::coordinator_rank;
  const int status = cli::run_and_report_errors([&] {
    if (!is_coordinator) {
      mpi::run_worker_rank(thread_count);
      return cli::exit_success;
    }
    return run_coordinator(coordinator, cli::parse_request(argc, argv, /*is_mpi=*/true),
                           thread_count);
  });
  const bool should_abort =
      is_coordinator ? !coordinator.release_workers() : status != cli::exit_success;
  if (should_abort) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
  return status;
}
