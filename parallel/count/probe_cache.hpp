#pragma once

// Thread-safe storage for the probes that several units of a count share.

#include <map>
#include <mutex>

#include "core/split/join/joiner.hpp"

namespace nqueens::parallel {

/// Returns an empty, thread-safe probe store for board size `n`.
inline core::ProbeStore make_probe_store(int n) {
  struct Slot {
    std::mutex mutex;
    core::SharedProbes probes;
  };
  auto slots = std::make_shared<std::vector<Slot>>(2U << core::get_line_count(n, core::odd));
  return [slots](core::Colour colour, core::LineSet odd_rows, core::BusyPolicy if_busy,
                 const std::function<core::SharedProbes()>& make_probes) -> core::SharedProbes {
    Slot& slot = (*slots)[2 * odd_rows + static_cast<int>(colour)];
    std::unique_lock lock(slot.mutex, std::try_to_lock);
    if (!lock && if_busy == core::BusyPolicy::skip) return nullptr;
    if (!lock) lock.lock();
    if (!slot.probes) slot.probes = make_probes();
    return slot.probes;
  };
}

/// The probe stores of one count, by Key. Units with the same Key need the same probes. Units start
/// in increasing order, so a store is freed once it is not `newest_store_` and no unit uses it.
class ProbeCache {
 public:
  /// The values of Units::get_group_start() and UnitPlans::get_probe_generation() for a unit.
  using Key = std::pair<std::uint64_t, int>;

  /// Returns the store of `group`, and creates it if necessary. Thread-safe.
  core::ProbeStore get_or_create_store(int n, Key group) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(stores_, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<core::ProbeStore> store = stores_[group].lock();
    if (!store) stores_[group] = store = std::make_shared<core::ProbeStore>(make_probe_store(n));
    if (group == stores_.rbegin()->first) newest_store_ = store;
    return [store](const auto&... arguments) { return (*store)(arguments...); };
  }

 private:
  std::mutex mutex_;
  std::map<Key, std::weak_ptr<core::ProbeStore>> stores_;
  std::shared_ptr<core::ProbeStore> newest_store_;
};

}  // namespace nqueens::parallel
