#include "base/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "base/interrupt.h"
#include "base/linux.h"
#include "base/status.h"

namespace w2v {
namespace {

// Repeats `transfer(bytes done)` until all `size` bytes are done. On failure, sets `errno`.
template <class Transfer>
bool TransferAll(size_t size, const Transfer& transfer) {
  for (size_t done = 0; done < size;) {
    const ssize_t moved = TEMP_FAILURE_RETRY(transfer(done));
    if (moved == 0) errno = EIO;
    if (moved <= 0) return false;
    done += static_cast<size_t>(moved);
  }
  return true;
}

}  // namespace

std::string ScratchFolder(const std::string& temp_dir) {
  constexpr const char* kOnDisk = "/var/tmp";
  if (!temp_dir.empty()) return temp_dir;
  const char* preferred = std::getenv("TMPDIR");
  if (preferred == nullptr || *preferred == '\0') return kOnDisk;
  return IsInMemory(preferred) && access(kOnDisk, W_OK) == 0 ? kOnDisk : preferred;
}

bool Exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::StatusOr<File> File::OpenToRead(const std::string& path) {
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return SystemError("cannot read {}", path);
  return File(descriptor, path);
}

absl::StatusOr<File> File::Scratch(const std::string& temp_dir) {
  const std::string folder = ScratchFolder(temp_dir);
  std::string name = Format("a scratch file in {} (-temp-dir moves it)", folder);
  const int unnamed = OpenUnnamed(folder, O_RDWR, 0600);
  if (unnamed >= 0) return File(unnamed, std::move(name));
  // Network file systems have no unnamed files.
  std::string path = folder + "/w2v-fast-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return SystemError("cannot create {}", name);
  unlink(path.c_str());
  return File(descriptor, std::move(name));
}

uint64_t File::Size() const {
  struct stat info{};
  return fstat(descriptor_, &info) == 0 && S_ISREG(info.st_mode) ? info.st_size : 0;
}

bool File::IsWholeAndRegular() const {
  // A shell may have read a part of standard input already.
  return Size() > 0 && lseek(descriptor_, 0, SEEK_CUR) == 0;
}

void File::Rewind() const { lseek(descriptor_, 0, SEEK_SET); }

ByteStream File::Stream() const {
  return ByteStream([this, size = Size()](std::span<char> buffer) -> absl::StatusOr<size_t> {
    W2V_ASSIGN_OR_RETURN(const size_t read, Read(buffer));
    if (read == buffer.size() || Size() >= size) return read;
    errno = EIO;
    return SystemError("{} was cut short while it was being read", name_);
  });
}

absl::StatusOr<size_t> File::Read(std::span<char> buffer) const {
  size_t done = 0;
  while (done < buffer.size()) {
    const ssize_t more = read(descriptor_, &buffer[done], buffer.size() - done);
    if (more == 0) break;
    if (more > 0) {
      done += static_cast<size_t>(more);
    } else if (errno != EINTR) {
      return SystemError("cannot read {}", name_);
    } else if (InterruptScope::Requested()) {
      return absl::CancelledError("stopped");  // A pipe could keep us waiting for ever.
    }
  }
  return done;
}

absl::Status File::Write(std::string_view bytes) const {
  const bool written = TransferAll(bytes.size(), [&](size_t done) {
    return write(descriptor_, bytes.data() + done, bytes.size() - done);
  });
  return written ? absl::OkStatus() : SystemError("cannot write {}", name_);
}

absl::Status File::WriteAt(uint64_t offset, std::span<const std::byte> bytes) const {
  const bool written = TransferAll(bytes.size(), [&](size_t done) {
    return pwrite(descriptor_, &bytes[done], bytes.size() - done,
                  static_cast<off_t>(offset + done));
  });
  return written ? absl::OkStatus() : SystemError("cannot write {}", name_);
}

absl::Status File::ReadAt(uint64_t offset, std::span<std::byte> bytes) const {
  const bool read = TransferAll(bytes.size(), [&](size_t done) {
    return pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
  });
  return read ? absl::OkStatus() : SystemError("cannot read {}", name_);
}

absl::StatusOr<SharedBytes> File::Map() const {
  const size_t size = Size();
  if (size == 0) return SharedBytes();
  // Some FUSE mounts refuse a shared mapping. Being read-only, this one shares its pages too.
  void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
  if (bytes == MAP_FAILED) return SystemError("cannot map {}", name_);
  return SharedBytes{{static_cast<const char*>(bytes), size},
                     std::shared_ptr<void>(bytes, [size](void* start) { munmap(start, size); })};
}

}  // namespace w2v
