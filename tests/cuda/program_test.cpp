// Tests the programs on emulated GPUs, with faults injected through environment variables.

#include <nlohmann/json.hpp>

#include "tests/support/shell.hpp"

namespace nqueens::test {

TEST_SUITE_BEGIN("emulated");

TEST_CASE("info lists the devices") {
  CHECK(run_and_capture_stdout("nqueens info | grep ^device") ==
        "device: cpu\n"
        "device: cuda:0 Emulated GPU (40 multiprocessors, 6144 MiB)\n"
        "device: cuda:1 Emulated GPU (40 multiprocessors, 6144 MiB)\n");
  CHECK(run_and_capture_stdout("EMULATED_GPUS=0 nqueens info | grep ^device") == "device: cpu\n");
}

TEST_CASE("--device chooses the GPUs of a count, a projection and a benchmark") {
  const auto report =
      nlohmann::json::parse(run_and_capture_stdout("nqueens count 11 --device cuda:1 --json"));
  CHECK(report["count"] == "2680");
  CHECK(report["gpu_seconds"] > 0);
  CHECK(report["provenance"].size() == 1);
  CHECK(report["provenance"][0]["device"] == "cuda:1 Emulated GPU");
  CHECK(run_and_capture_stdout("nqueens count 11 --device cuda --dry-run --seconds 0.01 | grep -c "
                               "'GPU-hours, likely from .* samples on cuda:0 Emulated GPU)'") ==
        "1\n");
  CHECK(run_and_capture_stdout("nqueens bench 10 --device cuda:1 --repetitions 1 | grep -c "
                               "'^count .* + cuda:1 Emulated GPU$'") == "1\n");
}

TEST_CASE("a long count uses GPUs only on request, and skips one that has no free memory") {
  const ShellResult outcome = run_shell(R"(
    start_count() {
      nqueens count 23 -t 1 --journal j "$@" 2>/dev/null &
      until grep -qs ^unit j; do sleep 0.1; done
      kill -KILL $!; wait
    }
    start_count; grep -c ^run j; rm j
    start_count --device all; grep -c ^run j; grep -c ^device j; rm j
    EMULATED_FREE_MIB=100 start_count --device all; grep -c ^run j)");
  CHECK(outcome.stdout_text == "1\n3\n2\n1\n");
}

TEST_CASE("a GPU that is asked for and cannot be used gives an error with the cause") {
  check_failure("EMULATED_GPUS=0 nqueens count 8 --device cuda", 2,
                "the device cuda is not available: cudaGetDeviceCount failed: no CUDA-capable");
  check_failure("EMULATED_FREE_MIB=100 nqueens count 8 --device cuda:1", 1,
                "cuda:1 Emulated GPU has 100 MiB of free memory, but a count needs 512 MiB");
}

TEST_CASE("a GPU that fails its self-test counts nothing") {
  check_failure("EMULATED_WRONG_SUMS=1 nqueens count 12 --block 1,1 --device cuda:0", 1,
                "MISMATCH: cuda:0 Emulated GPU failed its self-test");
}

TEST_CASE("a GPU that fails during a count leaves a journal that resumes to the right total") {
  const ShellResult outcome = run_shell(R"(
    EMULATED_FAILURE_AT=38 nqueens count 14 --block 1,1 --device cuda:1 --journal j; echo $?
    grep -q ^unit j && echo some units
    nqueens count 14 --block 1,1 --device cpu --journal j)");
  CHECK(outcome.stdout_text == "1\nsome units\n353704\n");
  CHECK(outcome.stderr_text ==
        "nqueens: a kernel or a copy failed on cuda:1: unspecified launch failure\n");
}

TEST_CASE("a timeout stops a count on a GPU") {
  check_failure("nqueens count 19 --device cuda:0 --timeout 0.5", 4, "timed out");
}

TEST_SUITE_END();

TEST_CASE("ranks with different devices share a count" * doctest::test_suite("mpi")) {
  const ShellResult outcome = run_mpi_shell(R"(
    on 2 count 13 --device cuda:1 --journal j; grep -c ^device j
    mpirun --oversubscribe -n 1 env EMULATED_GPUS=0 nqueens-mpi count 23 -t 1 --device all --journal k \
      : -n 1 env EMULATED_GPUS=1 nqueens-mpi 2>/dev/null &
    until grep -qs '^run .*rank' k && grep -q ^device k; do sleep 0.1; done
    kill $!; wait; grep -c ^run k; grep -c ^device k)");
  CHECK(outcome.stdout_text == "73712\n2\n3\n1\n");
}

}  // namespace nqueens::test
