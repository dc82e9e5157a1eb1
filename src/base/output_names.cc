#include "base/output_names.h"

#include <unistd.h>

#include <filesystem>

#include "base/file.h"
#include "base/format.h"
#include "base/linux.h"

namespace w2v {

namespace fs = std::filesystem;

std::string TargetOf(const std::string& path) {
  constexpr int kMaxLinks = 40;
  fs::path target = path;
  std::error_code error;
  for (int links = 0; links < kMaxLinks && fs::is_symlink(target, error); ++links) {
    const fs::path folder = fs::canonical(fs::absolute(target, error).parent_path(), error);
    // /dev/stdout and /dev/fd/3 lead there. Those links stand for open descriptors, which a rename
    // would leave behind.
    if (IsProcessPath(folder)) break;
    target = folder / fs::read_symlink(target, error);
  }
  return target;
}

std::string NumberedName(const std::string& path, int number) {
  if (number == 0) return path;
  return fs::path(path).replace_extension(
      Format("{}{}", number, fs::path(path).extension().string()));
}

void SyncFolderOf(const std::string& path) {
  if (const auto folder = File::OpenToRead(fs::path(path).parent_path() / "."); folder.ok())
    fsync(folder->descriptor());
}

}  // namespace w2v
