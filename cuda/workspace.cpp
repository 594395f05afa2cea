#include "cuda/workspace.hpp"

#include <stdexcept>
#include <thread>

#include "core/format_text.hpp"

namespace nqueens::cuda {

Workspace::Workspace(int device_index, const Limits& buffer_limits)
    : device(device_index),
      limits(buffer_limits),
      stream_(new Stream(device, limits.count_bytes_per_worker(), limits.table_bytes)) {}

// Deletes `stream` on a temporary thread, because ~Stream() changes the calling thread's current
// device, and the library's caller may have selected another device.
void Workspace::StreamDeleter::operator()(Stream* stream) const noexcept {
  try {
    const std::jthread deleter([stream] { delete stream; });
  } catch (const std::exception&) {
    delete stream;
  }
}

Word64* Workspace::clear_matrices(std::size_t word_count) {
  std::byte* const matrices = stream_->get_device_memory() + limits.table_bytes;
  stream_->clear_bytes(matrices, word_count * sizeof(Word64));
  return reinterpret_cast<Word64*>(matrices);
}

StateLevel Workspace::get_state_level(int buffer, int set_count) const {
  const std::size_t state_bytes = limits.state_count * sizeof(State);
  std::byte* const states = stream_->get_device_memory() + limits.table_bytes +
                            limits.matrix_word_count * sizeof(Word64) +
                            buffer * (state_bytes + limits.list_count * sizeof(StateList));
  return {reinterpret_cast<State*>(states), reinterpret_cast<StateList*>(states + state_bytes),
          set_count};
}

std::byte* Workspace::stage_bytes(std::span<const std::byte> bytes) {
  constexpr std::size_t alignment = 128;
  const std::size_t offset = staged_bytes_;
  const std::size_t end = offset + (bytes.size() + alignment - 1) / alignment * alignment;
  if (end > limits.table_bytes) {
    throw std::logic_error(format_text(
        "the tables of a GPU step need {} bytes, but the limit is {}", end, limits.table_bytes));
  }
  std::ranges::copy(bytes, stream_->get_host_memory() + offset);
  staged_bytes_ = end;
  return stream_->get_device_memory() + offset;
}

void Workspace::upload_tables() {
  if (uploaded_bytes_ == staged_bytes_) return;
  stream_->copy_bytes(stream_->get_device_memory() + uploaded_bytes_,
                      stream_->get_host_memory() + uploaded_bytes_,
                      staged_bytes_ - uploaded_bytes_);
  uploaded_bytes_ = staged_bytes_;
}

std::vector<Word64> Workspace::fetch_counters(const Word64* counters, std::size_t count) {
  const std::ptrdiff_t offset =
      reinterpret_cast<const std::byte*>(counters) - stream_->get_device_memory();
  auto* const host_counters = reinterpret_cast<Word64*>(stream_->get_host_memory() + offset);
  stream_->copy_bytes(host_counters, counters, count * sizeof(Word64));
  stream_->wait_until_idle();
  return {host_counters, host_counters + count};
}

}  // namespace nqueens::cuda
