#include "io/journal/merged_journal.hpp"

#include <algorithm>
#include <utility>

#include "core/invalid_argument.hpp"

namespace nqueens::io {

JournalContents merge_journals(const std::vector<std::filesystem::path>& paths,
                               const std::filesystem::path& output_path, const core::Poll& poll) {
  const std::filesystem::path target_path = weakly_canonical(absolute(output_path));
  std::optional<LockedFile> replaced_file;
  if (exists(target_path)) {
    std::error_code equivalence_error;
    if (std::ranges::none_of(paths, [&](const auto& path) {
          return equivalent(path, target_path, equivalence_error);
        })) {
      throw_invalid_argument(
          "the output file '{}' exists and is not among the journals, so its contents "
          "would be lost",
          output_path.string());
    }
    replaced_file.emplace(output_path);
  }

  const LockedFile temporary_file(target_path.parent_path() /
                                  ('.' + target_path.filename().string() + ".new"));
  try {
    if (replaced_file) temporary_file.copy_permissions(target_path);
    temporary_file.truncate_file(0);
    std::string buffer;
    const auto copy_line = [&](std::string_view line) {
      buffer.append(line).push_back('\n');
      if (buffer.size() > 1 << 16) temporary_file.append_bytes(std::exchange(buffer, {}));
    };
    JournalContents contents =
        read_journals(paths, {.poll = poll,
                              .copy_line = copy_line,
                              .locked_file = replaced_file ? &*replaced_file : nullptr});
    temporary_file.append_bytes(buffer);
    temporary_file.sync_file();
    rename(temporary_file.get_path(), target_path);
    temporary_file.sync_directory();
    return contents;
  } catch (...) {
    std::error_code ignored_error;
    remove(temporary_file.get_path(), ignored_error);
    throw;
  }
}

}  // namespace nqueens::io
