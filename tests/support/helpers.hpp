#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <ostream>
#include <string>
#include <vector>

#include "core/engines.hpp"
#include "nqueens/nqueens.hpp"

namespace nqueens {

inline std::ostream& operator<<(std::ostream& stream, Engine value) {
  return stream << name(value);
}
inline std::ostream& operator<<(std::ostream& stream, Simd value) { return stream << name(value); }
inline std::ostream& operator<<(std::ostream& stream, Format value) {
  return stream << name(value);
}

}  // namespace nqueens

namespace nqueens::test {

using Columns = std::vector<std::uint8_t>;

/// Kernels are about 50 times slower under a sanitizer, so tests use smaller inputs if this is
/// true.
inline constexpr bool is_sanitized = NQUEENS_IS_SANITIZED;

/// Returns the engines that can list any board.
inline std::vector<Engine> get_listing_engines() {
  std::vector<Engine> result = engines();
  std::erase_if(result, core::is_split_engine);
  return result;
}

/// Returns the concatenated solutions of `board`, found by a scalar search.
inline Columns list_reference_solutions(const core::Board& board,
                                        core::ScalarSearch search = core::search_column_list) {
  Columns columns;
  search(board, [&](Solution solution) { columns.append_range(solution); }, {});
  return columns;
}

inline std::string write_solutions_to_string(const Problem& problem, const Listing& listing = {},
                                             const Options& options = {}) {
  std::string bytes;
  write_solutions(problem, listing, [&](std::string_view chunk) { bytes += chunk; }, options);
  return bytes;
}

inline std::string write_unordered_solutions_to_string(Problem problem, const Listing& listing = {},
                                                       const Options& options = {}) {
  problem.any_order = true;
  return write_solutions_to_string(problem, listing, options);
}

inline Problem make_limited_problem(std::uint64_t limit, Problem problem) {
  problem.limit = limit;
  return problem;
}

inline Problem make_seeded_problem(Problem problem, std::optional<std::uint64_t> seed) {
  problem.seed = seed;
  return problem;
}

inline Options make_journal_options(const std::filesystem::path& journal, Options options = {}) {
  options.journal = journal;
  return options;
}

/// Sorts concatenated solutions of `n` columns each lexicographically.
inline Columns sort_solutions(int n, const Columns& columns) {
  std::vector<std::string_view> solutions;
  for (std::size_t offset = 0; offset < columns.size(); offset += n) {
    solutions.emplace_back(reinterpret_cast<const char*>(&columns[offset]), n);
  }
  std::ranges::sort(solutions);
  std::string concatenated;
  for (const std::string_view solution : solutions) concatenated += solution;
  return {concatenated.begin(), concatenated.end()};
}

inline std::string read_file(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

/// Checks that `call` throws an `Error` whose message contains `expected_message`.
template <class Error = std::invalid_argument, class Call>
void check_throws(const Call& call, const std::string& expected_message) {
  std::string message = "nothing was thrown";
  try {
    static_cast<void>(call());
  } catch (const Error& error) {
    message = error.what();
  }
  INFO("expected: ", expected_message, "; got: ", message);
  CHECK(message.contains(expected_message));
}

class TemporaryDirectory {
 public:
  TemporaryDirectory() {
    std::string path_template = std::filesystem::temp_directory_path() / "nqueens-test-XXXXXX";
    REQUIRE(mkdtemp(path_template.data()) != nullptr);
    path_ = path_template;
  }
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory() {
    std::error_code ignored_error;
    std::filesystem::remove_all(path_, ignored_error);
  }

  [[nodiscard]] const std::filesystem::path& get_path() const { return path_; }

  void write_file(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name) << text;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace nqueens::test
