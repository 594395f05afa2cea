#pragma once

#include <sstream>

#include "tests/support/constraints.hpp"

namespace nqueens::test {

inline std::string read_board_fixture(const std::string& name) {
  return read_file(NQUEENS_FIXTURES "/boards/" + name);
}

inline std::string convert_text(const std::string& text, const Listing& listing = {},
                                const Reading& reading = {}) {
  std::istringstream input(text);
  std::string bytes;
  convert(input, reading, listing, [&](std::string_view chunk) { bytes += chunk; });
  return bytes;
}

// Returns "valid", or the verdict's fault or the exception's message with a prefix.
inline std::string describe_file_verdict(const std::vector<std::string>& files,
                                         const Problem& problem = {},
                                         bool should_be_complete = false,
                                         const Reading& reading = {}) {
  try {
    Verifier verifier(problem, should_be_complete);
    for (const std::string& file : files) {
      std::istringstream input(file);
      verifier.add(input, reading);
    }
    const Verdict verdict = verifier.verdict();
    return verdict.is_valid ? "valid" : "invalid: " + verdict.fault;
  } catch (const std::invalid_argument& error) {
    return std::string("refused: ") + error.what();
  }
}

inline Problem parse_problem(const std::string& text, const Reading& reading = {}) {
  std::istringstream input(text);
  return read_problem(input, reading);
}

inline void check_columns(const std::vector<std::string>& texts,
                          const std::string& expected_columns) {
  for (const std::string& text : texts) {
    CAPTURE(text);
    const std::string result = describe_file_verdict({text});
    CHECK_MESSAGE(result == "valid", text, " gave ", result);
    if (describe_file_verdict({text}) == "valid") CHECK(convert_text(text) == expected_columns);
  }
}

// Pairs of an input and a substring of its expected result.
using VerdictCases = std::vector<std::pair<std::string, std::string>>;

inline void check_verdicts(const VerdictCases& cases, const Problem& problem = {}) {
  for (const auto& [text, expected] : cases) {
    const std::string result = describe_file_verdict({text}, problem);
    CHECK_MESSAGE((expected == "valid" ? result == expected : result.contains(expected)), text,
                  " gave ", result);
  }
}

inline void check_problem_errors(const VerdictCases& cases, const Reading& reading = {}) {
  for (const auto& [text, expected] : cases) {
    CAPTURE(text);
    check_throws([&] { return parse_problem(text, reading); }, expected);
  }
}

}  // namespace nqueens::test
