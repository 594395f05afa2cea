#include "nqueens/nqueens.hpp"

#include "nqueens_commit.h"

namespace nqueens {

std::string_view version() { return NQUEENS_VERSION; }
std::string_view commit() { return NQUEENS_COMMIT; }

}  // namespace nqueens
