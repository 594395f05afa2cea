#pragma once

#include "api/unit_count.hpp"
#include "mpi/protocol.hpp"

namespace nqueens::mpi {

/// Implements the protocol of mpi/protocol.hpp on rank 0.
class Coordinator {
 public:
  Coordinator();

  /// Broadcasts `settings`, then assigns the units of `unit_count` until every other rank has sent
  /// Tag::leave or the count's job is stopped. `label_prefix` is the prefix of each rank's label.
  void serve_workers(api::UnitCount& unit_count, const Settings& settings,
                     const std::string& label_prefix);

  /// Broadcasts empty settings if serve_workers() was never called, so that the other ranks exit.
  /// Returns false if some ranks are still working.
  [[nodiscard]] bool release_workers();

 private:
  void handle_message(const MPI_Status& message_status, const std::string& label_prefix,
                      api::UnitCount& unit_count);

  bool has_broadcast_ = false;
  int active_rank_count_ = 0;
  /// Maps a rank to the UnitCount index of each of its processors.
  std::map<int, std::vector<int>> processor_indices_by_rank_;
};

}  // namespace nqueens::mpi
