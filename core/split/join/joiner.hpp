#pragma once

// The interface to the joins, independent of the SIMD target.

#include <functional>
#include <memory>
#include <stop_token>

#include "core/split/join/probes.hpp"
#include "core/split/plan/plan.hpp"
#include "core/split/units/terms.hpp"
#include "nqueens/options.hpp"

namespace nqueens::core {

/// What a ProbeStore does if another thread is already building the requested probes.
enum class BusyPolicy { wait, skip };

/// A cache that returns the probes of `colour` for the odd white rows `odd_rows`, and calls
/// `make_probes` on a miss. Returns null if another thread is building the probes and `busy_policy`
/// is BusyPolicy::skip.
using ProbeStore =
    std::function<SharedProbes(Colour colour, LineSet odd_rows, BusyPolicy busy_policy,
                               const std::function<SharedProbes()>& make_probes)>;

/// Evaluates terms by the bit-parallel joins. It owns its buffers, so each thread needs its own.
class Joiner {
 public:
  virtual ~Joiner() = default;

  /// Returns the SIMD target that this implementation was compiled for.
  [[nodiscard]] virtual Simd get_simd_target() const = 0;
  /// Returns the number of bits in a tile.
  [[nodiscard]] virtual int get_tile_width() const = 0;

  /// Passes the sum of `terms` to `on_step`, one bundle at a time. `store` may be empty; otherwise
  /// it must be used with only one stratum, plan and SIMD target. After a request on `stop`, the
  /// function returns early or throws Stopped.
  virtual void sum_terms(const Terms& terms, const Plan& plan, const ProbeStore& store,
                         const std::stop_token& stop, const OnStep& on_step) = 0;
};

/// Returns a joiner for the target `simd`. Throws std::invalid_argument if the CPU lacks it.
std::unique_ptr<Joiner> make_joiner(Simd simd);

}  // namespace nqueens::core
