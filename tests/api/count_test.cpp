#include <sstream>

#include "tests/support/helpers.hpp"

namespace nqueens::test {

TEST_CASE("Count sums carry beyond 2^32 and 2^64") {
  CHECK(to_string(Count(UINT32_MAX) + 1) == "4294967296");
  CHECK(to_string(Count(UINT64_MAX) + 1) == "18446744073709551616");
  CHECK(Count(UINT64_MAX) + 2 == Count(1, 1));
  CHECK(Count(1, 0) > Count(UINT64_MAX));
}

TEST_CASE("Count throws on overflow and on lossy conversion") {
  CHECK(Count(7).to_uint64() == 7);
  CHECK_THROWS_AS((void)Count(1, 0).to_uint64(), std::overflow_error);
  CHECK_THROWS_AS(Count(UINT64_MAX, UINT64_MAX) + 1, std::overflow_error);
}

TEST_CASE("a count prints in decimal") {
  std::ostringstream stream;
  stream << Count() << ' ' << Count(UINT64_MAX, UINT64_MAX);
  CHECK(stream.str() == "0 340282366920938463463374607431768211455");
}

}  // namespace nqueens::test
