#pragma once

#include "cli/exit.hpp"
#include "os/output_file.hpp"

namespace nqueens::cli {

/// An OutputFile whose temporary file is removed if a signal terminates the process.
class Output : public os::OutputFile {
 public:
  /// A `name` of "-" selects standard output.
  explicit Output(const std::string& name)
      : OutputFile(name == "-" ? std::nullopt : std::optional<std::filesystem::path>(name)) {}

 private:
  CleanupCallback on_interrupt_{get_interrupt_token(), [this] { remove_temporary_file(); }};
};

}  // namespace nqueens::cli
