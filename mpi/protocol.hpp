#pragma once

// The messages between MPI ranks. Rank 0, the coordinator, broadcasts the Settings. Every other
// rank then sends Tag::hello for each of its processors, Tag::acquire_unit whenever one of its
// workers is idle, and Tag::submit_unit for each checkpoint and result. Once every unit has a
// result, the coordinator sends Tag::complete to each rank, which stops any duplicate work and
// sends Tag::leave.
//
// MPI delivers one rank's messages in order. Its default error handler aborts the job, so return
// codes are not checked.

#include <mpi.h>

#include <array>
#include <cstdint>
#include <optional>

#include "core/split/units/finished_units.hpp"
#include "core/split/units/units.hpp"
#include "nqueens/options.hpp"
#include "parallel/count/unit_queue.hpp"

namespace nqueens::mpi {

inline constexpr int coordinator_rank = 0;

enum class Tag { hello, acquire_unit, unit, submit_unit, complete, leave };

/// The unit index in the reply to Tag::acquire_unit when no unit is left.
inline constexpr std::uint64_t no_unit = UINT64_MAX;

struct Message {
  core::UnitState state{};
  /// For Tag::acquire_unit, whether the worker is on a GPU; for Tag::unit, whether it is a backup;
  /// and for Tag::submit_unit, the processor's index among those of its rank.
  int argument = 0;
};

/// A Message serialised as 64-bit integers, which MPI can transfer between any two architectures.
using MessageWords = std::array<std::uint64_t, 9>;

inline void send_message(int rank, Tag tag, const Message& message = {}) {
  const core::UnitState& state = message.state;
  const core::PartialSum& partial = state.partial;
  const Count sum = core::convert_to_count(partial.sum);
  const auto to_word = [](int number) { return static_cast<std::uint64_t>(number); };
  const MessageWords words{state.unit,
                           to_word(partial.slice_counts[0]),
                           to_word(partial.slice_counts[1]),
                           to_word(partial.part_count),
                           to_word(partial.parts_done),
                           sum.high(),
                           sum.low(),
                           state.microseconds,
                           to_word(message.argument)};
  MPI_Send(words.data(), words.size(), MPI_UINT64_T, rank, static_cast<int>(tag), MPI_COMM_WORLD);
}

inline Message receive_message(int rank, Tag tag) {
  MessageWords words{};
  MPI_Recv(words.data(), words.size(), MPI_UINT64_T, rank, static_cast<int>(tag), MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  const auto get_integer = [&](int index) { return static_cast<int>(words[index]); };
  const core::Uint128 sum = core::convert_to_uint128(Count(words[5], words[6]));
  return {
      {words[0], {{get_integer(1), get_integer(2)}, get_integer(3), get_integer(4), sum}, words[7]},
      get_integer(8)};
}

struct Settings {
  /// If `board` is empty, the worker ranks exit without counting.
  std::optional<core::Board> board{};
  Engine engine = Engine::automatic;
  Simd simd = Simd::automatic;
  /// Threads per rank, or 0 for each rank's own default.
  int thread_count = 0;
  core::UnitScheme scheme = core::UnitScheme::row_sets;
  /// Each rank resolves this selection against its own GPUs.
  Device device{};
  /// The expected CPU time per rank, which decides whether Device::Kind::all uses GPUs.
  double core_seconds = 0;
};

/// Returns the coordinator's `settings` on every rank. All ranks must call it.
inline Settings broadcast_settings(const Settings& settings) {
  std::array fields{settings.board ? settings.board->get_board_size() : 0,
                    static_cast<int>(settings.engine),
                    static_cast<int>(settings.simd),
                    settings.thread_count,
                    static_cast<int>(settings.scheme),
                    static_cast<int>(settings.device.kind),
                    static_cast<int>(settings.device.gpu_indices.size())};
  MPI_Bcast(fields.data(), fields.size(), MPI_INT, coordinator_rank, MPI_COMM_WORLD);
  if (fields[0] == 0) return {};
  core::Board board = settings.board.value_or(core::Board(fields[0]));
  for (int row = 0; row < board.get_board_size(); ++row) {
    core::Mask open_columns = board.get_open_columns(row);
    MPI_Bcast(&open_columns, 1, MPI_UINT64_T, coordinator_rank, MPI_COMM_WORLD);
    board.close_squares(row, ~open_columns);
  }
  Device device{static_cast<Device::Kind>(fields[5]), settings.device.gpu_indices};
  device.gpu_indices.resize(fields[6]);
  MPI_Bcast(device.gpu_indices.data(), fields[6], MPI_INT, coordinator_rank, MPI_COMM_WORLD);
  double core_seconds = settings.core_seconds;
  MPI_Bcast(&core_seconds, 1, MPI_DOUBLE, coordinator_rank, MPI_COMM_WORLD);
  return {board,       static_cast<Engine>(fields[1]),           static_cast<Simd>(fields[2]),
          fields[3],   static_cast<core::UnitScheme>(fields[4]), device,
          core_seconds};
}

}  // namespace nqueens::mpi
