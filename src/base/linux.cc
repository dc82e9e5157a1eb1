#include "base/linux.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/chunking.h"
#include "base/text.h"

namespace w2v {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDescriptors = "/proc/self/fd/";

// A field of a file's first line. It is 0 where there is no limit: for "max", -1, or no such file.
uint64_t NumberIn(const fs::path& file, size_t field = 0) {
  std::string line;
  std::getline(std::ifstream(file), line);
  const auto fields = SplitFields(line);
  return field < fields.size() ? ParseNumber<uint64_t>(fields[field]).value_or(0) : 0;
}

void Tighten(std::optional<uint64_t>& limit, uint64_t amount, uint64_t unit = 1) {
  if (amount > 0 && unit > 0) limit = std::min(limit.value_or(UINT64_MAX), DivideUp(amount, unit));
}

void AddLimitsOf(const fs::path& group, CgroupLimits& limits) {
  Tighten(limits.bytes, NumberIn(group / "memory.max"));
  Tighten(limits.cores, NumberIn(group / "cpu.max"), NumberIn(group / "cpu.max", 1));
  // The same in version 1.
  Tighten(limits.bytes, NumberIn(group / "memory.limit_in_bytes"));
  Tighten(limits.cores, NumberIn(group / "cpu.cfs_quota_us"),
          NumberIn(group / "cpu.cfs_period_us"));
}

}  // namespace

int OpenUnnamed(const std::string& folder, int flags, int permissions) {
  return open(folder.c_str(), O_TMPFILE | O_CLOEXEC | flags, permissions);
}

bool CanNameUnnamed() { return access(kDescriptors, F_OK) == 0; }

bool NameUnnamed(int descriptor, const std::string& path) {
  const std::string handle = kDescriptors + std::to_string(descriptor);
  return linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void StartWriteback(int descriptor) { sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE); }

bool IsInMemory(const std::string& folder) {
  struct statfs info{};
  return statfs(folder.c_str(), &info) == 0 && info.f_type == TMPFS_MAGIC;
}

bool IsProcessPath(const std::string& path) {
  return path.starts_with("/proc/") || path.starts_with("/dev/std") || path.starts_with("/dev/fd/");
}

void AdviseHugePages(void* start, size_t bytes) { madvise(start, bytes, MADV_HUGEPAGE); }

void ReleaseFreeMemory() { malloc_trim(0); }

CgroupLimits ReadCgroupLimits(const std::string& root) {
  CgroupLimits limits;
  std::ifstream groups(fs::path(root) / "proc/self/cgroup");
  // Each line is number:controllers:path. Version 2 has no controllers there.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    if (!controllers.empty() && !controllers.contains("cpu") && !controllers.contains("memory"))
      continue;
    // A container may see its own group at the top, and none of the path.
    fs::path group = fs::path(root) / "sys/fs/cgroup" / controllers;
    AddLimitsOf(group, limits);
    for (const fs::path& part : fs::path(path).relative_path()) AddLimitsOf(group /= part, limits);
  }
  return limits;
}

}  // namespace w2v
