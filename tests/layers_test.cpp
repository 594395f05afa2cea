#include <algorithm>
#include <map>

#include "tests/support/helpers.hpp"

namespace nqueens::test {

TEST_CASE("each directory includes only itself, the public headers and the layers below it") {
  using PathPrefixes = std::vector<std::string>;
  const std::map<std::string, PathPrefixes> allowed_includes{
      {"include/", {}},
      {"c/", {}},
      {"os/", {}},
      {"cli/", {"os/"}},
      {"python/", {"os/", "api/short_calls.hpp"}},
      {"mpi/", {"cli/", "api/", "parallel/", "core/"}},
      {"api/", {"os/", "parallel/", "cuda/devices.hpp", "io/", "core/"}},
      {"parallel/", {"core/", "cuda/devices.hpp", "os/"}},
      {"cuda/", {"core/"}},
      {"parallel/runtime/", {"os/"}},
      {"io/",
       {"os/", "core/uint128.hpp", "core/poll.hpp", "core/board/", "core/simd/",
        "core/split/units/"}},
      {"core/", {}},
      {"core/board/", {"core/poll.hpp", "core/uint128.hpp"}},
      {"core/split/units/", {"core/poll.hpp", "core/uint128.hpp", "core/board/board.hpp"}},
      {"core/split/merged/", {"core/split/units/", "core/split/join/column_shapes.hpp"}},
      {"core/split/plan/", {"core/poll.hpp", "core/split/units/"}}};
  const std::filesystem::path root = NQUEENS_SOURCE_DIRECTORY;
  const std::string directive = "#include \"";
  int include_count = 0;
  for (auto [directory, allowed_prefixes] : allowed_includes) {
    allowed_prefixes.insert(
        allowed_prefixes.end(),
        {directory, "nqueens", "core/format_text.hpp", "core/invalid_argument.hpp",
         "core/join_text.hpp", "core/parse_number.hpp"});
    for (const auto& file : std::filesystem::recursive_directory_iterator(root / directory)) {
      if (!file.is_regular_file()) continue;
      std::ifstream input(file.path());
      for (std::string line; std::getline(input, line);) {
        if (!line.starts_with(directive)) continue;
        ++include_count;
        const std::string path = line.substr(directive.size());
        INFO(file.path().string(), ": ", line);
        CHECK(std::ranges::any_of(allowed_prefixes,
                                  [&](const auto& prefix) { return path.starts_with(prefix); }));
      }
    }
  }
  CHECK(include_count > 300);
}

}  // namespace nqueens::test
