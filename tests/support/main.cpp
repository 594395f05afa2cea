#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
#include <tbb/global_control.h>

int main(int argc, char** argv) {
  // Allow 16 threads even on a machine with fewer cores, so that the tests can expose data races.
  const tbb::global_control parallelism_limit(tbb::global_control::max_allowed_parallelism, 16);
  return doctest::Context(argc, argv).run();
}
