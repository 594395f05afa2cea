// Tests the behaviour of Options::device that needs no GPU. tests/cuda tests counts on GPUs.

#include "tests/support/helpers.hpp"
#include "tests/support/shell.hpp"

namespace nqueens::test {

TEST_CASE("a device's text is parsed and printed") {
  for (const char* text : {"auto", "cpu", "all", "cuda", "cuda:0", "cuda:3,1,12"})
    CHECK(to_string(parse_device(text)) == text);
  CHECK(parse_device("cuda:3,1") == Device{Device::Kind::cuda, {3, 1}});
  for (const char* text : {"", "gpu", "cuda0", "cuda:", "cuda:0,", "cuda:-1", "cuda:0:1", "cuda,0",
                           "cuda:x", "cuda:99999999999", "cpu:0"})
    check_throws([&] { return parse_device(text); }, "unknown device '" + std::string(text) + "'");
}

TEST_CASE("a CUDA device is rejected for what only the CPU does") {
  const Options options{.device = {Device::Kind::cuda}};
  check_throws([&] { return solve(8, options); }, "a list does not support a CUDA device");
  check_throws([&] { return count({.n = 8, .symmetry = Symmetry::half_turn}, options); },
               "runs only on the CPU");
  check_throws([&] { return count(8, {.engine = Engine::dfs, .device = options.device}); },
               "the device cuda needs the engine split, not dfs");
  check_throws([] { return count(8, {.device = {Device::Kind::cpu, {0}}}); },
               "gpu_indices must be empty");
}

TEST_CASE("without a visible GPU, the program counts on the CPU and rejects cuda" *
          doctest::test_suite("program")) {
  const std::string prefix = "export CUDA_VISIBLE_DEVICES=; nqueens ";
  CHECK(run_and_capture_stdout(prefix + "info | grep ^device") == "device: cpu\n");
  CHECK(run_and_capture_stdout(prefix + "count 8 --device auto; nqueens count 8 --device cpu") ==
        "92\n92\n");
  check_failure(prefix + "count 8 --device cuda", 2, "the device cuda is not available: ");
}

}  // namespace nqueens::test
