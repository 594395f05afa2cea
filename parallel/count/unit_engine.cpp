#include "parallel/count/unit_engine.hpp"

#include "core/split/join/joiner.hpp"
#include "parallel/count/half_turn_count.hpp"
#include "parallel/count/split_count.hpp"

namespace nqueens::parallel {

UnitEngine::UnitEngine(core::Units all_units, std::optional<Simd> target)
    : simd(resolve_join_target(target)), units(std::move(all_units)) {}

std::unique_ptr<UnitEngine> make_unit_engine(core::Units units, std::optional<Simd> target,
                                             const core::Poll& poll) {
  if (units.is_half_turn()) return std::make_unique<HalfTurnCount>(std::move(units), target, poll);
  return std::make_unique<SplitCount>(std::move(units), target, poll);
}

std::optional<Simd> resolve_join_target(std::optional<Simd> target) {
  return target ? core::make_joiner(*target)->get_simd_target() : target;
}

}  // namespace nqueens::parallel
