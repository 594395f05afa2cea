#pragma once

// Implements the protocol of mpi/protocol.hpp on every rank except rank 0.

namespace nqueens::mpi {

/// Evaluates units from the coordinator until the count is complete. Uses `default_thread_count`
/// threads if Settings::thread_count is 0.
void run_worker_rank(int default_thread_count);

}  // namespace nqueens::mpi
