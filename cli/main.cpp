#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace nqueens::cli;
  return run_and_report_errors([&] {
    install_exit_handlers();
    return run_request(parse_request(argc, argv));
  });
}
