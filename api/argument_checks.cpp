#include "api/argument_checks.hpp"

#include <string_view>
#include <vector>

#include "api/time_limit.hpp"
#include "core/invalid_argument.hpp"
#include "core/join_text.hpp"
#include "parallel/count/processors.hpp"
#include "parallel/runtime/job.hpp"
#include "parallel/runtime/machine.hpp"

namespace nqueens::api {

void check_options(const Options& options) {
  static_cast<void>(name(options.engine));
  parallel::check_thread_count(options.threads);
  if (options.timeout) check_duration(options.timeout->count(), "a timeout");
  if (options.device.kind == Device::Kind::cuda && options.engine != Engine::automatic &&
      options.engine != Engine::split) {
    throw_invalid_argument("the device {} needs the engine split, not {}",
                           to_string(options.device), name(options.engine));
  }
  static_cast<void>(parallel::select_gpus(options.device, 0));
  if (options.label.size() > 200)
    throw_invalid_argument("the label must have at most 200 bytes, not {}", options.label.size());
  if (options.simd == Simd::automatic) return;
  std::vector<std::string_view> names;
  for (const Simd target : simd_targets()) {
    if (options.simd == target) return;
    names.push_back(name(target));
  }
  throw_invalid_argument("this CPU does not support the SIMD target {}; it supports {}",
                         name(options.simd), join_text(names, ", "));
}

void check_shard(Shard shard, std::span<const int> extra_indices) {
  for (const int index : extra_indices) check_shard({index, shard.count});
  if (shard.count <= max_shards && shard.index >= 0 && shard.index < shard.count) return;
  throw_invalid_argument(
      "shard.count must be from 1 to {} and shard.index from 0 to shard.count - 1, but the shard "
      "is {}/{}",
      max_shards, shard.index, shard.count);
}

}  // namespace nqueens::api
