#include "io/journal/locked_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "core/format_text.hpp"
#include "core/invalid_argument.hpp"
#include "os/system.hpp"

namespace nqueens::io {

LockedFile::LockedFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code ignored_error;
  const auto status = std::filesystem::status(path_, ignored_error);
  if (exists(status) && !is_regular_file(status)) {
    throw_invalid_argument("the journal '{}' is not a regular file", path_.string());
  }
  descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw_system_error(errno, "cannot open");
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  const int error = errno;
  close(descriptor_);
  if (error == EWOULDBLOCK) throw_system_error(EBUSY, "another count is writing");
  throw_system_error(error, "cannot lock");
}

LockedFile::~LockedFile() { close(descriptor_); }

void LockedFile::copy_permissions(const std::filesystem::path& source_path) const {
  struct stat source_status{};
  if (stat(source_path.c_str(), &source_status) != 0) return;
  const bool has_group = fchown(descriptor_, source_status.st_uid, source_status.st_gid) == 0 ||
                         fchown(descriptor_, static_cast<uid_t>(-1), source_status.st_gid) == 0;
  // If the group could not be copied, do not grant its permissions to a different group.
  fchmod(descriptor_, source_status.st_mode & (has_group ? 0777 : 0707));
}

void LockedFile::truncate_file(std::uint64_t size) const {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0)
    throw_system_error(errno, "cannot truncate");
}

void LockedFile::append_bytes(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written_size = write(descriptor_, bytes.data(), bytes.size());
    if (written_size >= 0) {
      bytes.remove_prefix(written_size);
    } else if (errno != EINTR) {
      throw_system_error(errno, "stopped, and can be resumed: cannot write to");
    }
  }
}

void LockedFile::sync_file() const {
  if (os::sync_data(descriptor_) != 0)
    throw_system_error(errno, "stopped, and can be resumed: cannot sync");
}

void LockedFile::sync_directory() const {
  const int directory_descriptor =
      open(absolute(path_).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (directory_descriptor < 0) return;
  fsync(directory_descriptor);
  close(directory_descriptor);
}

void LockedFile::throw_system_error(int error, std::string_view action) const {
  throw std::system_error(error, std::generic_category(),
                          format_text("{} the journal '{}'", action, path_.string()));
}

}  // namespace nqueens::io
