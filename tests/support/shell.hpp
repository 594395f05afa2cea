#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "tests/support/helpers.hpp"

namespace nqueens::test {

struct ShellResult {
  int exit_status;
  std::string stdout_text;
  std::string stderr_text;
};

/// Runs a bash script in an empty directory, with the built nqueens first on PATH.
inline ShellResult run_shell(const std::string& script) {
  const TemporaryDirectory directory;
  directory.write_file(
      "script",
      "export XDG_STATE_HOME=$PWD/state; mkdir work; cd work\nPATH='" NQUEENS_PROGRAM_DIRECTORY
      "':$PATH\n" +
          script);
  const std::string command = "cd '" + directory.get_path().string() +
                              "' && timeout -s KILL 120 bash script >out 2>err </dev/null";
  const int wait_status = std::system(command.c_str());
  return {WEXITSTATUS(wait_status), read_file(directory.get_path() / "out"),
          read_file(directory.get_path() / "err")};
}

/// Returns the stdout of `script`, which must exit with status 0 and an empty stderr.
inline std::string run_and_capture_stdout(const std::string& script) {
  const ShellResult result = run_shell(script);
  CAPTURE(script);
  CHECK(result.exit_status == 0);
  CHECK(result.stderr_text == "");
  return result.stdout_text;
}

/// Checks that `script` exits with `expected_status`, prints nothing to stdout, and prints one line
/// containing `expected_message` to stderr.
inline void check_failure(const std::string& script, int expected_status,
                          const std::string& expected_message) {
  const ShellResult result = run_shell(script);
  INFO(script, " said ", result.stderr_text);
  CHECK(result.exit_status == expected_status);
  CHECK(result.stdout_text == "");
  CHECK(result.stderr_text.contains(expected_message));
  CHECK(result.stderr_text.find('\n') == result.stderr_text.size() - 1);
}

/// Runs `script` like run_shell(), with a shell function `on RANKS ARGUMENTS...` that starts
/// nqueens-mpi. All communication is local: the ranks use shared memory, and their launcher uses
/// the loopback interface.
inline ShellResult run_mpi_shell(const std::string& script) {
  return run_shell(R"(
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader
    export OMPI_MCA_pml=ob1 OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm=isolated
    on() { mpirun --oversubscribe -n $1 nqueens-mpi "${@:2}"; }
    if [[ $NQUEENS_MPICH ]]; then
      on() { UCX_TLS=self,sm mpirun.mpich -hosts 127.0.0.1 -launcher fork -n $1 $NQUEENS_MPICH/nqueens-mpi "${@:2}"; }
    fi
  )" + script);
}

}  // namespace nqueens::test
