#pragma once

// Computes the subtotal of each stratum from the unit values of a finished count.

#include "core/split/units/finished_units.hpp"
#include "core/split/units/units.hpp"

namespace nqueens::core {

/// Returns, for each k, the number of solutions with k queens whose row and column are both odd,
/// given queens included. The result does not depend on the unit scheme. Requires that every unit
/// has a value in `finished`.
std::vector<Count> sum_units_by_stratum(const Units& units, const FinishedUnits& finished);

}  // namespace nqueens::core
