// The public functions of nqueens/device.hpp.

#include "nqueens/device.hpp"

#include <charconv>

#include "core/format_text.hpp"
#include "core/invalid_argument.hpp"
#include "core/join_text.hpp"
#include "cuda/devices.hpp"

namespace nqueens {

Device parse_device(std::string_view text) {
  if (text == "auto") return {Device::Kind::automatic};
  if (text == "cpu") return {Device::Kind::cpu};
  if (text == "all") return {Device::Kind::all};
  Device device{Device::Kind::cuda};
  constexpr std::string_view prefix = "cuda";
  bool is_valid = text.starts_with(prefix);
  const char* const end = text.data() + text.size();
  for (const char* cursor = is_valid ? text.data() + prefix.size() : end;
       is_valid && cursor != end;) {
    const char separator = device.gpu_indices.empty() ? ':' : ',';
    int& index = device.gpu_indices.emplace_back();
    const std::from_chars_result result = std::from_chars(cursor + 1, end, index);
    is_valid = *cursor == separator && result.ec == std::errc() && index >= 0;
    cursor = result.ptr;
  }
  if (!is_valid)
    throw_invalid_argument(
        "unknown device '{}'; choose from auto, cpu, all, cuda, or a list such as cuda:0,1", text);
  return device;
}

std::string to_string(const Device& device) {
  switch (device.kind) {
    case Device::Kind::automatic: return "auto";
    case Device::Kind::cpu: return "cpu";
    case Device::Kind::all: return "all";
    case Device::Kind::cuda:
      return device.gpu_indices.empty()
                 ? "cuda"
                 : format_text("cuda:{}", join_text(device.gpu_indices, ","));
  }
  throw_invalid_argument("Device::kind has the invalid value {}", static_cast<int>(device.kind));
}

std::string to_string(const Gpu& gpu) { return format_text("cuda:{} {}", gpu.index, gpu.name); }

std::vector<Gpu> list_gpus() try { return cuda::find_gpus(); } catch (const DeviceError&) {
  return {};
}

}  // namespace nqueens
