#include "schema/system/data_dir.hpp"

#include <cerrno>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

namespace fitgrid {
namespace {

FileDescriptor open_lock_file(const DataDir& dir) {
  make_directories(dir.root);
  if (::access(dir.root.c_str(), W_OK) != 0) {
    throw file_error("write in", dir.root, errno);
  }
  return {dir.lock(), O_RDWR | O_CREAT};
}

}  // namespace

WriteLock::WriteLock(const DataDir& dir) : file_(open_lock_file(dir)) {
  if (::flock(file_.get(), LOCK_EX | LOCK_NB) == 0) {
    return;
  }
  if (errno != EWOULDBLOCK) {
    throw file_error("lock", dir.lock(), errno);
  }
  throw Error(ExitCode::locked,
              fmt::format("another fitgrid run holds the lock {}. Try again when it has finished",
                          dir.lock().string()));
}

}  // namespace fitgrid
