#pragma once

// The memory of one GPU worker, and the transfers to and from it.

#include <algorithm>
#include <memory>
#include <ranges>
#include <span>
#include <vector>

#include "cuda/limits.hpp"
#include "cuda/runtime.hpp"

namespace nqueens::cuda {

class Workspace {
 public:
  /// Allocates `limits.count_bytes_per_worker()` bytes on `device`. Throws DeviceError.
  Workspace(int device, const Limits& limits);

  /// Frees, on destruction, the tables that were staged during the lifetime of the scope. The
  /// stream must be idle by then.
  class TableScope {
   public:
    explicit TableScope(Workspace& workspace)
        : workspace_(workspace), staged_bytes_(workspace.staged_bytes_) {}
    TableScope(const TableScope&) = delete;
    TableScope& operator=(const TableScope&) = delete;
    ~TableScope() {
      workspace_.staged_bytes_ = staged_bytes_;
      workspace_.uploaded_bytes_ = std::min(workspace_.uploaded_bytes_, staged_bytes_);
    }

   private:
    Workspace& workspace_;
    std::size_t staged_bytes_;
  };

  /// Stages `table` for upload by the next launch_kernel(), and returns its device address.
  template <std::ranges::contiguous_range Table>
  auto* stage_table(const Table& table) {
    using Element = std::ranges::range_value_t<Table>;
    return reinterpret_cast<Element*>(stage_bytes(std::as_bytes(std::span(table))));
  }

  /// Stages `count` zeros for the kernels to add to, and returns their device address.
  Word64* stage_counters(std::size_t count) { return stage_table(std::vector<Word64>(count)); }

  /// Uploads the staged tables in one copy, and enqueues a kernel.
  void launch_kernel(const auto& arguments) {
    upload_tables();
    stream_->launch_kernel(arguments);
  }

  /// Waits for all enqueued work, and returns the `count` values at `counters`, which must be an
  /// address from stage_counters().
  std::vector<Word64> fetch_counters(const Word64* counters, std::size_t count);

  /// Enqueues the zeroing of the first `word_count` words of the matrix buffer, and returns the
  /// buffer's device address.
  Word64* clear_matrices(std::size_t word_count);

  /// Returns the level buffer with index `buffer` (0, 1 or 2), as a StateLevel with `set_count`
  /// column sets.
  [[nodiscard]] StateLevel get_state_level(int buffer, int set_count) const;

  const int device;
  const Limits limits;

 private:
  std::byte* stage_bytes(std::span<const std::byte> bytes);
  void upload_tables();

  struct StreamDeleter {
    void operator()(Stream* stream) const noexcept;
  };

  /// The stream's device memory holds the tables, the matrices and the three levels, in this order.
  /// The stream's host memory holds a copy of the tables.
  std::unique_ptr<Stream, StreamDeleter> stream_;
  std::size_t staged_bytes_ = 0;
  std::size_t uploaded_bytes_ = 0;
};

}  // namespace nqueens::cuda
