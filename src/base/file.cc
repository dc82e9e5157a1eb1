#include "base/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <vector>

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

std::string ScratchFolder(const std::string& temp_dir) {
  if (!temp_dir.empty()) return temp_dir;
  const char* preferred = std::getenv("TMPDIR");
  // Not /tmp, which is often memory.
  return preferred != nullptr && *preferred != '\0' ? preferred : "/var/tmp";
}

}  // namespace

absl::StatusOr<MappedFile> MappedFile::Open(const std::string& path, const std::string& temp_dir) {
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return SystemError("cannot read {}", path);
  const File source(descriptor, path);
  struct stat info {};
  if (fstat(descriptor, &info) != 0) return SystemError("cannot read {}", path);
  // A shell may have read a part of standard input already.
  if (S_ISREG(info.st_mode) && lseek(descriptor, 0, SEEK_CUR) == 0) return source.Map();

  W2V_ASSIGN_OR_RETURN(const File copy, File::Scratch(temp_dir));
  std::vector<char> buffer(size_t{1} << 18);
  while (true) {
    const ssize_t size = TEMP_FAILURE_RETRY(read(descriptor, buffer.data(), buffer.size()));
    if (size < 0) return SystemError("cannot read {}", path);
    if (size == 0) return copy.Map();
    W2V_RETURN_IF_ERROR(copy.Write({buffer.data(), static_cast<size_t>(size)}));
  }
}

void MappedFile::Unmap::operator()(char* bytes) const { munmap(bytes, size); }

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::StatusOr<File> File::Scratch(const std::string& temp_dir) {
  const std::string folder = ScratchFolder(temp_dir);
  std::string name = fmt::format("a scratch file in {} (-temp-dir moves it)", folder);
  std::string path = folder + "/w2v-fast-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return SystemError("cannot create {}", name);
  unlink(path.c_str());
  return File(descriptor, std::move(name));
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

absl::StatusOr<MappedFile> File::Map() const {
  struct stat info {};
  if (fstat(descriptor_, &info) != 0) return SystemError("cannot read {}", name_);
  const auto size = static_cast<size_t>(info.st_size);
  if (size == 0) return MappedFile(nullptr, 0);
  void* bytes = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor_, 0);
  if (bytes == MAP_FAILED) return SystemError("cannot map {}", name_);
  return MappedFile(static_cast<char*>(bytes), size);
}

}  // namespace w2v
