#include "os/output_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>
#include <utility>

#include "core/format_text.hpp"
#include "core/invalid_argument.hpp"
#include "os/system.hpp"

namespace nqueens::os {
namespace {

namespace fs = std::filesystem;

// A file for which is_standard_output() or is_descriptor_path() is true is written directly.
// Renaming a temporary file over it would bypass the shell's redirection, and with `>>` would
// discard the file's existing content.
bool is_standard_output(const struct stat& file_status) {
  struct stat stdout_status{};
  return fstat(STDOUT_FILENO, &stdout_status) == 0 && stdout_status.st_dev == file_status.st_dev &&
         stdout_status.st_ino == file_status.st_ino;
}

bool is_descriptor_path(const fs::path& path) {
  std::error_code ignored_error;
  return fs::equivalent(path.parent_path(), get_descriptor_directory(), ignored_error);
}

// Resolves symbolic links, even dangling ones, so that commit_file() replaces the target, not the
// link.
fs::path resolve_symlinks(fs::path path) {
  while (fs::is_symlink(path) && !is_descriptor_path(path))
    path = path.parent_path() / fs::read_symlink(path);
  return path;
}

}  // namespace

OutputFile::OutputFile(const std::optional<fs::path>& path)
    : display_name_(path ? "'" + path->string() + "'" : "standard output") {
  if (!path) return;
  const fs::path& output_path = *path;
  struct stat file_status{};
  const bool is_existing_file = stat(output_path.c_str(), &file_status) == 0;
  if (is_existing_file && is_standard_output(file_status)) return;
  if (is_existing_file ? access(output_path.c_str(), W_OK) != 0 : errno != ENOENT)
    throw_write_error(errno);
  const fs::path target = resolve_symlinks(output_path);
  if (is_existing_file && (!S_ISREG(file_status.st_mode) || is_descriptor_path(target))) {
    descriptor_ = S_ISREG(file_status.st_mode) ? dup(std::stoi(target.filename()))
                                               : open(output_path.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) throw_write_error(errno);
    return;
  }
  destination_ = target;
  reject_journal_destination();
  std::random_device random_source;
  const std::string temporary_path =
      destination_.parent_path() /
      format_text(".nqueens-draft-{:08x}{:08x}", random_source(), random_source());
  // Let open() apply the umask to a new file, because no thread-safe call can read the umask.
  descriptor_ = open(temporary_path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                     is_existing_file ? 0600 : 0666);
  if (descriptor_ < 0) {
    const int error = errno;
    // The file itself may be writable, so the message has to name the directory.
    if (error != ENOENT)
      display_name_ +=
          ": cannot create a file in '" + absolute(destination_).parent_path().string() + "'";
    throw_write_error(error);
  }
  temporary_path_ = temporary_path;
  if (!is_existing_file) return;
  // Copy the owner and mode, and ignore failures, because some file systems have no permissions. If
  // the group cannot be preserved, clear the group bits, so that another group gains no access.
  const bool is_group_preserved =
      (fchown(descriptor_, file_status.st_uid, file_status.st_gid) == 0 ||
       fchown(descriptor_, static_cast<uid_t>(-1), file_status.st_gid) == 0);
  fchmod(descriptor_, file_status.st_mode & (is_group_preserved ? 0777 : 0707));
}

OutputFile::~OutputFile() {
  remove_temporary_file();
  if (descriptor_ != STDOUT_FILENO) close(descriptor_);
}

void OutputFile::write_bytes(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written_bytes = ::write(descriptor_, bytes.data(), bytes.size());
    if (written_bytes >= 0) {
      bytes.remove_prefix(written_bytes);
    } else if (errno == EAGAIN) {  // Another process made the shared descriptor non-blocking.
      pollfd poll_request{descriptor_, POLLOUT, 0};
      poll(&poll_request, 1, -1);
    } else if (errno != EINTR) {
      throw_write_error(errno);
    }
  }
}

void OutputFile::commit_file() {
  const bool has_temporary_file = !destination_.empty();
  if (has_temporary_file && fsync(descriptor_) != 0) throw_write_error(errno);
  if (descriptor_ != STDOUT_FILENO && close(std::exchange(descriptor_, STDOUT_FILENO)) != 0)
    throw_write_error(errno);
  // A count may have created a journal at the destination since the constructor checked.
  if (has_temporary_file) reject_journal_destination();
  const std::scoped_lock lock(temporary_path_mutex_);
  if (has_temporary_file && rename(temporary_path_.c_str(), destination_.c_str()) != 0)
    throw_write_error(errno);
  temporary_path_.clear();
}

void OutputFile::check_pipe_reader() const {
  pollfd poll_request{descriptor_, 0, 0};
  if (poll(&poll_request, 1, 0) > 0 && is_pipe()) throw_write_error(EPIPE);
}

bool OutputFile::is_pipe() const {
  struct stat file_status{};
  return fstat(descriptor_, &file_status) == 0 && S_ISFIFO(file_status.st_mode);
}

void OutputFile::remove_temporary_file() {
  const std::scoped_lock lock(temporary_path_mutex_);
  if (!temporary_path_.empty()) unlink(std::exchange(temporary_path_, {}).c_str());
}

std::optional<std::uint64_t> OutputFile::read_free_bytes() const {
  struct stat file_status{};
  struct statvfs file_system_status{};
  if (fstat(descriptor_, &file_status) != 0 || !S_ISREG(file_status.st_mode) ||
      fstatvfs(descriptor_, &file_system_status) != 0 || file_system_status.f_blocks == 0)
    return std::nullopt;
  return std::uint64_t{file_system_status.f_frsize} *
         (geteuid() == 0 ? file_system_status.f_bfree : file_system_status.f_bavail);
}

void OutputFile::reject_journal_destination() const {
  // Search the first 32 bytes, because an editor may have inserted a byte-order mark or whitespace
  // before the header.
  std::string header(32, '\0');
  std::ifstream(destination_, std::ios::binary).read(header.data(), std::ssize(header));
  for (const std::string_view file_type : {"journal", "checkpoints"}) {
    if (header.contains(format_text("nqueens-{} ", file_type)))
      throw_invalid_argument(
          "cannot overwrite the output file {}: its header identifies an nqueens {} file",
          display_name_, file_type);
  }
}

void OutputFile::throw_write_error(int error) const {
  throw std::system_error(error, std::generic_category(), "cannot write to " + display_name_);
}

}  // namespace nqueens::os
