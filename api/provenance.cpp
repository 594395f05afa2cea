#include "api/provenance.hpp"

#include <string>

#include "nqueens/nqueens.hpp"
#include "os/system.hpp"

namespace nqueens::api {

Provenance make_provenance(Engine engine, std::optional<Simd> simd, const Options& options,
                           const std::optional<Gpu>& gpu) {
  return {.version = std::string(version()),
          .commit = std::string(commit()),
          .engine = std::string(name(engine)),
          .simd = std::string(simd && !gpu ? name(*simd) : "none"),
          .cpu = os::get_cpu_name(),
          .label = options.label,
          .device = gpu ? to_string(*gpu) : "cpu"};
}

}  // namespace nqueens::api
